"""The paper's learned advisor: XGBoost on counts of the paths of length 1 to 3 in a goal."""

import itertools
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ilp_tactics.extras import import_extra
from ilp_tactics.guidance.boosters import Booster, train_booster
from ilp_tactics.logic.terms import Term, iter_subterms

type Sides = tuple[Term, Term]

_PARAMETERS = {"objective": "reg:squarederror", "max_depth": 10, "eta": 0.1, "max_bin": 32}
# Paths are hashed to columns. Those of length n lie between the bounds n - 1 and n.
_BOUNDS = (0, 64, 256, 768)
_CHUNK_SIZE = 4096


class XGBoostAdvisor:
    """Loads `content` at once, also when unpickled, so that no problem's time goes to that."""

    def __init__(self, content: bytes) -> None:
        self.booster = Booster(content, build_path_features([(0, 0)]).shape[1])
        self.distances([(0, 0)])

    @classmethod
    def train(cls, examples: Sequence[tuple[Sides, int]], rounds: int = 1000) -> XGBoostAdvisor:
        sparse = import_extra("scipy.sparse", "train")
        chunks = itertools.batched((goal for goal, _ in examples), _CHUNK_SIZE, strict=False)
        tables = [sparse.csr_matrix(build_path_features(chunk)) for chunk in chunks]
        labels = [distance for _, distance in examples]
        return cls(train_booster(tables, _PARAMETERS, rounds, label=labels).content)

    def distances(self, goals: Sequence[Sides]) -> list[float]:
        # The sparse training rows omit their zeros, which XGBoost reads as missing.
        return self.booster.predict(build_path_features(goals), missing=0)

    def __reduce__(self) -> tuple[type[XGBoostAdvisor], tuple[bytes]]:
        return XGBoostAdvisor, (self.booster.content,)

    def __repr__(self) -> str:
        return f"XGBoostAdvisor({self.booster})"


def build_path_features(goals: Sequence[Sides]) -> Any:
    """Return a row a goal: the difference of its sides in each path's count and in the totals by
    path length, and each symbol's count. The row is invariant under swapping the sides."""
    numpy = import_extra("numpy", "train")
    paths = _compute_path_columns([*goal for goal in goals])
    width = _BOUNDS[-1]

    def count_paths(side: int) -> Any:
        columns = [paths[goal[side]] for goal in goals]
        starts = numpy.repeat(numpy.arange(len(goals)) * width, [len(row) for row in columns])
        cells = starts + numpy.fromiter(itertools.chain.from_iterable(columns), int, len(starts))
        counts = numpy.bincount(cells, minlength=len(goals) * width)
        return counts.astype(numpy.float32).reshape(len(goals), width)

    left, right = count_paths(0), count_paths(1)
    differences = numpy.abs(left - right)
    symbols = left[:, : _BOUNDS[1]] + right[:, : _BOUNDS[1]]
    totals = numpy.add.reduceat(differences, _BOUNDS[:-1], axis=1)
    left_excess = numpy.add.reduceat(numpy.maximum(left - right, 0), _BOUNDS[:-1], axis=1)
    min_excess = numpy.minimum(left_excess, totals - left_excess)
    return numpy.hstack(
        [differences, symbols, totals, min_excess, symbols.sum(axis=1, keepdims=True)]
    )


def _compute_path_columns(terms: Sequence[Term]) -> dict[Term, list[int]]:
    """For each subterm, the column of every downward path in it. All variables are identified."""
    paths: dict[Term, list[int]] = {}
    for term in iter_subterms(terms):
        if isinstance(term, int):
            paths[term] = [_hash_path("")]
            continue
        columns = paths[term] = [_hash_path(term.symbol)]
        for child in term.args:
            columns += paths[child]
            if isinstance(child, int):
                columns.append(_hash_path(term.symbol, ""))
                continue
            columns.append(_hash_path(term.symbol, child.symbol))
            for last in child.args:
                name = "" if isinstance(last, int) else last.symbol
                columns.append(_hash_path(term.symbol, child.symbol, name))
    return paths


@lru_cache(maxsize=2**16)
def _hash_path(*path: str) -> int:
    first, end = _BOUNDS[len(path) - 1 : len(path) + 1]
    return first + zlib.crc32(" ".join(path).encode()) % (end - first)
