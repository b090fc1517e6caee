"""`prove`: search for proofs, and report only those that the checker accepts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

from ilp_tactics.errors import UsageError
from ilp_tactics.files.inputs import (
    Inputs,
    Item,
    Programs,
    list_items,
    load_item_problem,
    read_programs,
)
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.guidance.model_directory import ModelDirectory
from ilp_tactics.limits import Budget, get_seconds_left, limit_time
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import certify_proof
from ilp_tactics.runs.training.models import Model, load_advisor, read_model
from ilp_tactics.search.answers import extract_answer
from ilp_tactics.search.eprover import find_eprover
from ilp_tactics.search.equational.advised import AdvisedSearch
from ilp_tactics.search.equational.advisors import Advisor
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.portfolio import Portfolio
from ilp_tactics.search.programs.clause_proofs import ProvingTactic
from ilp_tactics.search.strategy import SearchResult, StopReason
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.formats.prolog.program_writer import format_program

DEFAULT_BUDGET = Budget(seconds=10)
PROVERS = ("auto", "connection", "mcts", "equational", "eprover")


def prove(
    problems: Inputs,
    *,
    prover: str = "auto",
    tactic: Programs | None = None,
    model: Model | StrPath | None = None,
    advisor: Advisor | str | None = None,
    paramodulation: bool = False,
    time_limit: float | None = None,
    step_limit: int | None = None,
    traces: StrPath | None = None,
    results: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[Result]:
    """One result a problem, with its SZS status and, if it is proved, its checked trace."""
    job = make_prove_job(
        Budget(time_limit, step_limit), prover, paramodulation, tactic, model, advisor
    )
    batch = Batch(results=results, traces=traces, **workers)
    return batch.collect(job, list_items(problems, [results], traces), "proving")


@dataclass(frozen=True)
class ProveJob(Job):
    budget: Budget = Budget()
    prover: str = "auto"
    paramodulation: bool = False
    model: Model = Model()
    advisor: Advisor | None = None
    programs: tuple[Program, ...] = ()

    def __post_init__(self) -> None:
        if self.prover not in PROVERS:
            raise UsageError(f"the prover is one of {', '.join(PROVERS)}, not {self.prover!r}")
        if self.prover == "eprover":
            find_eprover()

    @cached_property
    def tactics(self) -> list[Tactic]:
        """Those of `programs`, or else the model's."""
        given = [ProvingTactic(program, index) for index, program in enumerate(self.programs)]
        return [*given] if given or not self.model.tactic else [Tactic(self.model.tactic)]

    def describe_settings(self) -> str:
        return "".join([repr(self), *map(format_program, self.programs)])

    @property
    def portfolio(self) -> Portfolio:
        return Portfolio(self.prover, self.model.guide, self.model.equational, self.model.lemmas)

    def prepare(self) -> None:
        self.portfolio.load_modules()
        self.model.prepare()

    def run(self, item: Item) -> Result:
        budget = self.budget.or_else(DEFAULT_BUDGET)
        with limit_time(budget.seconds):
            problem = load_item_problem(item)
            outcome = self.search(problem, budget.steps)
            szs = _get_szs_status(problem, outcome)
            result = Result(problem.name, outcome.status, steps=outcome.steps, szs=szs)
            result.counterexample = outcome.counterexample
            if outcome.trace:
                proof = certify_proof(outcome.trace, problem)
                result.trace, result.answer = proof.trace, extract_answer(proof, problem)
        return result

    def search(self, problem: Problem, steps: int | None) -> SearchResult:
        strategy = self.portfolio if self.advisor is None else AdvisedSearch(self.advisor)
        return strategy.search(self.build_matrix(problem), steps)

    def build_matrix(self, problem: Problem) -> Matrix:
        paramodulation = self.paramodulation or self.model.paramodulation
        return Matrix(problem, paramodulation, self.tactics, self.model.ranker)

    def make_unfinished_result(
        self, item: Item, status: Status, message: str | None = None
    ) -> Result:
        result = super().make_unfinished_result(item, status, message)
        result.szs = "Error" if status is Status.ERROR else "Timeout"
        return result


def make_prove_job(
    budget: Budget,
    prover: str,
    paramodulation: bool,
    tactic: Programs | None,
    model: Model | StrPath | None,
    advisor: Advisor | str | None = None,
) -> ProveJob:
    """`tactic`, if given, replaces the tactic of `model`."""
    if isinstance(advisor, str):
        store = None if model is None or isinstance(model, Model) else ModelDirectory(model)
        advisor = load_advisor(advisor, store.get_best_round_directory() if store else None)
    elif not isinstance(advisor, Advisor | None):
        raise UsageError("an advisor needs a method distances(goals)")
    if not isinstance(model, Model):
        model = Model() if model is None else read_model(model)
    if prover in ("connection", "mcts", "eprover") and (model.equational or advisor is not None):
        raise UsageError(f"the {prover} prover takes no advisor and no equational model")
    if advisor is not None:
        prover = "equational"
    if (programs := read_programs(tactic)) and prover in ("equational", "eprover"):
        raise UsageError(f"the {prover} prover takes no tactic")
    return ProveJob(budget, prover, paramodulation, model.select_parts(prover), advisor, programs)


def _get_szs_status(problem: Problem, outcome: SearchResult) -> str:
    if outcome.trace is not None:
        if not problem.has_conjecture:
            return "Unsatisfiable"
        used_goals = set(outcome.trace.clauses).intersection(problem.goals)
        return "Theorem" if used_goals.difference(problem.axioms) else "ContradictoryAxioms"
    if outcome.stop_reason is StopReason.SATISFIABLE:
        return "CounterSatisfiable" if problem.has_conjecture else "Satisfiable"
    return "Timeout" if get_seconds_left() <= 0 else "GaveUp"
