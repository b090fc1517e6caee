"""What the loop and its candidate generators share: the hypotheses, and the state of a run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause
from ilp_tactics.learning.theory.lemmas.store import LemmaStore
from ilp_tactics.learning.theory.rewriting.evaluator import build_program
from ilp_tactics.learning.theory.tester import Score, Tester
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Clause, Literal, Rule
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Term
from ilp_tactics.proofs.traces import Extension, Trace
from ilp_tactics.tactics.analysis.modes import analyze_modes, get_mode
from ilp_tactics.tactics.analysis.termination import find_nonterminating
from ilp_tactics.tactics.programs import Program

_SIGNIFICANT_STEP_RATIO = 0.8


@dataclass(frozen=True, slots=True)
class Ablation:
    """Which sources of knowledge the learner may use.

    Without `proofs` nothing is proved. Without `training_proofs` only stuck goals are.
    """

    proofs: bool = True
    training_proofs: bool = True
    lemmas: bool = True
    guards: bool = True


@dataclass(frozen=True, slots=True)
class InducedGuard:
    """The `tests` induced for `rule`, with a call that they admit and one that they reject."""

    rule: Rule
    tests: tuple[Literal, ...]
    admitted_call: Term
    rejected_call: Term


@dataclass(frozen=True)
class Hypothesis:
    """A runnable `program`, built from `clauses` in the theory's own language.

    `terminates` is the generator's reason to expect termination on larger problems, where the
    program has no certificate. `unpruned` is the program before pruning, if it was pruned.
    """

    program: Program
    clauses: tuple[CandidateClause, ...] = ()
    terminates: bool = False
    unpruned: Program | None = None
    guards: tuple[InducedGuard, ...] = ()

    @property
    def may_loop(self) -> bool:
        return not self.terminates and self.program.measures is None


@dataclass
class LearningState:
    """`problems` are all training problems, easiest first, and `traces` the proofs so far.

    `completed` has confluent rewrite rules. Until it has lemmas too, it may not be the best.
    `macros` are the lemmas with premises that generalize whole proofs.
    """

    data: TrainingData
    problems: Sequence[Problem]
    traces: list[Trace]
    tester: Tester
    lemmas: LemmaStore
    ablation: Ablation = Ablation()
    hints: Sequence[Clause] = ()
    best: Hypothesis = field(default=Hypothesis(Program(())))
    best_score: Score | None = None
    completed: Hypothesis | None = None
    macros: list[Clause] = field(default_factory=list)

    @property
    def is_covered(self) -> bool:
        """Whether the best hypothesis proves all of the tester's problems."""
        return self.best_score is not None and not any(self.best_score.missed)

    @property
    def is_settled(self) -> bool:
        return self.is_covered and not self.best.may_loop

    def build_program(self, clauses: Sequence[CandidateClause]) -> Program:
        """The program of `clauses` for the kinds of goal that the training problems have."""
        entries = [*self.data.entries, *([EQUATION] if self.tester.generated else [])]
        return build_program(clauses, dict.fromkeys(entries), self.data.symbols)

    def list_used_lemmas(self) -> list[Clause]:
        """The proved hints, and the lemmas that are clauses of the best hypothesis."""
        steps = (*(candidate.derivation or ()) for candidate in self.best.clauses)
        used = (step.clause for step in steps if isinstance(step, Extension))
        return [x for x in dict.fromkeys([*self.hints, *used]) if x in self.lemmas.origins]

    def test_hypothesis(self, hypothesis: Hypothesis) -> bool:
        """Make `hypothesis` the best if it is better: by coverage, termination, steps and size."""
        hypothesis = self._drop_vacuous_certificate(hypothesis)
        score = self.tester.score_program(hypothesis.program, self.best_score)
        if self.best_score is not None and not self._is_better(hypothesis, score, self.best_score):
            return False
        self.best, self.best_score = hypothesis, score
        return True

    def add_test_problems(self, problems: Iterable[Problem], generated: bool = True) -> None:
        """Test this and every later hypothesis on `problems` too, which must be theorems."""
        known = self.tester.generated if generated else self.tester.problems
        added = [problem for problem in problems if problem not in known]
        steps = [self.tester.count_steps(self.best.program, problem) for problem in added]
        known += added
        if score := self.best_score:
            missed = steps.count(None)
            self.best_score = replace(
                score,
                missed_training=score.missed_training + (0 if generated else missed),
                missed_generated=score.missed_generated + (missed if generated else 0),
                steps=score.steps + sum(filter(None, steps)),
            )

    def _drop_vacuous_certificate(self, hypothesis: Hypothesis) -> Hypothesis:
        """A certificate speaks of ground goals, so goals with unknowns need their own proof."""
        entries = {(goal.key, get_mode(goal, set())) for goal in self.data.goals}
        program = hypothesis.program
        if program.measures is None or all(all(mode) for _, mode in entries):
            return hypothesis
        if not find_nonterminating(
            analyze_modes((x.rule for x in program.clauses), sorted(entries))
        ):
            return hypothesis
        uncertified = partial(replace, measures=None, compiled=True)
        unpruned = hypothesis.unpruned and uncertified(hypothesis.unpruned)
        return replace(hypothesis, program=uncertified(program), unpruned=unpruned)

    def _is_better(self, hypothesis: Hypothesis, score: Score, best_score: Score) -> bool:
        rank, best_rank = (
            (score.missed, hypothesis.may_loop),
            (best_score.missed, self.best.may_loop),
        )
        if rank != best_rank:
            return rank < best_rank
        if hypothesis.unpruned == self.best.program or not self.best.program:
            return True
        return score.steps < _SIGNIFICANT_STEP_RATIO * best_score.steps


type CandidateGenerator = Callable[[LearningState], Iterable[Hypothesis]]
"""Proposes hypotheses. Each is tested before the next is asked for, so `state.best` is current."""
