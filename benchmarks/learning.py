"""The theory learner on classes of problems, with its ablations, and its tactics beside E.

usage: python benchmarks/learning.py DATA [coverage] [ablation] [speed]

DATA holds families, bubble, flop and combinators. `speed` needs E (eprover) on PATH. Set ROWS to a
comma-separated list of row names to run only those. Each learning run gets its row's time limit.
"""

import os
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from timing import is_proved_by_e, main, print_table, time_command

import ilp_tactics
from ilp_tactics.learning.theory.state import Ablation
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.runs.learn import learn_in_detail, make_theory_options
from ilp_tactics.runs.prove import ProveJob

ABLATIONS = {
    "No proofs": Ablation(proofs=False),
    "No training proofs": Ablation(training_proofs=False),
    "No lemmas": Ablation(lemmas=False),
    "No guards": Ablation(guards=False),
}
ABLATION_SAMPLE_SIZE = 10
CHECKING_SECONDS = 60


@dataclass(frozen=True)
class Row:
    name: str
    train: tuple[Path, ...]
    test: tuple[Path, ...]
    huge: tuple[Path, ...] = ()
    false: tuple[Path, ...] = ()
    learning_seconds: int = 60
    cover_seconds: int = 1


def list_files(directory):
    return tuple(sorted(Path(directory).glob("*")))


def list_rows(data):
    def make_row(directory, **options):
        parts = (list_files(directory / part) for part in ("train", "test", "huge", "false"))
        return Row(directory.name, *parts, **options)

    root = Path(data)
    queens, hanoi = list_files(root / "flop/queens"), list_files(root / "flop/hanoi")
    rows = [
        *map(make_row, list_files(root / "families")),
        make_row(root / "bubble"),
        make_row(root / "flop/inverse"),
        make_row(root / "combinators", learning_seconds=300),
        Row("queens", queens[:4], queens, cover_seconds=5),
        Row("flop/hanoi", hanoi, hanoi, learning_seconds=300),
    ]
    selected = os.environ.get("ROWS")
    return [row for row in rows if not selected or row.name in selected.split(",")]


@cache
def learn_row(row, ablation=None):
    """The program's file, the learner's summary, and the seconds that it took."""
    output = f"{row.name.replace('/', '-')}-{learn_row.cache_info().misses}.pl"
    options = replace(
        make_theory_options((), row.learning_seconds), ablation=ablation or Ablation()
    )
    started = time.perf_counter()
    learned = learn_in_detail(
        [*map(str, row.train)], output, "theory", ProveJob(), Batch(jobs=1), None, options
    )
    return learned.output, learned, time.perf_counter() - started


def list_unproved(program, files, seconds, with_proofs):
    results = (
        ilp_tactics.cover(program, files, time_limit=seconds, with_proofs=with_proofs, jobs=1)
        if files
        else []
    )
    return [file for file, result in zip(files, results, strict=True) if not result.ok]


def count_proved(program, files, seconds):
    """The problems proved in `seconds` whose proofs check, and those also checked in that time."""
    if program is None:
        return 0, 0
    unproved = list_unproved(program, files, seconds, False)
    proved = [file for file in files if file not in unproved]
    slow = list_unproved(program, proved, seconds, True)
    unchecked = list_unproved(program, slow, CHECKING_SECONDS, True)
    return len(proved) - len(unchecked), len(proved) - len(slow)


def format_coverage(program, files, seconds):
    proved, timely = count_proved(program, files, seconds)
    return f"{proved} of {len(files)}" * bool(files) + f" ({timely})" * (timely < proved)


def measure_coverage(data):
    def iter_rows():
        for row in list_rows(data):
            program, learned, seconds = learn_row(row)
            sizes = len(learned.program), len(learned.program.lemmas), len(learned.guards)
            parts = row.test, row.huge, row.false
            counts = (format_coverage(program, files, row.cover_seconds) for files in parts)
            yield row.name, f"{seconds:.0f} s", *sizes, *counts

    header = ["Class", "Learning", "Clauses", "Lemmas", "Guards", "Test", "Huge", "False"]
    print_table("Coverage, with checked proofs", header, iter_rows())


def measure_ablation(data):
    def iter_rows():
        for row in list_rows(data):
            sample = sample_evenly(row.test, ABLATION_SAMPLE_SIZE)
            programs = [learn_row(row)[0], *(learn_row(row, x)[0] for x in ABLATIONS.values())]
            yield (
                row.name,
                len(sample),
                *(count_proved(x, sample, row.cover_seconds)[0] for x in programs),
            )

    print_table(
        "Ablation: test problems proved", ["Class", "Sample", "All", *ABLATIONS], iter_rows()
    )


def measure_speed(data):
    def iter_rows():
        totals = [0.0, 0.0]
        for row in (row for row in list_rows(data) if row.train[0].parts[-4] == "families"):
            program = learn_row(row)[0]
            run = time_command(
                "cover", program, *row.test, "--jobs", 1, "--time-limit", 1, "--json"
            )
            if run.proved == len(row.test):
                started = time.perf_counter()
                proved = sum(is_proved_by_e(file, 1) for file in row.test)
                e_seconds = time.perf_counter() - started
                totals = [totals[0] + run.seconds, totals[1] + e_seconds]
                yield (
                    row.name,
                    f"{run.seconds:.2f} s",
                    f"{e_seconds:.2f} s",
                    f"{proved} of {len(row.test)}",
                )
        yield "All", f"{totals[0]:.2f} s", f"{totals[1]:.2f} s", ""

    print_table(
        "Test problems of the settled families", ["Class", "cover", "E", "E proves"], iter_rows()
    )


if __name__ == "__main__":
    main(
        {"coverage": measure_coverage, "ablation": measure_ablation, "speed": measure_speed},
        __doc__,
    )
