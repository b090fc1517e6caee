"""A library of lemmas from many theories, and the selection of those that suit one problem.

A lemma is active on a problem if each clause that its proof uses is an axiom of the problem or an
active lemma. That is unit propagation on Horn clauses. It is not trusted: a proof includes the
lemmas that it needs, and the kernel verifies them against the problem.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.traces import DerivedClause

SELECTED_LEMMA_COUNT = 300
"""How many of the active lemmas a search or an export gets."""


class ActiveLemmas(NamedTuple):
    """`entries` are in dependency order. `ranked` has the clauses to search with, best first."""

    entries: Sequence[DerivedClause] = ()
    ranked: Sequence[Clause] = ()


class _Index(NamedTuple):
    """Clauses are numbered. `watchers` has the entries that use each, by their indices."""

    numbers: dict[Clause, int]
    conclusions: list[int]
    parent_counts: list[int]
    watchers: dict[int, list[int]]


@dataclass(frozen=True, repr=False)
class LemmaLibrary:
    """`entries` may derive one clause from several theories.

    `ranked` has the clauses that a search may use, best first. Other entries only support those.
    """

    entries: tuple[DerivedClause, ...]
    ranked: tuple[Clause, ...]

    def activate(self, problem: Problem) -> ActiveLemmas:
        """Return the lemmas that follow from the axioms of `problem` and are not among them."""
        numbers, conclusions, parent_counts, watchers = self._index
        missing = parent_counts.copy()
        queue = list(dict.fromkeys(numbers[c] for c in problem.axioms if c in numbers))
        known, active = set(queue), dict[int, DerivedClause]()
        for number in queue:
            for index in watchers.get(number, ()):
                missing[index] -= 1
                if not missing[index] and (conclusion := conclusions[index]) not in known:
                    known.add(conclusion)
                    queue.append(conclusion)
                    active[conclusion] = self.entries[index]
        ranked = [active[number].clause for number in self._ranked_numbers if number in active]
        goals = [~clause.literals[0] for clause in problem.goals if len(clause.literals) == 1]
        ranked.sort(key=lambda clause: not _is_generalization(clause, goals))
        return ActiveLemmas(list(active.values()), ranked)

    def load(self) -> None:
        """Build the index now, so that no problem's time goes to that."""
        self.activate(Problem("", (), ()))

    @cached_property
    def _index(self) -> _Index:
        numbers: dict[Clause, int] = {}
        watchers = defaultdict(list)
        parent_counts = []
        for index, entry in enumerate(self.entries):
            parents = [parent for parent in entry.parents if not find_equality_axiom(parent)]
            parent_counts.append(len(parents))
            for parent in parents:
                watchers[numbers.setdefault(parent, len(numbers))].append(index)
        conclusions = [numbers.setdefault(entry.clause, len(numbers)) for entry in self.entries]
        return _Index(numbers, conclusions, parent_counts, dict(watchers))

    @cached_property
    def _ranked_numbers(self) -> list[int]:
        return [self._index.numbers.get(clause, -1) for clause in self.ranked]

    def __repr__(self) -> str:
        clauses = [*self.ranked, *(*(entry.clause, *entry.parents) for entry in self.entries)]
        text = "\n".join(clause.format() for clause in clauses).encode(errors="replace")
        digest = hashlib.blake2b(text, digest_size=8).hexdigest()
        return f"<LemmaLibrary of {len(self.ranked)} lemmas {digest}>"


def _is_generalization(clause: Clause, goals: Sequence[Literal]) -> bool:
    """Return whether `clause` is a unit that has one of `goals` as an instance."""
    return len(clause.literals) == 1 and any(
        goal.positive == clause.literals[0].positive
        and match_term(clause.literals[0].atom, goal.atom) is not None
        for goal in goals
    )
