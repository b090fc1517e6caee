"""The work limit of proof reconstruction, counted in steps so that load does not affect it."""

from ilp_tactics.limits import check_time

_CHECK_INTERVAL = 4096


class SearchLimitError(Exception):
    """A search has used all of its `WorkLimit`."""


class WorkLimit:
    def __init__(self, step_count: int) -> None:
        self._remaining = step_count
        self._next_check = step_count - _CHECK_INTERVAL

    def consume(self, step_count: int = 1) -> None:
        self._remaining -= step_count
        if self._remaining < self._next_check:
            self._next_check = self._remaining - _CHECK_INTERVAL
            check_time()
        if self._remaining < 0:
            raise SearchLimitError
