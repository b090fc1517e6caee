"""Grouped k-fold splitting: near-duplicate problems are in one fold.

Problems are near duplicates if their goals are equal up to the names of their own constants and the
order of sides, or if they have a large side in common in that sense.
"""

import random
from collections.abc import Hashable, Iterator, Sequence

lazy from networkx.utils import UnionFind

from ilp_tactics.errors import UsageError
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App
from ilp_tactics.search.equational.canonical import apply_colours, flatten_terms
from ilp_tactics.search.equational.theories import build_task

_MIN_SHARED_SIDE_SIZE = 8


def split_into_folds(
    problems: Sequence[Problem], count: int = 10, seed: int = 0
) -> list[list[int]]:
    """Return the indices of each fold's problems. Fold sizes are as equal as the groups allow."""
    if count < 2:
        raise UsageError(f"cross-validation needs at least 2 folds, not {count}")
    duplicates = UnionFind(range(len(problems)))
    first_index: dict[Hashable, int] = {}
    for index, problem in enumerate(problems):
        for key in _iter_duplicate_keys(problem):
            duplicates.union(index, first_index.setdefault(key, index))
    groups = sorted(sorted(group) for group in duplicates.to_sets())
    random.Random(seed).shuffle(groups)
    folds: list[list[int]] = [[] for _ in range(count)]
    for group in sorted(groups, key=len, reverse=True):
        min(folds, key=len).extend(group)
    return [sorted(fold) for fold in folds]


def _iter_duplicate_keys(problem: Problem) -> Iterator[Hashable]:
    task = build_task(problem)
    order = {symbol: index for index, symbol in enumerate(task.theory.symbols)}
    for goal in task.goals:
        yield apply_colours(flatten_terms(goal.sides), order)
        for side in goal.sides:
            if isinstance(side, App) and side.size >= _MIN_SHARED_SIDE_SIZE:
                yield apply_colours(flatten_terms([side]), order)
