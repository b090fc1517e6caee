"""The interface of a search strategy: named settings in, a stop reason and counters out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol

from ilp_tactics.engine import prolog
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.outcomes import Status


class StopReason(StrEnum):
    """`SATISFIABLE` needs a complete search of the whole problem. `EXHAUSTED` shows nothing."""

    PROVED = "proved"
    SATISFIABLE = "satisfiable"
    EXHAUSTED = "exhausted"
    OUT_OF_BUDGET = "out_of_budget"
    OUT_OF_MEMORY = "out_of_memory"


@dataclass(frozen=True, slots=True)
class SearchResult:
    """`trace` is not verified yet. `stages` has the result of each strategy of a schedule.

    `counterexample` has a value for each variable of a conjecture that was evaluated to false.
    """

    stop_reason: StopReason
    steps: int = 0
    trace: Trace | None = None
    counters: Mapping[str, int] = field(default_factory=dict, compare=False)
    counterexample: dict[str, str] | None = field(default=None, kw_only=True)
    stages: tuple[tuple[Strategy, SearchResult], ...] = field(default=(), compare=False)

    @property
    def status(self) -> Status:
        if self.stop_reason in (StopReason.SATISFIABLE, StopReason.EXHAUSTED):
            return Status.FAILED
        return Status.PROVED if self.stop_reason is StopReason.PROVED else Status.OUT_OF_BUDGET


class Strategy(Protocol):
    """A frozen dataclass whose fields are the settings."""

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        """Search on `matrix.problem`, within `step_limit` and the enclosing `limit_time`."""


def deny_satisfiability(result: SearchResult) -> SearchResult:
    """The result of a search that has seen only a part of the problem."""
    satisfiable = result.stop_reason is StopReason.SATISFIABLE
    return replace(result, stop_reason=StopReason.EXHAUSTED) if satisfiable else result


def make_result(reply: prolog.Reply, trace: Trace | None = None) -> SearchResult:
    """The result of a search in Prolog. Without `trace`, `reply.status` is the stop reason."""
    reason = StopReason.PROVED if trace else StopReason(reply.status)
    return SearchResult(reason, reply.steps, trace, reply.counters)
