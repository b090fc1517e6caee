"""The theory learner's loop: prove, generate, test, and repeat on what stays uncovered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ilp_tactics.learning.theory.axioms.generators import (
    compile_axioms,
    generalize_steps,
    search_clause_sets,
)
from ilp_tactics.learning.theory.curriculum import Curriculum, Progress, estimate_difficulty
from ilp_tactics.learning.theory.decision_lists import induce_decision_lists
from ilp_tactics.learning.theory.hints import Hint, apply_hints
from ilp_tactics.learning.theory.inductive.generators import induce_lemmas
from ilp_tactics.learning.theory.lemmas.generators import add_conjectured_lemmas, add_proof_lemmas
from ilp_tactics.learning.theory.lemmas.store import LemmaStore
from ilp_tactics.learning.theory.relational.generators import (
    run_horn_clauses,
    search_states,
    solve_for_witnesses,
    use_hypotheses,
)
from ilp_tactics.learning.theory.rewriting.generators import complete_equations
from ilp_tactics.learning.theory.state import Ablation, CandidateGenerator, LearningState
from ilp_tactics.learning.theory.tester import Engine, Tester, sample_evenly
from ilp_tactics.learning.theory.training_data import collect_training_data
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace

MAX_ROUNDS = 4
_MAX_TEST_PROBLEMS = 100
_ADDED_TEST_PROBLEMS = 24


@dataclass(frozen=True, slots=True)
class Phase:
    """A candidate generator, its name in progress reports, and its effort limit in one round."""

    name: str
    generate: CandidateGenerator
    effort_limit: int = 50_000_000


PHASES = (
    Phase("proving lemmas by induction", induce_lemmas, 600_000_000),
    Phase("compiling axioms", compile_axioms, 100_000_000),
    Phase("tabling", run_horn_clauses),
    Phase("using hypotheses", use_hypotheses),
    Phase("solving for witnesses", solve_for_witnesses),
    Phase("completing equations", complete_equations, 150_000_000),
    Phase("inducing guards", induce_decision_lists),
    Phase("searching clause sets", search_clause_sets, 25_000_000),
    Phase("adding lemmas from proofs", add_proof_lemmas, 150_000_000),
    Phase("proving stuck goals", add_conjectured_lemmas),
    Phase("searching states", search_states),
    Phase("generalizing steps", generalize_steps, 5_000_000),
)


class TheoryLearner:
    """Learns from `problems`, which it proves, and from `traces`. The result is `state.best`."""

    def __init__(
        self,
        problems: Sequence[Problem],
        traces: Sequence[Trace],
        engine: Engine,
        ablation: Ablation,
        progress: Progress,
        phases: Sequence[Phase] = PHASES,
    ) -> None:
        self._progress, self._phases, self._imported = progress, list(phases), traces
        self.curriculum = Curriculum(problems, self._start_stage)
        incomplete = [trace.problem() for trace in traces if not (trace.unused or trace.statement)]
        complete = [*problems, *(x.problem() for x in traces if x.unused or x.statement)]
        everything = sorted([*incomplete, *complete], key=estimate_difficulty)
        data = collect_training_data(complete, incomplete)
        tester = Tester(engine, sample_evenly(everything, _MAX_TEST_PROBLEMS))
        lemmas = LemmaStore(
            data.make_theory(data.variants), tester, ablation.proofs and ablation.lemmas
        )
        self.state = LearningState(data, everything, [], tester, lemmas, ablation)
        self.unproved_hints: list[Clause] = []

    def learn_program(self, hints: Sequence[Hint] = ()) -> None:
        """Run the loop. If an exception ends it, `state.best` is the best hypothesis so far."""
        self.unproved_hints = apply_hints(hints, self.state)
        self._run_rounds()
        self._count_uses()

    def _run_rounds(self) -> None:
        """A round needs a new proof or a new test problem, and must cover more than the last."""
        state, missed = self.state, None
        uses_proofs = state.ablation.proofs and state.ablation.training_proofs
        for index, trace in enumerate(self._imported if uses_proofs else ()):
            self._start_stage("reading proofs", index, len(self._imported))
            self.curriculum.add_proof(state, trace)
        for _ in range(MAX_ROUNDS):
            counts = len(state.traces), len(state.tester.problems)
            if uses_proofs:
                self.curriculum.prove_problems(state, missed)
            if missed is not None:
                state.add_test_problems(sample_evenly(missed, _ADDED_TEST_PROBLEMS), False)
                if counts == (len(state.traces), len(state.tester.problems)):
                    return
            self._run_phases()
            previous, missed = missed, state.tester.list_missed(state.best.program, state.problems)
            if not missed or (previous is not None and len(missed) >= len(previous)):
                return

    def _run_phases(self) -> None:
        """A phase that spends all its effort without a better hypothesis is not run again."""
        state, phases = self.state, list(self._phases)
        for index, phase in enumerate(phases):
            self._start_stage(phase.name, index, len(phases))
            best, effort = state.best, state.tester.effort
            with state.tester.limit_effort(phase.effort_limit):
                for hypothesis in phase.generate(state):
                    state.test_hypothesis(hypothesis)
            if state.best is best and state.tester.effort - effort > phase.effort_limit:
                self._phases.remove(phase)

    def _start_stage(self, name: str, done: int, total: int) -> None:
        """Report the stage now, and again whenever it spends effort."""
        self.state.tester.report_progress = partial(self._progress, name, done, total)
        self._progress(name, done, total)

    def _count_uses(self) -> None:
        """Set each clause's `uses` to its calls in the program's runs on the training problems."""
        state, program = self.state, self.state.best.program
        uses: Counter[int] = Counter()
        for index, problem in enumerate(state.problems if program else ()):
            self._start_stage("counting uses", index, len(state.problems))
            uses.update(state.tester.run_program(program, problem, "rules").rules)
        clauses = (replace(x, uses=uses[index]) for index, x in enumerate(program.clauses))
        state.best = replace(state.best, program=program.replace_clauses(clauses))
