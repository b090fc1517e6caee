import subprocess
import sys

import pytest
from samples import TYPED_PROGRAM

import ilp_tactics
from ilp_tactics.cli.demo_problems import make_small_problems
from ilp_tactics.errors import SetupError


@pytest.fixture
def problems(write):
    for number, source in enumerate(make_small_problems(3)):
        write(f"small problems (1)/[{number}].p", source.text)
    return "small problems (1)"


def test_the_main_job(cli, problems):
    proved = cli("prove", problems, "--traces", "proofs", "--json")
    assert proved.returncode == 0 and len(proved.rows) == 18
    for row in proved.rows.values():
        assert (row["status"], row["szs"]) == ("proved", "Theorem")
        assert row["steps"] > 0 and row["seconds"] > 0
    assert cli("check", "proofs").stdout == "% 18 inputs: 18 valid\n"
    assert cli("learn", "proofs", "-o", "tactic.pl").returncode == 0
    assert cli("cover", "tactic.pl", problems).stdout == "% 18 inputs: 18 proved\n"
    assert cli("show", "tactic.pl").stdout.startswith("% Certified to terminate")


def test_exit_statuses_and_one_bad_file_among_good_ones(cli, write, tmp_path):
    write("true.p", "fof(a,conjecture,p => p).")
    write("false.p", "fof(a,conjecture,p).")
    write("bad.p", "fof(a,conjecture,\np =>).")
    (tmp_path / "empty").mkdir()
    assert cli("prove", "true.p").stdout.startswith("% SZS status Theorem for true.p\n")
    assert cli("prove", "true.p", "false.p").returncode == 1
    done = cli("prove", "bad.p", "true.p", "empty", "gone.p", "--json")
    assert done.returncode == 2 and done.rows["true.p"]["status"] == "proved"
    assert done.rows["bad.p"]["message"].startswith("bad.p:2: syntax error")
    assert "holds no input files" in done.rows["empty"]["message"]
    assert "No such file" in done.rows["gone.p"]["message"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["prove", "a.p", "--time-limit", "-1"], "the time limit must be a positive number"),
        (["prove", "a.p", "--time-limit", "nan"], "the time limit must be a positive number"),
        (["cover", "a.pl", "a.p", "--step-limit", "-5"], "the step limit must be a positive"),
        (["check", "a.p", "--jobs", "0"], "at least 1"),
        (["prove", "a.p", "--prover", "best"], "the prover is one of"),
        (["cover", "a.p", "a.pl"], "a.p: this file holds a problem, and a program is expected"),
        (["cover", "empty.txt", "a.p"], "nothing but comments, and a program is expected"),
        (["check", "a.p"], "a trace is expected"),
        (["learn", "empty.txt", "-o", "out.pl"], "to learn from"),
    ],
)
def test_bad_usage(cli, write, arguments, message):
    write("a.p", "fof(a,conjecture,p).")
    write("a.pl", TYPED_PROGRAM)
    write("empty.txt", "")
    done = cli(*arguments)
    assert done.returncode == 2 and message in done.stderr


def test_the_demo(cli):
    done = cli("demo")
    assert done.returncode == 0
    assert "mul(300,300)=90000: proved" in done.stdout and "=2501: failed" in done.stdout


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ilp_tactics", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "ilp_tactics.cli.arguments" in imported
    assert not any(name in imported for name in ("janus", "networkx", "rich", "ilp_tactics.runs"))


def test_cover_imports_no_slow_module_that_it_does_not_need(write):
    arguments = write("p.pl", "p."), write("p.p", "fof(a, axiom, p). fof(b, conjecture, p).")
    command = [sys.executable, "-X", "importtime", "-m", "ilp_tactics", "cover", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "janus_swi" in imported
    # `dataclass(slots=True)` and `ExitStack.enter_context` import `inspect`.
    assert not imported & {"inspect", "json", "msgspec", "networkx", "pathlib", "rich", "shutil"}


def test_a_missing_extra_names_its_fix(monkeypatch, problems, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SetupError, match=r'pip install "\.\[cluster\]"'):
        ilp_tactics.prove(tmp_path / problems, scheduler="tcp://127.0.0.1:1")


def test_the_home_of_another_prolog_does_no_harm(cli, write, monkeypatch):
    monkeypatch.setenv("SWI_HOME_DIR", str(write("other/boot.prc", "of another version").parent))
    done = cli("prove", write("a.p", "fof(a,conjecture,p => p)."))
    assert done.returncode == 0 or "pip install --force-reinstall" in done.stderr


def test_a_janus_without_its_prolog_names_the_fix(cli, write, problems, monkeypatch):
    write("broken/janus_swi/_swipl.so", "not a library")
    monkeypatch.setenv("PYTHONPATH", str(write("broken/janus_swi/__init__.py", "").parent.parent))
    done = cli("prove", problems)
    assert done.returncode == 2 and done.stderr.count("pip install --force-reinstall") == 1


def test_every_public_name_exists():
    assert all(getattr(ilp_tactics, name).__name__ == name for name in ilp_tactics.__all__)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ilp_tactics.show(None),
        lambda: ilp_tactics.cover(make_small_problems(1), "tactic.pl"),
        lambda: ilp_tactics.prove([1]),
        lambda: ilp_tactics.prove("a.p", time_limit="1"),
    ],
)
def test_a_wrong_argument_raises_our_own_error(call):
    with pytest.raises(ilp_tactics.IlpTacticsError):
        call()
