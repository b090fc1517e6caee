"""Strategy scheduling: strategies run in sequence, each on a share of the remaining budget."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ilp_tactics.engine import prolog
from ilp_tactics.errors import IllSortedProofError, OutOfTimeError
from ilp_tactics.limits import check_time, get_seconds_left, limit_time
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason, Strategy, deny_satisfiability


@dataclass(frozen=True, slots=True)
class Stage:
    """`strategy` gets `share` of the remaining time and steps, and at most `max_steps`."""

    strategy: Strategy
    share: float = 1
    max_steps: float = math.inf


def run_schedule(matrix: Matrix, stages: Iterable[Stage], step_limit: int | None) -> SearchResult:
    """Run `stages` until one decides the problem. The stop reason is that of the last one run.

    `stages` is consumed lazily, so a generator can choose a stage from what earlier ones found.
    """
    results: list[tuple[Strategy, SearchResult]] = []
    steps, last = 0, SearchResult(StopReason.EXHAUSTED)
    with prolog.exclusive:
        for stage in stages:
            remaining = math.inf if step_limit is None else step_limit - steps
            if remaining <= 0 or get_seconds_left() <= 0:
                last = SearchResult(StopReason.OUT_OF_BUDGET)
                break
            last = _run_stage(matrix, stage, min(stage.max_steps, remaining * stage.share))
            last = restrict_to_signature(last, matrix.problem)
            steps += last.steps
            results += last.stages or [(stage.strategy, last)]
            if last.stop_reason in (StopReason.PROVED, StopReason.SATISFIABLE):
                break
    return replace(last, steps=steps, counters={}, stages=tuple(results))


def restrict_to_signature(result: SearchResult, problem: Problem) -> SearchResult:
    """Withdraw a verdict that is due to ignoring sorts, or some axioms of datatypes."""
    if problem.signature is None:
        return result
    if result.trace and problem.is_many_sorted:
        try:
            verify_proof(result.trace, problem)
        except IllSortedProofError:
            return replace(result, stop_reason=StopReason.EXHAUSTED, trace=None)
    is_model = problem.signature.is_first_order or result.counterexample is not None
    return result if is_model else deny_satisfiability(result)


def _run_stage(matrix: Matrix, stage: Stage, steps: float) -> SearchResult:
    try:
        with limit_time(get_seconds_left() * stage.share):
            check_time()
            return stage.strategy.search(matrix, None if steps == math.inf else math.ceil(steps))
    except OutOfTimeError:
        return SearchResult(StopReason.OUT_OF_BUDGET)
