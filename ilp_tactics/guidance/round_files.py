"""The files of one round in a model directory: reading, validation and writing.

Terms are rows of a node table. No file is trusted: the search derives each macro's equation from
the problem's own axioms.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from ilp_tactics.errors import InputError
from ilp_tactics.files.outputs import write_atomically
from ilp_tactics.formats.jsonl import format_lemmas, read_jsonl
from ilp_tactics.formats.sources import read_source
from ilp_tactics.guidance.boosters import Booster
from ilp_tactics.guidance.features import COLUMN_COUNT
from ilp_tactics.guidance.guide import Guide
from ilp_tactics.guidance.lemmas import LemmaLibrary
from ilp_tactics.guidance.model_directory import Versioned, read_versioned_json
from ilp_tactics.guidance.neighbors import SolvedProblem
from ilp_tactics.guidance.premises import Ranker
from ilp_tactics.guidance.xgboost_advisor import Sides, XGBoostAdvisor
from ilp_tactics.logic.terms import App, Node, decode_node_table, encode_node_table, list_functors
from ilp_tactics.proofs.traces import DerivedClause

TACTIC_FILE = "tactic.pl"
GUIDE_FILES = ("policy.ubj", "value.ubj")
RANKER_FILE = "ranker.ubj"
NEIGHBORS_FILE = "neighbors.json"
LEMMAS_FILE = "lemmas.jsonl"
LEMMA_RANKS_FILE = "lemma-ranks.json"
RULES_FILE = "equational.json"
DISTANCES_FILE = "equational-distances.json"
XGBOOST_FILE = "equational-xgboost.json"
_MAX_TERM_SIZE = 10**7

type _Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
type _Cost = Annotated[int, msgspec.Meta(ge=1, le=1000)]


class StoredRules(Versioned):
    """At each level, a macro's path has an index into `symbols` and an argument's index."""

    symbols: list[tuple[str, _Count]]
    terms: list[Node]
    equations: list[tuple[_Count, _Count]]
    macros: list[list[tuple[int, list[tuple[_Count, _Count]]]]]
    costs: list[tuple[int, _Cost]] = msgspec.field(name="prices")


class _StoredDistances(Versioned):
    terms: list[Node]
    goals: list[tuple[_Count, _Count, _Count]]


class _StoredBooster(Versioned):
    booster: bytes


class _StoredNeighbors(Versioned):
    solved: tuple[SolvedProblem, ...]


class _StoredRanks(Versioned):
    """Indices of the lemmas that a search may use, best first."""

    indices: list[_Count]


def read_ranker(directory: Path) -> Ranker | None:
    ranker = read_boosters(Ranker, directory, RANKER_FILE)
    if ranker and (path := directory / NEIGHBORS_FILE).exists():
        return replace(ranker, solved=_read_json(path, _StoredNeighbors).solved)
    return ranker


def write_ranker(directory: Path, ranker: Ranker) -> None:
    write_atomically(directory / RANKER_FILE, ranker.booster.content)
    write_json(directory / NEIGHBORS_FILE, _StoredNeighbors(ranker.solved))


def read_lemmas(directory: Path) -> LemmaLibrary | None:
    if not (directory / LEMMAS_FILE).exists():
        return None
    (trace,) = read_jsonl(read_source(directory / LEMMAS_FILE))
    entries = tuple(entry for entry in trace.lemmas if isinstance(entry, DerivedClause))
    indices = _read_json(path := directory / LEMMA_RANKS_FILE, _StoredRanks).indices
    if max(indices, default=-1) >= len(entries):
        cause = f"the model is damaged: {LEMMAS_FILE} has no lemma at index {max(indices)}"
        raise InputError(cause, str(path))
    return LemmaLibrary(entries, tuple(entries[index].clause for index in indices))


def write_lemmas(directory: Path, library: LemmaLibrary) -> None:
    write_atomically(directory / LEMMAS_FILE, format_lemmas(library.entries))
    indices = {entry.clause: index for index, entry in enumerate(library.entries)}
    write_json(directory / LEMMA_RANKS_FILE, _StoredRanks([indices[c] for c in library.ranked]))


def read_boosters[Owner: (Guide, Ranker)](
    owner_type: Callable[..., Owner], directory: Path, *names: str
) -> Owner | None:
    """Build an `owner_type` from the files `names`, or return None if none of them exists."""
    if not any((directory / name).exists() for name in names):
        return None
    try:
        owner = owner_type(*(Booster((directory / n).read_bytes(), COLUMN_COUNT) for n in names))
        owner.load()
    except OSError, ValueError:
        raise InputError(f"{' or '.join(names)} is missing or damaged", str(directory)) from None
    return owner


def read_rules(directory: Path) -> tuple[StoredRules, list[Sides]]:
    """Return the validated rules, and the decoded sides of their equations."""
    stored = _read_json(path := directory / RULES_FILE, StoredRules)
    equations = _decode_sides(stored.terms, stored.equations, path)
    symbols, steps = stored.symbols, [*macro for macro in stored.macros]
    if not (
        len(set(symbols)) == len(symbols)
        and set(list_functors(*sides for sides in equations)) <= set(symbols)
        and all(0 < abs(rule) <= len(equations) for rule, _ in steps)
        and all(
            symbol < len(symbols) and argument < symbols[symbol][1]
            for _, edges in steps
            for symbol, argument in edges
        )
    ):
        raise InputError("the model is damaged: it uses an undeclared symbol or rule", str(path))
    return stored, equations


def read_distances(directory: Path) -> list[tuple[Sides, int]]:
    stored = _read_json(path := directory / DISTANCES_FILE, _StoredDistances)
    goals = _decode_sides(stored.terms, [entry[:2] for entry in stored.goals], path)
    return [(goal, entry[2]) for goal, entry in zip(goals, stored.goals, strict=True)]


def write_distances(directory: Path, examples: Sequence[tuple[Sides, int]]) -> None:
    terms, pairs = encode_sides([goal for goal, _ in examples])
    goals = [(*pair, distance) for pair, (_, distance) in zip(pairs, examples, strict=True)]
    write_json(directory / DISTANCES_FILE, _StoredDistances(terms, goals))


def read_xgboost_advisor(directory: Path) -> XGBoostAdvisor:
    try:
        return XGBoostAdvisor(_read_json(path := directory / XGBOOST_FILE, _StoredBooster).booster)
    except ValueError:
        raise InputError("the model is damaged: XGBoost cannot read it", str(path)) from None


def write_xgboost_advisor(directory: Path, advisor: XGBoostAdvisor) -> None:
    write_json(directory / XGBOOST_FILE, _StoredBooster(advisor.booster.content))


def encode_sides(equations: Sequence[Sides]) -> tuple[list[Node], list[tuple[int, int]]]:
    """Return a node table, and the rows of each equation's sides in it."""
    table, rows = encode_node_table([*sides for sides in equations])
    return table, list(zip(rows[::2], rows[1::2], strict=True))


def _decode_sides(table: list[Node], pairs: list[tuple[int, int]], path: Path) -> list[Sides]:
    for number, node in enumerate(table, 1):
        if not (node >= 0 if isinstance(node, int) else _is_application(node, number)):
            raise InputError(f"the model is damaged: row {number} is not a term", str(path))
    if not all(0 < row <= len(table) for pair in pairs for row in pair):
        raise InputError("the model is damaged: a term's row is out of range", str(path))
    terms = decode_node_table(table)
    equations = [(terms[left - 1], terms[right - 1]) for left, right in pairs]
    if any(isinstance(t, App) and t.size > _MAX_TERM_SIZE for sides in equations for t in sides):
        raise InputError(f"a term has more symbols than the limit of {_MAX_TERM_SIZE}", str(path))
    return equations


def _is_application(node: list[str | int], number: int) -> bool:
    are_earlier_rows = all(isinstance(row, int) and 0 < row < number for row in node[1:])
    return bool(node) and isinstance(node[0], str) and are_earlier_rows


def _read_json[Stored: Versioned](path: Path, stored_type: type[Stored]) -> Stored:
    return read_versioned_json(path, stored_type, "the model is damaged")


def write_json(path: Path, stored: Versioned) -> None:
    write_atomically(path, msgspec.json.encode(stored) + b"\n")
