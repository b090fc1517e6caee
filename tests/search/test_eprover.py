"""E as a strategy: only a derivation that we reconstruct counts."""

import shutil

import pytest
from derivation_samples import PROBLEM

from ilp_tactics import cover, learn, prove, read_problems
from ilp_tactics.errors import SetupError
from ilp_tactics.formats.sources import Source
from ilp_tactics.guidance.lemmas import ActiveLemmas
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import DerivedClause, Extension, Premise, Start
from ilp_tactics.search.eprover import EProver
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.preselection import Preselection
from tests.formats.test_tstp_reader import make_doubling_problem

needs_e = pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")
ENDLESS = """cnf(a,axiom,~t(i(X,Y)) | ~t(X) | t(Y)). cnf(b,axiom,t(i(i(X,Y),i(i(Y,Z),i(X,Z))))).
cnf(g,negated_conjecture,~t(c))."""


def prove_with_e(text, **limits):
    (result,) = prove(Source("p.p", text), prover="eprover", jobs=1, **limits)
    return result


@pytest.fixture
def install_mock(write, monkeypatch):
    def install_script(body):
        script = write("bin/eprover", f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}:/bin:/usr/bin")

    return install_script


@needs_e
@pytest.mark.parametrize(
    "text",
    [
        PROBLEM,
        "fof(a,axiom,p(p) & p(p,'é')). fof(g,conjecture,?[X]:(p(X) & p(X,'é'))).",
        'fof(a,axiom,![X]:(p(X) => X = 1)). fof(g,conjecture,~p(2) & "a" != "b").',
    ],
)
def test_a_theorem_comes_with_a_proof_of_the_problem(text):
    result = prove_with_e(text, step_limit=100_000)
    assert result.szs == "Theorem"
    assert verify_proof(result.trace, read_problems(Source("p.p", text))[0])


@needs_e
def test_satisfiability_is_not_taken_from_e():
    assert prove_with_e("fof(a,axiom,p). fof(g,conjecture,q).", step_limit=1000).szs == "GaveUp"


@needs_e
def test_the_step_limit_stops_e():
    assert prove_with_e(ENDLESS, step_limit=500).status == "out_of_budget"


@needs_e
def test_e_gets_only_the_premises_and_the_lemmas():
    text = "cnf(a,axiom,p). cnf(b,axiom,~p|q). cnf(c,axiom,~q|r). fof(g,conjecture,r)."
    (problem,) = read_problems(Source("p.p", text))
    fact, first, _ = problem.axioms
    steps = (Start(first), Extension(fact, 0), Premise(0))
    lemma = DerivedClause(Clause(first.literals[1:], "q"), steps)
    matrix = Matrix(problem)
    matrix.probabilities = dict(zip(problem.axioms, (0, 0, 1), strict=True))
    assert Preselection(EProver(), risk=0.5).search(matrix, 1000).trace is None
    lemmas = ActiveLemmas([lemma], [lemma.clause])
    trace = Preselection(EProver(), 0.5, 1, lemmas=lemmas).search(matrix, 1000).trace
    assert verify_proof(trace, problem).trace.lemmas[0] is lemma


@needs_e
def test_learn_lets_e_search():
    problems = [Source(f"{n}.p", make_doubling_problem(n)) for n in range(4)]
    program = learn(problems, prover="eprover", jobs=1)
    assert cover(program, Source("large.p", make_doubling_problem(40)), jobs=1)[0].ok


def test_a_missing_e_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for function in (prove, learn):
        with pytest.raises(SetupError, match="apt install eprover"):
            function(Source("p.p", PROBLEM), prover="eprover")


def test_a_refutation_of_other_clauses_proves_nothing(install_mock):
    lines = "cnf(a,axiom,p0). cnf(b,axiom,~p0). cnf(c,plain,$false,inference(sr,[],[a,b]))."
    install_mock(f"echo '# SZS status Unsatisfiable'; echo '{lines}'")
    assert prove_with_e("fof(a,axiom,p). fof(g,conjecture,q).").szs == "GaveUp"


def test_the_time_limit_stops_e(install_mock):
    install_mock("exec sleep 600")
    assert prove_with_e(PROBLEM, time_limit=0.2).szs == "Timeout"


def test_a_crash_of_e_is_an_error(install_mock):
    install_mock("echo 'eprover: unknown option' >&2; exit 5")
    result = prove_with_e(PROBLEM)
    assert result.status == "error"
    assert "exit status 5: eprover: unknown option" in result.message


@needs_e
def test_e_runs_again_with_a_fixed_strategy_if_it_aborts(install_mock):
    eprover = shutil.which("eprover")
    install_mock(f'[ "$1" = --auto ] && kill -ABRT $$\nexec {eprover} "$@"')
    assert prove_with_e(PROBLEM).szs == "Theorem"
    install_mock("kill -ABRT $$")
    assert "exit status -6" in prove_with_e(PROBLEM).message
