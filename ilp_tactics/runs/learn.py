"""`learn`: from traces, and from problems that are proved first, to a program."""

import itertools
import os
import time
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Unpack

from ilp_tactics.errors import UsageError
from ilp_tactics.files.inputs import (
    Inputs,
    Item,
    list_items,
    load_item_problem,
    load_problem_or_source,
    read_problems,
    read_program,
)
from ilp_tactics.files.outputs import reject_data_replacement, reject_overwrite, write_atomically
from ilp_tactics.formats.loading import Kind, detect_kind
from ilp_tactics.formats.prolog.program_writer import format_program
from ilp_tactics.formats.sources import Source, StrPath, quote_dash, read_source
from ilp_tactics.learning import prune as pruning
from ilp_tactics.learning.explanations import explain_selection, sample_instances
from ilp_tactics.learning.paper import generalize
from ilp_tactics.learning.specialize import examples
from ilp_tactics.learning.theory.hints import Hint, describe_hint
from ilp_tactics.limits import Budget
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.check import CheckJob
from ilp_tactics.runs.cover import make_coverage_result
from ilp_tactics.runs.learning.engine import LearnerEngine
from ilp_tactics.runs.learning.library import learn_library, should_learn_library
from ilp_tactics.runs.learning.summary import EarlyStop, LearningSummary, make_no_input_error
from ilp_tactics.runs.learning.theory import TheoryOptions, learn_theory
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.programs.coverage import Detail, run_program
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.runs.reports import report_learning

type HintInput = StrPath | Source | Program

METHODS = ("auto", "theory", "library", "paper")
PROVING_STEPS = {"theory": 20_000, "library": 20_000, "paper": 100_000}
PRUNING_STEPS = 5_000


class LearningInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped the learner. `summary` describes the best program so far."""

    def __init__(self, summary: LearningSummary) -> None:
        super().__init__()
        self.summary = summary


def learn(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    method: str = "auto",
    prover: str = "auto",
    hints: Iterable[HintInput] = (),
    paramodulation: bool = False,
    time_limit: float | None = None,
    step_limit: int | None = None,
    total_time_limit: float | None = None,
    report: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> Program:
    """Learn a program, and write it to `output` if that is given. Bad inputs give a warning."""
    options = make_theory_options(hints, total_time_limit)
    job = ProveJob(Budget(time_limit, step_limit), prover, paramodulation)
    items = list_items(inputs, [output, report])
    learned = learn_in_detail(items, output, method, job, Batch(**workers), report, options)
    for result in learned.inputs:
        if result.message:
            warnings.warn(f"skipped {result.message}", stacklevel=2)
    for clause in learned.unproved_hints:
        warnings.warn(
            f"skipped the hint {describe_hint(clause)}, which was not proved", stacklevel=2
        )
    return learned.program


def make_theory_options(
    hints: Iterable[HintInput], total_time_limit: float | None
) -> TheoryOptions:
    """Read `hints`, and start the clock of `total_time_limit`."""
    seconds = Budget(total_time_limit).seconds
    deadline = None if seconds is None else time.monotonic() + seconds
    hints = [hints] if isinstance(hints, str | os.PathLike | Source | Program) else hints
    return TheoryOptions([*_read_hint(hint) for hint in hints], deadline)


def learn_in_detail(
    items: Sequence[Item],
    output: StrPath | None,
    method: str,
    prover: ProveJob,
    batch: Batch,
    report: StrPath | None = None,
    options: TheoryOptions = TheoryOptions(),  # noqa: B008
) -> LearningSummary:
    """The reasons and samples of a library are costly, and are found only for a `report`."""
    if method not in METHODS:
        raise UsageError(f"the method is one of {', '.join(METHODS)}, not {method!r}")
    reject_overwrite([output, report], items)
    reject_data_replacement([output, report])
    batch = replace(batch, retry_lost=True)
    if method == "auto":
        method = "library" if not options.hints and should_learn_library(items) else "theory"
    if method != "theory" and options.hints:
        raise UsageError(f"hints need the method theory, not {method}")
    if method == "paper" and options.deadline:
        raise UsageError("the method paper takes no total time limit")
    prover = replace(prover, budget=prover.budget.or_else(Budget(steps=PROVING_STEPS[method])))
    if method != "theory" and prover.prover == "auto":
        prover = replace(prover, prover="connection")
    if method == "library":
        learned = learn_library(items, prover, batch, report is not None, options.deadline)
    else:
        inputs = batch.collect(_ReadJob(), items, "reading")
        learned = _learn_from_inputs(inputs, method, prover, batch, options)
    if output is not None and (learned.program or not learned.early_stop):
        path = _choose_partial_path(output) if learned.early_stop else os.fspath(output)
        write_atomically(path, format_program(learned.program))
        learned = replace(learned, output=path)
    if learned.early_stop is EarlyStop.INTERRUPTED:
        raise LearningInterrupted(learned)
    if report is not None:
        report_learning(report, learned, items)
    return learned


def _read_hint(hint: HintInput) -> list[Hint]:
    """A program, or the clauses of a problem file's axioms."""
    if isinstance(hint, Program):
        return [hint]
    source = hint if isinstance(hint, Source) else read_source(quote_dash(hint))
    if detect_kind(source) is Kind.PROGRAM:
        return [read_program(source)]
    problem = load_item_problem(source)
    if problem.goals:
        raise UsageError(
            f"{problem.name}: state each hint as an axiom or a lemma, not a conjecture"
        )
    return [*problem.axioms]


def _choose_partial_path(output: StrPath) -> str:
    """An unfinished program does not replace an existing file: it gets a numbered name."""
    stem, extension = os.path.splitext(output)
    alternatives = (f"{stem}.partial{number or ''}{extension}" for number in itertools.count())
    return next(
        x for x in itertools.chain([os.fspath(output)], alternatives) if not os.path.isfile(x)
    )


def _learn_from_inputs(
    inputs: list[Result], method: str, prover: ProveJob, batch: Batch, options: TheoryOptions
) -> LearningSummary:
    """The result of each problem among `inputs` says afterwards whether it was proved."""
    traces: list[Trace] = [
        replace(trace, name=r.input) for r in inputs if r.status is Status.VALID for trace in r.data
    ]
    rows = [result for result in inputs if isinstance(result.data, Problem)]
    problems: list[Problem] = [row.data for row in rows]
    if not traces and not problems:
        raise make_no_input_error(inputs)
    if method == "paper":
        results = batch.collect(prover, problems, "proving")
        learned = _learn_by_paper(
            [*traces, *(x.trace for x in results if x.trace)], traces, problems
        )
    else:
        attempts: dict[str, Result] = {}
        engine = LearnerEngine(prover, attempts)
        learned = learn_theory(
            problems, traces, engine, options, batch.progress or _ignore_progress
        )
        results = [attempts.get(row.input, row) for row in rows]
    covered = {result.input for result in learned.coverage if result.ok}
    for row, result in zip(rows, results, strict=True):
        row.status = Status.PROVED if row.input in covered else result.status
        row.steps, row.message = result.steps, result.message
    return replace(learned, inputs=inputs)


def _learn_by_paper(
    traces: Sequence[Trace], imported: Sequence[Trace], problems: Sequence[Problem]
) -> LearningSummary:
    problems = [*(trace.problem() for trace in imported), *problems]
    candidates = generalize(examples(traces))
    program = pruning.prune(candidates, problems, is_covered)
    coverage = [
        make_coverage_result(
            x, run_program(_tactic(program).activate(x), x, PRUNING_STEPS, Detail.STUCK_GOAL)
        )
        for x in problems
    ]
    reasons, samples = explain_selection(candidates, program), sample_instances(candidates, traces)
    return LearningSummary(program, candidates, [], len(traces), coverage, reasons, samples)


def _ignore_progress(_stage: str, _done: int, _total: int) -> None:
    return


def prune(
    program: Program | StrPath, problems: Inputs, *, step_limit: int = PRUNING_STEPS
) -> Program:
    """Remove clauses as long as each covered problem stays covered within `step_limit` steps."""
    return pruning.prune(
        read_program(program), read_problems(problems), partial(is_covered, steps=step_limit)
    )


def is_covered(program: Program, problem: Problem, steps: int = PRUNING_STEPS) -> bool:
    outcome = run_program(_tactic(program).activate(problem), problem, steps, Detail.VERDICT)
    return outcome.status is Status.PROVED


_tactic = lru_cache(maxsize=4)(Tactic)


@dataclass(frozen=True)
class _ReadJob(Job):
    """The data of a result is a problem still to prove, or a list of checked traces."""

    def run(self, item: Item) -> Result:
        read = load_problem_or_source(item)
        if isinstance(read, Problem):
            return Result(read.name, Status.OUT_OF_BUDGET, data=read)
        return CheckJob(keep=True).run(read)
