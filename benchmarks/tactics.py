"""Learning and running tactics, beside E and the paper's method.

usage: python benchmarks/tactics.py DATA [coverage] [paper] [theories] [speed] [growth] [regularity]

DATA holds robinson, binary and plcop. E (eprover) and swipl must be on PATH.
"""

import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from timing import main, print_table, time_command, time_process

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "examples"))

from disguise import disguise_problem
from generate import THEORIES, generate_problem_texts

import ilp_tactics
from ilp_tactics.cli.demo_problems import make_arithmetic_problem
from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import encode_goals
from ilp_tactics.formats.sources import Source
from ilp_tactics.search.programs.compiled import load_compiled
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees

SCANNING = Path(__file__).resolve().parent / "scanning.pl"
SETS = {"robinson": ("ra1", "ra2", "ra3"), "binary": ("rb1", "rb2", "rb3")}
E_WITH_ORDERING = ["eprover", "-s", "--cpu-limit=10", "-t", "LPO4", "--precedence=mul>plus>s>o"]
PAPER_STEPS = 5000


def time_learning(name, *arguments):
    run = time_command("learn", *arguments, "-o", name)
    return len(ilp_tactics.read_program(name)), f"{run.seconds:.1f} s"


def format_coverage(program, directory, every=1, *options):
    files = sorted(Path(directory).iterdir())[::every]
    return f"{time_command('cover', program, *files, '--json', *options).proved} of {len(files)}"


def write_square_problem(size):
    Path(name := f"square{size}.p").write_text(make_arithmetic_problem("mul", size, size).text)
    return name


def measure_coverage(data):
    def iter_rows():
        for theory, sets in SETS.items():
            for method, sample in [("auto", ()), ("paper", (20, "--step-limit", PAPER_STEPS))]:
                size, seconds = time_learning("t.pl", f"{data}/{theory}/train", "--method", method)
                counts = [
                    format_coverage("t.pl", f"{data}/{theory}/{name}", *sample) for name in sets
                ]
                yield theory, method, size, seconds, *counts

    print_table(
        "Coverage",
        ["Theory", "Method", "Clauses", "Learning", "Set 1", "Set 2", "Set 3"],
        iter_rows(),
    )


def measure_paper(data):
    def iter_rows():
        for name, *inputs in [
            ("plCoP's traces", f"{data}/plcop/plain"),
            ("plCoP's traces with paramodulation", f"{data}/plcop/paramodulation"),
            ("Our prover", f"{data}/robinson/train"),
            ("Our prover with paramodulation", f"{data}/robinson/train", "--paramodulation"),
        ]:
            size, seconds = time_learning("t.pl", *inputs, "--method", "paper")
            yield name, size, seconds, format_coverage("t.pl", f"{data}/robinson/ra1")

    print_table("The paper's method", ["Proofs", "Clauses", "Learning", "RA-1"], iter_rows())


def measure_theories(data):
    def iter_rows():
        for name in THEORIES:
            sets = {
                part: ilp_tactics.read_problems([Source(part, text) for text in texts])
                for part, texts in generate_problem_texts(name, large_count=10, seed=2027).items()
            }
            counts, programs, seconds = Counter(), [], 0
            for seed in (None, 11):
                train, large, false = (
                    [disguise_problem(p, seed) if seed else p for p in ps] for ps in sets.values()
                )
                started = time.perf_counter()
                programs.append(program := ilp_tactics.learn(train, jobs=1))
                seconds = max(seconds, time.perf_counter() - started)
                counts["large"] += sum(r.ok for r in ilp_tactics.cover(program, large, jobs=1))
                results = ilp_tactics.cover(program, false, time_limit=0.2, jobs=1)
                counts["false"] += sum(result.ok for result in results)
            certified = all(compute_guarantees(program).terminates for program in programs)
            yield (
                name,
                f"{seconds:.0f} s",
                len(programs[0]),
                "yes" if certified else "no",
                f"{counts['large']} of {len(programs) * len(sets['large'])}",
                counts["false"],
            )

    header = ["Theory", "Learning", "Clauses", "Certified", "Large proved", "False proved"]
    print_table("Example theories, as written and in disguise", header, iter_rows())


def measure_speed(data):
    time_learning("t.pl", f"{data}/robinson/train")
    directories = [f"{data}/robinson/{name}" for name in SETS["robinson"]]

    def iter_rows():
        for name, inputs in [
            ("RA-1 to RA-3", directories),
            ("mul(30,30)", [write_square_problem(30)]),
            ("mul(316,316)", [write_square_problem(316)]),
        ]:
            files = [
                file for path in map(Path, inputs) for file in sorted(path.glob("*")) or [path]
            ]
            started = time.perf_counter()
            proved = sum(
                b"Theorem" in subprocess.run([*E_WITH_ORDERING, f], capture_output=True).stdout
                for f in files
            )
            theirs = time.perf_counter() - started
            run = time_command("cover", "t.pl", *inputs, "--jobs", 1, "--json", repeats=3)
            yield (
                name,
                f"{run.seconds:.2f} s ({run.proved})",
                f"{theirs:.2f} s ({proved})",
                f"{theirs / run.seconds:.2f}",
            )

    print_table(
        "Speed", ["Problems", "cover (proved)", "E (proved)", "E's time over ours"], iter_rows()
    )


def measure_growth(data):
    time_learning("t.pl", f"{data}/robinson/train")

    def iter_rows():
        for name, arguments in [
            ("cover", lambda size: ["cover", "t.pl", write_square_problem(size)]),
            (
                "cover --traces",
                lambda size: ["cover", "t.pl", write_square_problem(size), "--traces", size],
            ),
            ("check", lambda size: ["check", size]),
        ]:
            small, large = (
                time_command(*arguments(size), "--json", repeats=3) for size in (100, 316)
            )
            assert small.proved == large.proved == 1
            sizes = (f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in (small, large))
            yield (
                name,
                *sizes,
                f"{large.seconds / small.seconds:.1f}",
                f"{large.megabytes / small.megabytes:.1f}",
            )

    print_table(
        "Growth",
        ["Command", "mul(100,100)", "mul(316,316)", "Time ratio", "Memory ratio"],
        iter_rows(),
    )
    plain = float(
        time_process(
            "swipl", "-g", "square(316,G), fastest(G)", "-t", "halt", SCANNING, "t.pl"
        ).output
    )
    run, transfer = _time_compiled_run("t.pl", write_square_problem(316))
    print(f"The run itself on mul(316,316): {run - transfer:.4f} s; plain Prolog: {plain:.4f} s")


def _time_compiled_run(program, file):
    """The least time of a run, and of one that is stopped at its first step."""
    (problem,) = ilp_tactics.read_problems(file)
    goals = encode_goals(problem.goals[0].get_body(None))
    variant = load_compiled(
        Tactic(ilp_tactics.read_program(program)).activate(problem), True, False
    )

    def time_run(steps):
        started = time.perf_counter()
        prolog.run_search("tactics/compiler", "run_compiled", goals, variant, steps=steps)
        return time.perf_counter() - started

    return map(min, zip(*((time_run(None), time_run(1)) for _ in range(25)), strict=True))


def measure_regularity(data):
    time_learning("t.pl", f"{data}/plcop/paramodulation", "--method", "paper")
    run = time_command("cover", "t.pl", write_square_problem(70), "--json", repeats=3)
    goal = "square(70,G), scanning([G],[]), print(proved)"
    scan = time_process("swipl", "-g", goal, "-t", "halt", SCANNING, "t.pl")
    assert run.proved and scan.output == "proved"
    row = [f"{run.seconds:.2f} s", f"{scan.seconds:.2f} s", f"{scan.seconds / run.seconds:.0f}"]
    print_table("Regularity on mul(70,70)", ["cover", "Scanning the path", "Ratio"], [row])


if __name__ == "__main__":
    main(
        {
            part.__name__.removeprefix("measure_"): part
            for part in (
                measure_coverage,
                measure_paper,
                measure_theories,
                measure_speed,
                measure_growth,
                measure_regularity,
            )
        },
        __doc__,
    )
