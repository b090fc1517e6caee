from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import TYPED_PROGRAM, awkward_rules, parse_problem, parse_program

from ilp_tactics import InputError, Program, cover, format_program, read_program
from ilp_tactics.cli.demo_problems import format_numeral, make_arithmetic_problem
from ilp_tactics.tactics.programs import ProgramClause

names = st.text(
    st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufffd"), max_size=8
)


@given(st.lists(st.tuples(awkward_rules, names, st.integers(1, 99)), max_size=4))
def test_print_and_parse_round_trip(entries):
    whole = Program(tuple(ProgramClause(rule, (name,), uses) for rule, name, uses in entries))
    assert parse_program(format_program(whole)) == whole


def test_a_learned_program_round_trips(arithmetic_program):
    assert parse_program(format_program(arithmetic_program)) == arithmetic_program


def test_a_program_as_people_save_it(write, arithmetic_program):
    text = format_program(arithmetic_program).replace("\n", " \r\n\r\n").replace(", ", " ,\t")
    path = write("my tactic (2).pl", f"\ufeff/* Übung. */ % it's 定理\r\n{text}")
    assert read_program(path) == arithmetic_program


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(a).\nq(X) :-\n  p(X, q(a).\n", "test.pl:3: syntax error"),
        ("p(a)", "test.pl:1: syntax error"),
        ("p :- X.", "a variable"),
        ("p --> q.", "a grammar rule (-->) is not supported"),
        ("var(x).", "user(...)"),
        ("%@ format(3).\nsomething; new.", "test.pl:1: this program has format version 3"),
        ("%@ helper(h(X), eq(X,Y)).\np.", "a helper's arguments"),
        ("%@ derivation([extension(1,0)]).\np.", "axiom 1 is not declared"),
    ],
)
def test_bad_programs(text, message):
    with pytest.raises(InputError) as raised:
        parse_program(text)
    assert message in str(raised.value)


def test_nothing_in_a_program_is_run(tmp_path):
    witness = tmp_path / "witness"
    with pytest.raises(InputError, match="a directive is not allowed"):
        parse_program(f":- shell('touch {witness}').\n{TYPED_PROGRAM}")
    calling = parse_program(
        f"%@ run(compiled).\neq(X,X) :- shell('touch {witness}').\n{TYPED_PROGRAM}"
    )
    assert cover(calling, make_arithmetic_problem("plus", 2, 2))[0].ok
    assert not witness.exists()


def test_format_version_1_opens_whole():
    stored = Path(__file__).parents[1] / "stored" / "program-1.pl"
    assert format_program(read_program(stored)) == stored.read_text().replace(
        "format(1)", "format(2)"
    )
    axioms = "fof(a,axiom,half(o) = o). fof(b,axiom,![X]:half(s(s(X))) = s(half(X)))."
    goal = f"fof(c,conjecture,half({format_numeral(80)}) = {format_numeral(40)})."
    assert cover(stored, parse_problem(axioms + goal), with_proofs=True)[0].ok
