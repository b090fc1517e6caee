"""Rows of features for XGBoost, and the hashes of symbols and clauses that go into them."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from ilp_tactics.extras import import_extra
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import App, iter_subterms

type Row = list[list[int]]
"""Counts, and hashes of term walks. `features.pl` makes those of the tree search."""

_COUNT_COLUMNS = 32
_WALK_COLUMNS = 4093
COLUMN_COUNT = _COUNT_COLUMNS + _WALK_COLUMNS


class Choice(NamedTuple):
    """A state of a proof, its actions, the index of the one taken, and states off the proof."""

    state: Row
    actions: list[Row]
    taken: int
    negative_states: list[Row]


def hash_clause(clause: Clause) -> int:
    """Return a hash that ignores the names of `clause` and of its Skolem symbols."""
    codes: dict[App | int, int] = {}
    for term in iter_subterms(literal.atom for literal in clause.literals):
        key: object = term
        if isinstance(term, App):
            key = [hash_symbol(term.symbol), *map(codes.get, term.args)]
        codes[term] = zlib.crc32(str(key).encode())
    return zlib.crc32(str([(x.positive, codes[x.atom]) for x in clause.literals]).encode())


def hash_symbol(symbol: str) -> int:
    return zlib.crc32((symbol[:3] if is_skolem(symbol) else symbol).encode(errors="replace"))


def build_dense_table(rows: Sequence[Row]) -> Any:
    """Return the counts, then the number of walks hashed to each column. 0 means missing."""
    numpy = import_extra("numpy", "train")
    cells = [
        number * COLUMN_COUNT + _get_column(walk)
        for number, (_, walks) in enumerate(rows)
        for walk in walks
    ]
    table = numpy.bincount(numpy.array(cells, int), minlength=len(rows) * COLUMN_COUNT).reshape(
        -1, COLUMN_COUNT
    )
    for row, (counts, _) in zip(table, rows, strict=True):
        row[: len(counts)] = [count + 1 for count in counts]
    return table


def build_sparse_table(rows: Sequence[Row]) -> Any:
    """Return the table of `build_dense_table` as a sparse matrix."""
    columns: list[int] = []
    values: list[int] = []
    ends = [0]
    for counts, walks in rows:
        columns += [*range(len(counts)), *map(_get_column, walks)]
        values += [count + 1 for count in counts] + [1] * len(walks)
        ends.append(len(columns))
    sparse = import_extra("scipy.sparse", "train")
    table = sparse.csr_matrix(
        (values, columns, ends), shape=(len(rows), COLUMN_COUNT), dtype="float32"
    )
    table.sum_duplicates()
    table.eliminate_zeros()
    return table


def _get_column(walk: int) -> int:
    return _COUNT_COLUMNS + walk % _WALK_COLUMNS
