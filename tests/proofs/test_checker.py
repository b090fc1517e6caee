from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import awkward_literals, parse_problem

from ilp_tactics import Trace, check, prove, read_traces
from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.checker import verify_tableau
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import EMPTY_CLAUSE, Extension, Lemma, Reduction, Rewrite, Start


def parse_clause(text):
    return Clause(parse_literals(text))


STEPS = (
    Start(parse_clause("~p(a) | ~p(a)")),
    Rewrite(parse_clause("a = b"), 0, False, (0,)),
    Extension(parse_clause("p(X) | q(X)"), 0),
    Extension(parse_clause("~q(b) | p(b)"), 0),
    Reduction(2),
    Lemma(1),
)
PROOF = verify_proof(Trace("sample", STEPS))
VERSION_1 = (Path(__file__).parents[1] / "stored" / "trace-1.jsonl").read_text()
WRONG_STEPS = [
    *(kind(step) for kind in (Reduction, Lemma) for step in range(-1, 7)),
    *(
        Rewrite(parse_clause(text), 0, back, at)
        for text in ("a = b", "a != b")
        for back in (False, True)
        for at in [(), (0,), (1,)]
    ),
    Extension(parse_clause("p(c)"), 0),
    Extension(parse_clause("p(X) | q(X)"), 1),
    Extension(parse_clause("p(X) | q(X)"), 2),
    Start(parse_clause("$false")),
]


@given(st.integers(1, len(STEPS) - 1), st.sampled_from(WRONG_STEPS))
def test_a_changed_step_is_rejected_by_replay_and_by_the_checker_alone(index, wrong):
    if wrong != STEPS[index]:
        corrupted = Trace("corrupted", (*STEPS[:index], wrong, *STEPS[index + 1 :]))
        assert check(corrupted)[0].status == "invalid"
        with pytest.raises(InvalidProofError):
            verify_tableau(EMPTY_CLAUSE, corrupted.steps, [(App("b"),)] * len(STEPS))


@pytest.mark.parametrize("index", range(len(STEPS)))
def test_a_missing_or_repeated_step_is_rejected(index):
    for steps in (STEPS[:index] + STEPS[index + 1 :], STEPS[: index + 1] + STEPS[index:]):
        assert check(replace(PROOF.trace, steps=steps))[0].status == "invalid"


def test_the_checker_does_not_trust_the_substitutions():
    assert (
        verify_tableau(EMPTY_CLAUSE, STEPS, [(App("b"),)] * len(STEPS)).goals
        == PROOF.refutation.goals
    )
    with pytest.raises(InvalidProofError, match="step 2"):
        verify_tableau(EMPTY_CLAUSE, STEPS, [(App("a"),)] * len(STEPS))


def test_a_lemma_may_not_leave_the_branch_that_it_rests_on():
    # q is proved only under the assumption ~p.
    steps = (
        Start(parse_clause("~p | ~q")),
        Extension(parse_clause("p | ~q"), 0),
        Extension(parse_clause("q | p"), 0),
        Reduction(1),
        Lemma(2),
    )
    assert check(Trace("leak", steps))[0].status == "invalid"


def test_a_cyclic_unifier_is_rejected():
    steps = (Start(parse_clause("~p(X,f(X))")), Extension(parse_clause("p(X,X)"), 0))
    assert "contains itself" in check(Trace("cyclic", steps))[0].message


def test_format_version_1_opens_and_differs_from_version_2_only_in_its_header():
    assert read_traces(Source("t", VERSION_1)) == [PROOF.trace]
    assert format_trace(PROOF.trace).decode() == VERSION_1.replace('"version":1', '"version":2')


def test_a_trace_as_people_save_it(write):
    text = "\ufeff# 証明\n// one\n" + VERSION_1.replace("}\n", " }\r\n\r\n% two\r\n  ")
    assert read_traces(write("my proof (1).txt", text)) == [PROOF.trace]


@given(st.lists(awkward_literals, max_size=4))
def test_clauses_round_trip_through_a_trace(literals):
    trace = Trace('a "name"\n', (Start(Clause(literals)),))
    assert read_traces(Source("t", format_trace(trace).decode())) == [trace]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":3', "t:1: this trace has format version 3"),
        ('"clause":3', '"clause":9', "t:9: clause 9 is not declared"),
        ('"step":1}', '"step":', "t:11: not a line of a trace"),
        ('"axiom","literals":"a = b"', '"equality","literals":"a = b"', "no axiom of equality"),
    ],
)
def test_bad_trace_files(old, new, message):
    (result,) = check(Source("t", VERSION_1.replace(old, new)))
    assert result.status == "error" and message in result.message


def test_a_written_trace_is_self_contained(tmp_path):
    (result,) = prove(
        parse_problem("fof(a,conjecture,?[X]: ![Y]: (p(X) => p(Y)))."), traces=tmp_path
    )
    assert read_traces(tmp_path) == [result.trace]


def test_a_long_clause_line_is_read_as_written_whether_or_not_its_formula_gives_it():
    term = "f(" * 600 + "a" + ")" * 600
    (result,) = prove(parse_problem(f"fof(a,axiom,![X]: p(X)). fof(b,conjecture,p({term}))."))
    text = format_trace(result.trace).decode()
    assert read_traces(Source("t", text)) == [result.trace]
    assert check(Source("t", text))[0].status == "valid"
    assert check(Source("t", text.replace('"~p(f(', '"~p(g(')))[0].status == "invalid"
