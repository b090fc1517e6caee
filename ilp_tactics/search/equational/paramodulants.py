"""The goals that one paramodulation leads to, one for each class up to renaming."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, overload

from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.proofs.traces import Rewrite
from ilp_tactics.search.equational.advisors import Goal
from ilp_tactics.search.equational.models import get_session
from ilp_tactics.search.equational.session import decode_sides
from ilp_tactics.search.equational.theories import Task, encode_terms


class Paramodulants(Sequence[Goal]):
    """Smaller goals come first. They are built lazily, as there are hundreds."""

    def __init__(self, task: Task, goal: Goal) -> None:
        self._task = task
        self._sides = encode_terms(goal, task.names)
        self._symbols = {name: symbol for symbol, name in task.names.items()}
        self._steps = self._call_prolog("paramodulants", "steps")

    def __len__(self) -> int:
        return len(self._steps)

    def __iter__(self) -> Iterator[Goal]:
        return iter(self._goals)

    @overload
    def __getitem__(self, index: int) -> Goal: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Goal]: ...
    def __getitem__(self, index: int | slice) -> Goal | Sequence[Goal]:
        return self._goals[index]

    def build_goal(self, index: int) -> Goal:
        """The goal at an index, without building the others."""
        rule, position, _ = self._steps[index]
        return self._decode_goal(self._call_prolog("paramodulant", rule, position))

    def make_step(self, index: int) -> Rewrite:
        rule, position, _ = self._steps[index]
        return self._task.theory.make_rewrite(rule, tuple(position))

    @property
    def rules(self) -> list[int]:
        return [step[0] for step in self._steps]

    def find_trivial_goal(self) -> int | None:
        return next((index for index, step in enumerate(self._steps) if step[2]), None)

    @cached_property
    def _goals(self) -> list[Goal]:
        return [self._decode_goal(tokens) for tokens in self._call_prolog("paramodulants", "goals")]

    def _decode_goal(self, tokens: list[str | int]) -> Goal:
        return Goal(*decode_sides(tokens, self._symbols))

    def _call_prolog(self, predicate: str, *arguments: Any) -> Any:
        session = get_session(self._task.theory)
        reply = session.call("paramodulants", predicate, self._sides, *arguments, steps=None)
        if reply.status == "out_of_memory":
            raise MemoryError
        if reply.status != "done":
            raise OutOfTimeError("the time limit was reached")
        return reply.data
