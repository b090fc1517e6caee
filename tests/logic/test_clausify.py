from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import build_formula_strategy, format_formula, parse_problem

from ilp_tactics.logic import clausify
from ilp_tactics.logic.terms import list_functors

DOMAIN = (0, 1)
LEAVES = ["p(X)", "p(Y)", "q(X)", "r", "X = Y", "$true", "$false"]
TRUTH_TABLES = {
    "&": lambda a, b: a and b,
    "|": lambda a, b: a or b,
    "=>": lambda a, b: b or not a,
    "<=": lambda a, b: a or not b,
    "<=>": lambda a, b: a == b,
    "<~>": lambda a, b: a != b,
    "~|": lambda a, b: not (a or b),
    "~&": lambda a, b: not (a and b),
}


def evaluate_formula(formula, model, values):
    match formula:
        case "$true" | "$false":
            return formula == "$true"
        case "X = Y":
            return values["X"] == values["Y"]
        case str():
            return model[formula[0], tuple(values[name] for name in formula[2:3])]
        case ("~", part):
            return not evaluate_formula(part, model, values)
        case ("!" | "?" as quantifier, variable, part):
            cases = (evaluate_formula(part, model, values | {variable: value}) for value in DOMAIN)
            return all(cases) if quantifier == "!" else any(cases)
        case (connective, left, right):
            return TRUTH_TABLES[connective](
                evaluate_formula(left, model, values), evaluate_formula(right, model, values)
            )


def can_be_extended(clauses, model):
    """Whether some meaning of the new symbols makes every clause true. All have two values."""

    def evaluate_term(term, values):
        if isinstance(term, int):
            return values[term]
        args = tuple(evaluate_term(arg, values) for arg in term.args)
        return args[0] == args[1] if term.symbol == "=" else model[term.symbol, args]

    try:
        return all(
            any(
                bool(evaluate_term(literal.atom, values)) == literal.positive
                for literal in clause.literals
            )
            for clause in clauses
            for values in product(DOMAIN, repeat=clause.variable_count)
        )
    except KeyError as unknown:
        return any(can_be_extended(clauses, model | {unknown.args[0]: v}) for v in DOMAIN)


@pytest.mark.parametrize("most_distributed", [1, 24])
@settings(max_examples=150)
@given(build_formula_strategy(LEAVES), st.lists(st.booleans(), min_size=5, max_size=5))
def test_clauses_agree_with_brute_force(most_distributed, formula, bits):
    closed = ("!", "X", ("?", "Y", formula))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clausify, "_MAX_DISTRIBUTED_CLAUSES", most_distributed)
        clauses = parse_problem(f"fof(f{most_distributed},axiom,{format_formula(closed)}).").axioms
    symbols = list_functors(literal.atom for clause in clauses for literal in clause.literals)
    assume(sum(2**arity for symbol, arity in symbols if symbol[0] == "$") <= 14)
    cells = [("p", (0,)), ("p", (1,)), ("q", (0,)), ("q", (1,)), ("r", ())]
    model = dict(zip(cells, bits, strict=True))
    assert can_be_extended(clauses, model) == evaluate_formula(closed, model, {})


@pytest.mark.parametrize(
    "formula",
    [
        " | ".join(f"(a{n} & b{n})" for n in range(200)),
        "".join(f"(p{n} <=> " for n in range(200)) + "q" + ")" * 200,
        "![X]: " + "".join(f"(p{n}(X) <=> ?[X]: " for n in range(200)) + "q(X)" + ")" * 200,
    ],
    ids=["disjunction", "equivalences", "quantified"],
)
def test_no_exponential_blow_up(formula):
    assert 200 < len(parse_problem(f"fof(a,axiom,{formula}).").axioms) < 200 * 30


def test_skolem_symbols_are_shared_only_with_the_formula():
    first, renamed, other = (
        parse_problem(f"fof(a,axiom,{text}).").axioms[0].literals[0].atom.args
        for text in ("?[X]: p(X)", "? [Other] : (p(Other))", "?[X]: q(X)")
    )
    assert first == renamed != other
