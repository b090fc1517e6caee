import pickle
from dataclasses import replace

import pytest
import samples
from hypothesis import given
from lemma_samples import (
    BASE,
    GOAL,
    PROBLEM,
    STEP,
    TRACE,
    TWICE,
    make_introduction,
    parse_clause,
    parse_problem,
)

from ilp_tactics import Source, check, read_traces, show
from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.formats.tptp.parser import parse_formula_text
from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.logic.formulas import standardize_formula
from ilp_tactics.proofs.kernel import Theory, verify_proof
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Premise,
    Start,
)


def test_a_lemma_is_proved_once_and_used_at_two_instances():
    proof = verify_proof(TRACE)
    assert [len(tableau.steps) for tableau in proof.tableaux] == [3, 4]
    assert set(TRACE.clauses) == {BASE, STEP, GOAL}


def test_a_lemma_may_begin_with_a_start_step():
    steps = (Start(STEP), Premise(0), Extension(STEP, 0), Premise(1))
    assert verify_proof(replace(TRACE, lemmas=(DerivedClause(TWICE.clause, steps),)))


@pytest.mark.parametrize(
    "lemma",
    [
        DerivedClause(parse_clause("p(X)"), (Extension(BASE, 0),)),
        DerivedClause(parse_clause("~p(X) | p(Y)"), (Premise(0),)),
        DerivedClause(parse_clause("p(X)"), (Premise(0),)),
        DerivedClause(parse_clause("~p(X) | p(X)"), (Premise(-2),)),
        DerivedClause(parse_clause("p(X)"), (Extension(parse_clause("p(X)"), 0),)),
        DerivedClause(parse_clause("p(X)"), ()),
    ],
    ids=["instance", "two variables", "own head", "negative index", "circular", "no step"],
)
def test_a_lemma_that_does_not_follow_is_rejected(lemma):
    with pytest.raises(InvalidProofError):
        Theory(PROBLEM).add_lemma(lemma)


def test_a_proof_of_another_problem_is_rejected():
    with pytest.raises(InvalidProofError, match=r"p\(a\)"):
        verify_proof(TRACE, replace(PROBLEM, axioms=(STEP,)))


@pytest.mark.parametrize(
    "text",
    [
        "![X]: (d(X) <=> ?[Y]: r(X,Y))",
        "![X]: ((?[Y]: r(X,Y)) => r(X,g(X)))",
        "(?[Y,Z]: ![W]: t(Y,Z,W)) => ?[Z]: ![W]: t(c,Z,W)",
    ],
)
def test_a_conservative_extension_is_accepted(text):
    theory, entry = Theory(PROBLEM), make_introduction(text)
    theory.add_lemma(entry)
    assert entry.clauses and all(clause in theory for clause in entry.clauses)


@pytest.mark.parametrize(
    "text",
    [
        "![X]: (p(X) <=> $false)",
        "![X,Y]: (X = Y <=> $true)",
        "d <=> ~d",
        "![X]: (d <=> r(X,X))",
        "![X]: ((?[Y]: r(X,Y)) => r(X,c))",
        "![X]: ((?[Y]: r(X,Y)) => r(X,f(X)))",
        "![X]: ((?[Y]: r(X,Y)) => r(X,X))",
        "(?[Y,Z]: r(Y,Z)) => r(c,c)",
        "(?[Y]: r(Y,c)) => r(c,c)",
        "(?[Y]: r(Y,Y)) => ~r(c,c)",
        "(?[Y]: ![Z]: r(Y,Z)) => ![Z]: r(g(Z),Z)",
        "(?[Y]: (r(Y,Y) | q)) => (r(c,c) & q)",
        "q",
    ],
)
def test_any_other_introduced_formula_is_rejected(text):
    with pytest.raises(InvalidProofError):
        Theory(PROBLEM).add_lemma(make_introduction(text))


def test_a_symbol_is_introduced_only_once():
    theory = Theory(PROBLEM)
    theory.add_lemma(make_introduction("d <=> q"))
    with pytest.raises(InvalidProofError, match="already in use"):
        theory.add_lemma(make_introduction("d <=> ~q"))


def test_a_definition_cannot_take_the_name_of_a_later_skolem_symbol():
    theory, later = Theory(PROBLEM), make_introduction("d <=> ?[X]: r(X)")
    (skolem,) = {x.atom.args[0] for c in later.clauses for x in c.literals if x.atom.size == 2} - {
        0
    }
    theory.add_lemma(make_introduction(f"(?[Y]: ~r(Y)) => ~r({skolem})"))
    with pytest.raises(InvalidProofError, match="already in use"):
        theory.add_lemma(later)


def test_a_trace_file_holds_the_formulas_and_the_lemmas():
    trace = replace(TRACE, lemmas=(make_introduction("d <=> ?[X]: p(X)"), TWICE))
    source = Source("t", format_trace(trace).decode())
    (loaded,) = read_traces(source)
    assert loaded == trace and loaded.problem() == PROBLEM
    assert (check(source)[0].status, check(source)[0].steps) == ("valid", 7)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"formula":"p(a)"', '"formula":"p(b)"'),
        ('"role":"conjecture"', '"role":"axiom"'),
        ("~p(A) | p(f(f(A)))", "~p(B) | p(f(f(A)))"),
    ],
)
def test_an_altered_trace_file_is_invalid(old, new):
    text = format_trace(TRACE).decode()
    assert old in text and check(Source("t", text.replace(old, new)))[0].status == "invalid"


@pytest.mark.parametrize("format", ["text", "dot", "tptp"])
def test_a_lemma_is_shown_once(format):
    marks = {"text": "Lemma l1", "dot": "lemma twice", "tptp": "start Proof for lemma 1"}
    assert show(TRACE, format).count(marks[format]) == 1


@given(samples.build_formula_strategy(["p(X)", "q(X,Y)", "r", "X = Y", "$true"]))
def test_a_formula_has_the_same_clauses_after_writing_or_pickling(formula):
    (stated,) = parse_problem(
        f"fof(f, axiom, ![X,Y]: ({samples.format_formula(formula)}))."
    ).formulas
    copies = [
        parse_formula_text(format_formula(stated.formula)),
        pickle.loads(pickle.dumps(stated.formula)),
        standardize_formula(stated.formula),
    ]
    assert all(replace(stated, formula=copy).clauses == stated.clauses for copy in copies)
