"""`ilp-tactics prove`"""

from argparse import Namespace

from ilp_tactics.cli.console import format_answer_lines, read_budget, run_command
from ilp_tactics.parallel.results import Result
from ilp_tactics.runs.prove import make_prove_job


def main(arguments: Namespace) -> int:
    guidance_options = arguments.tactic, arguments.model, arguments.advisor
    job = make_prove_job(
        read_budget(arguments), arguments.prover, arguments.paramodulation, *guidance_options
    )
    return run_command(arguments, job, "proving", _format_result)


def _format_result(result: Result) -> list[str]:
    values = [f"{name} = {value}" for name, value in (result.counterexample or {}).items()]
    detail = f" : {', '.join(values)}" if values else ""
    return [f"% SZS status {result.szs} for {result.input}{detail}", *format_answer_lines(result)]
