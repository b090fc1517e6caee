from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import parse_problem

from ilp_tactics import InputError, Source, check, cover, format_program, prove, read_program
from ilp_tactics.errors import InvalidProofError

TABLED = """
%@ table(path(A,B)).
path(A,B) :- path(A,C), given(edge(C,B)).
path(A,B) :- given(edge(A,B)).
"""
PATH_AXIOMS = """
cnf(edge, axiom, path(X,Y) | ~edge(X,Y)).
cnf(step, axiom, path(X,Z) | ~path(X,Y) | ~edge(Y,Z)).
"""
MODULO = """
%@ helper(canonical(A,B), eq(A,B)).
%@ split(eq(A,B)).
%@ congruence(canonical(A,B)).
eq(A,B) :- canonical(A,C), canonical(B,C).
canonical(A,A).
"""
BY_CASES = """
%@ split(holds(A)).
holds(either(A,_)) :- holds(A).
holds(either(_,B)) :- holds(B).
holds(no(A)) :- neg(holds(A)).
holds(A) :- given(holds(A)).
neg(holds(either(A,B))) :- neg(holds(A)), neg(holds(B)).
neg(holds(no(A))) :- holds(A).
neg(holds(A)) :- given(neg(holds(A))).
"""
CONNECTIVES = """
fof(either, axiom, ![A,B]: (holds(either(A,B)) <=> (holds(A) | holds(B)))).
fof(no, axiom, ![A]: (holds(no(A)) <=> ~holds(A))).
"""
QUICK = settings(max_examples=60, derandomize=True, deadline=None)


def parse_program(text):
    return read_program(Source("program.pl", text))


def is_proved(program_text, problem_text):
    """The verdict, which must be final and the same with a checked proof."""
    program, problem = parse_program(program_text), parse_problem(problem_text)
    (plain,) = cover(program, problem, step_limit=5_000_000)
    (result,) = cover(program, problem, step_limit=5_000_000, with_proofs=True)
    assert plain.status == result.status in ("proved", "failed")
    assert not result.ok or check(result.trace)[0].ok
    return result.ok


def make_conjecture(hypotheses, conclusion):
    return f"fof(goal, conjecture, ({' & '.join(['$true', *hypotheses])}) => {conclusion})."


@QUICK
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10))
def test_tabling_decides_reachability(edges):
    reached = {b for a, b in edges if a == 0}
    for _ in edges:
        reached |= {b for a, b in edges if a in reached}
    facts = [f"edge(n{a},n{b})" for a, b in sorted(edges)]
    assert is_proved(TABLED, PATH_AXIOMS + make_conjecture(facts, "path(n0,n1)")) == (1 in reached)


TERMS = ["a", "b", "c", "f(a)", "f(b)", "f(c)", "f(f(a))", "f(f(b))", "f(f(f(a)))"]
EQUATIONS = st.tuples(st.sampled_from(TERMS), st.sampled_from(TERMS))


def is_congruent(equations, left, right):
    classes = {term: {term} for term in TERMS}
    for _ in TERMS:
        lifted = [(f"f({x})", f"f({y})") for x in TERMS for y in classes[x]]
        for x, y in [*equations, *(pair for pair in lifted if set(pair) <= set(TERMS))]:
            merged = classes[x] | classes[y]
            classes.update(dict.fromkeys(merged, merged))
    return right in classes[left]


@QUICK
@given(st.lists(st.lists(EQUATIONS, min_size=1, max_size=2), max_size=5), EQUATIONS)
def test_congruence_closure_decides_disjunctions_of_equations(clauses, goal):
    hypotheses = [f"({' | '.join(map(' = '.join, clause))})" for clause in clauses]
    expected = all(is_congruent(case, *goal) for case in product(*clauses))
    assert is_proved(MODULO, make_conjecture(hypotheses, " = ".join(goal))) == expected


FORMULAS = st.recursive(
    st.sampled_from("pqr"), lambda inner: st.tuples(inner) | st.tuples(inner, inner), max_leaves=8
)


def format_formula(formula):
    if isinstance(formula, str):
        return formula
    return f"{('no', 'either')[len(formula) - 1]}({','.join(map(format_formula, formula))})"


def evaluate_formula(formula, model):
    if isinstance(formula, str):
        return model["pqr".index(formula)]
    values = [evaluate_formula(part, model) for part in formula]
    return any(values) if len(values) == 2 else not values[0]


@QUICK
@given(st.lists(FORMULAS, max_size=3), FORMULAS)
def test_case_splits_decide_propositional_consequence(hypotheses, goal):
    expected = all(
        evaluate_formula(goal, model)
        for model in product([False, True], repeat=3)
        if all(evaluate_formula(hypothesis, model) for hypothesis in hypotheses)
    )
    *facts, conclusion = (f"holds({format_formula(x)})" for x in (*hypotheses, goal))
    assert is_proved(BY_CASES, CONNECTIVES + make_conjecture(facts, conclusion)) == expected


def test_a_hypothesis_is_instantiated_by_an_equation_in_either_direction():
    hypotheses = ["(![X]: (a = b | f(X) = c))", "(a = b => f(d) = c)"]
    assert is_proved(MODULO, make_conjecture(hypotheses, "c = f(d)"))


def test_backjumping_skips_irrelevant_disjunctions():
    hypotheses = [f"(u{i} = v{i} | u{i} = w{i})" for i in range(30)]
    assert is_proved(MODULO, make_conjecture([*hypotheses, "(a = b | b = a)"], "f(a) = f(b)"))


@pytest.mark.parametrize(("domain", "expected"), [("X = b | a = X", True), ("X = a | p(X)", False)])
def test_cases_apply_only_where_the_problem_has_the_axiom(domain, expected):
    problem = f"cnf(domain, axiom, {domain})." + make_conjecture(["f(a) = f(b)"], "f(c) = f(a)")
    assert is_proved(f"%@ cases([eq(A,a), eq(A,b)]).{MODULO}", problem) == expected


@pytest.mark.parametrize(("goal", "expected"), [("n3", True), ("n9", False)])
def test_best_first_search_visits_each_state_once(goal, expected):
    program = """
        %@ best_first(walk(A,B,C), state(A,B), distance(A,B)).
        walk(A,A,nil).
        walk(A,B,cons(C,D)) :- given(edge(A,C)), walk(C,B,D).
    """
    axioms = """
        cnf(a, axiom, walk(X,X,nil)).
        cnf(b, axiom, walk(X,Z,cons(Y,P)) | ~edge(X,Y) | ~walk(Y,Z,P)).
    """
    edges = ["edge(n0,n1)", "edge(n1,n0)", "edge(n1,n2)", "edge(n2,n1)", "edge(n2,n3)"]
    assert (
        is_proved(program, axioms + make_conjecture(edges, f"?[P]: walk(n0,{goal},P)")) == expected
    )
    assert parse_program(format_program(parse_program(program))).strategies[0].state == (0, 1)


def test_a_strategy_keeps_the_occurs_check():
    program = "%@ table(p(A,B)).\nq :- p(A,f(A)).\np(A,A)."
    axioms = "cnf(a, axiom, p(X,X)). cnf(b, axiom, q | ~p(X,f(X)))."
    assert not is_proved(program, f"{axioms} fof(goal, conjecture, q).")
    assert not is_proved(
        "%@ run(compiled).\np(A,A).", f"{axioms} fof(g, conjecture, ?[X]: p(X,f(X)))."
    )


def test_enumeration_is_fair_between_unknowns():
    program = r"""
        p(A,B) :- enumerate(pair(A,B), constructors(o, s(o))),
            contains_var(s(o),A), free_of_var(A,B), B \== o.
    """
    assert is_proved(program, "cnf(a, axiom, p(X,Y)). fof(goal, conjecture, ?[X,Y]: p(X,Y)).")


def test_a_run_with_case_splits_counts_only_if_the_kernel_accepts_it(monkeypatch):
    def reject_proof(trace, problem):
        raise InvalidProofError("rejected")

    problem = parse_problem(CONNECTIVES + make_conjecture([], "holds(either(no(p),p))"))
    assert cover(parse_program(BY_CASES), problem)[0].ok
    monkeypatch.setattr("ilp_tactics.runs.cover.certify_proof", reject_proof)
    assert not cover(parse_program(BY_CASES), problem)[0].ok


def test_a_prover_calls_a_program_that_splits():
    problem = parse_problem(CONNECTIVES + make_conjecture([], "holds(either(no(p),either(q,p)))"))
    (result,) = prove(problem, tactic=parse_program(BY_CASES), prover="connection")
    assert any(lemma.name.startswith("case") for lemma in result.trace.lemmas)


@pytest.mark.parametrize("text", [TABLED, MODULO, f"%@ cases([eq(A,a), neg(p(A))]).{BY_CASES}"])
def test_strategies_are_written_and_read_back(text):
    program = parse_program(text)
    assert program.strategies and parse_program(format_program(program)) == program


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        ("table(p(A,A))", "distinct variables"),
        ("helper(h(A,B), le(A,B)), congruence(h(A,B))", "means eq"),
        ("best_first(p(A), state(B), distance(A,A))", "variables of the goal"),
        ("cases([])", "not a known strategy"),
    ],
)
def test_a_wrong_strategy_is_an_error_with_its_line(annotation, message):
    with pytest.raises(InputError, match=f"program.pl:2.*{message}"):
        parse_program(f"\n%@ {annotation}.\np(a).")
