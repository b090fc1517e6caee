"""The protocol of advisors to the paper's search, and the two that need no library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from ilp_tactics.logic.terms import Term
from ilp_tactics.search.equational.canonical import FlatTerm, flatten_terms

UNKNOWN_DISTANCE = 50


class Goal(NamedTuple):
    """An equation to prove. Its variables may be instantiated."""

    left: Term
    right: Term


@runtime_checkable
class Advisor(Protocol):
    def distances(self, goals: Sequence[Goal]) -> Iterable[float]:
        """For each goal, how many more paramodulations it is thought to need."""


@runtime_checkable
class Proposer(Protocol):
    """An advisor may have this method too."""

    def middle_terms(self, goal: Goal) -> Iterable[Term]:
        """Ground terms to which both sides of the goal may be equal."""


@dataclass(frozen=True)
class ConstantAdvisor:
    distance: float

    def distances(self, goals: Sequence[Goal]) -> list[float]:
        return [self.distance] * len(goals)


class RoteAdvisor:
    """Knows the least distance seen for each goal, up to its variables and the order of sides."""

    def __init__(self, examples: Iterable[tuple[Goal, int]]) -> None:
        self._known: dict[FlatTerm, int] = {}
        for goal, distance in examples:
            for sides in (goal, goal[::-1]):
                key = flatten_terms(sides)
                self._known[key] = min(distance, self._known.get(key, distance))

    def distances(self, goals: Sequence[Goal]) -> list[int]:
        return [self._known.get(flatten_terms(goal), UNKNOWN_DISTANCE) for goal in goals]

    def __repr__(self) -> str:
        return f"RoteAdvisor({len(self._known)} goals)"
