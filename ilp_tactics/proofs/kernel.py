"""The kernel: the one place where a proof of a problem is accepted.

A proof is a sequence of lemmas. Each is proved from the problem's clauses, the axioms of equality
and earlier lemmas, or is a conservative extension. The last is the empty clause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.limits import check_time, disable_gc
from ilp_tactics.logic.clauses import EQUALS, Clause, collect_symbols
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.checker import Tableau, verify_tableau
from ilp_tactics.proofs.replay import compute_substitutions
from ilp_tactics.proofs.traces import DerivedClause, IntroducedFormula, ProofEntry, Trace
lazy from ilp_tactics.logic.many_sorted.datatypes import is_datatype_axiom
lazy from ilp_tactics.proofs.introduction import verify_introduction
lazy from ilp_tactics.proofs.sort_checker import SortChecker

_MAX_CACHED_STEPS = 1000


@dataclass(frozen=True, repr=False)
class Proof:
    """A trace that `verify_proof` has accepted, with the tableau of each derived clause.

    The last of `tableaux` proves the empty clause.
    """

    trace: Trace
    tableaux: Sequence[Tableau]

    @property
    def refutation(self) -> Tableau:
        return self.tableaux[-1]


def verify_proof(trace: Trace, problem: Problem | None = None) -> Proof:
    """Accept `trace` as a refutation of `problem`, or raise `InvalidProofError`.

    `problem` defaults to the trace's statement. A trace without one, such as leanCoP's, refutes
    the clauses that it uses.
    """
    theory = Theory(problem or trace.statement or Problem(trace.name, trace.clauses, ()))
    with disable_gc():
        tableaux = [theory.add_lemma(entry) for entry in trace.entries]
    return Proof(trace, [tableau for tableau in tableaux if tableau])


def certify_proof(trace: Trace, problem: Problem) -> Proof:
    """Verify that a search's `trace` refutes `problem`, which becomes the proof's statement."""
    return verify_proof(replace(trace, statement=problem, digest=problem.digest))


class Theory:
    """The clauses of a problem, and those that have been added to them by verified lemmas."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._clauses = {*problem.goals, *problem.axioms}
        self._sorts = problem.signature and SortChecker(problem, problem.signature)
        self.introduced_symbols: set[str] = set()

    def __contains__(self, clause: Clause) -> bool:
        if clause in self._clauses or _is_equality_axiom(clause):
            return True
        signature = self._problem.signature
        return bool(signature and is_datatype_axiom(clause, signature)) or clause in self._matrix

    def add_lemma(self, entry: ProofEntry) -> Tableau | None:
        """Verify `entry` and add its clauses. Return the tableau of a derived clause."""
        check_time()
        try:
            if isinstance(entry, IntroducedFormula):
                self._introduce_formula(entry)
                return None
            tableau = self.verify_derivation(entry)
        except InvalidProofError as error:
            raise type(error)(f"{entry.name}: {error}" if entry.name else str(error)) from None
        self._clauses.add(entry.clause)
        return tableau

    def verify_derivation(self, lemma: DerivedClause) -> Tableau:
        """Verify that `lemma` follows from the clauses so far, without adding it."""
        for parent in lemma.parents:
            if parent not in self:
                name = f" ({parent.name})" if parent.name else ""
                raise InvalidProofError(
                    f"the clause {parent}{name} is not a clause of {self._problem.name}"
                )
        is_short = len(lemma.steps) <= _MAX_CACHED_STEPS and lemma.clause.literals
        tableau = (_check_short_lemma if is_short else _check_lemma)(lemma)
        if self._sorts:
            self._sorts.check_tableau(tableau)
        return tableau

    def _introduce_formula(self, entry: IntroducedFormula) -> None:
        if all(clause in self._clauses for clause in entry.clauses):
            return
        symbols = verify_introduction(entry, self._problem.signature)
        if stale := [symbol for symbol in symbols if symbol in self._symbols]:
            raise InvalidProofError(f"the introduced symbol {min(stale)} is already in use")
        if self._sorts:
            self._sorts.add_clauses(entry.clauses)
        self.introduced_symbols |= symbols
        self._symbols.update(collect_symbols(entry.clauses))
        self._clauses.update(entry.clauses)

    @cached_property
    def _matrix(self) -> frozenset[Clause]:
        return frozenset(self._problem.matrix)

    @cached_property
    def _symbols(self) -> set[str]:
        """The symbols that the problem or an introduced formula constrains."""
        declared = self._problem.signature.ranks if self._problem.signature else ()
        return {EQUALS, *collect_symbols(self._problem.matrix), *(name for name, _ in declared)}


def _check_lemma(lemma: DerivedClause) -> Tableau:
    substitutions = compute_substitutions(lemma.clause, lemma.steps)
    return verify_tableau(lemma.clause, lemma.steps, substitutions)


# A program's lemmas recur in the proof of every problem that it covers.
_check_short_lemma = lru_cache(maxsize=4096)(_check_lemma)


@lru_cache(maxsize=4096)
def _is_equality_axiom(clause: Clause) -> bool:
    return find_equality_axiom(clause) is not None
