"""Equations, with goals of either sign: sums and products of unary numerals."""

from ilp_tactics.cli.demo_problems import AXIOMS, format_numeral

__all__ = ["AXIOMS", "make_conjectures"]


def make_conjectures(random, size):
    a, b = random.randint(size // 2, size), random.randint(size // 2, size)
    operator, value = random.choice([("plus", a + b), ("mul", a * b)])
    term = f"{operator}({format_numeral(a)},{format_numeral(b)})"
    right, wrong = format_numeral(value), format_numeral(abs(value + random.choice([-1, 1])))
    if random.random() < 0.25:
        return f"{term} != {wrong}", f"{term} != {right}"
    return f"{term} = {right}", f"{term} = {wrong}"
