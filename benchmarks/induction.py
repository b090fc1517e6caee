"""Inductive problems: `prove` beside cvc5, learned tactics, and false conjectures.

    python benchmarks/induction.py DATA [proving] [tactics] [mutants] [cvc5]

DATA holds `induction/`. cvc5 must be on PATH for its part. It does not read TIP's dialect.
"""

import resource
import statistics
import subprocess
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from timing import main, print_table, time_command

import ilp_tactics
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, iter_subformulas
from ilp_tactics.logic.many_sorted.sorts import SortError, infer_variable_sorts
from ilp_tactics.logic.problems import CONJECTURE, build_problem
from ilp_tactics.logic.terms import App, iter_subterms, replace_at
from ilp_tactics.search.induction.budgets import OutOfStepsError, StepCounter
from ilp_tactics.search.induction.conjectures import NegatedConjecture
from ilp_tactics.search.induction.prover import InductiveProver
from ilp_tactics.search.induction.terms import iter_positions

CVC5 = ["cvc5", "--quant-ind", "--conjecture-gen", "--full-saturate-quant"]
UNTRAINED_SETS = ("isaplanner", "prod", "crafted")
TRAINED_SETS = ("nat", "list")
MUTANT_COUNT = 2000
UNTESTED_STEPS = 5000


def list_files(data, name, every=1):
    return sorted(Path(data, "induction", name).glob("*.smt2"))[::every]


def measure_proving(data):
    def measure_set(name):
        run = time_command(
            "prove", *list_files(data, name), "--time-limit=10", "--jobs=1", "--json"
        )
        false_count = sum(row["szs"] == "CounterSatisfiable" for row in run.rows)
        median = statistics.median(row["seconds"] for row in run.rows if row["status"] == "proved")
        return name, len(run.rows), run.proved, false_count, f"{1000 * median:.0f} ms"

    header = ["Set", "Problems", "Proved", "Counterexamples", "Median of the proved"]
    print_table("prove, 10 s a problem", header, map(measure_set, UNTRAINED_SETS))


def learn_tactic(data, name):
    return time_command(
        "learn", Path(data, "induction", name, "train"), "-o", f"{name}.pl", "--jobs=1"
    )


def measure_tactics(data):
    def measure_set(name):
        learning, tests = learn_tactic(data, name), Path(data, "induction", name, "test")
        row = [name, f"{learning.seconds:.0f} s"]
        for options in ([], ["--traces", name]):
            run = time_command("cover", f"{name}.pl", tests, "--jobs=1", "--json", *options)
            median = statistics.median(each["seconds"] for each in run.rows)
            row += [f"{run.proved} of {len(run.rows)}", f"{1000 * median:.1f} ms"]
        return *row, time_command("check", name, "--json").proved

    header = ["Set", "Learning", "Covered", "Median", "With proofs", "Median", "Traces valid"]
    print_table("learn, then cover", header, map(measure_set, TRAINED_SETS))


def is_proved_by_cvc5(path, seconds):
    def limit_cpu_time():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    done = subprocess.run([*CVC5, path], capture_output=True, text=True, preexec_fn=limit_cpu_time)
    return done.stdout.startswith("unsat")


def measure_cvc5(data):
    def measure_set(name, every, seconds):
        files = list_files(data, name, every)
        ours = time_command("prove", *files, f"--time-limit={seconds}", "--jobs=1", "--json").proved
        return (
            name,
            len(files),
            f"{seconds} s",
            ours,
            sum(is_proved_by_cvc5(f, seconds) for f in files),
        )

    sets = [("nat/test", 80, 1), ("list/test", 40, 1), ("crafted", 1, 1)]
    header = ["Set", "Problems", "Limit", "prove, with no tactic", "cvc5"]
    print_table(" ".join(CVC5), header, (measure_set(*each) for each in sets))


def mutate_problem(problem, rng):
    """Replace one subterm of the conjecture by another of its sort, or by a constructor of that."""
    (conjecture,) = [formula for formula in problem.formulas if formula.role == CONJECTURE]
    literals = [part for part in iter_subformulas(conjecture.formula) if isinstance(part, Literal)]
    chosen = rng.choice(literals)
    sorts = infer_variable_sorts(problem.ranks, [literal.atom for literal in literals])
    terms = list(iter_subterms(chosen.atom.args))
    sorts |= {t: problem.ranks[t.symbol, len(t.args)].result for t in terms if isinstance(t, App)}
    old = rng.choice(terms)
    choices = [term for term in terms if sorts[term] == sorts[old]]
    for symbol, arguments, _ in problem.signature.constructors.get(sorts[old], ()):
        if all(sort == sorts[old] for sort in arguments):
            choices.append(App(symbol, (old,) * len(arguments)))
    position = rng.choice(list(iter_positions(chosen.atom, old)))
    mutated = Literal(chosen.positive, replace_at(chosen.atom, position, rng.choice(choices)))

    def rebuild_formula(formula):
        if isinstance(formula, Literal):
            return mutated if formula is chosen else formula
        return Compound(formula.connective, map(rebuild_formula, formula.parts), formula.bound)

    changed = replace(conjecture, formula=rebuild_formula(conjecture.formula))
    formulas = [changed if formula is conjecture else formula for formula in problem.formulas]
    return build_problem(problem.name, formulas, problem.signature)


def decide_problem(problem, steps, uses_tests=True):
    """Without `uses_tests` every conjecture seems true, so only the calculus is left."""
    prover = InductiveProver(problem, StepCounter(steps))
    if not uses_tests:
        prover.tester.find_satisfying = lambda literals: 0
        prover.tester.is_unsatisfiable_on_tests = lambda assumptions: True
    try:
        verdict = NegatedConjecture(problem, prover).decide_problem()
    except OutOfStepsError:
        return "unknown"
    return (
        "proved" if verdict.refutation else "unknown" if verdict.counterexample is None else "false"
    )


def iter_false_mutants(data, name, count):
    rng, seen = Random(0), set()
    problems = ilp_tactics.read_problems(list_files(data, name, 5 if "/" in name else 1))
    deadline = time.monotonic() + 1200
    while len(seen) < count and time.monotonic() < deadline:
        mutant = mutate_problem(rng.choice(problems), rng)
        key = mutant.axioms, mutant.goals
        with suppress(SortError):  # a mutant such as `x = y` has lost its sorts
            if key not in seen and decide_problem(mutant, 8000) == "false":
                seen.add(key)
                yield mutant


def measure_mutants(data):
    def measure_set(name, share):
        mutants = list(iter_false_mutants(data, name, int(share * MUTANT_COUNT)))
        statuses = Counter(r.szs for r in ilp_tactics.prove(mutants, time_limit=10, jobs=1))
        untested = sum(decide_problem(m, UNTESTED_STEPS, False) == "proved" for m in mutants)
        covered = "-"
        if (theory := name.removesuffix("/test")) != name:
            learn_tactic(data, theory)
            covered = sum(r.ok for r in ilp_tactics.cover(f"{theory}.pl", mutants, jobs=1))
        return name, len(mutants), dict(statuses), untested, covered

    sets = [*((name, 0.2) for name in UNTRAINED_SETS), ("nat/test", 0.2), ("list/test", 0.2)]
    header = ["Set", "False mutants", "prove", "Proved with testing off", "Covered"]
    print_table("False conjectures", header, (measure_set(*each) for each in sets))


if __name__ == "__main__":
    parts = measure_proving, measure_tactics, measure_mutants, measure_cvc5
    main({part.__name__.removeprefix("measure_"): part for part in parts}, __doc__)
