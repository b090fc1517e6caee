"""A greedy search that adds lemmas about predicates to a hypothesis while its coverage grows."""

from collections.abc import Sequence
from dataclasses import replace

from ilp_tactics.learning.order import order
from ilp_tactics.learning.theory.axioms.space import HypothesisSpace
from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    count_recursive_goals,
    get_body_only_variables,
    get_left_side,
    is_rewrite,
    reorder_body,
    resolve_goal,
)
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.terms import get_functor, list_functors
from ilp_tactics.proofs.traces import Extension
from ilp_tactics.tactics.analysis.guarantees import certify_program
from ilp_tactics.tactics.derivations import make_premises

_MAX_SAMPLED_PROBLEMS = 20
_MAX_COMPOSED_AXIOMS = 10
_MAX_RESTORED_AXIOMS = 3


class Refinement:
    """`current` is the hypothesis so far, and `missed` the tester's problems that it misses.

    The search starts from the completed equations if there are any, since lemmas match only
    normal forms, and otherwise from the best hypothesis.
    """

    def __init__(self, state: LearningState) -> None:
        self.state = state
        self._axioms = HypothesisSpace(state.data, state.tester.spend_effort).predicate_clauses
        self._base_cases = [x for x in self._axioms if not count_recursive_goals(x)]
        self.current = self._initial = state.best
        if state.completed and not set(filter(is_rewrite, state.completed.clauses)) <= set(
            state.best.clauses
        ):
            self.current = self._initial = state.completed
            self.current = self._build_hypothesis(self._remove_recursion(self.current.clauses))
        self.missed = state.tester.list_missed(self.current.program, state.tester.problems)

    def count_gain(self, candidate: CandidateClause) -> int:
        """How many of a sample of the missed problems `candidate` covers, if it is new."""
        clauses = self.current.clauses
        if any(candidate.sources[0] == x.sources[0] != "" for x in clauses):
            return 0
        program = self._build_hypothesis(self._insert_clauses([candidate], clauses)).program
        sample = sample_evenly(self.missed, _MAX_SAMPLED_PROBLEMS)
        return len(sample) - len(self.state.tester.list_missed(program, sample))

    def add_lemma(self, lemma: Clause) -> bool:
        """Try the lemma with its recursive goals first, and last."""
        candidates = dict.fromkeys(make_candidate(lemma, last) for last in (False, True))
        return any(
            self._try_clauses(self._insert_clauses([candidate], self.current.clauses))
            for candidate in candidates
            if self.count_gain(candidate)
        )

    def replace_recursion(self, lemmas: Sequence[Clause]) -> bool:
        """Try all `lemmas` at once, in place of the recursive clauses of their predicates."""
        keys = {lemma.literals[-1].key for lemma in lemmas}
        clauses = self.current.clauses
        others = [x for x in clauses if x.rule.head.key not in keys or not count_recursive_goals(x)]
        candidates = [make_candidate(lemma) for lemma in lemmas]
        variants = (
            [*self._unfold_recursion(candidate) for candidate in candidates],
            candidates,
            [make_candidate(lemma, recursion_last=True) for lemma in lemmas],
        )
        return any(self._try_clauses(self._insert_clauses(x, others)) for x in variants if x)

    def restore_axioms(self) -> None:
        """Try the shortest recursive axioms of the proofs, for the problems that no lemma fits."""
        used = [x for x in self._axioms if x.uses and count_recursive_goals(x)]
        for axiom in sorted(used, key=lambda x: len(x.rule.body))[:_MAX_RESTORED_AXIOMS]:
            for candidate in (*self._unfold_recursion(axiom), axiom):
                self._try_clauses((*self.current.clauses, candidate))

    def add_compositions(self) -> None:
        """Try each recursive axiom of the proofs, alone and composed with a base case."""
        for axiom in [x for x in self._axioms if x.uses and count_recursive_goals(x)][
            :_MAX_COMPOSED_AXIOMS
        ]:
            key = axiom.rule.head.key
            resolvents = (
                resolve_goal(axiom, index, base)
                for index, goal in enumerate(axiom.rule.body)
                for base in self._base_cases
                if goal.key == base.rule.head.key == key
            )
            for candidate in (*filter(None, resolvents), axiom):
                if not get_body_only_variables(candidate.rule):
                    self._try_clauses(self._insert_clauses([candidate], self.current.clauses))

    def prune_clauses(self) -> Hypothesis:
        """Remove each lemma and each recursive clause that the covered problems do not need."""
        tester, pruned = self.state.tester, self.current
        covered = [problem for problem in tester.problems if problem not in self.missed]
        for candidate in reversed(self.current.clauses):
            if candidate not in self._base_cases and not is_rewrite(candidate):
                fewer = self._build_hypothesis([x for x in pruned.clauses if x is not candidate])
                if all(tester.count_steps(fewer.program, x) is not None for x in covered):
                    pruned = fewer
        return replace(pruned, unpruned=self.current.program)

    def _try_clauses(self, clauses: Sequence[CandidateClause]) -> bool:
        """Move to `clauses` if they miss fewer problems."""
        hypothesis, tester, missed = self._build_hypothesis(clauses), self.state.tester, []
        for problem in tester.problems if self.missed else ():
            if tester.count_steps(hypothesis.program, problem) is None:
                missed.append(problem)
                if len(missed) == len(self.missed):
                    break
        is_better = len(missed) < len(self.missed)
        if is_better:
            self.current, self.missed = hypothesis, missed
        return is_better

    def _remove_recursion(self, clauses: Sequence[CandidateClause]) -> list[CandidateClause]:
        """Without the recursive axioms that have a defined symbol in their head."""
        defined = {get_functor(get_left_side(x)) for x in clauses if is_rewrite(x)}
        return [
            x
            for x in clauses
            if is_rewrite(x)
            or not count_recursive_goals(x)
            or defined.isdisjoint(list_functors(x.rule.head.atom.args))
        ]

    def _unfold_recursion(self, candidate: CandidateClause) -> list[CandidateClause]:
        """The resolvents of the one recursive goal of `candidate` with the base cases."""
        if count_recursive_goals(candidate) != 1:
            return [candidate]
        key = candidate.rule.head.key
        index = [goal.key for goal in candidate.rule.body].index(key)
        bases = (x for x in self._base_cases if x.rule.head.key == key)
        return [*filter(None, (resolve_goal(candidate, index, base) for base in bases))]

    def _insert_clauses(
        self, added: Sequence[CandidateClause], clauses: Sequence[CandidateClause]
    ) -> tuple[CandidateClause, ...]:
        """Clauses that do not recurse come first, then the lemmas, the more specific first."""
        defined = {x.rule.head.key for x in clauses}
        called = {goal.key for x in added for goal in x.rule.body} - defined
        needed = [x for x in self._base_cases if x.rule.head.key in called]
        names = {lemma.name for lemma in self.state.lemmas.origins}
        lemmas = [x for x in clauses if x.sources[0] in names and x.rule.body and not is_rewrite(x)]
        others = [x for x in (*clauses, *needed) if x not in lemmas]
        first = [x for x in others if is_rewrite(x) or not count_recursive_goals(x)]
        return (*first, *order([*added, *lemmas]), *(x for x in others if x not in first))

    def _build_hypothesis(self, clauses: Sequence[CandidateClause]) -> Hypothesis:
        program, initial = self.state.build_program(clauses), self._initial
        program = replace(program, compiled=bool(program.helpers))
        has_new_recursion = any(
            count_recursive_goals(x) and x not in initial.clauses for x in clauses
        )
        terminates = initial.terminates and not has_new_recursion
        return Hypothesis(
            certify_program(program), tuple(clauses), terminates, guards=initial.guards
        )


def make_candidate(lemma: Clause, recursion_last: bool = False) -> CandidateClause:
    """The rule for the last literal of `lemma`, with its recursive goals first or last."""
    head = len(lemma.literals) - 1
    rule = lemma.get_contrapositive(head)
    candidate = CandidateClause(
        rule, (lemma.name,), 0, (Extension(lemma, head), *make_premises(head))
    )
    is_recursive = [goal.key == rule.head.key for goal in rule.body]
    return reorder_body(
        candidate, sorted(range(head), key=lambda i: is_recursive[i] == recursion_last)
    )
