"""A lemma about a predicate, matched modulo AC: one monomial divides another."""

AXIOMS = """\
fof(associative, axiom, ![X,Y,Z]: times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(commutative, axiom, ![X,Y]: times(X,Y) = times(Y,X)).
fof(unit, axiom, ![X]: times(one,X) = X).
fof(one_divides, axiom, ![X]: divides(one,X)).
fof(monotonic, axiom, ![X,Y,Z]: (divides(X,Y) => divides(times(X,Z),times(Y,Z)))).
"""


def make_conjectures(random, size):
    factors = random.choices("pqrs", k=size)
    multiple = _format_product(random, factors + random.choices("pqr", k=random.randint(0, size)))
    divisors = factors, [*factors, "s"]
    return tuple(f"divides({_format_product(random, x)},{multiple})" for x in divisors)


def _format_product(random, factors):
    """The product of `factors`, in a random order and with random brackets."""
    terms = random.sample(factors, len(factors))
    while len(terms) > 1:
        index = random.randrange(len(terms) - 1)
        terms[index : index + 2] = [f"times({terms[index]},{terms[index + 1]})"]
    return terms[0]
