"""A worker process. It receives a job, then chunks of items, and replies to each with results."""

import os
import pickle
import sys
import threading
import time
from contextvars import Context
from multiprocessing.connection import Connection

from ilp_tactics.errors import IlpTacticsError
from ilp_tactics.files.inputs import Item
from ilp_tactics.limits import get_overrun_seconds, raise_gc_thresholds
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result

_MAX_CHUNK_SECONDS = 0.05
_HEARTBEAT_INTERVAL_SECONDS = 0.25
TIMED_OUT = "timed out"
_MAX_OVERRUN_SECONDS = 2.0


class _Server:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.send_lock = threading.Lock()
        self.context = Context()
        self.busy = False

    def send(self, message: object) -> None:
        with self.send_lock:
            self.connection.send(message)

    def process_requests(self) -> None:
        job: Job | IlpTacticsError | None = None
        while True:
            message = self.connection.recv()
            self.busy = True
            if isinstance(message, tuple):
                job = _load_job(*message)
                continue
            try:
                reply = self.context.run(_run_chunk, job, message) if isinstance(job, Job) else job
            except IlpTacticsError as error:
                reply = error
            self.send(reply)
            self.busy = False

    def send_heartbeats(self, parent_pid: int) -> None:
        """Send heartbeats, or `TIMED_OUT` if a problem overruns. Exit with the parent."""
        while os.getppid() == parent_pid:
            if self.busy:
                timed_out = get_overrun_seconds(self.context) > _MAX_OVERRUN_SECONDS
                try:
                    self.send(TIMED_OUT if timed_out else None)
                except OSError:
                    break
            time.sleep(_HEARTBEAT_INTERVAL_SECONDS)
        os._exit(1)


def _load_job(
    directory: str, environment: dict[str, str], module_path: list[str], pickled_job: bytes
) -> Job | IlpTacticsError:
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = module_path
    job: Job = pickle.loads(pickled_job)
    try:
        job.prepare()
    except IlpTacticsError as error:
        return error
    return job


def _run_chunk(job: Job, items: list[Item]) -> list[Result]:
    """Stop early if the items are slow, so that results arrive soon and the rest can be shared."""
    started = time.monotonic()
    results = []
    for item in items:
        results.append(job.run_guarded(item))
        if time.monotonic() - started > _MAX_CHUNK_SECONDS:
            break
    return results


def main(descriptor: int, parent_pid: int) -> None:
    raise_gc_thresholds()
    server = _Server(Connection(descriptor))
    threading.Thread(target=server.send_heartbeats, args=[parent_pid], daemon=True).start()
    try:
        server.process_requests()
    except EOFError, ConnectionError:
        os._exit(0)
