"""Find a combinator with a given behaviour: a lemma from the proofs' witnesses, and guards."""

AXIOMS = """\
cnf(constant, axiom, apply(apply(const,X),Y) = X).
cnf(share, axiom, apply(apply(apply(share,F),G),X) = apply(apply(F,X),apply(G,X))).
"""


def make_body(random, size):
    if size <= 1:
        return random.choice("XY")
    left_size = random.randint(1, size - 1)
    return f"apply({make_body(random, left_size)},{make_body(random, size - left_size)})"


def make_conjectures(random, size):
    """In the false conjecture, the result has a variable that is not an argument."""
    body = make_body(random, size)
    return tuple(
        f"?[F]: ![X,Y,Z]: apply(apply(F,X),Y) = {result}" for result in (body, f"apply(Z,{body})")
    )
