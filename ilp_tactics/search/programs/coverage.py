"""Coverage testing: running a program on a problem, with no other search."""

import math
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import (
    decode_actions,
    decode_goal,
    encode_clauses,
    encode_goals,
    list_rule_numbers,
)
from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.limits import get_seconds_left, limit_time
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Start
from ilp_tactics.search.outcomes import Outcome, Status
from ilp_tactics.search.programs.compiled import load_compiled, load_program
from ilp_tactics.search.programs.evaluation import (
    load_case_clauses,
    needs_hypotheses,
    select_case_clauses,
)
from ilp_tactics.tactics.activation import ActiveProgram
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.analysis.modes import get_mode
from ilp_tactics.tactics.guard_rules import restore_predicate
lazy from ilp_tactics.tactics.proof_builder import ProofBuilder

_MAX_DIAGNOSIS_STEPS = 1_000_000
_MAX_REFINEMENT_STEPS = 200_000
_MAX_TIME_SHARES = 16  # with thousands of starts, an equal share would be too short for any


class Detail(Enum):
    """The output that a run computes besides its status."""

    VERDICT = auto()
    STUCK_GOAL = auto()
    RULES = auto()
    PROOF = auto()


def run_program(
    active: ActiveProgram, problem: Problem, steps: int | None, detail: Detail = Detail.PROOF
) -> Outcome:
    """Try each clause of the conjecture as the start, the first on half of the budget."""
    starts = list_start_clauses(active, problem)
    outcome, used = Outcome(Status.FAILED, 0), 0
    with prolog.exclusive:
        facts = load_facts(active, problem)
        for index, start in enumerate(starts):
            starts_left = len(starts) - index if index else min(len(starts), 2)
            start_steps = None if steps is None else math.ceil((steps - used) / starts_left)
            with limit_time(get_seconds_left() / min(starts_left, _MAX_TIME_SHARES)):
                reply = _execute_goals(active, start.get_body(None), start_steps, detail)
            used += reply.steps
            if reply.status == "proved":
                if detail is not Detail.PROOF:
                    return Outcome(
                        Status.PROVED,
                        used,
                        rules=[n % len(active.program) for n in list_rule_numbers(reply.data)],
                    )
                actions = decode_actions(reply.data, facts, active.derived, first=1)
                trace = ProofBuilder(active.lemmas).build_trace(
                    problem.name, [Start(start), *actions]
                )
                return Outcome(Status.PROVED, used, trace)
            status = Status.FAILED if reply.status == "failed" else Status.OUT_OF_BUDGET
            if index == 0 or (status, outcome.status) == (Status.OUT_OF_BUDGET, Status.FAILED):
                stuck = restore_predicate(decode_goal(reply.data) or start.get_body(None)[0])
                outcome = Outcome(status, used, stuck=active.program.unfold_helper(stuck))
    return Outcome(outcome.status, used, stuck=outcome.stuck)


def refine_stuck_goal(active: ActiveProgram, problem: Problem, outcome: Outcome) -> Outcome:
    """Return a failed `outcome` with the stuck goal that `failed_runs` leads to.

    `run_program` reports the failure after the most steps, even if the run recovered from it.
    """
    is_long = 2 * outcome.steps > _MAX_REFINEMENT_STEPS
    if (
        outcome.status is not Status.FAILED
        or not outcome.stuck
        or is_long
        or active.program.strategies
    ):
        return outcome
    with prolog.exclusive, suppress(OutOfTimeError):
        arguments = load_interpreted_run(active, problem)
        reply = prolog.run_search(
            "tactics/meta_interpreter", "find_stuck_goal", *arguments, steps=_MAX_REFINEMENT_STEPS
        )
        if reply.status == "failed" and (goal := decode_goal(reply.data)):
            return replace(outcome, stuck=active.program.unfold_helper(goal))
    return outcome


def load_interpreted_run(active: ActiveProgram, problem: Problem) -> tuple[object, str]:
    """Prepare to interpret the run from the first start clause; return its goals and regularity.

    The caller holds `prolog.exclusive`.
    """
    load_facts(active, problem)
    load_program(active)
    goals = list_start_clauses(active, problem)[0].get_body(None)
    is_unchecked = compute_guarantees(active.program).compiled and not active.program.strategies
    return encode_goals(goals), "unchecked" if is_unchecked else "regular"


def list_start_clauses(active: ActiveProgram, problem: Problem) -> list[Clause]:
    """Return the goal clauses that `active` has rules for, last first, as hypotheses come first."""
    starts = list(problem.goals[::-1]) or [
        clause for clause in problem.axioms if not any(x.positive for x in clause.literals)
    ]
    supported = [x for x in starts if active.head_keys.issuperset((~y).key for y in x.literals)]
    return supported or starts[:1]


def select_facts(active: ActiveProgram, problem: Problem) -> list[Clause]:
    """Return the clauses of `problem` that a run looks up: its units, then its case clauses."""
    if not active.needs_facts and not needs_hypotheses(active.program):
        return []
    units = [clause for clause in problem.goals + problem.axioms if len(clause.literals) == 1]
    return units + [x for x in select_case_clauses(active.program, problem) if len(x.literals) > 1]


def load_facts(active: ActiveProgram, problem: Problem) -> list[Clause]:
    """Load the unit clauses that `given` may use. The caller holds `prolog.exclusive`."""
    if not active.needs_facts and not needs_hypotheses(active.program):
        return []
    facts = select_facts(active, problem)
    prolog.call_predicate(
        "connection/calculus", "load_matrix", encode_clauses([f.literals for f in facts]), False
    )
    load_case_clauses([active.program], problem, facts)
    return facts


def _execute_goals(
    active: ActiveProgram, goals: list[Literal], steps: int | None, detail: Detail
) -> prolog.Reply:
    encoded = encode_goals(goals)
    if not compute_guarantees(active.program).compiled:
        load_program(active)
        return prolog.run_search("tactics/meta_interpreter", "execute", encoded, steps=steps)
    ground = all(goal.atom.ground for goal in goals)
    calls = tuple((goal.key, get_mode(goal, set())) for goal in goals)
    variant = load_compiled(active, ground, detail in (Detail.RULES, Detail.PROOF), calls)
    reply = prolog.run_search("tactics/compiler", "run_compiled", encoded, variant, steps=steps)
    needs_goal = detail in (Detail.STUCK_GOAL, Detail.PROOF) and not active.program.strategies
    if reply.status == "proved" or not needs_goal or get_seconds_left() <= 0:
        return reply
    # Compiled code does not record goals, so the meta-interpreter repeats the run.
    load_program(active)
    limit = _MAX_DIAGNOSIS_STEPS if reply.status == "failed" else min(reply.steps + 1, 10_000)
    rerun = prolog.run_search("tactics/meta_interpreter", "explain", encoded, steps=limit)
    return replace(reply, data=rerun.data) if rerun.status == reply.status else reply
