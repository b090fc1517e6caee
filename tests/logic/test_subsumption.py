import pytest

from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.subsumption import is_subsumed
from ilp_tactics.logic.terms import App

A, B, C = App("a"), App("b"), App("c")


def make_atom(symbol, *arguments):
    return Literal(True, App(symbol, arguments))


PATH = Rule(make_atom("p", 0), [make_atom("edge", 0, 1), make_atom("q", 1)])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([make_atom("q", C), make_atom("edge", A, B), make_atom("edge", A, C)], True),
        ([make_atom("edge", A, B), make_atom("q", C)], False),
        ([make_atom("edge", A, B), ~make_atom("q", B)], False),
        ([make_atom("edge", B, B), make_atom("q", B)], False),
        ([make_atom("edge", A, 0), make_atom("q", 1)], False),
    ],
)
def test_subsumption_needs_one_substitution_for_the_head_and_the_body(body, expected):
    assert is_subsumed(Rule(make_atom("p", A), body), PATH) is expected


def test_a_body_literal_does_not_match_the_head():
    specific = Rule(make_atom("q", A), [make_atom("p", A)])
    assert not is_subsumed(specific, Rule(make_atom("p", 0)))
