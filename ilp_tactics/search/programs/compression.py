"""Compression: replacing the subproofs of a proof by calls of a program, the largest first.

A call counts as one step. It may try `EFFORT` times as many steps as the subproof has, failed ones
included, and the proof with all calls expanded must pass the checker.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import decode_actions, encode_clauses, encode_goals
from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.learning.specialize import make_step_rule
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.kernel import Proof, verify_proof
from ilp_tactics.proofs.traces import (
    Action,
    DerivedClause,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
    Step,
    Trace,
)
from ilp_tactics.search.programs.compiled import load_program
from ilp_tactics.search.programs.coverage import load_facts
from ilp_tactics.tactics.activation import ActiveProgram, Tactic
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.derivations import Derived, compute_subproof_sizes, expand_steps
from ilp_tactics.tactics.programs import CUT
from ilp_tactics.tactics.proof_builder import select_used_lemmas
from ilp_tactics.tactics.refutations import convert_to_lemma, convert_to_refutation

EFFORT = 3


@dataclass(frozen=True, slots=True)
class TacticCall:
    """A call on the goal of `step`, in place of the `replaced` steps from that one on.

    `clauses` has the index in the program of each clause that the call's proof applies.
    """

    step: int
    goal: Literal
    replaced: int
    tried: int
    clauses: tuple[int, ...]


@dataclass(frozen=True)
class Compression:
    """`expanded` is the checked proof that has each call's own steps in place of the old ones."""

    calls: tuple[TacticCall, ...]
    steps_after: int
    expanded: Trace


def compress_proof(tactic: Tactic, proof: Proof, problem: Problem | None = None) -> Compression:
    """The program runs on `problem`, or else on all the clauses that the trace knows."""
    trace = proof.trace
    problem = problem or trace.problem()
    active = tactic.activate(problem)
    calls: list[TacticCall] = []
    compressed: dict[Clause, DerivedClause] = {}
    first_step = 0
    for tableau in proof.tableaux:
        refutation = convert_to_refutation(tableau)
        own_calls, steps = _compress_tableau(active, problem, refutation)
        offset = first_step - (len(refutation.steps) - len(tableau.steps))
        calls += [replace(call, step=call.step + offset) for call in own_calls]
        compressed.setdefault(tableau.clause, convert_to_lemma(tableau.clause, steps))
        first_step += len(tableau.steps)
    steps_after = trace.step_count - sum(call.replaced - 1 for call in calls)
    if calls:
        lemmas = [compressed[e.clause] if isinstance(e, DerivedClause) else e for e in trace.lemmas]
        final_steps = compressed[proof.refutation.clause].steps
        expanded = select_used_lemmas(trace.name, final_steps, [*active.lemmas, *lemmas])
        unused = trace.clauses + trace.unused
        trace = verify_proof(replace(expanded, unused=unused, statement=trace.statement)).trace
    return Compression(tuple(calls), steps_after, trace)


def _compress_tableau(
    active: ActiveProgram, problem: Problem, proof: Tableau
) -> tuple[list[TacticCall], Sequence[Step]]:
    """Return the calls that succeed, and the steps with the proofs of those calls in place."""
    sizes = compute_subproof_sizes(proof.parents)
    is_depth_first = compute_guarantees(active.program).compiled and not active.program.strategies
    regularity = "unchecked" if is_depth_first else "regular"
    arguments = (*_encode_proof(proof, sizes), EFFORT, regularity)
    with prolog.exclusive:
        facts = load_facts(active, problem)
        load_program(active)
        reply = prolog.run_search("tactics/compression", "compress", *arguments, steps=None)
    if reply.status == "out_of_memory":
        raise MemoryError
    if reply.status != "done":
        raise OutOfTimeError("the time limit was reached")
    calls, found, goals = [], {}, [goal for goal in proof.goals if goal]
    for step, tried, actions in reply.data:
        # The meta-interpreter has no subproofs.
        found[step] = cast("list[Action | Derived]", decode_actions(actions, facts, active.derived))
        used = tuple(
            [active.get_library_index(action) for action in actions if isinstance(action, int)]
        )
        calls.append(TacticCall(step, goals[step - 1], sizes[step], tried, used))
    return calls, expand_steps(_insert_calls(proof.steps, sizes, found)) if calls else proof.steps


def _encode_proof(proof: Tableau, sizes: list[int]) -> tuple[Any, Any, Any]:
    start = proof.steps[0]
    assert isinstance(start, Start)
    # The start clause has no head, so `CUT` is a placeholder that Prolog skips.
    rules: list[Sequence[Literal]] = [(CUT, *start.clause.get_body(None))]
    rule_indices: dict[object, int] = {}
    steps, goals = [], [goal for goal in proof.goals if goal]
    for action, goal, size in zip(proof.steps[1:], goals, sizes[1:], strict=True):
        if isinstance(action, Reduction | Lemma):
            steps.append([size, "lemma" if isinstance(action, Lemma) else "reduction", action.step])
            continue
        assert not isinstance(action, Start | Premise)
        key = make_step_rule(goal, action) if isinstance(action, Rewrite) else action
        if key not in rule_indices:
            rules.append(make_step_rule(goal, action).literals)
            rule_indices[key] = len(rules)
        steps.append([size, "rule", rule_indices[key]])
    return steps, encode_clauses(rules), encode_goals(goals)


def _insert_calls(
    steps: Sequence[Step], sizes: list[int], calls: dict[int, list[Action | Derived]]
) -> list[Step | Derived]:
    spliced: list[Step | Derived] = []
    moved_to: dict[int, int] = {}
    number = 0
    while number < len(steps):
        first = moved_to[number] = len(spliced)
        step = steps[number]
        if number in calls:
            spliced += [
                Reduction(moved_to[-s.step] if s.step < 0 else first + s.step)
                if isinstance(s, Reduction)
                else s
                for s in calls[number]
            ]
        else:
            moves = isinstance(step, Reduction | Lemma)
            spliced.append(replace(step, step=moved_to[step.step]) if moves else step)  # type: ignore[union-attr, arg-type]
        number += sizes[number] if number in calls else 1
    return spliced
