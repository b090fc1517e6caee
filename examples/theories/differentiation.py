"""Equations whose right sides grow: symbolic differentiation."""

AXIOMS = """\
fof(variable, axiom, d(x) = one).
fof(constant, axiom, ![N]: d(c(N)) = zero).
fof(sum, axiom, ![U,V]: d(add(U,V)) = add(d(U),d(V))).
fof(product, axiom, ![U,V]: d(times(U,V)) = add(times(d(U),V),times(U,d(V)))).
fof(sine, axiom, ![U]: d(sin(U)) = times(cos(U),d(U))).
fof(cosine, axiom, ![U]: d(cos(U)) = minus(times(sin(U),d(U)))).
fof(negation, axiom, ![U]: d(minus(U)) = minus(d(U))).
"""


def make_expression(random, size):
    """An expression with `size` operators, and its derivative."""
    if size == 0:
        return random.choice([("x", "one"), (f"c(k{random.randrange(3)})", "zero")])
    operator = random.choice(["add", "times", "sin", "cos", "minus"])
    left_size = random.randrange(size) if operator in ("add", "times") else size - 1
    u, du = make_expression(random, left_size)
    if operator in ("add", "times"):
        v, dv = make_expression(random, size - 1 - left_size)
        terms = f"{du},{dv}" if operator == "add" else f"times({du},{v}),times({u},{dv})"
        return f"{operator}({u},{v})", f"add({terms})"
    derivatives = {
        "sin": f"times(cos({u}),{du})",
        "cos": f"minus(times(sin({u}),{du}))",
        "minus": f"minus({du})",
    }
    return f"{operator}({u})", derivatives[operator]


def make_conjectures(random, size):
    term, derivative = make_expression(random, size)
    digit = "one" if "one" in derivative else "zero"
    wrong = derivative.replace(digit, "zero" if digit == "one" else "one", 1)
    return f"d({term}) = {derivative}", f"d({term}) = {wrong}"
