"""Learning from equational proofs, and cross-validation of the learned models."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

from ilp_tactics.errors import UsageError
from ilp_tactics.files.inputs import Inputs, read_problems
from ilp_tactics.guidance.xgboost_advisor import XGBoostAdvisor
from ilp_tactics.limits import Budget
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.runs.training.folds import split_into_folds
from ilp_tactics.runs.training.models import Model
from ilp_tactics.search.equational import distances
from ilp_tactics.search.equational.advised import DISTANCE_BOUND
from ilp_tactics.search.equational.advisors import Advisor, RoteAdvisor
from ilp_tactics.search.equational.fitting import ProofChain, extract_chain, fit_model
from ilp_tactics.search.equational.models import EquationalModel
from ilp_tactics.search.equational.theories import list_equational_goals

# Steps and not seconds, so that each run learns the same model.
TRAINING_BUDGET = Budget(steps=400_000)
_WALKS_PER_PROOF = 3
_DETOURS_PER_GOAL = 2


@dataclass(frozen=True)
class Solved:
    """A problem with a proof. Its training data is computed once, for all folds."""

    problem: Problem
    trace: Trace

    @cached_property
    def chain(self) -> ProofChain:
        return extract_chain(self.problem, verify_proof(self.trace))

    @cached_property
    def on_proof(self) -> list[distances.DistanceExample]:
        return distances.list_proof_examples(self.trace)

    @cached_property
    def synthetic(self) -> list[distances.DistanceExample]:
        rng = random.Random(str(self.trace.steps[0]))
        return [
            *distances.iter_detour_examples(self.problem, self.on_proof, _DETOURS_PER_GOAL, rng),
            *distances.list_walk_examples(self.problem, _WALKS_PER_PROOF, rng),
        ]


def learn_model(
    solved: Sequence[Solved], macros: bool = True, prices: bool = True
) -> EquationalModel:
    return fit_model([entry.chain for entry in solved], macros, prices)


def learn_rote(solved: Sequence[Solved]) -> RoteAdvisor:
    return RoteAdvisor(*entry.on_proof for entry in solved)


def learn_xgboost(solved: Sequence[Solved]) -> XGBoostAdvisor:
    examples = [example for entry in solved for example in entry.on_proof + entry.synthetic]
    bounded = [(goal, distance) for goal, distance in examples if distance <= DISTANCE_BOUND + 1]
    if not bounded:
        raise UsageError("no proof is a chain of rewrites, so XGBoost has no training examples")
    return XGBoostAdvisor.train(bounded)


def cross_validate(
    problems: Inputs,
    learner: Callable[[Sequence[Solved]], EquationalModel | Advisor] = learn_model,
    *,
    folds: int = 10,
    solved: Sequence[Solved] | None = None,
    time_limit: float | None = None,
    step_limit: int | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[Result]:
    """One result a problem, from a search guided by what was learned from the other folds.

    The proofs to learn from are `solved`, or else those that the untrained search finds.
    """
    loaded, batch = read_problems(problems), Batch(retry_lost=True, **workers)
    if solved is None:
        solved = solve_problems(loaded, make_guided_job(TRAINING_BUDGET, None), batch)
    results: dict[int, Result] = {}
    for number, fold in enumerate(filter(None, split_into_folds(loaded, folds)), 1):
        tested = [loaded[index] for index in fold]
        job = make_guided_job(
            Budget(time_limit, step_limit), learner(remove_solved(solved, tested))
        )
        results.update(zip(fold, batch.collect(job, tested, f"fold {number}"), strict=True))
    return [results[index] for index in range(len(loaded))]


def remove_solved(solved: Sequence[Solved], problems: Sequence[Problem]) -> list[Solved]:
    goals = {clause for problem in problems for clause in list_equational_goals(problem)}
    return [entry for entry in solved if goals.isdisjoint(list_equational_goals(entry.problem))]


def solve_problems(problems: Sequence[Problem], job: ProveJob, batch: Batch) -> list[Solved]:
    results = batch.collect(job, problems, "proving")
    return [Solved(p, r.trace) for p, r in zip(problems, results, strict=True) if r.trace]


def make_guided_job(budget: Budget, guide: EquationalModel | Advisor | None) -> ProveJob:
    """A model guides the default search, and an advisor the paper's."""
    if isinstance(guide, EquationalModel):
        return ProveJob(budget, "equational", model=Model(equational=guide))
    return ProveJob(budget, "equational", advisor=guide)
