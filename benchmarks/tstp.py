"""Proofs exchanged with E and Vampire.

    python benchmarks/tstp.py import DIRECTORY...              logs of provers
    python benchmarks/tstp.py mutate DIRECTORY... --every 10   the same, each with 10 mutations
    python benchmarks/tstp.py export DATA/m2k --every 10       problems

The sample is every n-th file in name order. `mutate` and `export` need E.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

from derivation_steps import get_e_status, iter_step_problems, mutate_derivation

import ilp_tactics
from ilp_tactics.formats.sources import Source, read_source


def check_source(source, problem=None):
    return ilp_tactics.check(source, problem=problem, jobs=1)[0]


def measure_import(paths, counts, arguments):
    seconds = []
    for path in paths:
        started = time.process_time()
        result = check_source(read_source(path))
        counts[str(result.status)] += 1
        if result.ok:
            seconds.append(time.process_time() - started)
        elif result.message:
            print(result.message)
    seconds.sort()
    print(f"CPU seconds: median {seconds[len(seconds) // 2]:.3f}, maximum {seconds[-1]:.1f}")


def measure_mutations(paths, counts, arguments):
    """E judges the affected steps of each mutant that we accept."""
    for path in paths:
        source, rng = read_source(path), Random(path.name)
        for _ in range(arguments.mutations if check_source(source).ok else 0):
            name, text = mutate_derivation(source.text, rng)
            result = check_source(Source(source.path, text))
            if not result.ok:
                counts[str(result.status)] += 1
                continue
            problems = dict(iter_step_problems(text, {name})).values()
            statuses = {get_e_status(p) if p else "Skolemization" for p in problems} - {"Theorem"}
            counts[f"valid, and E: {', '.join(sorted(statuses)) or 'Theorem'}"] += 1
            if statuses:
                changed = set(text.splitlines()) - set(source.text.splitlines())
                print(path, name, statuses, *changed)


def measure_export(paths, counts, arguments):
    for result in ilp_tactics.prove(paths, time_limit=arguments.time_limit, jobs=1):
        if not result.ok:
            continue
        text = ilp_tactics.show(result.trace, "tstp")
        imported = check_source(Source(result.input, text), result.input)
        counts[f"read back as {imported.status}"] += 1
        if imported.message:
            print(imported.message)
        for name, problem in iter_step_problems(text):
            counts[f"steps that E finds {(status := get_e_status(problem))}"] += 1
            if status != "Theorem":
                print(result.input, name, status)


def main():
    parts = {"import": measure_import, "mutate": measure_mutations, "export": measure_export}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--mutations", type=int, default=10)
    parser.add_argument("--time-limit", type=float, default=1)
    arguments = parser.parse_args()
    for directory in arguments.directories:
        counts = Counter()
        parts[arguments.part](sorted(directory.iterdir())[:: arguments.every], counts, arguments)
        print(directory.name, dict(sorted(counts.items())), flush=True)


if __name__ == "__main__":
    main()
