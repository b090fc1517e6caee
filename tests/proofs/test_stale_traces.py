"""A trace is valid only as a proof of its problem."""

from dataclasses import replace

import pytest
from samples import parse_problem, parse_program

from ilp_tactics import check, cover, prove
from ilp_tactics.formats.sources import Source
from ilp_tactics.runs import cover as covering
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.outcomes import Outcome, Status
from ilp_tactics.search.strategy import SearchResult, StopReason

AXIOMS = "fof(fact,axiom,p(a)). fof(same,axiom,a = b).\n"
PROBLEM = "include('facts.ax'). fof(goal,conjecture,p(b)).\n"
NON_THEOREM = "fof(fact,axiom,p(a)). fof(goal,conjecture,p(b))."


@pytest.fixture
def trace_path(write, tmp_path, monkeypatch):
    """The trace of a problem that was named relative to another working directory."""
    write("problems/facts.ax", AXIOMS)
    monkeypatch.chdir(write("problems/a.p", PROBLEM).parent)
    assert prove("a.p", traces=tmp_path / "proofs")[0].ok
    monkeypatch.chdir(tmp_path)
    return tmp_path / "proofs" / "a.p.jsonl"


@pytest.mark.parametrize("changed", ["a.p", "facts.ax"])
def test_a_trace_is_invalid_once_its_problem_changes(trace_path, write, changed):
    assert check(trace_path, results="rows")[0].status == "valid"
    write(f"problems/{changed}", "fof(other,axiom,q).")
    (result,) = check(trace_path, results="rows")
    assert result.status == "invalid"
    assert "a.p or a file that it includes has changed" in result.message


def test_a_trace_stays_valid_without_its_problem(trace_path, write, tmp_path):
    write("a.p", NON_THEOREM)
    write("problems/a.p", "\ufeff" + PROBLEM.replace("\n", "\r\n"))
    assert check(trace_path)[0].status == "valid"
    (tmp_path / "problems" / "a.p").unlink()
    assert check(trace_path)[0].status == "valid"


def test_the_right_digest_does_not_cover_other_clauses(trace_path):
    trace_path.write_text(trace_path.read_text().replace("p(", "q("))
    assert "is not a clause of" in check(trace_path)[0].message


def test_the_problem_option_compares_clauses(trace_path, write, cli):
    write("problems/a.p", f"% edited\n{PROBLEM}")
    assert cli("check", trace_path, "--problem", "problems/a.p").returncode == 0
    (result,) = check(trace_path, problem=write("b.p", NON_THEOREM))
    assert result.status == "invalid"
    assert "the clause a = b (same) is not a clause of" in result.message


def test_the_order_of_literals_does_not_matter():
    text = "cnf(a,axiom,p(a)). cnf(b,axiom,~p(X) | q(X)). cnf(c,negated_conjecture,~q(a))."
    trace = prove(parse_problem(text))[0].trace
    assert check(trace, problem=Source("b", text.replace("~p(X) | q(X)", "q(Y) | ~p(Y)")))[0].ok
    assert not check(trace, problem=Source("b", text.replace("q(X)", "q(b)")))[0].ok


def test_a_search_cannot_report_the_proof_of_another_problem(monkeypatch):
    trace = prove(parse_problem(AXIOMS + "fof(goal,conjecture,p(b))."))[0].trace
    outcome = replace(Outcome(Status.PROVED, 1), trace=trace)
    monkeypatch.setattr(ProveJob, "search", lambda *_: SearchResult(StopReason.PROVED, 1, trace))
    monkeypatch.setattr(covering, "run_program", lambda *_: outcome)
    unproved = parse_problem(NON_THEOREM)
    for result in (*prove(unproved), *cover(parse_program("p(a)."), unproved, with_proofs=True)):
        assert result.status == "error"
        assert "is not a clause of" in result.message
