"""Write problems of group theory and lattice theory, true or false by a decision procedure.

    python examples/equational/generate.py DIRECTORY [COUNT]

Each theory gets a directory of COUNT true problems, which grow in size, and one of false ones.
"""

import itertools
import random
import sys
from functools import partial
from pathlib import Path

LETTERS = "abcd"
GROUP = ["mult(one,X) = X", "mult(inv(X),X) = one", "mult(mult(X,Y),Z) = mult(X,mult(Y,Z))"]
LATTICE = [
    axiom.format(f=f, g=g)
    for f, g in itertools.permutations(["meet", "join"])
    for axiom in [
        "{f}(X,Y) = {f}(Y,X)",
        "{f}({f}(X,Y),Z) = {f}(X,{f}(Y,Z))",
        "{f}(X,{g}(X,Y)) = X",
    ]
]
COMMUTATIVE = "mult(X,Y) = mult(Y,X)"
DISTRIBUTIVE = "meet(X,join(Y,Z)) = join(meet(X,Y),meet(X,Z))"


def make_group_goal(rng, size, is_theorem, abelian):
    """Equate two terms for one word, where a capital is an inverse. A false goal adds a letter."""
    word = "".join(rng.choices(LETTERS + LETTERS.upper(), k=size // 2))
    other = word if is_theorem else word + rng.choice(LETTERS)
    if abelian:
        other = "".join(rng.sample(other, len(other)))
    return f"{format_word(rng, word, size)} = {format_word(rng, other, size)}"


def format_word(rng, word, padding):
    if len(word) < 2 and padding < 2:
        return "one" if not word else word if word.islower() else f"inv({word.lower()})"
    if rng.random() < 0.2:
        return f"inv({format_word(rng, word[::-1].swapcase(), padding - 1)})"
    cut = rng.randint(1, len(word) - 1) if len(word) > 1 else 0
    extra = rng.choice(LETTERS) if padding >= 2 else ""
    left = format_word(rng, word[:cut] + extra, padding // 3)
    return f"mult({left},{format_word(rng, extra.swapcase() + word[cut:], padding // 3)})"


def make_lattice_goal(rng, size, is_theorem, distributive):
    """An inequality between random terms, stated with meet."""
    is_below = is_below_in_truth_tables if distributive else is_below_by_whitman
    while True:
        low, high = make_lattice_term(rng, size), make_lattice_term(rng, size)
        if is_below(low, high) == is_theorem:
            return f"{format_term(('meet', low, high))} = {format_term(low)}"


def make_lattice_term(rng, leaves):
    if leaves == 1:
        return rng.choice(LETTERS)
    left = rng.randint(1, leaves - 1)
    operation = rng.choice(["meet", "join"])
    return operation, make_lattice_term(rng, left), make_lattice_term(rng, leaves - left)


def format_term(term):
    return (
        term
        if isinstance(term, str)
        else f"{term[0]}({format_term(term[1])},{format_term(term[2])})"
    )


def is_below_by_whitman(low, high):
    """Whitman's test of the order in a free lattice."""
    if low[0] == "join":
        return all(is_below_by_whitman(part, high) for part in low[1:])
    if high[0] == "meet":
        return all(is_below_by_whitman(low, part) for part in high[1:])
    return (
        low == high
        or any(is_below_by_whitman(part, high) for part in low[1:])
        or any(is_below_by_whitman(low, part) for part in high[1:])
    )


def is_below_in_truth_tables(low, high):
    subsets = (s for n in range(len(LETTERS) + 1) for s in itertools.combinations(LETTERS, n))
    return all(evaluate_term(high, subset) for subset in subsets if evaluate_term(low, subset))


def evaluate_term(term, letters):
    if isinstance(term, str):
        return term in letters
    return (all if term[0] == "meet" else any)(evaluate_term(part, letters) for part in term[1:])


THEORIES = {
    "groups": (GROUP, partial(make_group_goal, abelian=False)),
    "abelian_groups": ([*GROUP, COMMUTATIVE], partial(make_group_goal, abelian=True)),
    "lattices": (LATTICE, partial(make_lattice_goal, distributive=False)),
    "distributive_lattices": (
        [*LATTICE, DISTRIBUTIVE],
        partial(make_lattice_goal, distributive=True),
    ),
}


def generate_problem_text(theory, size, seed, is_theorem=True):
    axioms, goal = THEORIES[theory]
    lines = [f"cnf(axiom_{n}, axiom, {axiom})." for n, axiom in enumerate(axioms, 1)]
    conjecture = goal(random.Random(f"{theory} {seed}"), size, is_theorem)
    return "\n".join([*lines, f"fof(goal, conjecture, {conjecture}).", ""])


def write_problems(directory, count=50, first_seed=0):
    for theory, is_theorem in itertools.product(THEORIES, [True, False]):
        target = Path(directory) / (theory if is_theorem else f"false_{theory}")
        target.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            size = 3 + 12 * number // count
            problem = generate_problem_text(theory, size, first_seed + number, is_theorem)
            (target / f"{number:04}.p").write_text(problem)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    write_problems(sys.argv[1], *map(int, sys.argv[2:]))
