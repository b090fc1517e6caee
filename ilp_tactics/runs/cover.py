"""`cover`: run a program alone on each problem."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack

from ilp_tactics.engine import prolog
from ilp_tactics.errors import IllSortedProofError, OutOfTimeError
from ilp_tactics.files.inputs import Inputs, Item, list_items, load_item_problem, read_program
from ilp_tactics.files.outputs import reject_data_replacement, reject_overwrite
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.limits import Budget, limit_time
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.variable_names import format_goal
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import certify_proof
from ilp_tactics.search.answers import extract_answer, find_question
from ilp_tactics.search.outcomes import Outcome, Status
from ilp_tactics.search.programs.clause_proofs import NO_PROOF_FOUND, ProvingTactic
from ilp_tactics.search.programs.coverage import Detail, refine_stuck_goal, run_program
from ilp_tactics.search.programs.evaluation import needs_hypotheses
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.listing import format_rule, get_helper_names
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.formats.prolog.program_writer import format_program
lazy from ilp_tactics.runs.reports import report_coverage
lazy from ilp_tactics.search.programs.failed_runs import format_failed_run, trace_failed_run

_MAX_UNUSED_LISTED = 20


def cover(
    program: Program | StrPath,
    problems: Inputs,
    *,
    time_limit: float | None = None,
    step_limit: int | None = None,
    traces: StrPath | None = None,
    with_proofs: bool = False,
    explain: bool = False,
    results: StrPath | None = None,
    report: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[Result]:
    """One result a problem: `proved`, `failed`, `out_of_budget` or `error`.

    With `traces` or `with_proofs`, each run is expanded into a checked proof, the result's trace.
    With `explain`, a run that finds no proof has its steps in the result's `explanation`.
    """
    with_proofs = with_proofs or traces is not None
    job = CoverJob(read_program(program), Budget(time_limit, step_limit), with_proofs, explain)
    batch = Batch(results=results, traces=traces, **workers)
    items = list_items(problems, [results, report], traces)
    reject_overwrite([results, report], [program, *items])
    reject_data_replacement([report])
    cover_results = batch.collect(job, items, "covering")
    if report is not None:
        report_coverage(report, job.program, items, cover_results)
    return cover_results


@dataclass(frozen=True)
class CoverJob(Job):
    program: Program
    budget: Budget = Budget()
    with_proofs: bool = False
    explain: bool = False

    @cached_property
    def tactic(self) -> ProvingTactic:
        return ProvingTactic(self.program)

    @cached_property
    def default_budget(self) -> Budget:
        return get_default_budget(self.program)

    def describe_settings(self) -> str:
        return f"cover {'explain ' * self.explain}{self.budget} {format_program(self.program)}"

    def prepare(self) -> None:
        prolog.start_engine(
            "tactics/compiler"
            if compute_guarantees(self.program).compiled
            else "tactics/meta_interpreter"
        )

    def run(self, item: Item) -> Result:
        budget = self.budget.or_else(self.default_budget)
        with limit_time(budget.seconds):
            problem = load_item_problem(item)
            active = self.tactic.activate(problem)
            # A program runs without sorts, so only the kernel can tell that a run respects them.
            # Case splits and congruence closure draw inferences that no clause's derivation covers.
            needs_proof = (
                self.with_proofs or problem.is_many_sorted or needs_hypotheses(self.program)
            )
            detail = Detail.PROOF if needs_proof else Detail.STUCK_GOAL
            outcome = run_program(active, problem, budget.steps, detail)
            result = make_coverage_result(problem, refine_stuck_goal(active, problem, outcome))
            if result.ok and not needs_proof and find_question(problem):
                # An answer is read off a proof. The verdict stands if there is no time for one.
                with suppress(OutOfTimeError):
                    rerun = run_program(active, problem, budget.steps, Detail.PROOF)
                    result.answer = make_coverage_result(problem, rerun).answer
        if self.explain and outcome.status is not Status.PROVED:
            run = trace_failed_run(active, problem, outcome.status, outcome.steps, budget.seconds)
            result.explanation = format_failed_run(run)
        unused = self._describe_clauses(active.unused) or None
        return replace(result, unused=unused, trace=result.trace if self.with_proofs else None)

    def _describe_clauses(self, numbers: tuple[int, ...]) -> list[str]:
        names = []
        for number in numbers[:_MAX_UNUSED_LISTED]:
            clause = self.program.clauses[number]
            location = f"line {clause.line}" if clause.line else f"clause {number + 1}"
            text = format_rule(clause.rule, get_helper_names(self.program.helpers))
            cause = NO_PROOF_FOUND if self.tactic.needs_proof(number) else clause.refusal
            reason = f" ({cause})" if cause else ""
            names.append(f"{location}: {' '.join(text.split())}{reason}")
        if len(numbers) > len(names):
            names.append(f"and {len(numbers) - len(names)} more")
        return names


def get_default_budget(program: Program) -> Budget:
    guarantees = compute_guarantees(program)
    steps = None if guarantees.terminates else 20_000_000 if guarantees.compiled else 1_000_000
    return Budget(seconds=10, steps=steps)


def make_coverage_result(problem: Problem, outcome: Outcome) -> Result:
    try:
        proof = outcome.trace and certify_proof(outcome.trace, problem)
    except IllSortedProofError as error:
        message = f"the run is no proof: {error}"
        return Result(
            problem.name, Status.FAILED, steps=outcome.steps, size=problem.size, message=message
        )
    return Result(
        problem.name,
        outcome.status,
        steps=outcome.steps,
        size=problem.size,
        stuck=outcome.stuck and format_goal(outcome.stuck, problem),
        answer=extract_answer(proof, problem) if proof else None,
        trace=proof.trace if proof else None,
    )
