import pytest
from samples import parse_problem
from theories.notation import format_list, format_numeral

from ilp_tactics import cover, learn

ARITHMETIC = """
cnf(a, axiom, plus(o,X) = X). cnf(b, axiom, plus(s(X),Y) = s(plus(X,Y))).
cnf(c, axiom, times(o,X) = o). cnf(d, axiom, times(s(X),Y) = plus(Y,times(X,Y))).
"""
ORDER = "cnf(r, axiom, le(X,X)). cnf(t, axiom, le(X,Z) | ~le(X,Y) | ~le(Y,Z))."


def format_chain(size):
    return " & ".join(f"le(v{index},v{index + 1})" for index in range(size + 1))


def format_meet(indices):
    return (
        "".join(f"meet(c{index}," for index in indices[1:])
        + f"c{indices[0]}"
        + ")" * (len(indices) - 1)
    )


def format_induction(size, offset):
    claim = f"plus(%s,{format_numeral(size)}) = {'s(' * (size + offset)}%s{')' * (size + offset)}"
    base, before, after = (claim % (term, term) for term in ("o", "N", "s(N)"))
    return f"(({base} & ![N]: ({before} => {after})) => ![N]: {before}) => ![N]: {before}"


# A conjecture is a function of a size and an offset. It is a theorem if the offset is 0.
THEORIES = {
    "left recursion": (
        """cnf(a, axiom, list(cons(x,R),R)).
        cnf(b, axiom, list(A,R) | ~list(A,cons(comma,cons(x,R)))).""",
        lambda size, offset: (
            f"list({format_list(['x', 'comma'] * size + ['x'] * (1 + offset))},nil)"
        ),
    ),
    "antisymmetry": (
        f"{ORDER} cnf(a, axiom, X = Y | ~le(X,Y) | ~le(Y,X)).",
        lambda size, offset: f"({format_chain(size)} & le(v{size + 1},v{offset})) => v0 = v{size}",
    ),
    "lower bounds": (
        f"""{ORDER} cnf(a, axiom, le(meet(X,Y),X)). cnf(b, axiom, le(meet(X,Y),Y)).
        cnf(c, axiom, le(Z,meet(X,Y)) | ~le(Z,X) | ~le(Z,Y)).""",
        lambda size, offset: (
            f"le({format_meet(range(size + 1))},{format_meet(range(size + offset, -1, -1))})"
        ),
    ),
    "lower bounds by an equivalence": (
        f"{ORDER} fof(a, axiom, ![X,Y,Z]: (le(Z,meet(X,Y)) <=> (le(Z,X) & le(Z,Y)))).",
        lambda size, offset: (
            f"({format_chain(size)}) => le(meet(c,v{offset}),meet(v{size * (1 - offset)},c))"
        ),
    ),
    "an induction hypothesis": (ARITHMETIC, format_induction),
    "an inverse function": (
        f"{ARITHMETIC} cnf(e, axiom, half(plus(X,X)) = X).",
        lambda size, offset: f"half({format_numeral(2 * size)}) = {format_numeral(size + offset)}",
    ),
    "an existential definition": (
        f"{ARITHMETIC} fof(e, axiom, ![X,Y]: (divides(X,Y) <=> ?[Z]: times(Z,X) = Y)).",
        lambda size, offset: (
            f"divides({format_numeral(size + 1)},{format_numeral(3 * size + 3 + offset)})"
        ),
    ),
    "an unknown on both sides": (
        ARITHMETIC,
        lambda size, offset: (
            f"?[X]: plus(X,{format_numeral(size)}) = " + ("plus(X,o)" if offset else "plus(X,X)")
        ),
    ),
}


@pytest.mark.parametrize("name", THEORIES)
def test_control_that_is_chosen_on_small_problems_proves_a_large_one(name):
    axioms, format_conjecture = THEORIES[name]

    def make_problem(size, offset=0):
        return parse_problem(f"{axioms} fof(goal, conjecture, {format_conjecture(size, offset)}).")

    program = learn([make_problem(size) for size in range(1, 5)], step_limit=500, jobs=1)
    assert cover(program, make_problem(30), step_limit=2_000_000, with_proofs=True)[0].ok
    assert not cover(program, make_problem(30, 1), step_limit=100_000)[0].ok
