"""The inductive prover as a search strategy."""

import math
from dataclasses import dataclass

from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.terms import App
from ilp_tactics.logic.text import format_term, unquote_symbol
from ilp_tactics.logic.variable_names import find_skolem_names
from ilp_tactics.proofs.traces import DerivedClause, ProofEntry, Start, Trace
from ilp_tactics.search.induction.budgets import OutOfStepsError, StepCounter
from ilp_tactics.search.induction.conjectures import NegatedConjecture, Verdict
from ilp_tactics.search.induction.prover import InductiveProver
from ilp_tactics.search.induction.rewriting import DivergenceError
from ilp_tactics.search.induction.terms import MAX_TERM_SIZE
from ilp_tactics.search.induction.theorems import Theorem, export_theorems
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason
from ilp_tactics.tactics.lemma_selection import list_applied_lemmas
from ilp_tactics.tactics.proof_builder import select_used_lemmas

_STEP_SCALE = 10  # so many of the prover's steps take about as long as one of saturation


@dataclass(frozen=True)
class Induction:
    """For problems with datatypes. The lemmas of the matrix's tactic are used from the start."""

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        problem, counter = matrix.problem, StepCounter((step_limit or math.inf) * _STEP_SCALE)
        clauses = problem.goals + problem.axioms
        if any(x.atom.size > MAX_TERM_SIZE for clause in clauses for x in clause.literals):
            return SearchResult(StopReason.EXHAUSTED)
        known = tuple([*active.lemmas for active in matrix.actives])
        try:
            prover = InductiveProver(problem, counter)
            prover.add_lemmas([*list_applied_lemmas(active) for active in matrix.actives])
            verdict = NegatedConjecture(problem, prover).decide_problem()
        except OutOfStepsError, OutOfTimeError:
            steps = min(counter.steps // _STEP_SCALE, step_limit or counter.steps)
            return SearchResult(StopReason.OUT_OF_BUDGET, steps)
        except DivergenceError, RecursionError:
            verdict = Verdict()
        steps = counter.steps // _STEP_SCALE
        if verdict.refutation is not None:
            trace = _build_trace(problem.name, verdict.refutation, known)
            counters = {"lemmas": prover.waterfall.rules.lemma_count}
            return SearchResult(StopReason.PROVED, steps, trace, counters)
        if verdict.counterexample is None:
            return SearchResult(StopReason.EXHAUSTED, steps)
        values = _name_values(problem, verdict.counterexample)
        return SearchResult(StopReason.SATISFIABLE, steps, counterexample=values)


def _build_trace(name: str, refutation: Theorem, known: tuple[ProofEntry, ...]) -> Trace:
    if refutation.stated is not None:
        return Trace(name, (Start(refutation.stated),))
    *lemmas, last = export_theorems([refutation])
    assert isinstance(last, DerivedClause)
    return select_used_lemmas(name, last.steps, [*known, *lemmas])


def _name_values(problem: Problem, values: dict[str, App]) -> dict[str, str]:
    """Return `values` as text, under the names that the input gives to its variables."""
    names = find_skolem_names(problem)
    abbreviate = make_skolem_abbreviator(names)
    symbols = [symbol for symbol in dict.fromkeys([*names, *values]) if symbol in values]
    return {abbreviate(unquote_symbol(symbol)): format_term(values[symbol]) for symbol in symbols}
