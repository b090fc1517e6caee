from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from proving_problems import ARITHMETIC, SETS, make_problem, try_proving

from ilp_tactics import read_problems
from ilp_tactics.cli.demo_problems import format_numeral
from ilp_tactics.formats.sources import Source
from ilp_tactics.guidance.relevance import select_relevant_clauses
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Rewrite
from ilp_tactics.search.connection import COMPLETE_SEARCH, Deepening
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.strategy import StopReason

SATURATIONS = [
    Saturation(selection, order)
    for selection, order in product(["maximal", "largest", "specific"], ["kbo", "lpo"])
]
THEOREMS = [
    "?[X]: (drinks(X) => ![Y]: drinks(Y))",
    "((p <=> q) <=> r) <=> (p <=> (q <=> r))",
    "(a = b & p(f(a,g(a)))) => p(f(b,g(a)))",
    "((a = b | c = d) & (a = c | b = d)) => (a = d | b = c)",
    "((![X]: (p(X) => f(X) = X)) & p(a) & ~q(a)) => ~q(f(f(a)))",
    "~?[X]: ![Y]: (in(Y,X) <=> ~in(Y,Y))",
]


def run_strategy(claim, strategy, axioms="", steps=20_000):
    return strategy.search(Matrix(make_problem(claim, axioms)), steps)


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
@pytest.mark.parametrize("claim", THEOREMS[:3])
def test_each_prover_proves_small_theorems(prover, claim):
    assert try_proving(claim, prover=prover, step_limit=100_000).szs == "Theorem"


@pytest.mark.parametrize("strategy", SATURATIONS, ids=lambda s: f"{s.selection}-{s.ordering}")
@pytest.mark.parametrize("claim", THEOREMS)
def test_the_kernel_accepts_a_refutation_by_saturation(strategy, claim):
    assert verify_proof(run_strategy(claim, strategy).trace, make_problem(claim))


def test_the_portfolio_proves_what_deepening_alone_does_not():
    claim = "(f(f(f(a))) = a & f(f(f(f(f(a))))) = a & p(a)) => p(f(a))"
    assert try_proving(claim, step_limit=30_000).ok
    assert not try_proving(claim, prover="connection", step_limit=30_000).ok


@pytest.mark.parametrize("prover", ["auto", "connection"])
def test_a_complete_search_that_ends_refutes(prover):
    assert try_proving("p(a) => p(b)", prover=prover, step_limit=1000).szs == "CounterSatisfiable"


@pytest.mark.parametrize("strategy", [Deepening("restricted"), Deepening("full")])
def test_an_incomplete_search_that_ends_claims_nothing(strategy):
    outcome = run_strategy("p(a) => p(b)", strategy)
    assert outcome.stop_reason is StopReason.EXHAUSTED


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
def test_the_occurs_check_holds(prover):
    claim = "(![X]: ?[Y]: p(X,Y)) => ?[Y]: ![X]: p(X,Y)"
    assert not try_proving(claim, prover=prover, step_limit=2000).ok


@pytest.mark.parametrize("prover", ["auto", "connection"])
def test_contradictory_axioms_prove_an_unrelated_conjecture(prover):
    assert try_proving(
        "q", "fof(a, axiom, p). fof(b, axiom, ~p).", prover=prover, step_limit=999
    ).ok


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
def test_a_step_limit_is_kept_and_fixes_the_result(prover):
    false = try_proving("![A,B]: subset(A,B)", SETS, prover=prover, step_limit=3000)
    assert (false.szs, false.steps) == ("GaveUp", 3000)
    claim = "![A,B]: subset(meet(A,B),A)"
    first, second = (try_proving(claim, SETS, prover=prover, step_limit=20_000) for _ in range(2))
    assert first.ok
    assert (first.steps, first.trace) == (second.steps, second.trace)


@pytest.mark.parametrize("prover", ["connection", "mcts"])
def test_paramodulation_rewrites_only_when_asked(prover):
    claim = f"mul({format_numeral(1)},{format_numeral(2)}) = {format_numeral(2)}"
    result = try_proving(claim, ARITHMETIC, prover=prover, paramodulation=True, step_limit=200_000)
    assert any(isinstance(step, Rewrite) for step in result.trace.steps)
    plain = try_proving(
        f"plus(o,{format_numeral(1)}) = {format_numeral(1)}",
        ARITHMETIC,
        prover=prover,
        step_limit=9999,
    )
    assert not any(isinstance(step, Rewrite) for step in plain.trace.steps)


@pytest.mark.parametrize("strategy", SATURATIONS[:2], ids=["kbo", "lpo"])
@pytest.mark.parametrize(
    "axiom",
    [
        "![X]: (p(X) => p(f(X,X)))",
        f"![X,Y]: (p({'s(' * 60}X{')' * 60}) | p({'s(' * 60}Y{')' * 60}) | r(X,Y))",
    ],
    ids=["doubling", "deep"],
)
def test_saturation_ends_on_terms_that_double_or_are_deep(strategy, axiom):
    assert not run_strategy("p(a) => q", strategy, f"fof(a, axiom, {axiom}).", steps=500).trace


def test_saturation_gives_up_before_large_clauses_fill_the_memory():
    axioms = f"""
    fof(a, axiom, p({format_numeral(250)}) & ~p(o)).
    fof(b, axiom, ![X]: (p(X) => (p(f(X)) & p(g(X))))).
    """
    outcome = run_strategy("q", Saturation("largest", "kbo"), axioms, steps=2000)
    assert outcome.stop_reason is StopReason.OUT_OF_MEMORY


def test_the_tree_search_gives_up_an_endless_chain():
    result = try_proving("p(a)", "fof(a, axiom, ![X]: (p(f(X)) => p(X))).", prover="mcts")
    assert (result.status, result.szs) == ("failed", "GaveUp")


def test_relevance_keeps_what_the_conjecture_leads_to():
    noise = "".join(f"fof(n{n}, axiom, ![X]: (u{n}(X) => u{n + 1}(X))).\n" for n in range(30))
    padded = make_problem("![A]: subset(A,A)", SETS + noise)
    names = {clause.name for clause in select_relevant_clauses(padded.goals + padded.axioms, 20)}
    assert "subset" in names
    assert not any(name.startswith("n") for name in names)


ATOMS = ["p(a)", "p(b)", "p(c)", "a = b", "b = c", "c = a", "q"]
literals = st.tuples(st.booleans(), st.sampled_from(ATOMS))


def has_model(clauses):
    for a, b, c, q, *p in product(range(3), range(3), range(3), *[(False, True)] * 4):
        truth = dict(zip(ATOMS, [p[a], p[b], p[c], a == b, b == c, c == a, q], strict=True))
        if all(any(truth[atom] == sign for sign, atom in clause) for clause in clauses):
            return True
    return False


@settings(max_examples=120)
@given(st.lists(st.lists(literals, min_size=1, max_size=2), min_size=6, max_size=14))
def test_verdicts_agree_with_truth_tables(clauses):
    lines = [" | ".join(f"{'' if sign else '~'}({atom})" for sign, atom in c) for c in clauses]
    text = "".join(f"fof(c{n}, axiom, {line}).\n" for n, line in enumerate(lines))
    matrix = Matrix(read_problems(Source("ground", text))[0])
    satisfiable = has_model(clauses)
    saturated = SATURATIONS[1].search(matrix, 5000)
    assert bool(saturated.trace and verify_proof(saturated.trace)) != satisfiable
    assert (saturated.stop_reason is StopReason.SATISFIABLE) == satisfiable
    deepened = COMPLETE_SEARCH.search(matrix, 3000)
    assert not (deepened.trace if satisfiable else deepened.stop_reason is StopReason.SATISFIABLE)
