"""`ilp-tactics cover`"""

from argparse import Namespace

from ilp_tactics.cli.console import (
    format_answer_lines,
    list_command_items,
    read_budget,
    run_command,
)
from ilp_tactics.files.inputs import read_program
from ilp_tactics.files.outputs import reject_data_replacement, reject_overwrite
from ilp_tactics.parallel.results import Result
from ilp_tactics.runs.cover import CoverJob
from ilp_tactics.search.programs.clause_proofs import NO_PROOF_FOUND
lazy from ilp_tactics.runs.reports import report_coverage


def main(arguments: Namespace) -> int:
    program = read_program(arguments.program)
    job = CoverJob(program, read_budget(arguments), arguments.traces is not None, arguments.explain)
    reported_clauses: set[str] = set()

    def describe_result(result: Result) -> list[str]:
        lines = [
            f"{_describe_cause(clause)} {result.input}: {arguments.program} {clause}"
            for clause in result.unused or ()
            if clause not in reported_clauses
        ]
        reported_clauses.update(result.unused or ())
        if not result.ok and not result.message:
            location = f" at {result.stuck}" if result.stuck else ""
            lines.append(f"{result.input}: {result.status.replace('_', ' ')}{location}")
        if result.explanation:
            lines += [f"  {line}" for line in result.explanation.split("\n")]
        return lines + format_answer_lines(result)

    if arguments.report is None:
        return run_command(arguments, job, "covering", describe_result)
    items = list_command_items(arguments)
    reject_overwrite([arguments.results, arguments.report], [arguments.program, *items])
    reject_data_replacement([arguments.report])
    results: list[Result] = []
    status = run_command(arguments, job, "covering", describe_result, results, items)
    report_coverage(arguments.report, program, items, results)
    return status


def _describe_cause(clause: str) -> str:
    """A clause whose proof search has failed may still follow, and its entry says so."""
    return "not used on" if NO_PROOF_FOUND in clause else "not used, as it does not follow from"
