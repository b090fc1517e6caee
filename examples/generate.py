"""Write the problems of an example theory: python examples/generate.py THEORY DIRECTORY

DIRECTORY gets `train` (sizes 1 to 3), `large` (size 60) and `false` (large non-theorems).
"""

import sys
from importlib import import_module
from pathlib import Path
from random import Random

THEORIES = [
    "ancestry",
    "arithmetic",
    "differentiation",
    "divisibility",
    "elevator",
    "groups",
    "interpreter",
    "lists",
    "polynomials",
    "relations",
    "sorting",
    "aliases",
    "combinators",
    "dependencies",
    "grid",
    "permissions",
    "rotations",
    "suffixes",
]


def generate_problem_texts(name, train_count=60, large_count=30, large_size=60, seed=0):
    """The texts of the problems, by the name of their set."""
    theory, random = import_module(f"theories.{name}"), Random(seed)
    train = [theory.make_conjectures(random, 1 + number % 3)[0] for number in range(train_count)]
    large, false = zip(
        *(theory.make_conjectures(random, large_size) for _ in range(large_count)), strict=True
    )
    return {
        part: [
            f"{theory.AXIOMS}fof(goal, conjecture, {conjecture}).\n" for conjecture in conjectures
        ]
        for part, conjectures in [("train", train), ("large", large), ("false", false)]
    }


def write_problems(texts, directory):
    for part, problems in texts.items():
        Path(directory, part).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(problems):
            Path(directory, part, f"{number:03}.p").write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in THEORIES:
        sys.exit(f"{__doc__}\nThe theories are {', '.join(THEORIES)}.")
    write_problems(generate_problem_texts(sys.argv[1]), sys.argv[2])
