"""Lemma mining: the clauses that training proofs derive from axioms alone, and their theorems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.guidance.lemmas import LemmaLibrary
from ilp_tactics.learning.theory.lemmas.generalization import generalize_refutation
from ilp_tactics.logic.clauses import Clause, collect_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, list_functors
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.proofs.traces import DerivedClause, ProofEntry, Trace
from ilp_tactics.tactics.proof_builder import select_needed_lemmas

_MAX_RANKED_LEMMAS = 3000
_MAX_LEMMA_SIZE = 60  # in symbols
_MAX_PROOF_STEPS = 5000
_MIN_USES_OF_NON_UNIT = 3


def build_lemma_library(
    solved: Iterable[tuple[Problem, Trace]], learned: Sequence[ProofEntry] = ()
) -> LemmaLibrary | None:
    """Rank the lemmas of the proofs in `solved` by how many have each, after the `learned` ones."""
    derivations = [_verify_lemmas(problem, _list_candidates(problem, t)) for problem, t in solved]
    uses = Counter(entry.clause for entries in derivations for entry in entries)
    derivations.append([entry for entry in learned if isinstance(entry, DerivedClause)])
    mined = [
        clause
        for clause, count in uses.items()
        if _measure_size(clause) <= _MAX_LEMMA_SIZE
        and (len(clause.literals) == 1 or count >= _MIN_USES_OF_NON_UNIT)
        and not _is_tautology(clause)
    ]
    mined.sort(key=lambda clause: _measure_size(clause) / uses[clause] ** 0.5)
    ranked = dict.fromkeys([*(x.clause for x in derivations[-1]), *mined[:_MAX_RANKED_LEMMAS]])
    entries = {
        (entry.clause, entry.parents): entry
        for lemmas in derivations
        for entry in select_needed_lemmas([x.clause for x in lemmas if x.clause in ranked], lemmas)
        if isinstance(entry, DerivedClause)
    }
    return LemmaLibrary(tuple(entries.values()), tuple(ranked)) if ranked else None


def _list_candidates(problem: Problem, trace: Trace) -> list[ProofEntry]:
    """Return the lemmas of `trace` and, if it refutes ground unit goals, their generalization."""
    if trace.step_count > _MAX_PROOF_STEPS:
        return []
    goals = [clause for clause in trace.clauses if clause in problem.goals]
    if not goals or any(len(goal.literals) != 1 or goal.variable_count for goal in goals):
        return list(trace.lemmas)
    symbols = collect_symbols(clause for clause in trace.clauses if clause not in goals)
    functors = list_functors(*goal.literals[0].atom.args for goal in goals)
    constants = {App(symbol) for symbol, arity in functors if not arity and symbol not in symbols}
    return [*trace.lemmas, *generalize_refutation(trace, goals, constants)]


def _verify_lemmas(problem: Problem, entries: Iterable[ProofEntry]) -> list[DerivedClause]:
    """Return those of `entries` that the kernel accepts without the goals of `problem`."""
    theory = Theory(Problem(problem.name, problem.axioms, ()))
    verified = []
    for entry in entries:
        if isinstance(entry, DerivedClause) and entry.clause not in theory:
            with suppress(InvalidProofError):
                theory.add_lemma(entry)
                verified.append(entry)
    return verified


def _is_tautology(clause: Clause) -> bool:
    literals = {*clause.literals, *(x.flip() for x in clause.literals if x.is_equality)}
    return any(~literal in literals for literal in clause.literals)


def _measure_size(clause: Clause) -> int:
    return sum(literal.atom.size for literal in clause.literals)
