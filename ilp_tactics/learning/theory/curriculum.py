"""The curriculum: training problems go to the prover, easiest first, with the lemmas so far."""

from collections.abc import Callable, Sequence

from ilp_tactics.learning.theory.lemmas.fragments import extract_lemmas
from ilp_tactics.learning.theory.state import LearningState
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace

type Progress = Callable[[str, int, int], None]

_MAX_PROOFS_PER_ROUND = 24
_MAX_CONSECUTIVE_FAILURES = 3
_MAX_FAILURES_PER_ROUND = 5
_MIN_PROBLEMS_FOR_HOLDOUT = 8
_MACRO_BUDGET_SHARE = 0.5


class Curriculum:
    """The hardest quarter of `problems` is held out, and gives proofs only if it stays uncovered.

    `unsolved` are the problems that the prover has attempted without success.
    """

    def __init__(self, problems: Sequence[Problem], progress: Progress) -> None:
        self._progress = progress
        problems = list({(x.goals, frozenset(x.axioms)): x for x in problems}.values())
        self._unproved = sorted(problems, key=estimate_difficulty)
        count = len(problems) // 4 if len(problems) >= _MIN_PROBLEMS_FOR_HOLDOUT else 0
        self.held_out = self._unproved[len(problems) - count :]
        self.unsolved: dict[int, Problem] = {}
        self._macro: Clause | None = None
        self._replaced: set[Clause] = set()
        self._prefers_macro = False

    def prove_problems(self, state: LearningState, missed: Sequence[Problem] | None) -> None:
        """Prove some of the `missed` problems; in the first round, some that are not held out."""
        if missed is None:
            candidates = self._unproved[: len(self._unproved) - len(self.held_out)]
        else:
            missed_ids = set(map(id, missed))
            candidates = [problem for problem in self._unproved if id(problem) in missed_ids]
            candidates.sort(key=lambda problem: id(problem) in self.unsolved)
        batch, failure_count, consecutive_count = candidates[:_MAX_PROOFS_PER_ROUND], 0, 0
        for index, problem in enumerate(batch):
            self._progress("proving", index, len(batch))
            if trace := self._prove_problem(state, problem):
                self._unproved = [other for other in self._unproved if other is not problem]
                self.held_out = [other for other in self.held_out if other is not problem]
                self.unsolved.pop(id(problem), None)
                self.add_proof(state, trace)
                consecutive_count = 0
                continue
            self.unsolved[id(problem)] = problem
            failure_count, consecutive_count = failure_count + 1, consecutive_count + 1
            if (
                failure_count == _MAX_FAILURES_PER_ROUND
                or consecutive_count == _MAX_CONSECUTIVE_FAILURES
            ):
                break

    def add_proof(self, state: LearningState, trace: Trace) -> None:
        """Learn from `trace`, whether it is imported or our own."""
        state.traces.append(trace)
        state.data = state.data.add_proofs([trace])
        lemma = extract_lemmas(trace, state.lemmas)
        if lemma is not None and len(lemma.literals) > 1 and lemma in state.lemmas.origins:
            self._macro = lemma
            state.macros += [lemma] * (lemma not in state.macros)
            self._replaced = {clause for clause in trace.clauses if len(clause.literals) > 1}

    def _prove_problem(self, state: LearningState, problem: Problem) -> Trace | None:
        """Try all axioms, and the last proof's lemma in place of the rules that it was proved from.

        The attempt that succeeded last time comes first.
        """
        for with_macro in (self._prefers_macro, not self._prefers_macro):
            if with_macro and self._macro is None:
                continue
            lemmas = [self._macro] if with_macro and self._macro else state.list_used_lemmas()
            excluded = self._replaced if with_macro else set()
            share = _MACRO_BUDGET_SHARE if with_macro else 1
            if trace := state.lemmas.prove_problem(problem, lemmas, excluded, share):
                self._prefers_macro = with_macro
                return trace
        return None


def estimate_difficulty(problem: Problem) -> tuple[int, int]:
    """The size of the goals, then how many arguments set them apart from the nearest unit axiom."""
    units = [clause.literals[0] for clause in problem.axioms if len(clause.literals) == 1]
    goals = problem.goals[-1].get_body(None) if problem.goals else []
    distances = (
        sum(a != b for a, b in zip(goal.atom.args, unit.atom.args, strict=True))
        for goal in goals
        for unit in units
        if unit.key == goal.key
    )
    return problem.size, min(distances, default=0)
