"""`ilp-tactics check`"""

from argparse import Namespace

from ilp_tactics.cli.console import run_command
from ilp_tactics.parallel.results import Result
from ilp_tactics.runs.check import create_check_job
from ilp_tactics.search.outcomes import Status


def main(arguments: Namespace) -> int:
    return run_command(arguments, create_check_job(arguments.problem), "checking", describe_result)


def describe_result(result: Result) -> str | None:
    if result.status is Status.NO_PROOF:
        return f"no proof: {result.input}"
    return f"invalid: {result.message}" if result.status is Status.INVALID else None
