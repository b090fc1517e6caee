"""Instantiation of a tactic library on one problem, by fingerprint lookup.

A clause of a library states a contrapositive of an axiom, or is a schema. It is active on a problem
that has a clause of the same fingerprint or form, and what runs is then the contrapositive of the
problem's own clause, with its own Skolem symbols. A library applies only what the problem states.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter

from ilp_tactics.logic.clauses import Clause, Rule
from ilp_tactics.logic.fingerprints import collect_predicates, compute_fingerprint
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Extension, Premise
from ilp_tactics.tactics.derivations import Derivation, make_premises
from ilp_tactics.tactics.programs import (
    CUT,
    Program,
    ProgramClause,
    get_given_literal,
    is_test,
    make_given,
)
from ilp_tactics.tactics.schemas import (
    Form,
    classify_contrapositive,
    get_schema_form,
    is_equality_axiom,
)

FACT = -1
"""The library index that stands for a unit clause of the problem."""

type Activated = tuple[int, ProgramClause]


class LibraryIndex:
    """Activation takes time in the size of the problem, whatever the size of the library."""

    def __init__(self, library: Program) -> None:
        self._library = library
        self._schemas: dict[Form, int] = {}
        # Fingerprints are computed when a problem first has a clause with the same predicates.
        self._by_predicates: dict[object, list[int]] = defaultdict(list)
        self._by_fingerprint: dict[str, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
        for number, clause in enumerate(library.clauses):
            if form := get_schema_form(clause.rule):
                self._schemas.setdefault(form, number)
            else:
                goals = (~library.unfold_helper(g) for g in clause.rule.body if not is_test(g))
                self._by_predicates[collect_predicates([clause.rule.head, *goals])].append(number)
        self._activated = lru_cache(maxsize=20_000)(lambda c, *_: list(self._activate(c)))

    def activate(self, problem: Problem) -> list[Activated]:
        """Return the problem's facts, then the active clauses, each with its library index."""
        found: dict[Rule, Activated] = {}
        for axiom in problem.matrix:
            for number, clause in self._activated(axiom, axiom.name, axiom.role):
                found.setdefault(clause.rule, (number, clause))
        return sorted(found.values(), key=itemgetter(0))

    def _activate(self, axiom: Clause) -> Iterator[Activated]:
        if len(axiom.literals) == 1:
            yield FACT, _make_contrapositive(axiom, 0)
            return
        heads = set(range(len(axiom.literals)))
        for number, indices in self._find_library_clauses(axiom):
            heads.discard(indices[0])
            yield number, _instantiate_library_clause(self._library.clauses[number], axiom, indices)
        for head in () if is_equality_axiom(axiom) else sorted(heads):
            if (schema := self._schemas.get(classify_contrapositive(axiom, head))) is not None:
                yield schema, _make_contrapositive(axiom, head)

    def _find_library_clauses(self, axiom: Clause) -> Iterator[tuple[int, list[int]]]:
        """Yield each clause that states `axiom`, with the indices in `axiom` of its literals."""
        for number in self._by_predicates.pop(collect_predicates(axiom.literals), ()):
            claim = self._library.unfold_rule(self._library.clauses[number].rule)
            text, order = compute_fingerprint(claim.to_clause())
            self._by_fingerprint[text].append((number, order))
        text, own_order = compute_fingerprint(axiom)
        for number, order in self._by_fingerprint.get(text, ()):
            yield number, [own for _, own in sorted(zip(order, own_order, strict=True))]


def _make_contrapositive(axiom: Clause, head: int) -> ProgramClause:
    derivation = (Extension(axiom, head), *make_premises(len(axiom.literals) - 1))
    return ProgramClause(axiom.get_contrapositive(head), derivation=derivation)


def _instantiate_library_clause(
    clause: ProgramClause, axiom: Clause, indices: list[int]
) -> ProgramClause:
    """Return `clause` with its literals replaced by those of `axiom`. Cuts and `given` stay."""
    head, *conditions = indices
    goals = (~axiom.literals[index] for index in conditions)
    body = [
        CUT
        if stated == CUT
        else make_given(next(goals))
        if get_given_literal(stated)
        else next(goals)
        for stated in clause.rule.body
        if stated == CUT or not is_test(stated)
    ]
    in_order = (Premise(conditions.index(index)) for index in sorted(conditions))
    derivation: Derivation = (Extension(axiom, head), *in_order)
    return replace(clause, rule=Rule(axiom.literals[head], body), derivation=derivation)
