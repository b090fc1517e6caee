"""Horn clauses without equality, with goals of either sign: arithmetic as relations."""

from theories.notation import format_numeral

AXIOMS = """\
cnf(sum_zero, axiom, sum(o,Y,Y)).
cnf(sum_successor, axiom, sum(s(X),Y,s(Z)) | ~sum(X,Y,Z)).
cnf(sum_commutes, axiom, sum(X,Y,Z) | ~sum(Y,X,Z)).
cnf(product_zero, axiom, product(o,Y,o)).
cnf(product_successor, axiom, product(s(X),Y,Z) | ~sum(Y,W,Z) | ~product(X,Y,W)).
cnf(zero_even, axiom, even(o)).
cnf(one_not_even, axiom, ~even(s(o))).
cnf(even_up, axiom, even(s(s(X))) | ~even(X)).
cnf(even_down, axiom, even(X) | ~even(s(s(X)))).
"""


def make_conjectures(random, size):
    a, b = random.randint(size // 2, size), random.randint(size // 2, size)
    relation, value = random.choice([("sum", a + b), ("product", a * b), ("even", a + b)])
    if relation == "even":
        both = f"even({format_numeral(value)})", f"~even({format_numeral(value)})"
        return both[::-1] if value % 2 else both
    return tuple(
        f"{relation}({format_numeral(a)},{format_numeral(b)},{format_numeral(value + e)})"
        for e in (0, 1)
    )
