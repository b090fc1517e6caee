import json
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

import ilp_tactics
from ilp_tactics.cli.demo_problems import make_small_problems

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the processes that we start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def arithmetic_program():
    return ilp_tactics.learn(make_small_problems(5))


@pytest.fixture
def write(tmp_path):
    """Write a file below the test's directory, and give its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def cli(tmp_path):
    """Run the command in the test's directory. `rows` are the lines of `--json`, by input."""

    def run_command(*arguments):
        command = [sys.executable, "-m", "ilp_tactics", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert "Traceback" not in done.stderr, done.stderr
        if "--json" in arguments:
            done.rows = {row["input"]: row for row in map(json.loads, done.stdout.splitlines())}
        return done

    return run_command
