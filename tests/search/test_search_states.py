import runpy
from pathlib import Path

import pytest
from proving_problems import PARITY, PARITY_TACTIC, SETS, make_problem, try_proving
from samples import parse_program

from ilp_tactics import CallTactic, IlpTacticsError, initial_state
from ilp_tactics.cli.demo_problems import format_numeral
from ilp_tactics.proofs.traces import Extension, Reduction, Start


def start_search(claim, axioms, **options):
    state = initial_state(make_problem(claim, axioms), **options)
    assert isinstance(state.actions[0], Start)
    return state.step(state.actions[0])


def test_steps_lead_from_the_start_to_a_checked_trace():
    state = start_search(f"even({format_numeral(2)})", PARITY)
    assert [str(goal) for goal in state.goals] == ["even(s(s(o)))"]
    (action,) = state.actions
    assert isinstance(action, Extension)
    below = state.step(action)
    assert (below.path, [str(goal) for goal in below.goals]) == (state.goals, ["even(o)"])
    assert not below.proved
    end = below.step(below.actions[0])
    assert end.proved
    assert len(end.trace().steps) == 3


def test_a_state_survives_other_searches():
    state = start_search(f"even({format_numeral(2)})", PARITY)
    assert try_proving("![A]: subset(A,A)", SETS).ok
    assert [str(goal) for goal in state.step(state.actions[0]).goals] == ["even(o)"]


def test_a_reduction_that_binds_is_an_action():
    axioms = "fof(a, axiom, ![X]: (p(a) | p(X)))."
    state = start_search("p(a)", axioms)
    below = state.step(state.actions[0])
    below = below.step(next(a for a in below.actions if isinstance(a, Reduction)))
    assert below.proved


def test_the_tactic_is_an_action_that_may_fail():
    tactic = parse_program(PARITY_TACTIC)
    done = start_search(f"even({format_numeral(40)})", PARITY, tactic=tactic).step(CallTactic())
    assert len(done.trace().steps) == 22
    dead = start_search(f"even({format_numeral(41)})", PARITY, tactic=tactic).step(CallTactic())
    assert (dead.proved, dead.actions) == (False, ())


def test_misuse_gets_a_message():
    state = start_search("even(o)", PARITY)
    with pytest.raises(IlpTacticsError, match="not an action"):
        state.step(CallTactic())
    with pytest.raises(IlpTacticsError, match="not proved"):
        state.trace()


def test_the_example_policy_finds_a_proof(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["own_policy.py"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/own_policy.py"), run_name="__main__")
    assert "Trace of subsets" in capsys.readouterr().out
