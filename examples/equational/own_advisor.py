"""An advisor of your own for the advised search: python examples/equational/own_advisor.py

An advisor is any object with `distances`. This one also has the optional `middle_terms`.
"""

import sys
from pathlib import Path

import ilp_tactics
from ilp_tactics.logic.terms import iter_subterms


class UnsharedParts:
    """Sides are near when few of their subterms occur on one side only."""

    def distances(self, goals):
        return [
            len(set(iter_subterms([left])) ^ set(iter_subterms([right]))) / 4
            for left, right in goals
        ]

    def middle_terms(self, goal):
        """Both sides may shrink to the largest part that they share."""
        shared = [
            part for part in iter_subterms([goal.left]) if part in set(iter_subterms([goal.right]))
        ]
        ground = [part for part in shared if not isinstance(part, int) and part.ground]
        largest = sorted(ground, key=lambda part: part.size)[-1:]
        return [part for part in largest if part not in goal and part.size > 1]


if __name__ == "__main__":
    problems = sys.argv[1:] or Path(__file__).with_name("loop.aim")
    for result in ilp_tactics.prove(problems, advisor=UnsharedParts()):
        print(f"{result.input}: {result.status} in abstract time {result.steps}")
