"""k-nearest-neighbor premise selection: which clauses the proofs of similar conjectures used.

Clauses and the features of conjectures are hashes. Similarity is the cosine of IDF weights.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

_NEIGHBOR_COUNT = 24


class SolvedProblem(NamedTuple):
    """The features of a conjecture, the hashes of its axioms, and of those that its proof uses."""

    features: list[int]
    stated: list[int]
    used: list[int]


class NeighborIndex:
    def __init__(self, solved: Sequence[SolvedProblem]) -> None:
        self._stated = [frozenset(problem.stated) for problem in solved]
        self._used = [frozenset(problem.used) for problem in solved]
        self._stated_counts = Counter(*hashes for hashes in self._stated)
        self._used_counts = Counter(*hashes for hashes in self._used)
        self._postings = defaultdict(list)
        for index, problem in enumerate(solved):
            for feature in problem.features:
                self._postings[feature].append(index)
        self._weights = {
            feature: math.log1p(len(solved) / len(indices)) ** 2
            for feature, indices in self._postings.items()
        }
        self._norms = [self._compute_norm(problem.features) for problem in solved]

    def compute_statistics(
        self, features: Collection[int], hashes: Sequence[int], held_out: int | None = None
    ) -> list[tuple[int, int, int, int]]:
        """Return statistics of each of `hashes`, without the solved problem at index `held_out`.

        They are the number of problems that state it and the percentage of those that use it, then
        the same with the neighbors of `features` weighted by their similarity.
        """
        stated_weights, used_weights = (
            defaultdict[int, float](float),
            defaultdict[int, float](float),
        )
        distinct = set(hashes)
        for index, similarity in self._find_neighbors(features, held_out):
            for key in distinct & self._stated[index]:
                stated_weights[key] += similarity
            for key in distinct & self._used[index]:
                used_weights[key] += similarity
        rows = []
        for key in hashes:
            stated, used = self._stated_counts[key], self._used_counts[key]
            if held_out is not None:
                stated, used = stated - 1, used - (key in self._used[held_out])
            rows.append(
                (
                    stated,
                    round(100 * (used + 0.2) / (stated + 1)),
                    round(100 * used_weights[key]),
                    round(100 * (used_weights[key] + 0.02) / (stated_weights[key] + 0.1)),
                )
            )
        return rows

    def _find_neighbors(
        self, features: Collection[int], held_out: int | None
    ) -> list[tuple[int, float]]:
        products = defaultdict[int, float](float)
        for feature in sorted(self._weights.keys() & features):
            weight = self._weights[feature]
            for index in self._postings[feature]:
                products[index] += weight
        norm = self._compute_norm(features)
        similarities = (
            (index, (product / (norm * self._norms[index])) ** 2)
            for index, product in products.items()
            if index != held_out
        )
        return heapq.nlargest(_NEIGHBOR_COUNT, similarities, key=lambda pair: pair[1])

    def _compute_norm(self, features: Collection[int]) -> float:
        """A feature that no solved problem has weighs as one that a single problem has."""
        unseen_weight = math.log1p(len(self._stated)) ** 2
        return math.sqrt(math.fsum(self._weights.get(x, unseen_weight) for x in features))
