"""Selection: by coverage first, then termination, then the steps tried; pruning sees to size."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ilp_tactics.learning.prune import prune
from ilp_tactics.learning.theory.axioms.facts import FROM_FACTS
from ilp_tactics.learning.theory.axioms.goal_order import (
    count_delayed_tests,
    measure_nondeterminism,
)
from ilp_tactics.learning.theory.axioms.space import ClauseSet, HypothesisSpace
from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    count_recursive_goals,
    get_left_side,
    is_rewrite,
)
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import get_functor, list_functors, make_most_general
from ilp_tactics.logic.unification import can_unify_apart, is_generalization
from ilp_tactics.tactics.analysis.repeated_calls import find_repeated_calls
from ilp_tactics.tactics.programs import Program

type Steps = Callable[[Program, Problem], int | None]
"""How many steps a program takes to prove a problem; None if it does not."""

_MAX_HYPOTHESES = 300
_MAX_HYPOTHESES_PER_CERTIFICATE = 40
_WORTHWHILE_SAVING = 0.8


@dataclass(frozen=True)
class Score:
    """Lower is better."""

    missed: int
    uncertified: bool
    steps: int

    @property
    def rank(self) -> tuple[int, bool]:
        return self.missed, self.uncertified


def score_program(
    program: Program, problems: Sequence[Problem], steps: Steps, most_missed: int
) -> Score:
    """Stops early, with a bad score, once more than `most_missed` problems are missed."""
    missed = total = 0
    for problem in problems:
        taken = steps(program, problem)
        missed += taken is None
        total += taken or 0
        if missed > most_missed:
            break
    return Score(missed, program.measures is None, total)


class Selection:
    """A local search through clause sets. Of two that are equally good, the earlier stays."""

    def __init__(self, space: HypothesisSpace, problems: Sequence[Problem], steps: Steps) -> None:
        self.space, self.problems, self.steps = space, problems, steps
        self.tried: set[ClauseSet] = set()
        self.clause_set: ClauseSet = ()
        self.score = Score(len(problems) + 1, True, 0)

    def run(self) -> ClauseSet:
        for start in self.space.iter_initial_hypotheses():
            if self.move_to_best([start]) and self.is_perfect():
                break
        while not self.is_perfect() and (
            self.move_to_best(self.restart_from_pruned())
            or self.move_to_best(self.space.iter_neighbours(self.clause_set))
        ):
            pass
        return self.clause_set

    def is_perfect(self) -> bool:
        return not self.score.missed and not self.score.uncertified

    def move_to_best(self, space: Iterable[ClauseSet]) -> bool:
        """Move to the best of these space if it is better than the current one."""
        before = self.clause_set
        allowance = _MAX_HYPOTHESES if self.score.missed else _MAX_HYPOTHESES_PER_CERTIFICATE
        for clause_set in islice(space, max(0, allowance - len(self.tried))):
            if clause_set in self.tried:
                continue
            self.tried.add(clause_set)
            new = self.score_hypothesis(clause_set, self.score.missed)
            # Giving up a rewrite rule for termination's sake could lose larger problems unnoticed.
            loses_a_case = new.missed == self.score.missed and _count_cases(
                clause_set
            ) < _count_cases(self.clause_set)
            if new.rank < self.score.rank and not loses_a_case:
                self.clause_set, self.score = clause_set, new
                if self.is_perfect():
                    break
        return self.clause_set is not before

    def reorder_goals(self) -> bool:
        """Guessing a value and testing it may terminate, but it does not scale."""

        def compute_cost(clause_set: ClauseSet, scored: Score, share: float) -> tuple[float, ...]:
            program = self.space.program(clause_set)
            rules = [clause.rule for clause in program.clauses]
            waste = len(find_repeated_calls(dict(enumerate(rules)))) + count_delayed_tests(rules)
            return (
                scored.missed,
                measure_nondeterminism(program),
                scored.uncertified,
                waste,
                scored.steps * share,
            )

        to_beat = compute_cost(self.clause_set, self.score, _WORTHWHILE_SAVING)
        for clause_set in islice(self.space.iter_reorderings(self.clause_set), _MAX_HYPOTHESES):
            if (
                compute_cost(
                    clause_set, new := self.score_hypothesis(clause_set, self.score.missed), 1
                )
                < to_beat
            ):
                self.clause_set, self.score = clause_set, new
                return True
        return False

    def prune_and_reorder(self) -> ClauseSet:
        """Pruned, but for cases that larger problems may reach, and with goals in a fast order."""
        clause_set = self.clause_set
        self.clause_set = self.prune_hypothesis(lambda candidate: is_case(candidate, clause_set))
        self.score = self.score_hypothesis(self.clause_set, len(self.problems))
        while self.reorder_goals():
            pass
        return self.clause_set

    def restart_from_pruned(self) -> Iterator[ClauseSet]:
        """The candidates that the problems need, and those others that cannot spoil termination."""
        if self.score.uncertified:
            yield self.space.add_terminating_clauses(
                self.prune_hypothesis(is_rewrite), self.space.predicate_clauses
            )

    def prune_hypothesis(self, needed: Callable[[CandidateClause], bool]) -> ClauseSet:
        def is_covered(candidates: Program, problem: Problem) -> bool:
            return self.steps(self.space.program(candidates.clauses), problem) is not None

        candidates = Program(tuple(sorted(self.clause_set, key=count_recursive_goals)))
        return prune(candidates, self.problems, is_covered, needed).clauses

    def score_hypothesis(self, clause_set: ClauseSet, most_missed: int) -> Score:
        return score_program(self.space.program(clause_set), self.problems, self.steps, most_missed)


def is_case(candidate: CandidateClause, clause_set: ClauseSet) -> bool:
    """Whether `candidate` is one case of a definition, and not redundant in `clause_set`."""
    rivals = [
        other
        for other in clause_set
        if other is not candidate and other.rule.head.key == candidate.rule.head.key
    ]
    if is_rewrite(candidate):
        defined = {get_functor(get_left_side(other)) for other in (candidate, *rivals)}
        overlaps = any(
            can_unify_apart(get_left_side(candidate), get_left_side(other)) for other in rivals
        )
        return not overlaps or defined.isdisjoint(list_functors(get_left_side(candidate).args))
    head = candidate.rule.head.atom
    if candidate.sources == (FROM_FACTS,):
        return True
    if head is not make_most_general(*get_functor(head)):
        narrower = (
            other.rule.head.atom
            for other in rivals
            if count_recursive_goals(candidate) and count_recursive_goals(other)
        )
        return not any(other is not head and is_generalization(head, other) for other in narrower)
    return not count_recursive_goals(candidate) and all(
        other.rule.head.atom is head for other in rivals
    )


def _count_cases(clause_set: ClauseSet) -> int:
    return sum(is_rewrite(candidate) and is_case(candidate, clause_set) for candidate in clause_set)
