"""Lemmas: the word problem of free groups, from axioms with only a right unit and right inverse."""

AXIOMS = """\
fof(associative, axiom, ![X,Y,Z]: op(X,op(Y,Z)) = op(op(X,Y),Z)).
fof(right_unit, axiom, ![X]: op(X,unit) = X).
fof(right_inverse, axiom, ![X]: op(X,inverse(X)) = unit).
"""


def make_conjectures(random, size):
    term, word = _make_term(random, size + 1)
    letters = [name if sign > 0 else f"inverse({name})" for name, sign in word]
    return tuple(f"{term} = {_format_product(x)}" for x in (letters, [*letters, "a"]))


def _make_term(random, size):
    """A term with `size` leaves, and its reduced word as pairs of a generator and a sign."""
    if size == 1:
        term = random.choice("abc")
        word = [(term, 1)]
    else:
        left_size = random.randint(1, size - 1)
        left, word = _make_term(random, left_size)
        right, suffix = _make_term(random, size - left_size)
        term = f"op({left},{right})"
        for name, sign in suffix:
            word = word[:-1] if word[-1:] == [(name, -sign)] else [*word, (name, sign)]
    if random.random() < 0.3:
        return f"inverse({term})", [(name, -sign) for name, sign in reversed(word)]
    return term, word


def _format_product(factors):
    return "".join(f"op({factor}," for factor in factors) + "unit" + ")" * len(factors)
