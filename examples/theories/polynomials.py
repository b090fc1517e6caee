"""Lemmas, guards and matching modulo AC: identities of commutative rings."""

from collections import Counter

AXIOMS = """\
fof(sum_associative, axiom, ![X,Y,Z]: sum(sum(X,Y),Z) = sum(X,sum(Y,Z))).
fof(sum_commutative, axiom, ![X,Y]: sum(X,Y) = sum(Y,X)).
fof(sum_zero, axiom, ![X]: sum(X,zero) = X).
fof(sum_negation, axiom, ![X]: sum(X,minus(X)) = zero).
fof(times_associative, axiom, ![X,Y,Z]: times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(times_commutative, axiom, ![X,Y]: times(X,Y) = times(Y,X)).
fof(distributive, axiom, ![X,Y,Z]: times(X,sum(Y,Z)) = sum(times(X,Y),times(X,Z))).
"""
MAX_FACTOR_SIZE = 8


def make_conjectures(random, size):
    term, coefficients = _make_term(random, size + 1)
    monomials = [
        _nest_operands("times", random.sample(variables, len(variables)))
        for variables in coefficients
    ]
    terms = [
        monomial if coefficient > 0 else f"minus({monomial})"
        for monomial, coefficient in zip(monomials, coefficients.values(), strict=True)
        for _ in range(abs(coefficient))
    ]
    random.shuffle(terms)
    return tuple(f"{term} = {_nest_operands('sum', x)}" for x in (terms or ["zero"], [*terms, "x"]))


def _make_term(random, size):
    """A term with `size` leaves, and the coefficient of each sorted tuple of variables in it."""
    if size == 1:
        term = random.choice("xyz")
        coefficients = Counter({(term,): 1})
    else:
        left_size = random.randint(1, size - 1)
        left, first = _make_term(random, left_size)
        right, second = _make_term(random, size - left_size)
        if size <= MAX_FACTOR_SIZE and random.random() < 0.4:
            term, coefficients = f"times({left},{right})", Counter()
            for a in first:
                for b in second:
                    coefficients[tuple(sorted(a + b))] += first[a] * second[b]
        else:
            term, coefficients = f"sum({left},{right})", first
            coefficients.update(second)
    if random.random() < 0.2:
        return f"minus({term})", Counter({key: -value for key, value in coefficients.items()})
    return term, coefficients


def _nest_operands(symbol, operands):
    return "".join(f"{symbol}({x}," for x in operands[:-1]) + operands[-1] + ")" * len(operands[1:])
