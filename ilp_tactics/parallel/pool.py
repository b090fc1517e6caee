"""Local worker processes. One that crashes or hangs is replaced, and costs at most one input.

Workers are fresh interpreters, not forks, and never import the caller's main module. Those that
finish a run normally are reused by the next one.
"""

import atexit
import math
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe, wait

import cloudpickle

from ilp_tactics.errors import IlpTacticsError
from ilp_tactics.files.inputs import Item
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.parallel.worker import TIMED_OUT
from ilp_tactics.search.outcomes import Status

HEARTBEAT_TIMEOUT_SECONDS = 8.0
_MAX_CHUNK_SIZE = 256
_WORKER_SCRIPT = (
    "import sys; sys.path[:] = sys.argv[3:]; from ilp_tactics.parallel.worker import main; "
    "main(int(sys.argv[1]), int(sys.argv[2]))"
)


class _Worker:
    def __init__(self) -> None:
        self.connection, child_connection = Pipe()
        with child_connection:
            # In a session of its own, it does not receive Ctrl-C; the parent kills it.
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-c",
                    _WORKER_SCRIPT,
                    str(child_connection.fileno()),
                    str(os.getpid()),
                    *sys.path,
                ],
                pass_fds=[child_connection.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.chunk: list[int] = []
        self.chunk_size = 1
        self.last_contact_time = 0.0

    def send(self, message: object) -> None:
        with suppress(OSError):  # the next receive detects a dead worker
            self.connection.send(message)
        self.last_contact_time = time.monotonic()

    def stop(self) -> str:
        """Kill the process, and return a description of its exit."""
        self.process.kill()
        self.connection.close()
        code = self.process.wait()
        return f"was ended by a signal ({signal.strsignal(-code)})" if code < 0 else "crashed"


_idle_workers: list[_Worker] = []
os.register_at_fork(after_in_child=_idle_workers.clear)  # they remain the parent's workers


@atexit.register
def stop_idle_workers() -> None:
    while _idle_workers:
        _idle_workers.pop().stop()


def _get_worker() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle_workers.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


def run_on_workers(
    job: Job, items: Sequence[Item], worker_count: int, deadline: float = math.inf
) -> Iterator[tuple[int, Result]]:
    """Yield the index and result of each item as they arrive. Start none after `deadline`."""
    run = _PoolRun(job, items, worker_count)
    try:
        run.dispatch_items()
        while run.busy:
            results = run.collect()
            if time.monotonic() > deadline:
                run.pending.clear()
            run.dispatch_items()
            yield from results
    finally:
        for worker in run.busy:
            worker.stop()
        _idle_workers.extend(run.free)


class _PoolRun:
    def __init__(self, job: Job, items: Sequence[Item], worker_count: int) -> None:
        self.job, self.items, self.worker_count = job, items, worker_count
        self.init_message = (os.getcwd(), dict(os.environ), sys.path, cloudpickle.dumps(job))
        self.pending = deque(range(len(items)))
        self.lost_indices: deque[int] = deque()  # of a crashed chunk; retried one by one
        self.busy: list[_Worker] = []
        self.free: list[_Worker] = []

    def dispatch_items(self) -> None:
        needed_count = min(
            self.worker_count - len(self.busy), len(self.pending) + len(self.lost_indices)
        )
        new_workers = [_get_worker() for _ in range(needed_count - len(self.free))]
        self.free += new_workers
        for worker in new_workers:
            worker.chunk_size = 1
            worker.send(self.init_message)
        while self.free and (self.pending or self.lost_indices):
            self.busy.append(worker := self.free.pop())
            if self.lost_indices:
                worker.chunk = [self.lost_indices.popleft()]
            else:
                size = min(worker.chunk_size, len(self.pending) // self.worker_count or 1)
                worker.chunk = [self.pending.popleft() for _ in range(size)]
            worker.send([self.items[index] for index in worker.chunk])

    def collect(self) -> list[tuple[int, Result]]:
        ready = wait([worker.connection for worker in self.busy], timeout=1)
        results: list[tuple[int, Result]] = []
        for worker in list(self.busy):
            if worker.connection in ready:
                results += self.receive_results(worker)
            elif time.monotonic() - worker.last_contact_time > HEARTBEAT_TIMEOUT_SECONDS:
                worker.stop()
                results += self.handle_lost_worker(worker, "hung and was stopped")
        return results

    def receive_results(self, worker: _Worker) -> list[tuple[int, Result]]:
        try:
            reply = worker.connection.recv()
        except EOFError, OSError:
            return self.handle_lost_worker(worker, worker.stop())
        worker.last_contact_time = time.monotonic()
        if reply is None:
            return []
        if reply == TIMED_OUT:
            worker.stop()
            cause = "was stopped at the time limit"
            return self.handle_lost_worker(worker, cause, Status.OUT_OF_BUDGET)
        if isinstance(reply, IlpTacticsError):
            raise reply
        self.busy.remove(worker)
        self.free.append(worker)
        self.pending.extendleft(reversed(worker.chunk[len(reply) :]))
        worker.chunk_size = min(2 * len(reply), _MAX_CHUNK_SIZE)
        return list(zip(worker.chunk, reply, strict=False))

    def handle_lost_worker(
        self, worker: _Worker, cause: str, status: Status = Status.ERROR
    ) -> list[tuple[int, Result]]:
        self.busy.remove(worker)
        if len(worker.chunk) > 1:
            self.lost_indices += worker.chunk
            return []
        (index,) = worker.chunk
        cause = f"its worker process {cause}"
        return [(index, self.job.make_lost_result(self.items[index], cause, status))]
