import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ilp_tactics.engine.startup import get_interpreter_directory

# `odd/1` has no clause, so the run also counts the steps of an undefined predicate.
PROGRAM = "even(X) :- odd(X).\neven(o).\neven(s(s(X))) :- even(X).\n"
PROBLEM = """cnf(a, axiom, even(o)). cnf(b, axiom, even(s(s(X))) | ~even(X)).
cnf(c, axiom, even(X) | ~odd(X)). fof(goal, conjecture, even(s(s(s(s(o))))))."""


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
    return tmp_path / "my cache" / "ilp_tactics"


@pytest.fixture
def count_steps(cli, write):
    arguments = write("even.pl", PROGRAM), write("even.p", PROBLEM)

    def run_cover(*_):
        process = cli("cover", *arguments, "--json")
        (row,) = process.rows.values()
        assert (row["status"], process.stderr) == ("proved", "")
        return row["steps"]

    return run_cover


def get_modification_times(directory):
    return {path: path.stat().st_mtime_ns for path in directory.iterdir()}


def test_concurrent_runs_fill_a_cache_that_later_runs_only_read(cache_directory, count_steps):
    with ThreadPoolExecutor() as executor:
        (expected,) = set(executor.map(count_steps, range(3)))
    times = get_modification_times(cache_directory)
    assert {".qlf", ".partial"} & {path.suffix for path in times} == {".qlf"}
    assert count_steps() == expected
    assert get_modification_times(cache_directory) == times


def test_truncated_files_are_replaced(cache_directory, count_steps):
    expected = count_steps()
    paths = list(cache_directory.glob("*.qlf"))
    for index, path in enumerate(paths):
        os.truncate(path, path.stat().st_size * index // len(paths))
    assert count_steps() == expected


def test_a_run_needs_no_cache_directory(cache_directory, count_steps):
    expected = count_steps()
    shutil.rmtree(cache_directory)
    cache_directory.write_text("a file")
    assert count_steps() == expected


def test_a_changed_source_is_compiled_again(cache_directory, write):
    script = (
        "import sys; from ilp_tactics.engine.startup import import_janus; janus = import_janus();"
        "janus.cmd('user', 'use_module', sys.argv[1]); print(janus.apply_once('sample', 'value'))"
    )
    for value in "112":
        source = write("sample.pl", f":- module(sample, []).\nvalue({value}).\n")
        os.utime(source, (0, 0))
        command = [sys.executable, "-c", script, source]
        assert subprocess.check_output(command, text=True, timeout=120) == f"{value}\n"


def test_the_cache_module_is_ascii():
    assert (get_interpreter_directory() / "bytecode_cache.pl").read_bytes().isascii()
