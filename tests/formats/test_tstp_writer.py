"""A proof is written as a TSTP refutation whose steps E proves, and which we read back."""

import re
import shutil

import pytest
from derivation_samples import E_LOG, PROBLEM, VAMPIRE_LOG

from benchmarks.derivation_steps import get_e_status, iter_step_problems
from ilp_tactics import check, prove, read_traces, show
from ilp_tactics.errors import UsageError
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tstp import writer
from tests.formats.test_leancop import CONNECT

PROBLEMS = {
    "Skolem functions": PROBLEM,
    "reductions": "cnf(a,axiom,p|q). cnf(b,axiom,p|~q). cnf(c,axiom,~p|q). cnf(d,axiom,~p|~q).",
    "two conjectures": "fof(a,axiom,p & q). fof(g,conjecture,p). fof(h,conjecture,q).",
    "names in use": """fof(f1,axiom,?[X]:sk1(X)). fof(f1,axiom,![X]:(sk1(X) => 'A b')).
        fof('it\\'s',conjecture,'A b').""",
    "named subformulas": "fof(g,conjecture,(a <=> (b <=> (c <=> d))) => (d | c | b | ~a | ~d)).",
    "false axiom": "fof(a,axiom,$false).",
}


def export_proof(text, prover="auto"):
    (result,) = prove(Source("p.p", text), prover=prover, step_limit=1_000_000, jobs=1)
    return show(result.trace, "tstp")


@pytest.mark.parametrize("prover", ["auto", "connection"])
@pytest.mark.parametrize("name", PROBLEMS)
def test_a_refutation_is_read_back_as_a_proof_of_its_problem(name, prover):
    text = export_proof(PROBLEMS[name], prover)
    for problem in (None, Source("p.p", PROBLEMS[name])):
        (result,) = check(Source("p.s", text), problem=problem, jobs=1)
        assert result.status == "valid", f"{result.message}\n{text}"


@pytest.mark.parametrize("log", [E_LOG, VAMPIRE_LOG, CONNECT], ids=["E", "Vampire", "leanCoP"])
def test_an_imported_proof_is_written_and_read_back(log):
    (result,) = check(Source("p.s", show(Source("log", log), "tstp")), jobs=1)
    assert result.status == "valid", result.message


def test_the_refutation_leads_from_the_used_formulas_to_false():
    lines = export_proof(PROBLEM).splitlines()
    assert lines[0] == "% SZS status Theorem for p.p"
    assert re.match(r"cnf\(\w+,plain,\$false,", lines[-2])
    inputs = {line[4:].partition(",")[0] for line in lines if ",file(" in line}
    assert inputs == {"goal", "halves", "twice_step"}
    statuses = re.findall(r"status\((\w+)\)", "".join(lines))
    assert (statuses.count("cth"), statuses.count("esa")) == (1, 2)


@pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")
@pytest.mark.parametrize("name", PROBLEMS)
def test_e_proves_each_theorem_step(name):
    problems = [problem for _, problem in iter_step_problems(export_proof(PROBLEMS[name]))]
    assert set(map(get_e_status, problems)) == {"Theorem"}


def test_a_refutation_over_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(writer, "MAX_FILE_BYTES", 100)
    with pytest.raises(UsageError, match="over the limit"):
        show(read_traces(Source("log", E_LOG))[0], "tstp")
