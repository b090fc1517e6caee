"""The tester: runs hypotheses on problems, scores them, and bounds the learner's effort.

Effort is counted in steps and not in seconds, so that the result does not depend on machine load.
The exception is the timeout in `Tester._run_with_timeout`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal as Choice
from typing import Protocol

from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.learning.theory.inductive.prover import LemmaProver
from ilp_tactics.limits import check_time, get_seconds_left, limit_time
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.programs import Program

type RunDetail = Choice["verdict", "stuck_goal", "rules", "proof"]

# The unit of effort is one step of a compiled program.
_SECONDS_PER_EFFORT = 1e-7
_MAX_SLOWDOWN = 100
_EFFORT_PER_RUN = 3_000
_EFFORT_PER_GOAL = 1_000
_EFFORT_PER_INTERPRETED_STEP = 60
_STEPS_PER_OCCURS_CHECK_EFFORT = 50
_EFFORT_PER_LOADED_CLAUSE = 5_000


class EffortExhaustedError(Exception):
    """The enclosing `Tester.limit_effort` has no steps left."""


@dataclass(frozen=True, slots=True)
class Run:
    """One run of a program. `rules` lists the indices of the clauses used, in preorder.

    A run that is neither `proved` nor `failed` reached its step limit.
    """

    proved: bool
    failed: bool
    steps: int
    stuck: Literal | None = None
    rules: Sequence[int] = ()
    trace: Trace | None = None
    answer: Literal | None = None


class Engine(Protocol):
    """What the learner needs from the packages after it. No program is verified before it runs."""

    def run_program(
        self, program: Program, problem: Problem, step_limit: int, detail: RunDetail
    ) -> Run: ...

    def solve_goals(
        self, program: Program, goals: Sequence[Literal], step_limit: int, with_rules: bool
    ) -> list[Run]:
        """Run `program` compiled on each goal. `with_rules` also gives `rules` and `answer`."""

    def create_inductive_prover(self, theory: Problem) -> LemmaProver: ...

    def prove_problem(self, problem: Problem, budget_share: float) -> Trace | None:
        """Search for a proof, with `budget_share` of the prover's budget for one problem."""


@dataclass(frozen=True, slots=True)
class Score:
    """The problems that a program misses, and its steps on the others. Lower is better."""

    missed_training: int
    missed_generated: int
    steps: int

    @property
    def missed(self) -> tuple[int, int]:
        return self.missed_training, self.missed_generated


class Tester:
    """`problems` are a sample of the training problems, smallest first.

    `generated` are theorems that the generators made, to test beyond the training sizes.
    """

    __test__ = False

    def __init__(self, engine: Engine, problems: Sequence[Problem]) -> None:
        self.engine = engine
        self.problems = list(problems)
        self.generated: list[Problem] = []
        self.effort = 0
        self.report_progress: Callable[[], None] = lambda: None
        self._effort_limit = math.inf
        self._last_program: Program | None = None

    @contextmanager
    def limit_effort(self, effort: float) -> Iterator[None]:
        """Leave the block, without an error, once it has spent `effort`."""
        outer_limit = self._effort_limit
        self._effort_limit = min(outer_limit, self.effort + effort)
        try:
            yield
        except EffortExhaustedError:
            if self.effort > outer_limit:
                raise
        finally:
            self._effort_limit = outer_limit

    def spend_effort(self, effort: int) -> None:
        """Raises `EffortExhaustedError` past the effort limit, `OutOfTimeError` past the time."""
        self.effort += effort
        self.report_progress()
        check_time()
        if self.effort > self._effort_limit:
            raise EffortExhaustedError

    def run_program(
        self,
        program: Program,
        problem: Problem,
        detail: RunDetail = "verdict",
        step_limit: int | None = None,
    ) -> Run:
        limit = step_limit or compute_step_limit(program, problem)
        if program.strategies:
            return self._run_with_timeout(program, problem, limit, detail)
        run = self.engine.run_program(program, problem, limit, detail)
        is_compiled = program.compiled or program.measures is not None
        self._charge_loading(program)
        effort_per_step = 1 if is_compiled else _EFFORT_PER_INTERPRETED_STEP
        if not (run.proved or run.failed) and _needs_occurs_check(program, problem):
            # The terms of a run that loops keep growing, and each occurs check traverses them.
            effort_per_step += run.steps // _STEPS_PER_OCCURS_CHECK_EFFORT
        self.spend_effort(run.steps * effort_per_step)
        return run

    def solve_goals(
        self, program: Program, goals: Sequence[Literal], step_limit: int, with_rules: bool = False
    ) -> list[Run]:
        """Many small queries at once. A goal may be a helper's, and may have output variables."""
        runs = self.engine.solve_goals(program, goals, step_limit, with_rules) if goals else []
        self._charge_loading(program)
        self.spend_effort(sum(run.steps + _EFFORT_PER_GOAL for run in runs))
        return runs

    def prove_problem(self, problem: Problem, budget_share: float) -> Trace | None:
        """The prover has a budget of its own, so it spends no effort."""
        trace = self.engine.prove_problem(problem, budget_share)
        check_time()
        return trace

    def count_steps(self, program: Program, problem: Problem) -> int | None:
        """The steps that `program` takes to prove `problem`, or None if it does not."""
        run = self.run_program(program, problem)
        return run.steps if run.proved else None

    def list_missed(self, program: Program, problems: Iterable[Problem]) -> list[Problem]:
        return [problem for problem in problems if self.count_steps(program, problem) is None]

    def score_program(self, program: Program, bound: Score | None = None) -> Score:
        """Stops early, with a worse score than `bound`, once more problems are missed."""
        missed, steps = [0, 0], 0
        for index, problems in enumerate((self.problems, self.generated)):
            for problem in problems:
                count = self.count_steps(program, problem)
                missed[index] += count is None
                steps += count or 0
                if bound and tuple(missed) > bound.missed:
                    return Score(missed[0], missed[1], steps)
        return Score(missed[0], missed[1], steps)

    def _run_with_timeout(
        self, program: Program, problem: Problem, step_limit: int, detail: RunDetail
    ) -> Run:
        """Stop a run whose steps are a hundred times slower than usual, and charge it as such.

        Strategies need a high `step_limit`. A loop that builds ever larger terms takes time
        quadratic in it, since occurs checks and tables traverse those terms.
        """
        seconds = step_limit * _MAX_SLOWDOWN * _SECONDS_PER_EFFORT
        run = Run(False, False, step_limit)
        with limit_time(seconds):
            with suppress(OutOfTimeError):
                run = self.engine.run_program(program, problem, step_limit, detail)
            # The first of several start clauses times out after half of `seconds`.
            is_timeout = not (run.proved or run.failed) and get_seconds_left() <= seconds / 2
        self._charge_loading(program)
        self.spend_effort(step_limit * _MAX_SLOWDOWN if is_timeout else run.steps)
        return run

    def _charge_loading(self, program: Program) -> None:
        is_loaded, self._last_program = program is self._last_program, program
        self.effort += _EFFORT_PER_RUN + (
            0 if is_loaded else _EFFORT_PER_LOADED_CLAUSE * len(program)
        )


def compute_step_limit(program: Program, problem: Problem) -> int:
    """The steps that a trial run gets. A program that may loop gets few."""
    if program.strategies:
        return 300_000 + 5000 * problem.size
    if program.measures is None and not program.compiled:
        return 2000 + 20 * problem.size
    if _needs_occurs_check(program, problem):
        return 5000 + 100 * problem.size
    return 5_000_000 if program.measures is not None else 50_000 + 200 * problem.size


def _needs_occurs_check(program: Program, problem: Problem) -> bool:
    has_unknowns = any(clause.variable_count for clause in problem.goals[-1:])
    return has_unknowns or not compute_guarantees(program).well_moded


def sample_evenly[Item](items: Sequence[Item], count: int) -> list[Item]:
    """At most `count` of `items`, evenly spaced, with the last among them."""
    if len(items) <= count:
        return list(items)
    return [items[(index + 1) * len(items) // count - 1] for index in range(count)]
