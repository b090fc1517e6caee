"""`--report`: the page for a run of `learn`, and the one for a run of `cover`."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ilp_tactics.errors import InputError, OutOfTimeError
from ilp_tactics.files.inputs import Item, get_item_name, load_item_problem
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.learning.explanations import SAMPLES_PER_CLAUSE, sample_instances
from ilp_tactics.learning.specialize import make_step_rule, specialize
from ilp_tactics.limits import limit_time
from ilp_tactics.logic.clauses import Rule
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.replay import iter_selected_goals
from ilp_tactics.proofs.traces import Extension, Trace
from ilp_tactics.report.content import ReportContent, sort_by_size, write_report
from ilp_tactics.runs.cover import CoverJob
from ilp_tactics.runs.learning.summary import LearningSummary
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.programs.failed_runs import FailedRun, trace_failed_run
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.libraries import FACT
from ilp_tactics.tactics.programs import Program

_MAX_SAMPLED_RUNS = 100
_MAX_SAMPLED_STEPS = 1000
_MAX_FAILED_RUNS = 20
_FAILED_RUN_SECONDS = 10


def report_learning(path: StrPath, learned: LearningSummary, items: Sequence[Item]) -> None:
    program = learned.program
    kept = {clause.rule for clause in program.clauses}
    pruned = [clause for clause in learned.candidates.clauses if clause.rule not in kept]
    metrics = {"Proofs": f"{learned.proof_count:,}", "Pruned clauses": f"{len(pruned):,}"}
    if savings := learned.savings:
        share = savings.saved / savings.steps
        metrics[f"Steps saved in {savings.proofs:,} training proofs"] = f"{share:.1%}"
    content = ReportContent(
        "What was learned",
        program,
        learned.coverage,
        learned.reasons,
        learned.samples,
        _iter_failed_runs(CoverJob(program), items, learned.coverage),
        learned.candidates,
        pruned,
        learned.lemma_origins,
        learned.guards,
        metrics,
    )
    write_report(path, content)


def report_coverage(
    path: StrPath, program: Program, items: Sequence[Item], results: Sequence[Result]
) -> None:
    """Write the report. Sample instances are not stored, so a few short runs are repeated."""
    items_by_name = {get_item_name(item): item for item in items}
    short = [
        r for r in results if r.ok and r.steps <= _MAX_SAMPLED_STEPS and r.input in items_by_name
    ]
    short.sort(key=lambda result: (result.steps, result.input))
    job = CoverJob(program, with_proofs=True)
    reruns = (
        job.run_guarded(items_by_name[r.input])
        for r in short[:: len(short) // _MAX_SAMPLED_RUNS + 1]
    )
    proofs = [result.trace for result in reruns if result.trace]
    samples = (
        _sample_library_instances(job.tactic, proofs)
        if program.tactics
        else sample_instances(program, proofs)
    )
    reasons = {clause.rule: "kept in the given program" for clause in program.clauses}
    runs = _iter_failed_runs(job, items, results)
    write_report(
        path, ReportContent("What the program covers", program, results, reasons, samples, runs)
    )


def _iter_failed_runs(
    job: CoverJob, items: Sequence[Item], results: Sequence[Result]
) -> Iterator[tuple[str, FailedRun]]:
    """Repeat the failed runs on the smallest problems, as many as the count and the time allow."""
    items_by_name = {get_item_name(item): item for item in items}
    failed = [
        result
        for result in sort_by_size(results)
        if result.status in (Status.FAILED, Status.OUT_OF_BUDGET)
        and result.stuck
        and result.input in items_by_name
    ]
    deadline = time.monotonic() + _FAILED_RUN_SECONDS
    for result in failed[:_MAX_FAILED_RUNS]:
        try:
            with limit_time(_FAILED_RUN_SECONDS):
                problem = load_item_problem(items_by_name[result.input])
                active = job.tactic.activate(problem)
        except InputError, OutOfTimeError:  # an input of `learn` may be a trace
            continue
        run = trace_failed_run(active, problem, result.status, result.steps, _FAILED_RUN_SECONDS)
        yield result.input, run
        if time.monotonic() > deadline:
            return


def _sample_library_instances(tactic: Tactic, proofs: Sequence[Trace]) -> dict[Rule, list[Rule]]:
    samples: dict[Rule, dict[Rule, None]] = defaultdict(dict)
    for trace in proofs:
        active = tactic.activate(trace.problem())
        origins = {
            use.derivation[0]: active.get_library_index(n) for n, use in active.derived.items()
        }
        for goal, step in iter_selected_goals(trace):
            if isinstance(step, Extension) and origins.get(step, FACT) != FACT:
                instance = specialize(goal, make_step_rule(goal, step))
                samples[tactic.program.clauses[origins[step]].rule][instance] = None
    return {rule: list(instances)[:SAMPLES_PER_CLAUSE] for rule, instances in samples.items()}
