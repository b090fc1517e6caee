"""From the definitions of + and * to a normalizer for polynomials.

    python examples/polynomials.py data/polynomials

This writes identities in SMT-LIB: `train` with two to four leaves a side, and `large` with up to
forty. Each is made by applying the laws of arithmetic at random. The files state no such law.
"""

import sys
from pathlib import Path
from random import Random

THEORY = """(declare-datatype Nat ((zero) (s (pred Nat))))
(define-fun-rec plus ((x Nat) (y Nat)) Nat (match x ((zero y) ((s n) (s (plus n y))))))
(define-fun-rec times ((x Nat) (y Nat)) Nat (match x ((zero zero) ((s n) (plus y (times n y))))))
"""
VARIABLES = "abcd"
MAX_FACTOR_LEAVES = 8


def generate_term(leaf_count, rng):
    if leaf_count == 1:
        return ("s", rng.choice(VARIABLES)) if rng.random() < 0.15 else rng.choice(VARIABLES)
    left_count = rng.randint(1, leaf_count - 1)
    is_product = leaf_count <= MAX_FACTOR_LEAVES and rng.random() < 0.5
    operands = generate_term(left_count, rng), generate_term(leaf_count - left_count, rng)
    return "times" if is_product else "plus", *operands


def apply_laws(term, rng):
    """Return an equal term, with operands exchanged, regrouped or distributed at random."""
    if isinstance(term, str) or term[0] == "s":
        return term
    operator, *operands = term
    left, right = rng.sample([apply_laws(operand, rng) for operand in operands], 2)
    if right[0] == operator and rng.random() < 0.5:
        return operator, (operator, left, right[1]), right[2]
    if (operator, right[0]) == ("times", "plus") and isinstance(left, str):
        return "plus", ("times", left, right[1]), ("times", left, right[2])
    return operator, left, right


def format_term(term):
    return term if isinstance(term, str) else f"({' '.join(map(format_term, term))})"


def write_problems(directory, count, leaf_counts, rng):
    directory.mkdir(parents=True, exist_ok=True)
    variables = " ".join(f"({variable} Nat)" for variable in VARIABLES)
    for index in range(count):
        left = right = generate_term(rng.choice(leaf_counts), rng)
        while right == left:
            right = apply_laws(left := generate_term(rng.choice(leaf_counts), rng), rng)
        claim = f"(forall ({variables}) {format_term(('=', left, right))})"
        (directory / f"{index:02}.smt2").write_text(f"{THEORY}(assert (not {claim}))\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rng = Random(0)
    write_problems(Path(sys.argv[1], "train"), 16, range(2, 5), rng)
    write_problems(Path(sys.argv[1], "large"), 10, range(20, 41), rng)
