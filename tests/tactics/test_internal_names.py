"""No program gains by naming one of our internal symbols."""

import pytest
from program_mutation import run_mutants
from samples import parse_problem, parse_program

from ilp_tactics import InputError, cover


def test_a_program_cannot_name_the_constants_that_freeze_its_variables():
    text = """
        %@ axiom(1, r, [le(A,A)]).
        %@ derivation([extension(1,0)]).
        le(X,$any0).
    """
    (result,) = cover(
        parse_program(text), parse_problem("cnf(r,axiom,le(X,X)). fof(c,conjecture,le(a,b)).")
    )
    assert result.status == "failed" and len(result.unused) == 1


def test_the_marker_of_prolog_variables_is_not_a_symbol():
    with pytest.raises(InputError, match="syntax error"):
        parse_program("p($VAR(0)).")


def test_mutated_programs_prove_no_non_theorem():
    counts, unsound_mutants = run_mutants(200)
    assert unsound_mutants == []
    assert counts["ran"] > 2 * counts["refused"]
