"""`--results` and `--traces`: no stale verdict, and no lost row or proof."""

import json
import os

import pytest

from ilp_tactics import Source, check, prove, read_traces
from ilp_tactics.errors import UsageError
from ilp_tactics.runs.prove import ProveJob

THEOREM = "fof(a,conjecture,p => p)."
NON_THEOREM = "fof(a,conjecture,p => q)."


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def get_szs(problem, results="rows.jsonl"):
    (result,) = prove(problem, results=results)
    return result.szs


def test_a_changed_include_is_proved_again(write):
    write("a.p", "include('outer.ax'). fof(c,conjecture,p).")
    write("outer.ax", "include('inner.ax').")
    write("inner.ax", "fof(a,axiom,p).")
    assert get_szs("a.p") == "Theorem"
    write("inner.ax", "fof(a,axiom,q).")
    assert get_szs("a.p") == "CounterSatisfiable"


def test_an_include_that_resolves_to_another_file_is_proved_again(write, monkeypatch):
    write("a.p", "include('a.ax'). fof(c,conjecture,p).")
    monkeypatch.setenv("TPTP", str(write("library/a.ax", "fof(a,axiom,p).").parent))
    assert get_szs("a.p") == "Theorem"
    write("a.ax", "fof(a,axiom,q).")
    assert get_szs("a.p") == "CounterSatisfiable"


def test_a_file_edited_during_its_search_is_proved_again(write, monkeypatch):
    write("a.p", THEOREM)
    search = ProveJob.search

    def search_after_edit(*arguments):
        write("a.p", NON_THEOREM)
        return search(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(ProveJob, "search", search_after_edit)
        assert get_szs("a.p") == "Theorem"
    assert get_szs("a.p") == "CounterSatisfiable"


def test_another_file_of_equal_name_size_and_time_is_proved(write, monkeypatch, tmp_path):
    for name, text, expected in ("x", THEOREM, "Theorem"), ("y", NON_THEOREM, "CounterSatisfiable"):
        os.utime(write(f"{name}/a.p", text), (0, 0))
        monkeypatch.chdir(tmp_path / name)
        assert get_szs("a.p", tmp_path / "rows.jsonl") == expected


def test_unchanged_content_is_not_proved_again(write):
    path = write("a.p", THEOREM)
    inputs = ["a.p", "./a.p", Source("b.p", THEOREM)]
    assert all(result.trace for result in prove(inputs, results="rows.jsonl", jobs=1))
    os.utime(path, (0, 0))
    resumed = prove(inputs, results="rows.jsonl")
    assert [(r.input, r.ok, r.trace) for r in resumed] == [
        (name, True, None) for name in ("a.p", "./a.p", "b.p")
    ]


def test_missing_and_damaged_traces_are_written_again(write, tmp_path):
    for name in "abc":
        write(f"in/{name}.p", THEOREM)
    prove("in", results="rows.jsonl", traces="proofs", jobs=1)
    (tmp_path / "proofs/a.p.jsonl").unlink()
    damaged = tmp_path / "proofs/b.p.jsonl"
    damaged.write_text("".join(damaged.read_text().splitlines(keepends=True)[:-1]))
    resumed = prove("in", results="rows.jsonl", traces="proofs", jobs=1)
    assert [result.trace is not None for result in resumed] == [True, True, False]
    assert [result.ok for result in check("proofs", jobs=1)] == [True] * 3
    assert len((tmp_path / "rows.jsonl").read_text().splitlines()) == 3


def test_a_second_run_on_one_results_file_is_refused(write, tmp_path):
    first, second = write("a.p", THEOREM), write("b.p", THEOREM)
    (tmp_path / "link.jsonl").symlink_to("rows.jsonl")

    def start_second_run(*_):
        with pytest.raises(UsageError, match="in use by another run"):
            prove(second, results="link.jsonl")

    prove(first, results="rows.jsonl", progress=start_second_run)
    prove(second, results="rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    assert [row["input"] for row in rows] == [str(first), str(second)]


def test_a_trace_is_checked_again_after_its_problem_changes(write):
    prove(write("a.p", THEOREM), traces="proofs")
    assert check("proofs", results="rows.jsonl")[0].status == "valid"
    write("a.p", NON_THEOREM)
    assert check("proofs", results="rows.jsonl")[0].status == "invalid"


def test_results_and_traces_need_different_paths(write):
    with pytest.raises(UsageError, match="named for two outputs"):
        prove(write("a.p", THEOREM), results="out", traces="out")


def test_a_results_file_named_dash_resumes(write):
    first, second = (prove(write("a.p", THEOREM), results="-")[0] for _ in range(2))
    assert first.trace and second.ok and not second.trace


def test_outputs_inside_the_input_directory_are_not_inputs(write, cli):
    write("in/a.p", THEOREM)
    arguments = ["prove", "in", "--results", "in/rows.jsonl", "--traces", "in/proofs", "--json"]
    first, second = cli(*arguments), cli(*arguments)
    assert second.returncode == 0 and second.rows == first.rows
    for _ in range(2):
        assert [r.input for r in prove("in", results="in/rows.jsonl", traces="in/proofs")] == [
            "in/a.p"
        ]


def test_problems_of_one_relative_path_keep_their_proofs(write, monkeypatch, tmp_path):
    for name in "xyzxyz":
        monkeypatch.chdir(write(f"{name}/a.p", THEOREM.replace("p", name)).parent)
        prove("a.p", traces=tmp_path / "proofs")
    assert len({str(trace.steps) for trace in read_traces(tmp_path / "proofs")}) == 3
    assert len(os.listdir(tmp_path / "proofs")) == 3


def test_sources_of_one_name_keep_their_proofs():
    for name in "xyzxyz":
        prove(Source("-", THEOREM.replace("p", name)), traces="proofs")
    assert len(read_traces("proofs")) == 3


def test_the_proof_of_an_edited_file_replaces_the_old_one(write):
    for name in "xy":
        prove(write("a.p", THEOREM.replace("p", name)), traces="proofs")
    assert os.listdir("proofs") == ["a.p.jsonl"]
