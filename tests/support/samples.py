"""Inputs for tests: from text, and as hypothesis strategies."""

from hypothesis import strategies as st

from ilp_tactics import read_problems, read_program
from ilp_tactics.formats.prolog.parser import parse_term
from ilp_tactics.formats.sources import Source
from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.terms import App

# The axioms as rules, with transitivity last: it loops on a false sum.
TYPED_PROGRAM = """
eq(plus(N,o), N).
eq(plus(M,s(N)), s(plus(M,N))).
eq(mul(_,o), o).
eq(mul(M,s(N)), plus(mul(M,N),M)).
eq(s(M), s(N)) :- eq(M, N).
eq(From, To) :- eq(From, Between), eq(Between, To).
"""


def parse_problem(text):
    return read_problems(Source("test.p", text))[0]


def parse_program(text):
    return read_program(Source("test.pl", text))


def read_term(text):
    return parse_term(text, {})


def _build_applications(symbols, arguments):
    return st.one_of(
        st.tuples(*[arguments] * arity).map(lambda args, symbol=symbol: App(symbol, args))
        for symbol, arity in symbols
    )


ground_terms = st.recursive(
    st.sampled_from([App("a"), App("b")]),
    lambda t: _build_applications([("f", 1), ("g", 2)], t),
    max_leaves=5,
)
terms = st.recursive(
    st.sampled_from([App("a"), App("b"), 0, 1, 2]),
    lambda t: _build_applications([("f", 1), ("g", 2)], t),
    max_leaves=6,
)
_AWKWARD = ["'Big name'", "'it\\'s'", "'='", '"object"', "12", "-3", "1/2", "2.5", "neg", "$sk1_ab"]
_awkward_terms = st.recursive(
    st.sampled_from([*map(App, _AWKWARD), 0, 1]),
    lambda t: _build_applications([("eq", 2), ("'%'", 1), ("'a.b'", 1)], t),
    max_leaves=4,
)
_PREDICATES = [("=", 2), ("eq", 2), ("neg", 1), ("true", 0), ("var", 1), ("user", 1), ("fof", 1)]
awkward_literals = st.builds(
    Literal, st.booleans(), _build_applications(_PREDICATES, _awkward_terms)
)
awkward_rules = st.builds(Rule, awkward_literals, st.lists(awkward_literals, max_size=3))


def build_formula_strategy(leaves, quantified=("X", "Y")):
    """Formulas as nested tuples, for `format_formula`."""
    connectives = st.sampled_from(["&", "|", "=>", "<=", "<=>", "<~>", "~|", "~&"])
    return st.recursive(
        st.sampled_from(leaves),
        lambda part: st.one_of(
            st.tuples(connectives, part, part),
            st.tuples(st.just("~"), part),
            st.tuples(st.sampled_from("!?"), st.sampled_from(quantified), part),
        ),
        max_leaves=7,
    )


def format_formula(formula):
    match formula:
        case str():
            return formula
        case ("~", part):
            return f"~({format_formula(part)})"
        case ("!" | "?" as quantifier, variable, part):
            return f"{quantifier}[{variable}]: ({format_formula(part)})"
        case (connective, left, right):
            return f"({format_formula(left)}) {connective} ({format_formula(right)})"
