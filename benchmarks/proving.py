"""How many problems the provers prove, and how fast the tree search is.

    python benchmarks/proving.py time DATA/m2k --every 10 [--model DIR] [--leancop DIR] [--eprover]
    python benchmarks/proving.py parts DATA/lcl --every 3 --model DIR --provers auto eprover
    python benchmarks/proving.py ablation DATA/m2k --every 10 --model DIR
    python benchmarks/proving.py nodes DATA/robinson/train --every 5
    python benchmarks/proving.py train DATA/m2k --every 10 --model DIR

The sample is every n-th file in name order. `train` trains on all the other files.
"""

import argparse
import os
import subprocess
from dataclasses import replace
from pathlib import Path

from timing import is_proved_by_e

import ilp_tactics
from ilp_tactics.cli.main import run_cli
from ilp_tactics.files.inputs import list_items

LEANCOP = (
    "assert(prolog(swi)), assert(proof(compact)), consult(leancop_main),"
    "getenv('PROBLEM', File), getenv('LIMIT', Text), atom_number(Text, Seconds),"
    "alarm(Seconds, throw(too_late), _),"
    "leancop_main(File, [conj,cut,comp(7)], Result),"
    "memberchk(Result, ['Theorem', 'Unsatisfiable']), writeln(in_time), flush_output"
)


def count_proved(sample, arguments, **options):
    results = ilp_tactics.prove(sample, jobs=arguments.jobs, **options)
    errors = [result.message for result in results if result.status == "error"]
    if errors:
        raise SystemExit("\n".join(errors))
    return sum(result.ok for result in results)


def is_proved_by_leancop(problem, arguments):
    """Its time limit leaves out starting Prolog and loading leanCoP, as ours does."""
    environment = os.environ | {"PROBLEM": os.path.abspath(problem), "LIMIT": str(arguments.time)}
    command = [arguments.swipl, "-q", "-g", LEANCOP, "-t", "halt(1)"]
    try:
        output = subprocess.run(
            command,
            cwd=arguments.leancop,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=arguments.time + 1,
        ).stdout
    except (
        subprocess.TimeoutExpired
    ) as timeout_error:  # Prolog can hang as it halts with an alarm set
        output = timeout_error.stdout or b""
    return b"in_time" in output


def measure_equal_time(sample, arguments):
    for prover in arguments.provers:
        count = count_proved(sample, arguments, prover=prover, time_limit=arguments.time)
        yield f"--prover {prover}", count
        if arguments.model:
            options = {"prover": prover, "model": arguments.model, "time_limit": arguments.time}
            yield "  with --model", count_proved(sample, arguments, **options)
    if arguments.leancop:
        yield "leanCoP", sum(is_proved_by_leancop(problem, arguments) for problem in sample)
    if arguments.eprover:
        yield "E", sum(is_proved_by_e(problem, arguments.time) for problem in sample)


def measure_parts(sample, arguments):
    """Each of --parts alone, whether or not validation has kept it."""
    whole = replace(ilp_tactics.read_model(arguments.model), excluded=())
    for prover in arguments.provers:
        for part in arguments.parts:
            options = {"model": whole.keep_parts([part]), "time_limit": arguments.time}
            yield f"{prover}, {part}", count_proved(sample, arguments, prover=prover, **options)


def measure_ablation(sample, arguments):
    both = replace(ilp_tactics.read_model(arguments.model), excluded=())
    for name, model in [
        ("none", replace(both, tactic=None, guide=None)),
        ("guidance", replace(both, tactic=None)),
        ("tactics", replace(both, guide=None)),
        ("both", both),
    ]:
        yield (
            name,
            count_proved(sample, arguments, prover="mcts", model=model, step_limit=arguments.steps),
        )


def measure_nodes(sample, arguments):
    results = ilp_tactics.prove(sample, prover="mcts", time_limit=arguments.time, jobs=1)
    seconds = sum(result.seconds for result in results)
    yield "nodes a second", round(sum(result.steps for result in results) / seconds)
    yield "proved", sum(result.ok for result in results)


def main():
    tables = {
        "time": measure_equal_time,
        "ablation": measure_ablation,
        "nodes": measure_nodes,
        "parts": measure_parts,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=[*tables, "train"])
    parser.add_argument("directory", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--time", type=float, default=1, help="seconds a problem")
    parser.add_argument("--steps", type=int, default=1000, help="steps a problem, for ablation")
    parser.add_argument("--provers", nargs="*", default=["auto", "connection"])
    parser.add_argument("--parts", nargs="*", default=["lemmas", "ranker"])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--model")
    parser.add_argument("--leancop", metavar="DIR", help="a directory that holds leanCoP 2.1")
    parser.add_argument("--eprover", action="store_true", help="run E too")
    parser.add_argument("--swipl", default="swipl", help="the Prolog that runs leanCoP")
    arguments = parser.parse_args()
    if arguments.task in ("ablation", "parts", "train") and not arguments.model:
        parser.error(f"{arguments.task} needs --model")
    files = list_items(arguments.directory)
    sample = files[:: arguments.every]
    if arguments.task == "train":
        others = [file for index, file in enumerate(files) if index % arguments.every]
        raise SystemExit(
            run_cli(["train", *others, "-o", arguments.model, f"--jobs={arguments.jobs}"])
        )
    print(f"{len(sample)} problems")
    for name, value in tables[arguments.task](sample, arguments):
        print(f"{name:<22}{value:>8}", flush=True)


if __name__ == "__main__":
    main()
