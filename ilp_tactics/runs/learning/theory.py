"""`learn --method theory`: run the learner's loop, verify its program, and explain the result."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.learning.explanations import explain_selection, sample_instances
from ilp_tactics.learning.theory.hints import Hint
from ilp_tactics.learning.theory.loop import TheoryLearner
from ilp_tactics.learning.theory.state import Ablation
from ilp_tactics.learning.theory.tester import compute_step_limit
from ilp_tactics.limits import check_time, limit_time
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Progress
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.cover import make_coverage_result
from ilp_tactics.runs.learning.diagnosis import diagnose_learning
from ilp_tactics.runs.learning.engine import LearnerEngine
from ilp_tactics.runs.learning.summary import EarlyStop, LearningSummary
from ilp_tactics.search.programs.coverage import Detail, refine_stuck_goal, run_program
from ilp_tactics.tactics.activation import Tactic


@dataclass(frozen=True)
class TheoryOptions:
    """`deadline` is the value of `time.monotonic()` at which learning stops."""

    hints: Sequence[Hint] = ()
    deadline: float | None = None
    ablation: Ablation = Ablation()


def learn_theory(
    problems: Sequence[Problem],
    traces: Sequence[Trace],
    engine: LearnerEngine,
    options: TheoryOptions,
    progress: Progress,
) -> LearningSummary:
    """The summary has no `inputs`. After an early stop it has no `coverage` either."""
    learner = TheoryLearner(problems, traces, engine, options.ablation, progress)
    with limit_time(options.deadline and max(0, options.deadline - time.monotonic())):
        try:
            learner.learn_program(options.hints)
            return _verify_program(learner, _summarize_learner(learner), progress)
        except KeyboardInterrupt:
            early_stop = EarlyStop.INTERRUPTED
        except OutOfTimeError:
            early_stop = EarlyStop.TIMEOUT
    tested, score = len(learner.state.tester.problems), learner.state.best_score
    covered = tested - score.missed_training if score else 0
    return replace(
        _summarize_learner(learner), early_stop=early_stop, tested_coverage=(covered, tested)
    )


def _summarize_learner(learner: TheoryLearner) -> LearningSummary:
    state, best = learner.state, learner.state.best
    program, origins = state.lemmas.attach_lemmas(best.program)
    axioms = set(state.data.variants)
    return LearningSummary(
        program,
        best.unpruned or program,
        [],
        sum(not axioms.isdisjoint(trace.clauses) for trace in state.traces),
        [],
        held_out=[problem.name for problem in learner.curriculum.held_out],
        lemma_origins=origins,
        guards=best.guards,
        unproved_hints=learner.unproved_hints,
    )


def _verify_program(
    learner: TheoryLearner, summary: LearningSummary, progress: Progress
) -> LearningSummary:
    """Run the program as `cover` does, with only the clauses that follow from each problem."""
    program, problems = summary.program, learner.state.problems
    tactic, coverage, stuck_goals = Tactic(program), [], []
    for index, problem in enumerate(problems):
        progress("verifying the program", index, len(problems))
        step_limit = compute_step_limit(program, problem)
        active = tactic.activate(problem)
        outcome = run_program(active, problem, step_limit, Detail.STUCK_GOAL)
        outcome = refine_stuck_goal(active, problem, outcome)
        check_time()
        coverage.append(make_coverage_result(problem, outcome))
        stuck_goals += [(outcome.stuck, outcome.status)] if outcome.stuck else []
    if not all(result.ok for result in coverage):
        summary = replace(
            summary, diagnosis=diagnose_learning(learner, program, stuck_goals, coverage)
        )
    return replace(
        summary,
        coverage=coverage,
        reasons=explain_selection(summary.candidates, program),
        samples=sample_instances(summary.candidates, learner.state.traces),
    )
