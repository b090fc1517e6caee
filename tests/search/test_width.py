"""The matrix grows linearly with the width of clauses, symbols and sets of constants."""

import pytest

from ilp_tactics import Source, prove, read_problems
from ilp_tactics.engine import prolog
from ilp_tactics.engine.startup import import_janus
from ilp_tactics.logic import terms
from ilp_tactics.logic.equality import (
    find_equality_axiom,
    make_congruence_axiom,
    make_substitutivity_axiom,
)
from ilp_tactics.search.equational.portfolio import EquationalPortfolio
from ilp_tactics.search.matrix import Matrix

CORE = "fof(a,axiom,p(a)). fof(b,axiom,![X]:(p(X)=>q(X))). fof(e,axiom,c=d)."


def join_terms(template, separator, count):
    return separator.join(template.format(i=i) for i in range(count))


def build_source(axiom, conjecture="q(a)"):
    return Source("wide.p", f"{CORE} fof(w,axiom,{axiom}). fof(g,conjecture,{conjecture}).")


def build_alternation(pair_count):
    prefix = join_terms("![X{i}]: ?[Y{i}]:", " ", pair_count)
    return f"{prefix} r({join_terms('X{i},Y{i}', ',', pair_count)})"


SHAPES = {
    "clause": lambda n: join_terms("r{i}", "|", n),
    "variables": lambda n: f"![{join_terms('X{i}', ',', n)}]:({join_terms('~r(X{i})', '|', n)})",
    "function": lambda n: f"r(f({join_terms('c{i}', ',', n)}))",
    "predicate": lambda n: f"r({join_terms('c{i}', ',', n)})",
}


def measure_matrix_bytes(source):
    (problem,) = read_problems(source)
    query = """aggregate_all(sum(_Size), (
        member(_Head, [positive(_,_,_,_), negative(_,_,_,_), start_goals(_,_)]),
        clause(calculus:_Head, _, _Ref), clause_property(_Ref, size(_Size))), Bytes)"""
    with prolog.exclusive:
        Matrix(problem).load()
        return import_janus().query_once(query)["Bytes"]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_stored_matrix_is_linear_in_width(shape):
    small, large = (measure_matrix_bytes(build_source(SHAPES[shape](n))) for n in (200, 400))
    assert small < large < 2.2 * small
    assert prove(build_source(SHAPES[shape](3000)), step_limit=100)[0].szs == "Theorem"


@pytest.mark.parametrize(
    ("last_fact", "expected"), [("s(a,a)", "Theorem"), ("![Y]:s(Y,f(Y))", "CounterSatisfiable")]
)
def test_a_wide_clause_shares_its_variables_and_keeps_the_occurs_check(last_fact, expected):
    conditions = join_terms("r{i}(X)", "&", 40)
    text = f"""fof(w,axiom,![X]:(({conditions} & s(X,X)) => t(X))).
        fof(r,axiom,![X]:({conditions})).
        fof(s,axiom,{last_fact}). fof(g,conjecture,?[X]:t(X))."""
    assert prove(Source("w.p", text), prover="connection", step_limit=10**5)[0].szs == expected


def test_skolemization_visits_quadratically_many_terms_at_most(monkeypatch):
    visited_counts = []
    original = terms.iter_subterms

    def count_subterms(*arguments, **options):
        for term in original(*arguments, **options):
            visited_counts[-1] += 1 + len(getattr(term, "args", ()))
            yield term

    monkeypatch.setattr(terms, "iter_subterms", count_subterms)
    for pair_count in (50, 100):
        visited_counts.append(0)
        read_problems(build_source(build_alternation(pair_count)))
    assert visited_counts[0] < visited_counts[1] < 4.5 * visited_counts[0]


def test_wide_skolem_functions_get_no_congruence_axiom():
    (problem,) = read_problems(build_source(build_alternation(320)))
    assert sum(clause.name.startswith("congruence of $sk") for clause in problem.matrix) == 299
    for axiom in (
        make_congruence_axiom("$sk1_0a", 320),
        make_substitutivity_axiom("$def1_0a", 320),
    ):
        assert find_equality_axiom(axiom) == axiom


def test_many_distinct_constants_take_one_clause_each():
    facts = join_terms('r("o{i}",{i})', "&", 1000)
    (problem,) = read_problems(build_source(facts))
    assert len(problem.matrix) < 3 * 1000 + 100


@pytest.mark.parametrize(
    ("conjecture", "expected"),
    [('"o0"!="o1"', True), ('"o17"!="o299"', True), ('"o17"!="o17"', False), ('"o5"!=a', False)],
)
def test_many_distinct_constants_are_unequal(conjecture, expected):
    source = build_source(join_terms('r("o{i}")', "&", 300), conjecture)
    assert prove(source, step_limit=200_000 if expected else 5000)[0].ok == expected


def test_a_wide_unit_equation_is_left_to_the_general_prover(monkeypatch):
    monkeypatch.delattr(EquationalPortfolio, "search")
    arguments = join_terms("X{i}", ",", 2000)
    text = f"cnf(w,axiom,f({arguments})=X0). cnf(a,axiom,a=b). cnf(b,axiom,b=c)."
    source = Source("w.p", f"{text} fof(g,conjecture,a=c).")
    assert prove(source, step_limit=10_000)[0].szs == "Theorem"


def test_a_wide_conjecture_takes_linearly_many_inferences():
    def count_inferences(width):
        conjecture = join_terms("r(c{i})", "&", width)
        source = Source("w.p", f"fof(a,axiom,![X]:r(X)). fof(g,conjecture,{conjecture}).")
        query = "thread_statistics(Thread, inferences, Count)"
        inputs = {"Thread": prolog._engine()._thread_id}
        before = import_janus().query_once(query, inputs)["Count"]
        assert prove(source, step_limit=10**6)[0].ok
        return import_janus().query_once(query, inputs)["Count"] - before

    prove(build_source("r"))
    assert count_inferences(1000) < count_inferences(2000) < 2.5 * count_inferences(1000)
