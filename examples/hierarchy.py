"""A hierarchy of provers: python examples/hierarchy.py

One `train` run on sums, products and powers. At first the search reaches only sums with a small
second operand. Their tactic makes a long sum one step, which brings products into reach, and the
tactic for products does the same for powers. Each problem states the definitions that it needs.
"""

import tempfile
from pathlib import Path

import ilp_tactics
from ilp_tactics.cli.demo_problems import format_numeral
from ilp_tactics.formats.sources import Source

SUMS = """
fof(plus_zero, axiom, ![X]: plus(X,o) = X).
fof(plus_successor, axiom, ![X,Y]: plus(X,s(Y)) = s(plus(X,Y))).
"""
PRODUCTS = """
fof(mul_zero, axiom, ![X]: mul(X,o) = o).
fof(mul_successor, axiom, ![X,Y]: mul(X,s(Y)) = plus(mul(X,Y),X)).
"""
POWERS = """
fof(pow_zero, axiom, ![X]: pow(X,o) = s(o)).
fof(pow_successor, axiom, ![X,Y]: pow(X,s(Y)) = mul(pow(X,Y),X)).
"""
AXIOMS = {"plus": SUMS, "mul": SUMS + PRODUCTS, "pow": SUMS + PRODUCTS + POWERS}
OPERATORS = {"plus": int.__add__, "mul": int.__mul__, "pow": int.__pow__}
TRAINING = {
    "plus": [(a, b) for a in (3, 5, 8) for b in (0, 1, 2)],
    "mul": [(160, 1), (170, 1), (180, 1)],
    "pow": [(160, 1), (175, 1)],
}
UNSEEN = {
    "plus": [(900, 700), (400, 1300), (2000, 2000)],
    "mul": [(40, 50), (25, 90), (70, 30)],
    "pow": [(2, 11), (3, 7), (6, 4)],
}
STEPS = 15_000


def iter_problems(operator, operands):
    for a, b in operands:
        value = format_numeral(OPERATORS[operator](a, b))
        conjecture = f"{operator}({format_numeral(a)},{format_numeral(b)}) = {value}"
        yield Source(
            f"{operator}({a},{b})", f"{AXIOMS[operator]}fof(goal, conjecture, {conjecture}).\n"
        )


def train_hierarchy(directory, rounds=3):
    """For each round: the training problems proved so far, and the unseen ones covered."""
    training = [p for operator in TRAINING for p in iter_problems(operator, TRAINING[operator])]
    ilp_tactics.train(
        training, directory, rounds=rounds, paramodulation=True, step_limit=STEPS, jobs=1
    )
    proved = set()
    for number in range(1, rounds + 1):
        files = Path(directory, f"round-{number}")
        proved |= {t.name for path in files.glob("proofs/*") for t in ilp_tactics.read_traces(path)}
        row = {}
        for operator, operands in UNSEEN.items():
            covered = ilp_tactics.cover(
                files / "tactic.pl", iter_problems(operator, operands), jobs=1
            )
            row[operator] = sum(n.startswith(operator) for n in proved), sum(r.ok for r in covered)
        yield row


if __name__ == "__main__":
    print("training problems proved, and unseen large ones that the round's tactic covers")
    print("round" + "".join(f"{operator:>16}" for operator in OPERATORS))
    with tempfile.TemporaryDirectory() as directory:
        for number, row in enumerate(train_hierarchy(directory), 1):
            cells = [
                f"{proved}/{len(TRAINING[operator])}, {covered}/{len(UNSEEN[operator])}"
                for operator, (proved, covered) in row.items()
            ]
            print(f"{number:>5}" + "".join(f"{cell:>16}" for cell in cells))
