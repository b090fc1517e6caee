"""The default equational search: four methods in rounds, with step limits that double.

The limits are in steps, so the order of events never depends on the clock.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ilp_tactics.engine import prolog
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.equality import make_distinctness_axioms
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, list_functors
from ilp_tactics.search.equational.models import EquationalModel, get_session
from ilp_tactics.search.equational.session import Session
from ilp_tactics.search.equational.theories import (
    Task,
    build_task,
    get_sides,
    is_unit_equality,
    list_equational_goals,
)
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.scheduler import Stage, run_schedule
from ilp_tactics.search.strategy import SearchResult, deny_satisfiability, make_result

METHODS = ("evaluation", "bidirectional_search", "egraph/equality_saturation", "superposition")
"""All but the last are modules of `interpreter/equational/`."""

_EVALUATION, _BIDIRECTIONAL, _EGRAPH, _SUPERPOSITION = METHODS
_SATURATION = Saturation(
    "maximal", "kbo", ("weight",) * 9 + ("conjecture",), 20, zero_weight_unary=True
)
_ROUNDS = 10  # more would need gigabytes of memory
_LARGE_GOAL_SIZE = 100
_SMALL_THEORY_SIZE = 20  # superposition soon finds the lemmas of so few equations


@dataclass(frozen=True)
class EquationalSearch:
    """One of `METHODS` on the unit equations in `task`. `SATISFIABLE` is said of those alone."""

    method: str
    settings: Mapping[str, int]
    task: Task = field(repr=False)
    session: Session = field(repr=False)

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        if self.method == _SUPERPOSITION:
            inputs = {e.clause: e.swapped for e in (*self.task.goals, *self.task.theory.equations)}
            return _SATURATION.saturate(matrix, inputs, step_limit)
        arguments = self.task.encoded_goals, dict(self.settings)
        reply = self.session.call(self.method, "search", *arguments, steps=step_limit)
        proved = reply.status == "done"
        return make_result(reply, self.task.build_trace(*reply.data) if proved else None)


@dataclass(frozen=True)
class EquationalPortfolio:
    """Clauses that are not unit equalities are ignored."""

    model: EquationalModel | None = None
    methods: tuple[str, ...] = METHODS

    def load_modules(self) -> None:
        prolog.start_engine("superposition/saturation", *(f"equational/{m}" for m in METHODS[:-1]))

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        task = build_task(matrix.problem)
        session = get_session(task.theory, self.model)
        stages = (
            Stage(EquationalSearch(method, settings, task, session), max_steps=max_steps)
            for method, max_steps, settings in _iter_rounds(task, session)
            if method in self.methods
        )
        result = run_schedule(matrix, stages if task.goals else (), step_limit)
        return (
            result
            if result.trace or is_purely_equational(matrix.problem)
            else deny_satisfiability(result)
        )


def _iter_rounds(task: Task, session: Session) -> Iterator[tuple[str, int, dict[str, int]]]:
    """Each method with its step limit and settings. Only evaluation is fast on a large goal."""
    size = sum(side.size for goal in task.goals for side in goal.sides if isinstance(side, App))
    if session.call(_EVALUATION, "all_oriented", steps=None).status == "yes":
        yield from [(_EVALUATION, 2_000_000, {}), (_BIDIRECTIONAL, 500, {})]
    elif size > _LARGE_GOAL_SIZE:
        yield from [(_EVALUATION, 100 * size, {}), (_BIDIRECTIONAL, 500, {})]
    else:
        yield from [(_BIDIRECTIONAL, 500, {}), (_EVALUATION, 2000, {})]
    is_small = len(task.theory.equations) <= _SMALL_THEORY_SIZE
    yield _EGRAPH, 1500, {"resume": False}
    for steps in (1000 * 2**number for number in range(1, _ROUNDS + 1)):
        if is_small:
            yield _SUPERPOSITION, 3 * steps // 2, {}
        yield _EGRAPH, 2 * steps, {"resume": True}
        if not is_small:
            yield _SUPERPOSITION, steps // 2, {}
        yield from [(_EVALUATION, steps // 4, {}), (_BIDIRECTIONAL, steps // 2, {})]


def is_purely_equational(problem: Problem) -> bool:
    """Whether every clause is a unit equation or a goal, and no constants are distinct objects."""
    stated = problem.goals + problem.axioms
    others = [clause for clause in stated if not is_unit_equality(clause, True)]
    if not others or others != list_equational_goals(problem):
        return False
    return not make_distinctness_axioms({x for clause in stated for x in _list_constants(clause)})


@lru_cache(maxsize=4096)
def _list_constants(clause: Clause) -> list[str]:
    return [name for name, arity in list_functors(get_sides(clause)) if not arity]
