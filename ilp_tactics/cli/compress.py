"""`ilp-tactics compress`"""

from argparse import Namespace

from ilp_tactics.cli import check
from ilp_tactics.cli.console import run_command
from ilp_tactics.files.inputs import read_program
from ilp_tactics.parallel.results import Result
from ilp_tactics.runs.compress import CompressJob


def main(arguments: Namespace) -> int:
    before = after = 0

    def describe_result(result: Result) -> str | None:
        nonlocal before, after
        before, after = before + result.steps, after + (result.steps_after or 0)
        return check.describe_result(result)

    job = CompressJob(program=read_program(arguments.program))
    status = run_command(arguments, job, "compressing", describe_result)
    if before:
        print(f"% {before} steps become {after}: {1 - after / before:.1%} removed")
    return status
