"""A real Dask scheduler and workers on loopback, started as users start them."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def start_local_cluster(workers):
    """Gives the address and the workers' processes. They run in an empty directory of their own."""
    with start_scheduler() as (address, _, start_worker):
        yield address, [start_worker() for _ in range(workers)]


@contextmanager
def start_scheduler(environment=None):
    """Yield the scheduler's address, its process, and a function that starts a worker."""
    with tempfile.TemporaryDirectory() as directory:
        processes = []

        def start_process(*arguments, **options):
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            processes.append(
                subprocess.Popen(command, cwd=directory, stderr=subprocess.DEVNULL, **options)
            )
            return processes[-1]

        try:
            scheduler = start_process(
                "scheduler", "--port", "0", "--scheduler-file", "scheduler.json", env=environment
            )
            address = _wait_for_address(Path(directory, "scheduler.json"))
            yield (
                address,
                scheduler,
                partial(start_process, "worker", address, "--nthreads", "1", "--no-nanny"),
            )
        finally:
            for process in processes:
                process.kill()
                process.wait()


def _wait_for_address(file):
    for _ in range(600):
        try:
            return json.loads(file.read_text())["address"]
        except OSError, ValueError:
            time.sleep(0.1)
    raise TimeoutError("the scheduler did not start")
