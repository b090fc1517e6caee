import runpy
from pathlib import Path

import pytest
from proving_problems import ARITHMETIC, PARITY, PARITY_TACTIC, try_proving
from samples import parse_program

from ilp_tactics import prove
from ilp_tactics.cli.demo_problems import format_numeral

ADDITION = """
eq(plus(A,o),A).
eq(plus(A,s(B)),s(plus(A,B))).
eq(s(A),s(B)) :- eq(A,B).
eq(A,B) :- eq(A,C), eq(C,B).
"""
BIG = format_numeral(400)
MIXED = [
    f"((even({BIG}) => (p | q)) & (p => r) & (q => r)) => r",
    f"((![X]: ((even(X) & big(X)) => good(X))) & big({BIG})) => good({BIG})",
    f"p => (p & even({BIG}) & (even({BIG}) | q))",
]


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
@pytest.mark.parametrize("claim", MIXED, ids=range(len(MIXED)))
def test_prover_and_tactic_prove_what_the_prover_cannot(prover, claim):
    result = try_proving(
        claim, PARITY, prover=prover, tactic=parse_program(PARITY_TACTIC), step_limit=5000
    )
    assert result.ok
    assert result.steps > 200, "the tactic's own steps count"
    assert len(result.trace.steps) > 200, "the trace spells the tactic out"


def test_the_prover_alone_does_not_reach_a_large_fact():
    assert not try_proving(MIXED[0], PARITY, step_limit=5000).ok


def test_a_tactic_closes_an_equation_under_a_predicate():
    claim = f"p(plus({format_numeral(300)},{format_numeral(40)})) => p({format_numeral(340)})"
    assert try_proving(claim, ARITHMETIC, tactic=parse_program(ADDITION), step_limit=100_000).ok


@pytest.mark.parametrize("prover", ["auto", "mcts"])
def test_a_clause_that_does_not_follow_is_never_used(prover):
    tactic = parse_program(PARITY_TACTIC + "even(s(o)).\n")
    assert not try_proving(
        f"even({format_numeral(3)})", PARITY, prover=prover, tactic=tactic, step_limit=999
    ).ok


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
def test_a_tactic_that_never_returns_loses_no_proof(prover):
    axioms = (
        "fof(down, axiom, ![X]: (p(s(X)) => p(X))). fof(a, axiom, q => p(o)). fof(b, axiom, q)."
    )
    endless = parse_program("p(X) :- p(s(X)).\n")
    assert try_proving("p(o)", axioms, prover=prover, tactic=endless, step_limit=5000).ok


def test_a_tactic_does_not_hide_that_the_search_was_complete():
    result = try_proving(
        f"even({format_numeral(3)})", PARITY, tactic=parse_program(PARITY_TACTIC), step_limit=999
    )
    assert result.szs == "CounterSatisfiable"


def test_a_learned_tactic_serves_each_shape_of_the_mixed_example(arithmetic_program):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/mixed_problems.py"))
    problems = list(example["iter_mixed_problems"](len(example["SHAPES"])))
    results = prove(problems, tactic=arithmetic_program, step_limit=2_000_000, jobs=1)
    assert [result.szs for result in results] == ["Theorem"] * len(problems)
