"""Inputs that are not plain files, unwritable outputs, and the standard streams."""

import json
import os
import subprocess
import sys

import pytest

import ilp_tactics
from ilp_tactics.errors import UsageError
from ilp_tactics.files.inputs import list_items

THEOREM = "fof(a,conjecture,p => p)."


@pytest.fixture
def run_shell(tmp_path, write):
    """Run a bash script in which `ilp` is the command, beside the theorem `a.p`."""
    write("a.p", THEOREM)

    def run_script(script):
        command = ["bash", "-c", f'ilp() {{ "$0" -m ilp_tactics "$@"; }}; {script}', sys.executable]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run_script


def test_streams_are_read_beside_other_inputs(run_shell, write, tmp_path):
    write("b.p", "include('a.p').")
    os.mkfifo(tmp_path / "fifo")
    done = run_shell(
        "timeout 100 cp a.p fifo & cat a.p | ilp prove a.p /dev/stdin <(cat b.p) fifo "
        "<(printf '\\0') --jobs 1 --json --traces proofs"
    )
    statuses = [json.loads(line)["status"] for line in done.stdout.splitlines()]
    assert statuses == ["proved"] * 4 + ["error"] and "binary" in done.stderr
    assert len(os.listdir(tmp_path / "proofs")) == 4


def test_a_dash_is_standard_input(run_shell, write):
    write("-", "fof(a,conjecture,p).")
    done = run_shell("ilp prove - ./- --jobs 1 --traces out < a.p; ilp check - < out/stdin.jsonl")
    assert done.stdout.startswith(
        "% SZS status Theorem for -\n% SZS status CounterSatisfiable for ./-\n"
    )
    assert done.stdout.endswith("% 1 input: 1 valid\n")


def test_a_report_does_not_consume_a_stream(run_shell):
    done = run_shell("cat a.p | ilp cover <(echo 'q.') - --report out.html --json")
    assert json.loads(done.stdout)["status"] != "error"


def test_directory_links_are_followed_once_and_fifos_are_omitted(write, tmp_path):
    for name in "in/real/a.p", "in/z.p", "elsewhere/b.p", "outside.p":
        write(name, THEOREM)
    links = {"in/alias": "real", "in/linked": "../elsewhere", "elsewhere/back": "../in"}
    for link, target in (links | {"in/up": "..", "in/loop": "loop"}).items():
        (tmp_path / link).symlink_to(target)
    os.mkfifo(tmp_path / "in/fifo")
    found = [os.path.relpath(path, tmp_path / "in") for path in list_items(tmp_path / "in")]
    assert found == ["loop", "z.p", "linked/b.p", "real/a.p"]


@pytest.mark.parametrize(
    ("command", "option", "path"),
    [
        ("learn", "output", "a.p/tactic.pl"),
        ("learn", "output", "directory"),
        ("learn", "output", "x" * 300),
        ("learn", "report", "a.p/report.html"),
        ("train", "output", "a.p/model"),
        ("prove", "traces", "a.p"),
        ("prove", "results", "directory"),
    ],
)
def test_an_unwritable_output_is_refused_before_any_work(write, tmp_path, command, option, path):
    (tmp_path / "directory").mkdir()
    options = {option: tmp_path / path, "progress": lambda *_: pytest.fail("the work has begun")}
    with pytest.raises(UsageError, match="cannot be written"):
        getattr(ilp_tactics, command)(write("a.p", THEOREM), **options)


@pytest.mark.parametrize(
    "arguments",
    [
        ["prove", "in"],
        ["cover", "tactic.pl", "in"],
        ["check", "in"],
        ["learn", "in", "-o", "out.pl"],
        ["prove", "in", "--results", "tactic.pl/\n% SZS status Theorem"],
    ],
)
def test_a_file_name_cannot_forge_a_line(cli, write, arguments):
    write("tactic.pl", "q.")
    write("in/true.p", "fof(a,axiom,q). fof(c,conjecture,q).")
    for separator, text in ("\n", "fof(a,conjecture,p)."), ("\r", ""), ("\u2028", "fof(a,"):
        write(f"in/a{separator}% SZS status Theorem for b.p", text)
    done = cli(*arguments, "--jobs", "1")
    lines = (done.stdout + done.stderr).splitlines()
    assert any("Theorem" in line for line in lines)
    assert not any(line.startswith("% SZS status Theorem for b") for line in lines)
    assert not any(line.startswith("% SZS") for line in done.stderr.splitlines())


def test_show_and_usage_errors_escape_names(cli):
    name = "a\n% SZS status Theorem for b.p"
    (result,) = ilp_tactics.prove(ilp_tactics.Source(name, THEOREM))
    assert "\n% SZS status" not in ilp_tactics.show(result.trace)
    assert "--a\\n%SZS" in cli("prove", "a.p", "--a\n%SZS").stderr


def test_closed_standard_streams_give_no_traceback(run_shell, tmp_path):
    done = run_shell("ilp prove a.p --results rows.jsonl >&-")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads((tmp_path / "rows.jsonl").read_text())["status"] == "proved"
    done = run_shell("ilp prove - --json <&- 2>&-")
    assert "cannot be read" in json.loads(done.stdout)["message"]


@pytest.mark.parametrize("module", ["argparse", "ilp_tactics.limits", "ilp_tactics.parallel.batch"])
@pytest.mark.parametrize("context", ["direct", "converted", "finalizer"])
def test_ctrl_c_during_an_import_gives_no_traceback(module, context):
    script = f"""
import runpy, signal, sys

class Interrupter:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def interrupt_import(event, arguments):
    if event != "import" or arguments[0] != {module!r}:
        return
    if {context!r} == "finalizer":
        Interrupter()
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        if {context!r} == "converted":
            raise ImportError from None
        raise

sys.addaudithook(interrupt_import)
runpy.run_module("ilp_tactics")
"""
    command = [sys.executable, "-c", script, "prove", "a.p"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, "ilp-tactics: interrupted\n")
