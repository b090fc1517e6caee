"""Running a job on a Dask cluster. Files are sent as text, so workers need no shared file system.

Each task runs its inputs in a worker process of our own, as a local run does. A crash or a hang
then costs one input and never the Dask worker.
"""

import hashlib
import logging
import pickle
import pkgutil
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

import cloudpickle

from ilp_tactics import __version__
from ilp_tactics.engine.startup import get_interpreter_directory
from ilp_tactics.errors import IlpTacticsError, InputError, SetupError, UsageError
from ilp_tactics.extras import import_extra
from ilp_tactics.files.inputs import Item, load_item_source
from ilp_tactics.formats.loading import resolve_includes
from ilp_tactics.formats.sources import Source
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.pool import run_on_workers
from ilp_tactics.parallel.results import Result
from ilp_tactics.search.outcomes import Status

_CONNECT_TIMEOUT_SECONDS = 10
_TASK_SECONDS = 1.0
_MAX_CHUNK_SIZE = 500
_TASKS_PER_THREAD = 2
_INSTALL_HINT = "Install the same release on every machine, and restart Dask there"


def _hash_source_files() -> str:
    """Builds from different commits can have one version number, so the code is compared too."""
    paths = sorted(Path(__file__).parents[1].rglob("[!.]*.py"))
    paths += sorted(get_interpreter_directory().rglob("[!.]*.pl"))
    return hashlib.blake2b(b"".join(map(Path.read_bytes, paths)), digest_size=6).hexdigest()


SOURCE_DIGEST = _hash_source_files()


def run_on_cluster(job: Job, items: Sequence[Item], address: str) -> Iterator[tuple[int, Result]]:
    """Yield the index and result of each item as they arrive."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {error}") from None
    with ExitStack() as cleanup, client:
        # Dask logs a traceback for each connection error, which is reported below instead.
        log_filter = logging.Filter("no logger has this name")
        for name in ("distributed.batched", "distributed.client", "distributed.core"):
            logging.getLogger(name).addFilter(log_filter)
            cleanup.callback(logging.getLogger(name).removeFilter, log_filter)
        try:
            run = _ClusterRun(job, items, client)
            while run.pending or run.tasks:
                yield from run.submit_tasks()
                try:
                    # The timeout lets newly joined workers receive tasks.
                    task = run.done.get(timeout=_TASK_SECONDS if run.tasks or run.pending else 0)
                except Empty:
                    continue
                yield from run.collect_task(task, distributed.KilledWorker)
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise UsageError(f"the Dask scheduler at {address} was lost") from None


def _run_task(source_digest: str, payload: bytes) -> dict[int, Result]:
    """Slow items end the task early, so that results arrive soon and the rest can be shared."""
    if source_digest != SOURCE_DIGEST:
        raise SetupError(f"a Dask worker has another release of ilp_tactics. {_INSTALL_HINT}")
    job, items = pickle.loads(payload)
    return dict(run_on_workers(job, items, 1, deadline=time.monotonic() + _TASK_SECONDS))


def _inline_includes(item: Item) -> Item:
    return resolve_includes(load_item_source(item)) if isinstance(item, str | Source) else item


def _check_worker(client: Any, address: str) -> bool:
    """Raise `SetupError` unless the worker has this release. Return False if it does not answer."""

    def fetch_value(name: str) -> object:
        # A function of the standard library runs on a worker whatever else is installed there.
        replies = client.run(pkgutil.resolve_name, name, workers=[address], on_error="return")
        return replies[address]

    version = fetch_value("ilp_tactics:__version__")
    if isinstance(version, OSError):
        return False
    if isinstance(version, Exception):
        cause = f"cannot import ilp_tactics ({type(version).__name__}: {version})"
    elif version != __version__:
        cause = f"has release {version} of ilp_tactics, and this is {__version__}"
    elif isinstance(digest := fetch_value("ilp_tactics.parallel.cluster:SOURCE_DIGEST"), OSError):
        return False
    elif digest != SOURCE_DIGEST:
        cause = f"has another release of ilp_tactics: its code differs, though both are {version}"
    else:
        return True
    raise SetupError(f"the Dask worker {address} {cause}. {_INSTALL_HINT}")


class _ClusterRun:
    def __init__(self, job: Job, items: Sequence[Item], client: Any) -> None:
        self.job, self.items, self.client = job, items, client
        self.pending = deque(range(len(items)))
        self.tasks: dict[Any, list[int]] = {}
        self.done: SimpleQueue[Any] = SimpleQueue()
        self.chunk_size = 1
        self.checked_workers: set[str] = set()

    def check_workers(self) -> int:
        """Check each worker that has joined, and return the cluster's thread count."""
        thread_counts: dict[str, int] = self.client.nthreads()
        self.checked_workers = {
            address
            for address in thread_counts
            if address in self.checked_workers or _check_worker(self.client, address)
        }
        return sum(thread_counts.values())

    def submit_tasks(self) -> Iterator[tuple[int, Result]]:
        """Submit `_TASKS_PER_THREAD` tasks a thread. Yield the results of unreadable inputs."""
        # Without a checked worker, nothing is submitted: one that lacks the package would exit on
        # receiving a task, before it could be named.
        thread_count = self.check_workers()
        while self.pending and len(self.tasks) < thread_count * _TASKS_PER_THREAD:
            chunk: dict[int, Item] = {}
            for _ in range(min(self.chunk_size, len(self.pending) // thread_count or 1)):
                item = self.items[index := self.pending.popleft()]
                try:
                    chunk[index] = _inline_includes(item)
                except InputError as error:
                    yield index, self.job.make_unfinished_result(item, Status.ERROR, str(error))
            # As one opaque call, so that Dask does not look for task keys in users' text.
            payload = cloudpickle.dumps((self.job, list(chunk.values())))
            call = partial(_run_task, SOURCE_DIGEST, payload)
            task = self.client.submit(call, key=f"ilp-tactics-{uuid4()}")
            self.tasks[task] = list(chunk)
            task.add_done_callback(self.done.put)

    def collect_task(
        self, task: Any, killed_error: type[Exception]
    ) -> Iterator[tuple[int, Result]]:
        chunk = self.tasks.pop(task)
        try:
            results = task.result()
        except killed_error:
            self.check_workers()
            if len(chunk) > 1:
                self.chunk_size, results = 1, {}
            else:
                cause = "its Dask worker died on every attempt"
                results = {0: self.job.make_lost_result(self.items[chunk[0]], cause)}
        except CancelledError:
            raise
        except Exception as error:
            self.check_workers()
            if isinstance(error, IlpTacticsError):
                raise
            # Every worker has this release. The scheduler imports it too, to load a task.
            raise SetupError(
                f"the Dask scheduler or a worker cannot run a task ({error.__cause__ or error!r}). "
                f"{_INSTALL_HINT}"
            ) from None
        self.pending.extendleft(index for n, index in enumerate(chunk) if n not in results)
        self.chunk_size = min(2 * len(results) or 1, _MAX_CHUNK_SIZE)
        for number, result in results.items():
            yield chunk[number], result
