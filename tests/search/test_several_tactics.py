"""Several tactics in one search."""

import pytest
from equational_problems import format_numeral

import ilp_tactics
from ilp_tactics import CallTactic, Source, initial_state

AXIOMS = """
cnf(a, axiom, even(o)). cnf(b, axiom, ~even(X) | even(s(s(X)))).
cnf(c, axiom, triple(o)). cnf(d, axiom, ~triple(X) | triple(s(s(s(X))))).
"""
# Both programs call their helper `loop`, and only one runs compiled.
EVEN = """%@ helper(loop(A), even(A)).
%@ run(compiled).
even(X) :- loop(X).
loop(X) :- X = o ; X = s(s(Y)), loop(Y).
"""
TRIPLE = """%@ helper(loop(A), triple(A)).
triple(X) :- loop(X).
loop(X) :- X = o ; X = s(s(s(Y))), loop(Y).
"""
TACTICS = [Source("even", EVEN), Source("triple", TRIPLE)]


def make_problem(even_number, triple_number):
    claim = f"even({format_numeral(even_number)}) & triple({format_numeral(triple_number)})"
    return Source("problem", f"{AXIOMS} fof(goal, conjecture, {claim}).")


@pytest.mark.parametrize("prover", ["connection", "mcts"])
@pytest.mark.parametrize("order", [1, -1])
def test_each_tactic_closes_its_own_goal(prover, order):
    options = {"tactic": TACTICS[::order], "prover": prover, "step_limit": 100_000}
    (result,) = ilp_tactics.prove(make_problem(600, 900), **options)
    assert result.ok and result.steps < 20_000
    assert not ilp_tactics.prove(make_problem(3, 2), **options)[0].ok


def test_each_tactic_is_one_action():
    state = initial_state(make_problem(2, 3), tactic=[*TACTICS, TACTICS[0]])
    state = state.step(state.actions[0])
    assert [x for x in state.actions if isinstance(x, CallTactic)] == [CallTactic(0), CallTactic(2)]
    assert state.step(CallTactic(2)).step(CallTactic(1)).trace()


def test_the_option_is_repeatable_and_its_files_are_protected(cli, write):
    write("even.pl", EVEN)
    write("triple.pl", TRIPLE)
    write("problem.p", make_problem(600, 900).text)
    tactics = ("--tactic", "even.pl", "--tactic", "triple.pl")
    done = cli("prove", "problem.p", *tactics, "--step-limit", 100_000, "--json")
    assert done.returncode == 0 and done.rows["problem.p"]["steps"] < 20_000
    assert cli("prove", "problem.p", *tactics, "--results", "even.pl").returncode == 2
