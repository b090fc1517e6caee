"""Learned premise selection: which of a problem's clauses its proof is likely to use.

A clause is described by counts that mean the same in every theory, such as its distance from the
conjecture, by hashes of its symbols, each marked by whether the conjecture has it too, and by its
use in the proofs of similar conjectures.
"""

import hashlib
import math
import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from ilp_tactics.guidance.boosters import Booster
from ilp_tactics.guidance.features import Row, build_sparse_table, hash_clause, hash_symbol
from ilp_tactics.guidance.neighbors import NeighborIndex, SolvedProblem
from ilp_tactics.guidance.relevance import iter_trigger_rounds
from ilp_tactics.limits import check_time
from ilp_tactics.logic.clauses import EQUALS, Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import App, iter_subterms

_NO_DISTANCE = 99


@dataclass(frozen=True, repr=False)
class Ranker:
    """`solved` are the problems that `booster` was trained on; a model of version 1 has none."""

    booster: Booster
    solved: tuple[SolvedProblem, ...] = ()

    def predict_probabilities(self, problem: Problem) -> dict[Clause, float]:
        """Return, for each axiom, the probability that the proof of `problem` uses it."""
        rows = build_axiom_rows(problem, self._neighbors)
        probabilities = self.booster.predict(build_sparse_table(rows))
        return dict(zip(problem.axioms, probabilities, strict=True))

    def load(self) -> None:
        """Load the booster. Raise `ValueError` if it is not a model for these features."""
        self.predict_probabilities(Problem("", (Clause([]),), ()))

    @cached_property
    def _neighbors(self) -> NeighborIndex | None:
        return NeighborIndex(self.solved) if self.solved else None

    def __repr__(self) -> str:
        digest = hashlib.blake2b(repr((self.booster, self.solved)).encode(), digest_size=8)
        return f"<Ranker {digest.hexdigest()}>"


def describe_solved_problem(problem: Problem, used: Collection[Clause]) -> SolvedProblem:
    """`used` are the clauses that a proof of `problem` uses."""
    keys = {axiom: _analyze_clause(axiom).hashes[0] for axiom in problem.axioms}
    used_keys = {keys[clause] for clause in used if clause in keys}
    return SolvedProblem(_list_goal_features(problem), sorted({*keys.values()}), sorted(used_keys))


def select_unlikely_clauses(probabilities: Mapping[Clause, float], risk: float) -> set[Clause]:
    """Return the lowest-ranked clauses whose `probabilities` sum to at most `risk`."""
    ranked = sorted(probabilities, key=probabilities.__getitem__)
    return set(
        ranked[: bisect_right(list(accumulate(map(probabilities.__getitem__, ranked))), risk)]
    )


class _ClauseFeatures(NamedTuple):
    """Problem-independent features. An edge is a symbol, an argument index and its symbol."""

    symbols: frozenset[str]
    edges: frozenset[tuple[str, int, str]]
    counts: list[int]
    hashes: list[int]


def build_axiom_rows(
    problem: Problem, neighbors: NeighborIndex | None = None, held_out: int | None = None
) -> list[Row]:
    """`held_out` is the index of `problem` in `neighbors`, if it is a training problem."""
    clauses = problem.goals + problem.axioms
    features = [_analyze_clause(clause) for clause in clauses]
    goals = features[: len(problem.goals)]
    goal_symbols = {*local.symbols for local in goals}
    goal_edges = {*local.edges for local in goals}
    goal_keys = {literal.key for clause in problem.goals for literal in clause.literals}
    keys = Counter(literal.key for clause in clauses for literal in clause.literals)
    formula_sizes = Counter(clause.name for clause in clauses)
    formula_symbols: dict[str, set[str]] = defaultdict(set)
    for clause, local in zip(clauses, features, strict=True):
        formula_symbols[clause.name] |= local.symbols
    document_frequency = Counter(*symbols for symbols in formula_symbols.values())
    idf = {
        symbol: math.log1p(len(formula_sizes) / count)
        for symbol, count in document_frequency.items()
    }
    rounds = {c: n for n, reached in enumerate(iter_trigger_rounds(clauses)) for c in reached}

    def measure_overlap(symbols: set[str] | frozenset[str]) -> list[int]:
        shared = symbols & goal_symbols
        shared_weight, other_weight = (
            math.fsum(idf[s] for s in subset) for subset in (shared, symbols - shared)
        )
        return [
            len(shared),
            len(symbols) - len(shared),
            round(100 * shared_weight / (shared_weight + other_weight or 1)),
            min((document_frequency[symbol] for symbol in shared), default=_NO_DISTANCE),
        ]

    formula_overlaps = {name: measure_overlap(symbols) for name, symbols in formula_symbols.items()}
    rows = []
    for clause, local in zip(problem.axioms, features[len(goals) :], strict=True):
        check_time()
        complements = [(~literal).key for literal in clause.literals]
        complement_counts = [keys[key] for key in complements] or [0]
        counts = [
            *local.counts,
            *measure_overlap(local.symbols),
            *formula_overlaps[clause.name],
            len(goals),
            rounds.get(clause, _NO_DISTANCE),
            len(clauses),
            len(formula_sizes),
            formula_sizes[clause.name],
            min((document_frequency[symbol] for symbol in local.symbols), default=0),
            len(local.edges & goal_edges),
            len(local.edges - goal_edges),
            sum(key in goal_keys for key in complements),
            sum(key in goal_keys for key in complements if not key[0]),
            min(complement_counts),
            max(complement_counts),
        ]
        marked = [hash_symbol(symbol) + (symbol in goal_symbols) for symbol in local.symbols]
        rows.append([counts, local.hashes + marked])
    if neighbors:
        hashes = [local.hashes[0] for local in features[len(goals) :]]
        statistics = neighbors.compute_statistics(_list_goal_features(problem), hashes, held_out)
        formula_rates: dict[str, int] = defaultdict(int)
        for clause, (*_, rate) in zip(problem.axioms, statistics, strict=True):
            formula_rates[clause.name] = max(formula_rates[clause.name], rate)
        for clause, row, values in zip(problem.axioms, rows, statistics, strict=True):
            row[0] += [*values, formula_rates[clause.name]]
    return rows


def _list_goal_features(problem: Problem) -> list[int]:
    """Return hashes of the symbols, edges and signed predicates of the goals of `problem`."""
    features: set[int] = set()
    for local in map(_analyze_clause, problem.goals):
        features.update(local.hashes[1:], map(hash_symbol, local.symbols))
        features.update(
            zlib.crc32(str((hash_symbol(parent), index, hash_symbol(child))).encode())
            for parent, index, child in local.edges
        )
    return sorted(features)


@lru_cache(maxsize=20_000)
def _analyze_clause(clause: Clause) -> _ClauseFeatures:
    literals = clause.literals
    terms = [term for term in iter_subterms(x.atom for x in literals) if isinstance(term, App)]
    symbols = frozenset(term.symbol for term in terms) - {EQUALS}
    edges = frozenset(
        (term.symbol, index, arg.symbol)
        for term in terms
        for index, arg in enumerate(term.args)
        if isinstance(arg, App)
    )
    counts = [
        len(literals),
        sum(x.positive for x in literals),
        sum(x.atom.size for x in literals),
        clause.variable_count,
        sum(x.is_equality and x.positive for x in literals),
        sum(x.is_equality and not x.positive for x in literals),
        sum(map(is_skolem, symbols)),
    ]
    signed = [hash_symbol(x.atom.symbol) + 2 + x.positive for x in literals]
    return _ClauseFeatures(symbols, edges, counts, [hash_clause(clause), *signed])
