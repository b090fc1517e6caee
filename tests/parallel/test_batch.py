import json
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from samples import TYPED_PROGRAM

from ilp_tactics import cover, format_program, prove, read_traces
from ilp_tactics.cli.demo_problems import make_arithmetic_problem
from ilp_tactics.errors import UsageError
from ilp_tactics.limits import limit_time
from ilp_tactics.parallel import pool
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.search.outcomes import Status

COMMAND = [sys.executable, "-m", "ilp_tactics"]


class Misbehaving(Job):
    def run(self, item):
        if item == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if item == "freeze":
            os.kill(os.getpid(), signal.SIGSTOP)
        if item == "memory":
            raise MemoryError
        if item == "overrun":
            with limit_time(0.01):
                time.sleep(100)
        return Result(item, Status.PROVED)


@pytest.fixture
def slow_run(write):
    """Arguments for a run of 12 problems, each of which uses up its time."""
    write("loop.pl", TYPED_PROGRAM)
    for number in range(12):
        write(f"false/{number}.p", make_arithmetic_problem("plus", number, 2, error=1).text)
    return ["cover", "loop.pl", "false", "--jobs", "2", "--time-limit", "0.2", "--json"]


def start_run(arguments, directory):
    """The process once it has printed a row, and its workers."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([*COMMAND, *arguments], cwd=directory, text=True, **pipes)
    assert process.stdout.readline()
    return process, psutil.Process(process.pid).children(recursive=True)


def wait_for_exit(processes):
    _, alive = psutil.wait_procs(processes, timeout=3)
    return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_bad_worker_costs_one_input(monkeypatch):
    monkeypatch.setattr(pool, "HEARTBEAT_TIMEOUT_SECONDS", 3)
    bad = {"crash": "signal", "freeze": "hung", "memory": "out of memory", "overrun": "limit"}
    items = [name for fault in bad for name in [*(f"{fault} {n}" for n in range(40)), fault]]
    results = Batch(jobs=3).collect(Misbehaving(), items)
    assert [result.input for result in results] == items
    errors = {result.input: result.message for result in results if not result.ok}
    assert errors.keys() == bad.keys()
    assert all(cause in errors[fault] for fault, cause in bad.items())


def test_ctrl_c_stops_the_run_and_its_workers(slow_run, tmp_path):
    process, workers = start_run(slow_run, tmp_path)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=20)
    assert (process.returncode, errors) == (130, "ilp-tactics: interrupted\n")
    assert len(workers) == 2 and not any(worker.is_running() for worker in workers)


def test_ctrl_c_stops_a_search_and_leaves_the_engine_usable(write):
    script = f"""
import os, signal, threading, ilp_tactics
from ilp_tactics.cli.demo_problems import make_arithmetic_problem
program = ilp_tactics.read_program({str(write("loop.pl", TYPED_PROGRAM))!r})
ilp_tactics.cover(program, make_arithmetic_problem("plus", 2, 2))
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    ilp_tactics.cover(program, make_arithmetic_problem("plus", 2, 2, error=1), time_limit=1000)
except KeyboardInterrupt:
    print(ilp_tactics.cover(program, make_arithmetic_problem("plus", 2, 2))[0].status)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.stdout, done.returncode) == (b"proved\n", 0)


def test_a_killed_run_resumes_with_one_row_a_problem(slow_run, tmp_path, cli):
    arguments, journal = [*slow_run, "--results", "rows.jsonl"], tmp_path / "rows.jsonl"
    process, workers = start_run(arguments, tmp_path)
    process.kill()
    process.communicate()
    assert wait_for_exit(workers)
    before = journal.read_text()
    assert 0 < before.count("\n") < 12
    journal.write_text(before + '{"input": "false/1')
    assert len(cli(*arguments).rows) == 12
    assert journal.read_text().startswith(before)
    inputs = [json.loads(line)["input"] for line in journal.read_text().splitlines()]
    assert sorted(inputs) == sorted(f"false/{number}.p" for number in range(12))


def test_resuming_reruns_a_changed_input_and_refuses_other_settings(write, tmp_path):
    journal, path = tmp_path / "rows.jsonl", write("a.p", "fof(a,conjecture,p | ~p).")
    assert prove(path, results=journal)[0].szs == "Theorem"
    write("a.p", "fof(a,conjecture,p).")
    assert prove(path, results=journal)[0].szs == "CounterSatisfiable"
    with pytest.raises(UsageError, match="another command, program or limits"):
        prove(path, results=journal, step_limit=5)
    notes = write("notes.txt", "not results\n")
    with pytest.raises(UsageError, match="not a row of a results file"):
        prove(path, results=notes)
    assert notes.read_text() == "not results\n"


def test_inputs_of_one_name_keep_their_own_proofs(write, tmp_path):
    paths = [write(f"{name}/same.p", f"fof(a,conjecture,{name} | ~{name}).") for name in "xyz"]
    prove(paths[:2], traces=tmp_path / "together")
    assert len(read_traces(tmp_path / "together")) == 2
    for path in [*paths, *paths]:
        prove(path, traces=tmp_path / "in turn")
    assert sorted(trace.name for trace in read_traces(tmp_path / "in turn")) == list(
        map(str, paths)
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["learn", "in", "-o", "in/../in/a.p"],
        ["learn", "including.p", "-o", "in/a.p"],
        ["cover", "tactic.pl", "including.p", "--report", "in/a.p"],
        ["prove", "in", "--results", "in/a.p"],
        ["cover", "tactic.pl", "in", "--results", "tactic.pl"],
        ["cover", "tactic.pl", "in", "--report", "in/a.p"],
    ],
)
def test_no_command_overwrites_its_input(cli, write, arguments):
    files = {
        write("in/a.p", make_arithmetic_problem("plus", 1, 1).text),
        write("tactic.pl", TYPED_PROGRAM),
    }
    write("including.p", "include('in/a.p').")
    before = [file.read_text() for file in files]
    done = cli(*arguments)
    assert done.returncode == 2 and "would be overwritten" in done.stderr
    assert [file.read_text() for file in files] == before


def test_a_full_disk_leaves_the_old_file_and_no_part_of_the_new(write, tmp_path):
    write("in/a.p", make_arithmetic_problem("plus", 1, 1).text)
    old = write("out/tactic.pl", "old.")
    done = subprocess.run(
        [*COMMAND, "learn", "in", "-o", old],
        cwd=tmp_path,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 2 and "tactic.pl: cannot be written" in done.stderr
    assert os.listdir(old.parent) == ["tactic.pl"] and old.read_text() == "old."


def test_too_little_address_space_gets_a_message(write):
    done = subprocess.run(
        [*COMMAND, "prove", write("a.p", "fof(a,conjecture,p => p).")],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20)),
    )
    assert done.returncode == 2 and done.stderr.endswith("(ulimit -v)\n")


def test_a_script_needs_no_main_guard(write, arithmetic_program, tmp_path):
    write("tactic.pl", format_program(arithmetic_program))
    for number in range(3):
        write(f"in/{number}.p", make_arithmetic_problem("mul", number, 3).text)
    script = (
        "import ilp_tactics\nprint([r.ok for r in ilp_tactics.cover('tactic.pl', 'in', jobs=2)])"
    )
    done = subprocess.run(
        [sys.executable, write("script.py", script)], cwd=tmp_path, capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"[True, True, True]\n", b"")


@pytest.mark.parametrize("error", [0, 1])
def test_steps_do_not_depend_on_what_a_worker_ran_before(cli, write, arithmetic_program, error):
    write("tactic.pl", format_program(arithmetic_program))
    for name in "ab":
        write(f"in/{name}.p", make_arithmetic_problem("mul", 4, 5, error=error).text)
    first, second = cli("cover", "tactic.pl", "in", "--jobs=1", "--json").rows.values()
    assert first["steps"] == second["steps"]


def test_threads_share_the_engine(arithmetic_program, write):
    programs = [arithmetic_program, write("typed.pl", TYPED_PROGRAM), write("idle.pl", "eq(X,X).")]

    def is_covered(number):
        return cover(programs[number % 3], make_arithmetic_problem("mul", number, 4))[0].ok

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(is_covered, range(18))) == [True, True, False] * 6
