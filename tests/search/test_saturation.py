"""Proofs with lemmas, and verdicts of satisfiability."""

import pytest
from equational_problems import format_numeral, generate_problem, search_equationally
from proving_problems import ARITHMETIC, PARITY, make_problem, try_proving

from ilp_tactics import prove
from ilp_tactics.formats.sources import Source
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.search.case_splitting import CaseSplitting
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.strategy import StopReason

COMPLETE = Saturation("maximal", "kbo", eliminate_variables=False)
GROUP = """
fof(associative, axiom, ![X,Y,Z]: op(X,op(Y,Z)) = op(op(X,Y),Z)).
fof(unit, axiom, ![X]: op(X,one) = X).
fof(inverse, axiom, ![X]: op(X,inv(X)) = one).
"""
COMMUTATIVE = "![X,Y]: op(X,Y) = op(Y,X)"


def format_axioms(*formulas):
    return "".join(f"fof(a{number}, axiom, {text}).\n" for number, text in enumerate(formulas))


def saturate(formulas, strategy=COMPLETE):
    problem = make_problem("$false", format_axioms(*formulas))
    result = strategy.search(Matrix(problem), 5000)
    assert result.trace is None or verify_proof(result.trace, problem)
    return result.stop_reason


@pytest.mark.parametrize("depth", [30, 300])
def test_a_subproof_that_is_needed_twice_is_one_lemma(depth):
    rungs = (f"(l{n} & r{n}) => (l{n + 1} & r{n + 1})" for n in range(depth))
    result = try_proving(f"l{depth}", format_axioms("l0 & r0", *rungs), step_limit=100_000)
    assert result.szs == "Theorem"
    assert result.trace.step_count < 10 * depth


def test_a_congruence_that_is_needed_twice_is_one_lemma():
    doublings = [f"{c}{n + 1} = pair({c}{n},{c}{n})" for c in "ab" for n in range(25)]
    result = try_proving("a25 = b25", format_axioms("a0 = b0", *doublings), step_limit=100_000)
    assert result.szs == "Theorem"
    assert result.trace.step_count < 1000


def test_defined_functions_are_evaluated_inside_a_predicate():
    claim = f"even(mul({format_numeral(8)},{format_numeral(7)}))"
    assert try_proving(claim, ARITHMETIC + PARITY, step_limit=20_000).szs == "Theorem"


def test_a_goal_too_large_to_index_is_rewritten_by_each_new_lemma():
    problem = generate_problem("groups", 120, 0)
    assert problem.size > 450
    assert verify_proof(search_equationally(problem, 50_000, methods=["superposition"]).trace)


@pytest.mark.parametrize(
    ("domain", "expected"),
    [("X = one | u = X | X = v", True), ("X = one | X = u", True), ("X = one | X = X", False)],
)
def test_case_splitting_enumerates_a_finite_domain(domain, expected):
    problem = make_problem(COMMUTATIVE, GROUP + format_axioms(f"![X]: ({domain})"))
    strategy = CaseSplitting(Saturation("maximal", "kbo", zero_weight_unary=True))
    trace = strategy.search(Matrix(problem), 50_000).trace
    assert bool(trace and verify_proof(trace, problem)) == expected


def test_case_splitting_keeps_its_step_limit_and_gives_no_verdict_on_a_case():
    problem = make_problem("p(c)", format_axioms("p(a)", "![X]: (X = a | X = b)"))
    assert CaseSplitting(COMPLETE).search(Matrix(problem), None).stop_reason is StopReason.EXHAUSTED
    assert CaseSplitting(COMPLETE).search(Matrix(problem), 5).steps == 5


@pytest.mark.parametrize(
    ("text", "szs"),
    [
        ("fof(a,axiom,f(c)=d & q(d)). fof(g,conjecture,q(c)).", "CounterSatisfiable"),
        ("cnf(a,axiom,~cat(X)|pet(X)). cnf(b,axiom,cat(t)). cnf(c,axiom,t!=u).", "Satisfiable"),
        (f"{GROUP} fof(g,conjecture,{COMMUTATIVE}).", "CounterSatisfiable"),
        ('fof(a,axiom,![X]:(X="x"|X="y")). fof(b,axiom,p("z")).', "Unsatisfiable"),
    ],
)
def test_saturation_decides_small_problems(text, szs):
    assert prove(Source("small", text), step_limit=50_000)[0].szs == szs


@pytest.mark.parametrize("ordering", ["kbo", "lpo"])
@pytest.mark.parametrize(
    "formulas",
    [
        ["![X,Y]: (p(X) | p(Y))", "![X,Y]: (~p(X) | ~p(Y))"],
        ["![X,Y]: (f(X) = a | f(Y) = a)", "f(b) != a"],
        ["![X]: (X = a | X = b)", "p(a)", "p(b)", "~p(c)"],
        ["![X,Y]: X = Y", "p(a)", "~p(b)"],
        ["![X,Y]: (f(X,a) != f(b,Y))"],
        ["![X,Y]: (q(X,Y) | f(X) = Y)", "![X]: ~q(a,X)", "p(f(a),f(a))", "~p(b,c)"],
    ],
    ids=["factoring", "equality factoring", "variable", "collapse", "resolution", "simultaneous"],
)
def test_each_rule_that_completeness_needs_is_applied(formulas, ordering):
    strategy = Saturation("maximal", ordering, eliminate_variables=False)
    assert saturate(formulas, strategy) is StopReason.PROVED


def test_a_function_is_not_rewritten_where_its_name_is_a_predicate():
    assert saturate(["![X]: f(X) = a", "f(b)", "~a"]) is StopReason.SATISFIABLE


@pytest.mark.parametrize(
    ("formulas", "strategy"),
    [
        ([f"p({format_numeral(400)})", "![X]: ~p(X)"], COMPLETE),
        (["p(a)", "![X]: (p(X) => p(g(X,X,X)))"], Saturation("largest", "kbo")),
        (["![X]: (f(X) != a | p(X))", "![X]: (f(X) = X | r)"], Saturation("largest", "kbo")),
    ],
    ids=["large input", "large conclusion", "eliminated variable"],
)
def test_a_search_that_lost_a_clause_gives_no_verdict(formulas, strategy):
    assert saturate(formulas, strategy) is StopReason.EXHAUSTED
