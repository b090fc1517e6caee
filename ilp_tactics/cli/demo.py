"""`ilp-tactics demo`"""

import time
from argparse import Namespace
from collections.abc import Sequence

from ilp_tactics.cli.console import open_batch
from ilp_tactics.cli.demo_problems import (
    make_arithmetic_problem,
    make_cancellation_problem,
    make_small_problems,
)
from ilp_tactics.cli.learn import format_learning_summary
from ilp_tactics.formats.sources import Source
from ilp_tactics.runs.check import check
from ilp_tactics.runs.cover import cover
from ilp_tactics.runs.learn import learn_in_detail
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.outcomes import Status
from ilp_tactics.tactics.programs import Program


def main(arguments: Namespace) -> int:
    succeeded = [_demonstrate_arithmetic(arguments), _demonstrate_lemmas(arguments)]
    return 0 if all(succeeded) else 1


def _learn_program(arguments: Namespace, problems: Sequence[Source]) -> Program:
    started = time.perf_counter()
    with open_batch(arguments) as batch:
        learned = learn_in_detail(problems, None, "auto", ProveJob(), batch)
    seconds = time.perf_counter() - started
    print(*format_learning_summary(learned), f"That took {seconds:.1f} s\n", sep="\n")
    return learned.program


def _demonstrate_lemmas(arguments: Namespace) -> bool:
    problems = [make_cancellation_problem(1 + seed % 3, seed) for seed in range(18)]
    print(
        "\nThe axioms of an abelian group are not yet a program. Learning from problems such as\n"
    )
    print(problems[1].text)
    program = _learn_program(arguments, problems)
    (proved,) = cover(program, make_cancellation_problem(100), with_proofs=True)
    (verdict,) = check(proved.trace or [])
    print(f"{proved.input} as a proof of {verdict.steps} steps: {verdict.status}")
    return verdict.ok


def _demonstrate_arithmetic(arguments: Namespace) -> bool:
    problems = make_small_problems()
    print(f"Learning from {len(problems)} sums and products of numbers under 10, such as\n")
    print(make_arithmetic_problem("mul", 2, 3).text)
    program = _learn_program(arguments, problems)
    print(program)

    print("Problems that it has not seen, the last of them false:")
    as_expected = True
    for operator, left, right, error in [
        ("plus", 700, 300, 0),
        ("mul", 100, 100, 0),
        ("mul", 300, 300, 0),
        ("mul", 50, 50, 1),
    ]:
        (result,) = cover(program, make_arithmetic_problem(operator, left, right, error))
        where = f" at {result.stuck}" if result.stuck else ""
        print(f"  {result.input}: {result.status}{where} ({result.seconds:.3f} s)")
        as_expected &= result.status is (Status.FAILED if error else Status.PROVED)

    (proved,) = cover(program, make_arithmetic_problem("mul", 30, 30), with_proofs=True)
    (verdict,) = check(proved.trace or [])
    print(f"\n{proved.input} as a proof of {verdict.steps} steps: {verdict.status}")
    return as_expected and verdict.ok
