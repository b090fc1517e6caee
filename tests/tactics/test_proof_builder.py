from dataclasses import replace

import pytest
from lemma_samples import BASE, PROBLEM, TRACE, TWICE, make_introduction, parse_problem

from ilp_tactics import (
    Program,
    ProgramClause,
    Source,
    check,
    compress,
    cover,
    format_program,
    parse_rule,
    read_program,
)
from ilp_tactics.cli.demo_problems import make_arithmetic_problem
from ilp_tactics.proofs.traces import Extension, Premise

DERIVATION = (Extension(TWICE.clause, 1), Extension(TWICE.clause, 1), Premise(0))
PROGRAM = Program(
    (
        ProgramClause(parse_rule("p(f(f(f(f(X))))) :- p(X)."), derivation=DERIVATION),
        ProgramClause(BASE.get_contrapositive(0)),
    ),
    lemmas=(TWICE,),
)


def cover_with_proof(program, problem):
    (result,) = cover(program, problem, with_proofs=True)
    assert result.ok and check(result.trace)[0].ok
    return result.trace


def test_a_goal_that_needs_one_rewrite_takes_one_step(arithmetic_program):
    trace = cover_with_proof(arithmetic_program, make_arithmetic_problem("plus", 7, 0))
    assert trace.step_count == 2


def test_a_run_is_one_step_a_call(arithmetic_program):
    trace = cover_with_proof(arithmetic_program, make_arithmetic_problem("plus", 300, 200))
    assert len(trace.steps) == 202 and trace.step_count < 220


def test_a_program_keeps_its_lemmas_in_its_file():
    program = replace(PROGRAM, lemmas=(make_introduction("'d\\'' <=> ?[X]: p(X)"), TWICE))
    loaded = read_program(Source("p.pl", format_program(program)))
    assert loaded == program
    assert cover_with_proof(loaded, PROBLEM).lemmas == (TWICE,)


@pytest.mark.parametrize(
    ("step", "is_proved"),
    [("p(f(Y)) | ~p(Y)", True), ("p(f(Y))", True), ("~p(Y) | p(g(Y))", False)],
)
def test_a_lemma_is_active_where_its_axioms_follow(step, is_proved):
    problem = parse_problem(
        f"cnf(s, axiom, {step}). cnf(b, axiom, p(a)). fof(g, conjecture, p(f(f(f(f(a))))))."
    )
    (result,) = cover(PROGRAM, problem, with_proofs=True)
    assert (result.ok, bool(result.unused)) == (is_proved, not is_proved)


def test_a_program_cannot_define_a_symbol_of_the_conjecture():
    definition = make_introduction("q <=> $true")
    program = Program((ProgramClause(parse_rule("q.")),), lemmas=(definition,))
    assert not cover(program, parse_problem("fof(g, conjecture, q)."))[0].ok


def test_compression_reaches_into_lemmas():
    program = read_program(Source("p.pl", "p(a).\np(f(X)) :- p(X)."))
    (result,) = compress(program, TRACE, with_calls=True)
    assert (result.steps, result.steps_after) == (7, 5)
    assert check(result.data[0].expanded)[0].ok
