import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from local_cluster import start_scheduler

import ilp_tactics
from ilp_tactics.engine.startup import get_interpreter_directory

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


@pytest.fixture
def start_run(write, tmp_path):
    """Start `cover` on a cluster, with more problems than it finishes during a test."""
    for index in range(3):
        write(f"in/{index}.p", "fof(a,conjecture,p => p).")
    write("loop.pl", "p(X) :- p(f(X)).")
    for index in range(500):
        write(f"in/slow/{index}.p", "fof(a,axiom,![X]:(p(f(X)) => p(X))). fof(c,conjecture,p(a)).")
    processes = []

    def start_cover(address):
        command = [sys.executable, "-m", "ilp_tactics", "cover", "loop.pl", "in", "--json"]
        command += ["--time-limit", "0.5", "--scheduler", address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        return processes[-1]

    yield start_cover
    for process in processes:
        process.kill()
        process.communicate()


def read_error(process):
    _, errors = process.communicate(timeout=90)
    assert process.returncode == 2 and errors.count("\n") == 1, errors
    return errors


def make_environment(directory, fault):
    """Return an environment in which ilp_tactics is missing, or differs from ours."""
    package = directory / fault / "ilp_tactics"
    shutil.copytree(Path(ilp_tactics.__file__).parent, package)
    shutil.copytree(get_interpreter_directory(), package / "interpreter", dirs_exist_ok=True)
    with (package / "__init__.py").open("a") as file:
        file.write(
            {
                "missing": "raise ModuleNotFoundError(\"No module named 'ilp_tactics'\")",
                "version": "__version__ = '0.0.1'",
                "code": "# another commit",
            }[fault]
        )
    return os.environ | {"PYTHONPATH": str(package.parent)}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "cannot import ilp_tactics"), ("code", "has another release of ilp_tactics")],
)
def test_a_wrong_worker_is_named(start_run, tmp_path, fault, cause):
    with start_scheduler() as (address, _, start_worker):
        process = start_run(address)
        wait_for_run_to_connect(address)
        start_worker(env=make_environment(tmp_path, fault))
        error = read_error(process)
    assert "the Dask worker tcp://127.0.0.1:" in error and cause in error


def test_a_worker_that_joins_later_is_checked(start_run, tmp_path):
    with start_scheduler() as (address, _, start_worker):
        start_worker()
        process = start_run(address)
        assert process.stdout.readline()
        start_worker(env=make_environment(tmp_path, "version"))
        assert "has release 0.0.1 of ilp_tactics" in read_error(process)


def test_a_scheduler_without_the_package_is_named(start_run, tmp_path):
    with start_scheduler(make_environment(tmp_path, "missing")) as (address, _, start_worker):
        start_worker()
        error = read_error(start_run(address))
    assert "scheduler" in error and "No module named 'ilp_tactics'" in error


def test_a_killed_scheduler_gives_one_line(start_run):
    with start_scheduler() as (address, scheduler, start_worker):
        start_worker()
        process = start_run(address)
        assert process.stdout.readline()
        scheduler.kill()
        assert f"the Dask scheduler at {address} was lost" in read_error(process)


def wait_for_run_to_connect(address):
    """The scheduler lists a built-in client, this function's, and then that of the run."""
    with distributed.Client(address, set_as_default=False) as client:
        for _ in range(600):
            if client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.clients)) > 2:
                return
            time.sleep(0.1)
    raise TimeoutError("the run did not connect")


def test_a_scheduler_killed_before_any_worker_joins_gives_one_line(start_run):
    with start_scheduler() as (address, scheduler, _):
        process = start_run(address)
        wait_for_run_to_connect(address)
        time.sleep(2)  # for the run to receive the scheduler's reply
        scheduler.kill()
        assert f"the Dask scheduler at {address} was lost" in read_error(process)
