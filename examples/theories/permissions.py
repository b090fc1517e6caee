"""Access policies, defined by equivalences: case splits on the atoms at which a run is stuck."""

from itertools import product

AXIOMS = """\
fof(any, axiom, ![U,P,Q]: (admits(any(P,Q),U) <=> (admits(P,U) | admits(Q,U)))).
fof(all, axiom, ![U,P,Q]: (admits(all(P,Q),U) <=> (admits(P,U) & admits(Q,U)))).
fof(deny, axiom, ![U,P]: (admits(deny(P),U) <=> ~admits(P,U))).
fof(stricter, axiom, ![P,Q]: (stricter(P,Q) <=> ![U]: (admits(P,U) => admits(Q,U)))).
"""
USERS = set(product([False, True], repeat=3))


def make_policy(random, size):
    """Return a policy's term, and the kinds of user that it admits."""
    if not size:
        index = random.randrange(3)
        return "ABC"[index], {user for user in USERS if user[index]}
    if random.random() < 0.25:
        term, users = make_policy(random, size - 1)
        return f"deny({term})", USERS - users
    left_size = random.randrange(size)
    (left, first), (right, second) = (
        make_policy(random, part) for part in (left_size, size - 1 - left_size)
    )
    if random.random() < 0.5:
        return f"any({left},{right})", first | second
    return f"all({left},{right})", first & second


def make_conjectures(random, size):
    while True:
        (left, first), (right, second) = make_policy(random, size), make_policy(random, size)
        if first < second:
            return f"![A,B,C]: stricter({left},{right})", f"![A,B,C]: stricter({right},{left})"
