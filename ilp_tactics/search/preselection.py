"""Search on learned inputs: the premises that a ranker selects, and lemmas from a library."""

from dataclasses import dataclass, field, replace

from ilp_tactics.guidance.lemmas import ActiveLemmas
from ilp_tactics.guidance.premises import select_unlikely_clauses
from ilp_tactics.logic.problems import Problem
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason, Strategy, deny_satisfiability
from ilp_tactics.tactics.proof_builder import select_used_lemmas


@dataclass(frozen=True)
class Preselection:
    """Runs `strategy` on other axioms. A trace starts with the lemmas that it needs.

    The least likely axioms, whose probabilities sum to `risk`, are excluded, and the first
    `lemma_count` of `lemmas` are added, or of their unit clauses.
    Axioms more likely than `goal_probability` become goals, which puts them in E's set of support.
    If none is added or promoted and less than `min_excluded_fraction` are excluded, it is skipped.
    """

    strategy: Strategy
    risk: float = 0
    lemma_count: int = 0
    units_only: bool = True
    goal_probability: float = 1
    min_excluded_fraction: float = 0.25
    lemmas: ActiveLemmas = field(default=ActiveLemmas(), repr=False)

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        problem = matrix.problem
        eligible = [x for x in self.lemmas.ranked if len(x.literals) == 1 or not self.units_only]
        added = eligible[: self.lemma_count]
        excluded = select_unlikely_clauses(matrix.probabilities, self.risk) if self.risk else set()
        promoted = {x: None for x, p in matrix.probabilities.items() if p > self.goal_probability}
        is_reduced = len(excluded) >= self.min_excluded_fraction * len(problem.axioms)
        if not (added or promoted or is_reduced):
            return SearchResult(StopReason.EXHAUSTED)
        axioms = [x for x in problem.axioms if x not in excluded and x not in promoted]
        inputs = Problem(problem.name, (*axioms, *added), (*problem.goals, *promoted))
        selected = Matrix(inputs, matrix.paramodulation)
        selected.probabilities = matrix.probabilities
        result = deny_satisfiability(self.strategy.search(selected, step_limit))
        if result.trace is None or not added:
            return result
        lemmas = [*self.lemmas.entries, *result.trace.lemmas]
        return replace(result, trace=select_used_lemmas(problem.name, result.trace.steps, lemmas))
