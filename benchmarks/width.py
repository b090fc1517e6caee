"""Time and memory of a two-step proof beside one wide, irrelevant part of the input.

Usage: width.py [SHAPE...]
"""

import sys
import tempfile
from pathlib import Path

from timing import print_table, time_command

WIDTH = 10_000
CORE = "fof(base,axiom,p(a)). fof(step,axiom,![X]:(p(X)=>q(X))). fof(goal,conjecture,q(a)).\n"
EQUATION = "fof(equation,axiom,c=d).\n"
PROGRAM = "q(X) :- p(X).\np(a).\n"


def join_terms(template, separator, count=WIDTH):
    return separator.join(template.format(i=i, j=i + 1) for i in range(count))


def build_axiom(formula):
    return f"fof(wide,axiom,{formula}).\n"


def build_alternation(pair_count):
    prefix = join_terms("![X{i}]: ?[Y{i}]:", " ", pair_count)
    return build_axiom(f"{prefix} r({join_terms('X{i},Y{i}', ',', pair_count)})")


VARIABLES = join_terms("X{i}", ",")
SHAPES = {
    "clause": build_axiom(join_terms("r{i}", "|")),
    "clause with variables": build_axiom(f"![{VARIABLES}]:({join_terms('~r(X{i})', '|')})"),
    "conjunction": build_axiom(f"![{VARIABLES}]:({join_terms('r{i}(X{i})', '&')})"),
    "function": build_axiom(f"r(f({join_terms('c{i}', ',')}))"),
    "predicate": build_axiom(f"![{VARIABLES}]:r({VARIABLES})"),
    "1000 quantifiers": build_alternation(500),
    "2000 quantifiers": build_alternation(1000),
    "symbols": join_terms("fof(a{i},axiom,![X]:r{i}(f{i}(X))).", "\n"),
    "distinct": join_terms('fof(a{i},axiom,r("object {i}",{i})).', "\n"),
}


def measure_rows(names, directory):
    problem, program = directory / "wide.p", directory / "program.pl"
    program.write_text(PROGRAM)
    for name in names:
        for equality in ("", EQUATION):
            problem.write_text(SHAPES[name] + equality + CORE)
            cells = []
            for command in (["prove"], ["cover", program]):
                run = time_command(*command, problem, "--json", "--time-limit", 30)
                cells.append(
                    f"{run.rows[0]['status']}, {run.cpu_seconds:.1f} s, {run.megabytes:.0f} MB"
                )
            yield name, "yes" if equality else "no", *cells


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure_rows(sys.argv[1:] or SHAPES, Path(scratch))
        print_table("Wide input, in CPU time", ["Shape", "Equality", "`prove`", "`cover`"], rows)
