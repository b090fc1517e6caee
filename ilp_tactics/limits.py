"""Input size limits, per-problem budgets, and cooperative deadlines."""

import gc
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass
from itertools import chain, compress, repeat
from numbers import Real
from typing import NamedTuple

from ilp_tactics.errors import OutOfTimeError, UsageError

MAX_FILE_BYTES = 256 * 2**20
MAX_TERM_DEPTH = 2_000_000
MAX_FORMULA_DEPTH = 10_000
MAX_INCLUDE_DEPTH = 32
MAX_INCLUDES = 10_000
MAX_SORT_SIZE = 100
MAX_INSTANCES = 10_000
MAX_DISTINCT_TERMS = 500


@dataclass(frozen=True)
class Budget:
    """Return the time and step limits of one problem. None means unlimited."""

    seconds: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        for kind, limit in (("time", self.seconds), ("step", self.steps)):
            if limit is not None and not (isinstance(limit, Real) and 0 < limit < math.inf):
                raise UsageError(f"the {kind} limit must be a positive number, not {limit!r}")

    def or_else(self, default: Budget) -> Budget:
        """Return `default` if this budget sets neither limit, and otherwise this budget."""
        return default if self.seconds is None and self.steps is None else self


class _Deadlines(NamedTuple):
    innermost: float = math.inf
    outermost: float = math.inf


_NO_DEADLINES = _Deadlines()
_deadlines = ContextVar("deadlines", default=_NO_DEADLINES)
_TIME_CHECK_INTERVAL = 256


def limit_time(seconds: float | None) -> AbstractContextManager[object]:
    """Set a deadline `seconds` from now for a `with` block. An earlier outer one still applies."""
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    innermost, outermost = _deadlines.get()
    outermost = deadline if outermost == math.inf else outermost
    return _deadlines.set(_Deadlines(min(deadline, innermost), outermost))


def get_seconds_left() -> float:
    """Return the time until the innermost deadline."""
    return _deadlines.get().innermost - time.monotonic()


def get_overrun_seconds(context: Context) -> float:
    """Return the time since the outermost deadline of `context`; negative before that deadline."""
    return time.monotonic() - context.get(_deadlines, _NO_DEADLINES).outermost


def check_time() -> None:
    """Raise `OutOfTimeError` if the innermost deadline has passed."""
    if get_seconds_left() <= 0:
        raise OutOfTimeError("the time limit was reached")


def iterate_with_time_checks[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Yield `items`, and call `check_time` after every `_TIME_CHECK_INTERVAL` of them."""
    return compress(items, chain.from_iterable(_iter_checked_intervals()))


def _iter_checked_intervals() -> Iterator[Iterator[bool]]:
    while True:
        yield repeat(True, _TIME_CHECK_INTERVAL)
        check_time()


def raise_gc_thresholds() -> None:
    """For processes of our own. Terms make no cycles, and looking for some is costly."""
    gc.set_threshold(1_000_000, 20, 100)


@contextmanager
def disable_gc() -> Iterator[None]:
    """Suspend cycle collection, for code that allocates millions of acyclic objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
