"""Nested step budgets. A step is about one rewrite, or the evaluation of one function call."""

import math
from collections.abc import Callable

from ilp_tactics.limits import check_time

_TIME_CHECK_INTERVAL = 500


class OutOfStepsError(Exception):
    """The innermost budget is used up."""


class StepCounter:
    def __init__(self, limit: float = math.inf) -> None:
        self.steps = 0
        self.limit = limit
        self._next_check: float = 0

    def add_steps(self, count: int = 1) -> None:
        self.steps += count
        if self.steps >= self._next_check:
            check_time()
            if self.steps > self.limit:
                raise OutOfStepsError
            self._next_check = min(self.limit, self.steps + _TIME_CHECK_INTERVAL)

    def run_limited[Result](self, steps: int, action: Callable[[], Result]) -> Result | None:
        """Return the result of `action`, or None if it needs more than `steps`, or a deep stack."""
        outer = self.limit
        self.limit, self._next_check = min(outer, self.steps + steps), 0
        try:
            return action()
        except OutOfStepsError, RecursionError:
            if self.steps > outer:
                raise OutOfStepsError from None
            return None
        finally:
            self.limit = outer
