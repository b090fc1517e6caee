"""The search of "Learning to Advise an Equational Prover" (Brown, Piotrowski and Urban, 2020).

To prove a goal within n steps: succeed if its sides unify, and fail if n is 0. Otherwise ask the
advisor about all its paramodulants, drop those that it puts above n - 1, and try the others
within n - 1 steps, nearest first. Abstract time counts the goals tried.
"""

from dataclasses import dataclass

from ilp_tactics.errors import OutOfTimeError, UsageError
from ilp_tactics.limits import check_time
from ilp_tactics.logic.equality import REFLEXIVITY, TRANSITIVITY
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Term, list_functors, list_variables
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.proofs.traces import Action, Extension, Start, Trace
from ilp_tactics.search.equational.advisors import Advisor, Goal, Proposer
from ilp_tactics.search.equational.paramodulants import Paramodulants
from ilp_tactics.search.equational.theories import Task, build_task, get_sides, make_binding_step
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason

DISTANCE_BOUND = 10
ABSTRACT_TIME = 100
MAX_BOUND = 200


@dataclass(frozen=True)
class AdvisedSearch:
    """The step limit is the abstract time, and `bound` is the initial n."""

    advisor: Advisor
    bound: int = DISTANCE_BOUND

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        if not 0 <= self.bound <= MAX_BOUND:
            raise UsageError(f"the distance bound is from 0 to {MAX_BOUND}, not {self.bound}")
        task = build_task(matrix.problem)
        search = _Search(task, self.advisor, ABSTRACT_TIME if step_limit is None else step_limit)
        try:
            for goal in task.goals:
                if actions := search.prove(Goal(*get_sides(goal.clause)), self.bound):
                    trace = Trace(task.name, (Start(goal.clause), *actions))
                    return SearchResult(StopReason.PROVED, search.ticks, trace)
        except OutOfTimeError:
            return SearchResult(StopReason.OUT_OF_BUDGET, search.ticks)
        return SearchResult(StopReason.EXHAUSTED, search.ticks)


def advised_search(
    problem: Problem, advisor: Advisor, steps: int | None = None, bound: int = DISTANCE_BOUND
) -> SearchResult:
    """Run `AdvisedSearch` on `problem` for an abstract time of `steps`."""
    return AdvisedSearch(advisor, bound).search(Matrix(problem), steps)


@dataclass
class _Search:
    task: Task
    advisor: Advisor
    max_ticks: int
    ticks: int = 0

    def prove(self, goal: Goal, bound: int) -> list[Action] | None:
        if unify_terms(*goal) is not None:
            return [Extension(REFLEXIVITY, 0)]
        if bound == 0:
            return None
        paramodulants = Paramodulants(self.task, goal)
        # Every advisor of the paper puts equal sides at distance 0.
        if (closing := paramodulants.find_trivial_goal()) is not None:
            self._count_tick()
            return [paramodulants.make_step(closing), Extension(REFLEXIVITY, 0)]
        if actions := self._prove_through_middle_terms(goal, bound - 1):
            return actions
        for index in self._rank_goals(paramodulants, bound - 1):
            self._count_tick()
            if actions := self.prove(paramodulants.build_goal(index), bound - 1):
                return [paramodulants.make_step(index), *actions]
        return None

    def _rank_goals(self, goals: Paramodulants, bound: int) -> list[int]:
        estimates = list(self.advisor.distances(goals)) if goals else []
        if len(estimates) != len(goals):
            raise UsageError(f"the advisor gave {len(estimates)} distances for {len(goals)} goals")
        kept = [index for index, estimate in enumerate(estimates) if estimate <= bound]
        return sorted(kept, key=estimates.__getitem__)

    def _prove_through_middle_terms(self, goal: Goal, bound: int) -> list[Action] | None:
        # The halves are proved apart, so they must have no variable to disagree on.
        shared = set(list_variables([goal.left])) & set(list_variables([goal.right]))
        if shared or not isinstance(self.advisor, Proposer):
            return None
        for middle in self.advisor.middle_terms(goal):
            self._validate_middle_term(middle)
            self._count_tick()
            first = self.prove(Goal(goal.left, middle), bound)
            if first and (second := self.prove(Goal(middle, goal.right), bound)):
                return [
                    Extension(TRANSITIVITY, 0),
                    make_binding_step(middle, (1,)),
                    *first,
                    *second,
                ]
        return None

    def _validate_middle_term(self, middle: Term) -> None:
        ground = isinstance(middle, App) and middle.ground
        if not ground or any(symbol not in self.task.names for symbol in list_functors([middle])):
            raise UsageError(f"the middle term {middle!r} is no ground term of the problem")

    def _count_tick(self) -> None:
        check_time()
        if self.ticks >= self.max_ticks:
            raise OutOfTimeError("the abstract time was used up")
        self.ticks += 1
