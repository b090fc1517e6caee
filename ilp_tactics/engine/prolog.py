"""One Prolog engine for the process, on a thread of its own.

The thread has a stack large enough for the deepest term that the readers admit, and leaves the
calling thread free to notice Ctrl-C and the time limit.
"""

import itertools
import math
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from ilp_tactics.engine.startup import get_interpreter_file, import_janus
from ilp_tactics.errors import IlpTacticsError, OutOfTimeError, SetupError
from ilp_tactics.limits import get_seconds_left

_C_STACK_BYTES = 2**29
_PROLOG_STACK_BYTES = 2**31
_INTERRUPT_GRACE_SECONDS = 0.02

exclusive = threading.RLock()
"""Hold this across calls that depend on what an earlier one loaded."""


class EngineError(IlpTacticsError):
    """Prolog raised an unexpected exception."""


@dataclass(frozen=True)
class Reply:
    """`status` names the outcome. `data` is its actions, its goal's table, or its plain data."""

    status: str
    steps: int
    data: Any
    counters: dict[str, int]


def call_predicate(module: str, predicate: str, *arguments: Any) -> None:
    """Call a predicate of `interpreter/MODULE.pl` for its effect, within the time limit."""
    status = _send_request(module, predicate, arguments, "unbudgeted").status
    if status == "out_of_memory":
        raise MemoryError
    if status != "done":
        raise OutOfTimeError("the time limit was reached")


def run_search(module: str, predicate: str, *arguments: Any, steps: int | None) -> Reply:
    """Call `predicate(Arguments..., +Budget, -Outcome)` within the steps and the time limit.

    The outcome is `proved(Proof)`, `data(Plain)`, `Status(Goal)` or `Status`.
    """
    return _send_request(
        module, predicate, arguments, "none" if steps is None else min(steps, 2**59)
    )


def start_engine(*modules: str) -> None:
    """Start Prolog and load the modules now, outside the time limit of the first problem."""
    for module in modules:
        call_predicate(module, "true")


def _send_request(
    module: str, predicate: str, arguments: tuple[Any, ...], steps: int | str
) -> Reply:
    with exclusive:
        reply = Reply(*_engine().send_request(module, predicate, list(arguments), steps))
    if reply.status == "error":
        raise EngineError(f"{module}:{predicate}: {reply.data}")
    return reply


@dataclass
class _Request:
    """The reply is stored, not queued, so a `KeyboardInterrupt` in the caller cannot lose it."""

    number: int
    module: str
    arguments: tuple[Any, ...]
    reply: Any = None
    cancelled: bool = False
    wakeups: SimpleQueue[None] = field(default_factory=SimpleQueue)

    def wait_for_reply(self, timeout: float) -> bool:
        with suppress(Empty):
            self.wakeups.get(timeout=timeout)
        return self.reply is not None


class _Engine:
    def __init__(self) -> None:
        self._requests: SimpleQueue[_Request] = SimpleQueue()
        self._numbers = itertools.count()
        self._loaded: set[str] = set()
        self._running: _Request | None = None
        self._thread_id: int | None = None
        self._janus = import_janus()
        saved_size = threading.stack_size(_C_STACK_BYTES)
        try:
            threading.Thread(target=self._process_requests, daemon=True).start()
        except RuntimeError:
            raise SetupError(
                f"Prolog's thread cannot reserve {_C_STACK_BYTES >> 20} MB of address space; "
                "raise the limit on virtual memory (ulimit -v)"
            ) from None
        finally:
            threading.stack_size(saved_size)

    def send_request(
        self, module: str, predicate: str, arguments: list[Any], steps: int | str
    ) -> Any:
        seconds = min(max(get_seconds_left(), 0), 1e9)
        limit = "none" if get_seconds_left() == math.inf else float(seconds)
        request = _Request(next(self._numbers), module, (predicate, arguments, steps, limit))
        # A second Ctrl-C can end `_stop` early and leave the previous request running.
        if (previous := self._running) is not None:
            self._stop(previous)
        try:
            self._requests.put(request)
            if not request.wait_for_reply(seconds + _INTERRUPT_GRACE_SECONDS):
                self._stop(request)
        except BaseException:
            request.cancelled = True
            if self._running is request:
                self._stop(request)
            raise
        if isinstance(request.reply, BaseException):
            raise request.reply
        return request.reply

    def _stop(self, request: _Request) -> None:
        while request.reply is None:
            if self._running is request:
                self._janus.cmd("bridge", "send_interrupt", self._thread_id, request.number)
            request.wait_for_reply(_INTERRUPT_GRACE_SECONDS)

    def _process_requests(self) -> None:
        while True:
            request = self._requests.get()
            try:
                request.reply = self._execute(request)
            except self._janus.PrologError:
                # Printing the error could crash the process if it holds a deep term.
                request.reply = EngineError(f"Prolog raised an exception in {request.module}")
            except BaseException as error:
                request.reply = error
            self._running = None
            request.wakeups.put(None)

    def _execute(self, request: _Request) -> Any:
        janus = self._janus
        if self._thread_id is None:
            self._thread_id = janus.attach_engine()
            janus.cmd("system", "set_prolog_flag", "stack_limit", _PROLOG_STACK_BYTES)
        self._load_module("bridge")
        self._load_module(request.module)
        # The caller sets `cancelled` and then reads `_running`, so one of us sees the other.
        self._running = request
        if request.cancelled:
            return EngineError(f"the call of {request.module} was cancelled")
        name = request.module.rpartition("/")[2]
        return janus.apply_once("bridge", "request", request.number, name, *request.arguments)

    def _load_module(self, module: str) -> None:
        if module not in self._loaded:
            file = get_interpreter_file(f"{module}.pl")
            self._janus.cmd("user", "use_module", file, [])
            self._loaded.add(module)


_engine = cache(_Engine)

# A fork copies Prolog's database but not its thread. It waits until no request is running, and
# the child starts a thread of its own.
os.register_at_fork(
    before=exclusive.acquire, after_in_parent=exclusive.release, after_in_child=exclusive.release
)
os.register_at_fork(after_in_child=_engine.cache_clear)
