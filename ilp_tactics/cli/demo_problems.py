"""The demo's problems: Robinson arithmetic, as in Zombori and Urban, and abelian groups."""

from random import Random

from ilp_tactics.formats.sources import Source

AXIOMS = """\
fof(zero_is_no_successor, axiom, ![X]: o != s(X)).
fof(successor_injective, axiom, ![X,Y]: (s(X) = s(Y) => X = Y)).
fof(plus_zero, axiom, ![X]: plus(X,o) = X).
fof(plus_successor, axiom, ![X,Y]: plus(X,s(Y)) = s(plus(X,Y))).
fof(mul_zero, axiom, ![X]: mul(X,o) = o).
fof(mul_successor, axiom, ![X,Y]: mul(X,s(Y)) = plus(mul(X,Y),X)).
"""


ABELIAN_GROUP_AXIOMS = """\
fof(associative, axiom, ![X,Y,Z]: add(add(X,Y),Z) = add(X,add(Y,Z))).
fof(commutative, axiom, ![X,Y]: add(X,Y) = add(Y,X)).
fof(zero, axiom, ![X]: add(X,zero) = X).
fof(negation, axiom, ![X]: add(X,neg(X)) = zero).
"""


def format_numeral(number: int) -> str:
    return "s(" * number + "o" + ")" * number


def make_arithmetic_problem(operator: str, left: int, right: int, error: int = 0) -> Source:
    """Return the conjecture that `operator` on `left` and `right` gives its value plus `error`."""
    value = (left + right if operator == "plus" else left * right) + error
    conjecture = (
        f"{operator}({format_numeral(left)},{format_numeral(right)}) = {format_numeral(value)}"
    )
    return Source(
        f"{operator}({left},{right})={value}", f"{AXIOMS}fof(goal, conjecture, {conjecture}).\n", {}
    )


def make_small_problems(below: int = 10) -> list[Source]:
    operands = range(below)
    return [
        make_arithmetic_problem(op, a, b)
        for op in ("plus", "mul")
        for a in operands
        for b in operands
    ]


def make_cancellation_problem(term_count: int, seed: int = 0) -> Source:
    """The claim that `x`, plus a sum of `term_count` constants, minus that sum shuffled, is `x`."""
    rng = Random(seed)

    def format_sum(terms: list[str]) -> str:
        if len(terms) == 1:
            return terms[0]
        terms, middle = rng.sample(terms, len(terms)), len(terms) // 2
        return f"add({format_sum(terms[:middle])},{format_sum(terms[middle:])})"

    constants = [f"c{index}" for index in range(term_count)]
    claim = f"add({format_sum(['x', *constants])},neg({format_sum(constants)})) = x"
    text = f"{ABELIAN_GROUP_AXIOMS}fof(goal, conjecture, {claim}).\n"
    return Source(f"cancellation of {term_count} terms (seed {seed})", text, {})
