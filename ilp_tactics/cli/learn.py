"""`ilp-tactics learn`"""

import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from ilp_tactics.cli.console import (
    list_command_items,
    open_batch,
    print_lines,
    print_results,
    read_budget,
)
from ilp_tactics.files.outputs import reject_overwrite
from ilp_tactics.learning.theory.hints import describe_hint
from ilp_tactics.learning.theory.state import InducedGuard
from ilp_tactics.logic.clauses import Rule
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.parallel.batch import Progress
from ilp_tactics.parallel.results import Result, format_summary
from ilp_tactics.runs.learn import LearningInterrupted, learn_in_detail, make_theory_options
from ilp_tactics.runs.learning.diagnosis import Diagnosis
from ilp_tactics.runs.learning.summary import EarlyStop, LearningSummary, Savings
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.outcomes import Status
from ilp_tactics.tactics.analysis.guarantees import describe_guarantee
from ilp_tactics.tactics.listing import format_rule

_MAX_NAMES = 10
_LOG_INTERVAL_SECONDS = 10


def main(arguments: Namespace) -> int:
    reject_overwrite([arguments.output, arguments.report], arguments.hint)
    options = make_theory_options(arguments.hint, arguments.total_time_limit)
    prover = ProveJob(read_budget(arguments), arguments.prover, arguments.paramodulation)
    items, stream = list_command_items(arguments), sys.stderr if arguments.json else sys.stdout
    try:
        with open_batch(arguments) as batch:
            logged = replace(batch, progress=batch.progress or _make_progress_logger())
            learned = learn_in_detail(
                items, arguments.output, arguments.method, prover, logged, arguments.report, options
            )
    except LearningInterrupted as interrupt:
        print_lines(*_format_early_stop(interrupt.summary), file=sys.stderr)
        raise
    counts = print_results(learned.inputs, arguments.json, _describe_result)
    if learned.early_stop:
        print_lines(*_format_early_stop(learned), file=stream)
        return 2 if counts[Status.ERROR] else int(not learned.covers_some_problem)
    lines = [format_summary(counts), *format_learning_summary(learned), f"Wrote {learned.output}"]
    print_lines(*lines, file=stream)
    return 2 if counts[Status.ERROR] else int(not learned.covers_some_problem)


def _make_progress_logger() -> Progress:
    """Where there is no terminal for a progress bar, a long run prints a line at intervals."""
    last_time = time.monotonic()

    def log_progress(stage: str, done: int, total: int) -> None:
        nonlocal last_time
        if time.monotonic() - last_time >= _LOG_INTERVAL_SECONDS:
            print_lines(f"ilp-tactics: {stage} ({done} of {total})", file=sys.stderr)
            last_time = time.monotonic()

    return log_progress


def _describe_result(result: Result) -> str | None:
    return f"invalid, and skipped: {result.message}" if result.status is Status.INVALID else None


def format_learning_summary(learned: LearningSummary) -> list[str]:
    if learned.savings:
        return _format_library_lines(learned, learned.savings)
    covered = learned.problem_count - len(learned.uncovered)
    pruned = len(learned.candidates) > len(learned.program)
    return [
        f"Learned {len(learned.program)} clauses from {learned.proof_count} proofs"
        + (f" ({len(learned.candidates)} before pruning)" if pruned else ""),
        *_format_list("  lemma", _describe_lemmas(learned)),
        *_format_list("  guard", [_describe_guard(guard) for guard in learned.guards]),
        *_format_list(
            "  hint not proved, and skipped", [*map(describe_hint, learned.unproved_hints)]
        ),
        *describe_guarantee(learned.program).splitlines(),
        f"The program covers {covered} of its {learned.problem_count} training problems",
        *([_format_held_out_line(learned)] if learned.held_out else []),
        *_format_list("  not covered", learned.uncovered),
        *(_format_diagnosis(learned.diagnosis) if learned.diagnosis else ()),
    ]


def _describe_lemmas(learned: LearningSummary) -> list[str]:
    """The lemmas that are clauses of the program, and not those that only their proofs use."""
    sources = {*clause.sources for clause in learned.program.clauses}
    return [
        f"{lemma.clauses[0]}  (from {origin.source})"
        for lemma in learned.program.lemmas
        if lemma.name in sources and (origin := learned.lemma_origins.get(lemma.name))
    ]


def _describe_guard(guard: InducedGuard) -> str:
    return " ".join(
        line.strip() for line in format_rule(Rule(guard.rule.head, guard.tests)).splitlines()
    )


def _format_diagnosis(diagnosis: Diagnosis) -> list[str]:
    return [
        *_format_list(
            "Stuck at", [make_skolem_abbreviator()(str(x)) for x in diagnosis.stuck_goals]
        ),
        *_format_list("Axiom left out", diagnosis.unused_axioms),
        *_format_list("No prover solved", diagnosis.unsolved),
        *_format_list("To try", diagnosis.suggestions),
    ]


def _format_list(label: str, texts: Sequence[str]) -> list[str]:
    lines = [f"{label}: {text}" for text in texts[:_MAX_NAMES]]
    return lines + [f"  and {len(texts) - _MAX_NAMES} more"] * (len(texts) > _MAX_NAMES)


def _format_early_stop(learned: LearningSummary) -> list[str]:
    cause = (
        "at the total time limit" if learned.early_stop is EarlyStop.TIMEOUT else "by an interrupt"
    )
    if learned.output is None:
        return [f"Stopped {cause}, before there was a program to write"]
    covered, tested = learned.tested_coverage
    result = (
        f"covers {covered} of {tested} tested problems"
        if tested
        else f"is from {learned.proof_count} proofs"
    )
    return [f"Stopped {cause}. The best program so far {result}", f"Wrote {learned.output}"]


def _format_held_out_line(learned: LearningSummary) -> str:
    covered = len(set(learned.held_out) - set(learned.uncovered))
    return f"  including {covered} of the {len(learned.held_out)} largest, which gave no proofs"


def _format_library_lines(learned: LearningSummary, savings: Savings) -> list[str]:
    tactics = learned.program.tactics
    return [
        f"Learned a library of {len(tactics)} tactics, with {len(learned.program)} clauses, "
        f"from {learned.proof_count} proofs",
        f"In {savings.proofs} of these proofs it saves {savings.saved} of {savings.steps} steps",
        *(f"{tactic.saved:>9}  {tactic.name}" for tactic in tactics[:_MAX_NAMES]),
        "A library shortens proofs; to cover whole problems of one theory, use --method theory",
    ]
