"""Proofs of a program's hand-written clauses, from a problem's axioms and never its conjecture.

A proof becomes a lemma of the program. Activation then has the kernel verify it, as it does any
other, so nothing in this module is trusted.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.limits import check_time, get_seconds_left, limit_time
from ilp_tactics.logic.clauses import EQUALS, Clause, Rule
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import list_functors
from ilp_tactics.proofs.traces import ProofEntry
from ilp_tactics.tactics.activation import ActiveProgram, Tactic
from ilp_tactics.tactics.derivations import is_derivation_of, make_lemma_clause
from ilp_tactics.tactics.paths import list_paths
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.learning.theory.lemmas.generalization import generalize_refutation
lazy from ilp_tactics.logic.many_sorted.sorts import SortError, infer_variable_sorts
lazy from ilp_tactics.search.matrix import Matrix
lazy from ilp_tactics.search.portfolio import Portfolio
lazy from ilp_tactics.tactics.refutations import list_fixed_constants, negate_clause

NO_PROOF_FOUND = "no proof from the axioms was found"

_STEPS_PER_CLAUSE = 10_000
_STEPS_PER_THEORY = 100_000
_TIME_SHARE = 0.5
_MAX_TIMEOUTS_PER_CLAUSE = 3
_MAX_CACHED_THEORIES = 16


@dataclass
class _SearchHistory:
    """The steps of each finished search on one theory. One that timed out is tried again."""

    steps: dict[Rule, int] = field(default_factory=dict)
    timeouts: Counter[Rule] = field(default_factory=Counter)


class ProvingTactic(Tactic):
    """A tactic that searches for a proof of each clause that lacks a derivation of its own."""

    def __init__(self, program: Program, index: int = 0) -> None:
        super().__init__(program, index)
        self._extended = Tactic(program, index)
        self._get_history = lru_cache(_MAX_CACHED_THEORIES)(lambda _theory: _SearchHistory())

    def activate(self, problem: Problem) -> ActiveProgram:
        active = self._extended.activate(problem)
        missing = () if self.program.tactics else active.iter_missing_claims()
        if not (claims := [claim for number, claim in missing if self.needs_proof(number)]):
            return active
        theory = _remove_conjecture(problem)
        history = self._get_history(theory)
        pending = [x for x in claims if history.timeouts[x] < _MAX_TIMEOUTS_PER_CLAUSE]
        with limit_time(get_seconds_left() * _TIME_SHARE):
            for claim in sorted(pending, key=history.timeouts.__getitem__):
                if claim in history.steps:
                    continue
                step_limit = min(_STEPS_PER_CLAUSE, _STEPS_PER_THEORY - sum(history.steps.values()))
                try:
                    history.steps[claim] = self._add_proof(claim, theory, step_limit)
                except OutOfTimeError:
                    history.timeouts[claim] += 1
                    break
        return self._extended.activate(problem)

    def needs_proof(self, number: int) -> bool:
        """Whether the clause at index `number` has no derivation, or one that no longer fits."""
        clause = self.program.clauses[number]
        claims = (self.program.unfold_rule(path) for path in list_paths(clause.rule))
        return not (clause.refusal or self.program.tactics) and not (
            clause.derivation and all(is_derivation_of(clause.derivation, x) for x in claims)
        )

    def _add_proof(self, claim: Rule, theory: Problem, step_limit: int) -> int:
        """Search for a proof of `claim`, keep it if there is one, and return the steps taken."""
        # Axioms without the head's predicate can only show that the body never holds.
        keys = {literal.key for axiom in theory.matrix for literal in axiom.literals}
        if step_limit <= 0 or not (claim.head.key in keys or claim.head.is_equality):
            return 0
        clause = make_lemma_clause(claim)
        if theory.signature and not _is_well_sorted(clause, theory):
            return 0
        entries, steps = _prove_clause(clause, theory, step_limit)
        if entries:
            program = self._extended.program
            self._extended = Tactic(
                replace(program, lemmas=(*program.lemmas, *entries)), self.index
            )
        return steps


def _remove_conjecture(problem: Problem) -> Problem:
    """In a problem without goals, the negative clauses play the part of the conjecture."""
    axioms = problem.axioms
    if not problem.goals:
        axioms = tuple(x for x in axioms if any(literal.positive for literal in x.literals))
    return replace(
        problem, name="the axioms", axioms=axioms, goals=(), has_conjecture=True, formulas=()
    )


def _is_well_sorted(clause: Clause, theory: Problem) -> bool:
    atoms = [literal.atom for literal in clause.literals]
    if not {*list_functors(atoms)} <= {(EQUALS, 2), *theory.ranks}:
        return False
    try:
        infer_variable_sorts(theory.ranks, atoms)
    except SortError:
        return False
    return True


def _prove_clause(clause: Clause, theory: Problem, step_limit: int) -> tuple[list[ProofEntry], int]:
    """Return unverified lemmas, of which the last subsumes `clause`, and the steps taken."""
    goals = negate_clause(clause)
    result = Portfolio().search(Matrix(replace(theory, goals=tuple(goals))), step_limit)
    if result.trace is None:
        check_time()
        return [], result.steps
    return generalize_refutation(result.trace, goals, list_fixed_constants(clause)), result.steps
