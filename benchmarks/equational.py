"""The default equational search: alone, trained, and beside E.

    python benchmarks/equational.py DATA [untrained] [disguised] [false] [trained] [peer]

DATA holds the directory `aim`. Every run has one worker, and counts only checked proofs.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from timing import is_proved_by_e

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import ilp_tactics
from examples.disguise import disguise_problem
from examples.equational.generate import THEORIES, write_problems
from ilp_tactics.logic.clauses import Clause, Role, make_equation
from ilp_tactics.logic.terms import App, replace_at
from ilp_tactics.runs.cross_validation import Solved, learn_model

STEP_THRESHOLDS = (1000, 10_000)
PROBLEMS_PER_DISGUISE = 50


def prove(problems, **limits):
    results = ilp_tactics.prove(problems, jobs=1, **limits)
    if errors := [result.message for result in results if result.status == "error"]:
        sys.exit("\n".join(errors))
    return results


def print_results(name, results):
    proved = [result for result in results if result.ok]
    times = [f"{sum(r.seconds <= limit for r in proved)} in {limit} s" for limit in (1, 10)]
    steps = [
        f"{sum(r.steps <= threshold for r in proved)} in {threshold} steps"
        for threshold in STEP_THRESHOLDS
    ]
    seconds = [result.seconds for result in results]
    print(
        f"{name}, of {len(results)}: {', '.join(times + steps)}; "
        f"{sum(r.steps for r in results)} steps and {sum(seconds):.1f} s in all, "
        f"median {1000 * statistics.median(seconds):.1f} ms",
        flush=True,
    )


def measure_untrained(aim, generated):
    print_results("untrained, limit 1 s", prove(aim, time_limit=1))


def measure_disguised(aim, generated):
    problems = ilp_tactics.read_problems(aim)
    changed = [disguise_problem(p, n // PROBLEMS_PER_DISGUISE) for n, p in enumerate(problems)]
    results = prove(changed, time_limit=1)
    print_results("disguised, limit 1 s", results)
    pairs = [(a, b) for a, b in zip(prove(problems, time_limit=1), results, strict=True) if a.ok]
    both = [a.steps == b.steps for a, b in pairs if b.ok]
    print(f"  the same number of steps as undisguised: {sum(both)} of {len(both)}")


def measure_false(aim, generated):
    variants = [make_false_variant(problem) for problem in ilp_tactics.read_problems(aim)[::10]]
    sets = {"aim": variants} | {name: generated / f"false_{name}" for name in THEORIES}
    for name, problems in sets.items():
        results = prove(problems, step_limit=10_000)
        refuted = sum(result.szs == "CounterSatisfiable" for result in results)
        proved = sum(result.ok for result in results)
        print(f"false {name}, of {len(results)}: {proved} proved, {refuted} refuted", flush=True)


def make_false_variant(problem):
    """Mutate the goal until it is false in the integers under addition, which are an AIM loop."""
    rng, atom = Random(Path(problem.name).name), problem.goals[0].literals[0].atom
    while True:
        position, part = [], atom
        while part.args and (not position or rng.random() < 0.8):
            position.append(rng.randrange(len(part.args)))
            part = part.args[position[-1]]
        changed = replace_at(atom, tuple(position), App("'*'", (part, App("other"))))
        if len(set(map(evaluate_in_integers, changed.args))) == 2:
            return replace(problem, goals=(Clause([~make_equation(*changed.args)], "", Role.GOAL),))


def evaluate_in_integers(term):
    values = [evaluate_in_integers(arg) for arg in term.args]
    match term.symbol, values:
        case "'*'", [a, b]:
            return a + b
        case "'/'", [a, b]:
            return a - b
        case "'\\\\'", [a, b]:
            return b - a
        case "'T'" | "'L'" | "'R'", [inner, *_]:
            return inner
    return int(term.symbol == "other")


def measure_trained(aim, generated):
    problems = ilp_tactics.read_problems(aim)
    results = prove(problems, time_limit=10)
    print_results("untrained, limit 10 s", results)
    solved = [Solved(p, r.trace) for p, r in zip(problems, results, strict=True) if r.ok]
    for name, macros, prices in [("prices", 0, 1), ("macros", 1, 0), ("macros and prices", 1, 1)]:
        learner = partial(learn_model, macros=macros, prices=prices)
        validated = ilp_tactics.cross_validate(
            problems, learner, solved=solved, time_limit=10, jobs=1
        )
        print_results(f"{name}, cross-validated, limit 10 s", validated)


def measure_peer(aim, generated):
    sets = {"aim, every 10th": sorted(aim.iterdir())[::10]}
    sets |= {name: sorted((generated / name).iterdir()) for name in THEORIES}
    for name, files in sets.items():
        ours = [(result.ok, result.seconds) for result in prove(files, time_limit=1)]
        theirs = [run_e(problem) for problem in ilp_tactics.read_problems(files)]
        both = [(a, b) for (ok, a), (also, b) in zip(ours, theirs, strict=True) if ok and also]
        medians = [f"{1000 * statistics.median(times):.1f}" for times in zip(*both, strict=True)]
        our_count, their_count = (sum(ok for ok, _ in runs) for runs in (ours, theirs))
        print(
            f"{name}, of {len(files)}: ours {our_count}, E {their_count}, "
            f"only E {their_count - len(both)}; median ms where both succeed: "
            f"ours {medians[0]}, E {medians[1]}",
            flush=True,
        )


def run_e(problem):
    clauses = enumerate(problem.axioms + problem.goals)
    text = "\n".join(f"cnf(c{n}, {clause.role}, {clause.format()})." for n, clause in clauses)
    started = time.perf_counter()
    return is_proved_by_e(problem.name, 1, text), time.perf_counter() - started


def main(data, *parts):
    with tempfile.TemporaryDirectory() as generated:
        write_problems(generated)
        for part in (
            measure_untrained,
            measure_disguised,
            measure_false,
            measure_trained,
            measure_peer,
        ):
            if not parts or part.__name__.removeprefix("measure_") in parts:
                part(Path(data) / "aim", Path(generated))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
