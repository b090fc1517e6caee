import pytest

from ilp_tactics import Source, check, cover, learn, prove
from ilp_tactics.cli.demo_problems import format_numeral

OR_TABLE = """
cnf(or_on, axiom, or(on,X) = on).
cnf(or_off, axiom, or(off,X) = X).
cnf(not_on, axiom, not(on) = off).
cnf(not_off, axiom, not(off) = on).
"""
# Each is a game in which the player who cannot move loses.
TAKE_ONE_OR_TWO = """
cnf(zero, axiom, wins(o) = off).
cnf(one, axiom, wins(s(o)) = on).
cnf(more, axiom, wins(s(s(N))) = or(not(wins(s(N))), not(wins(N)))).
"""
MUTUALLY_RECURSIVE = """
cnf(zero, axiom, wins(o) = off).
cnf(more, axiom, wins(s(N)) = or(not(wins(N)), skips(N))).
cnf(skip_zero, axiom, skips(o) = off).
cnf(skip_more, axiom, skips(s(N)) = not(wins(N))).
"""


def make_problem(rules, count):
    claim = f"wins({format_numeral(count)}) = {'on' if count % 3 else 'off'}"
    return Source(f"{count}.p", f"{OR_TABLE}{rules}fof(goal, conjecture, {claim}).")


@pytest.mark.parametrize("rules", [TAKE_ONE_OR_TWO, MUTUALLY_RECURSIVE])
def test_overlapping_subproblems_have_a_proof_of_linear_size(rules):
    program = learn([make_problem(rules, count) for count in range(5)], jobs=1)
    problems = [make_problem(rules, count) for count in (40, 80)]
    small, large = cover(program, problems, with_proofs=True, step_limit=100_000, jobs=1)
    assert check(large.trace)[0].ok
    assert large.trace.step_count < 2.2 * small.trace.step_count
    (searched,) = prove(problems[0], tactic=program, prover="connection", step_limit=100_000)
    assert searched.ok and searched.trace.step_count < 2 * small.trace.step_count
