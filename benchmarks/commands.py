"""The time of each command and library call, on a small and on a large input.

usage: python benchmarks/commands.py DATA [jobs] [exports] [calls]

DATA holds m2k, aim, robinson, induction, leancop and tstp. E (eprover) must be on PATH.
"""

import time
from functools import cache, partial
from pathlib import Path

from timing import main, print_table, time_command

import ilp_tactics
from ilp_tactics.cli.demo_problems import make_arithmetic_problem, make_small_problems


def list_files(data, directory):
    return sorted(Path(data, directory).iterdir())


def time_call(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def format_seconds(seconds):
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


@cache
def write_artifacts(data):
    """Write a tactic, a library, a model, and the proofs of a small and a large product."""
    ilp_tactics.learn(make_small_problems(), "tactic.pl")
    ilp_tactics.learn(list_files(data, "leancop/connect")[1::10], "library.pl")
    ilp_tactics.train(list_files(data, "m2k")[7::50], "model", rounds=1)
    for name, operand in (("small", 2), ("large", 30)):
        Path(f"{name}.p").write_text(make_arithmetic_problem("mul", operand, operand).text)
        ilp_tactics.cover("tactic.pl", f"{name}.p", traces=name)


def time_job(name, first, inputs, options):
    """Return the time of the command, and of a call in a process that has made one before."""
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
    ]
    process = time_command(name, *first, *inputs, *flags, repeats=3 if len(inputs) == 1 else 1)
    function = partial(getattr(ilp_tactics, name), *first, **options)
    function(inputs[-1:])
    return format_seconds(process.seconds), format_seconds(time_call(lambda: function(inputs)))


def measure_jobs(data):
    write_artifacts(data)
    mizar, arithmetic = list_files(data, "m2k")[3::10], list_files(data, "robinson/ra3")
    proofs, steps = list_files(data, "leancop/connect")[5::10], {"step_limit": 1000}
    jobs = [
        ("prove", [], "`m2k`", mizar, steps),
        ("prove", [], "`m2k`", mizar, steps | {"model": "model"}),
        ("prove", [], "`m2k`", mizar, steps | {"prover": "eprover"}),
        ("prove", [], "`aim`", list_files(data, "aim")[::10], steps),
        ("prove", [], "`isaplanner`", list_files(data, "induction/isaplanner"), steps),
        ("prove", [], "RA-3", arithmetic[::5], {"tactic": "tactic.pl"}),
        ("cover", ["tactic.pl"], "RA-3", arithmetic, {}),
        ("cover", ["tactic.pl"], "RA-3", arithmetic, {"traces": "traces"}),
        ("cover", ["tactic.pl"], "RA-3", arithmetic, {"report": "report.html"}),
        ("cover", ["library.pl"], "`m2k`", mizar, steps | {"explain": True}),
        ("learn", [], "RA-3", arithmetic, {"output": "out.pl"}),
        ("learn", [], "leanCoP's proofs", proofs, {"output": "out.pl", "method": "library"}),
        ("check", [], "leanCoP's proofs", proofs, {}),
        ("check", [], "Vampire's proofs", list_files(data, "tstp/vampire-5.1")[1::3], {}),
        ("compress", ["library.pl"], "leanCoP's proofs", proofs, {}),
    ]

    def iter_rows():
        for name, first, description, files, options in jobs:
            flags = [f"--{key}" for key in options if key not in ("step_limit", "output", "method")]
            command = " ".join([name, *flags]).replace("--prover", "--prover eprover")
            single, many = (time_job(name, first, x, options) for x in (files[:1], files))
            yield f"`{command}`, {description}", *single, len(files), *many

    header = ["Job", "One input: command", "Library", "Many inputs", "Command", "Library"]
    print_table("Jobs", header, iter_rows())
    for command in ("--help", "demo"):
        print(command, format_seconds(time_command(command, repeats=3).seconds))


def measure_exports(data):
    write_artifacts(data)
    traces = [next(Path(name).iterdir()) for name in ("small", "large")]
    mizar = list_files(data, "m2k")[7]
    exports = [
        *(("a proof", x, traces, None) for x in ("text", "dot", "tptp", "tstp", "lean")),
        ("a program", "text", ["tactic.pl", "library.pl"], None),
        *(("a program", x, ["tactic.pl", "library.pl"], mizar) for x in ("lemmas", "prolog")),
    ]

    def iter_rows():
        for description, format, paths, problem in exports:
            cells = []
            for path in paths:
                flags = [f"--format={format}", *([f"--problem={problem}"] if problem else [])]
                call = partial(ilp_tactics.show, path, format, problem=problem)
                call()
                cells += [time_command("show", path, *flags, repeats=2).seconds, time_call(call)]
            yield f"`{format}` of {description}", *map(format_seconds, cells)

    header = ["`show --format`", "Small: command", "Library", "Large: command", "Library"]
    print_table("Exports", header, iter_rows())


def measure_calls(data):
    write_artifacts(data)
    mizar, proofs = list_files(data, "m2k")[5::10], list_files(data, "leancop/connect")[7::10]
    traces = ilp_tactics.read_traces(proofs)
    calls = {
        f"`read_problems`, {len(mizar)} of `m2k`": lambda: ilp_tactics.read_problems(mizar),
        f"`read_traces`, {len(proofs)} of leanCoP": lambda: ilp_tactics.read_traces(proofs),
        "`generalize(examples(...))` of those": lambda: ilp_tactics.generalize(
            ilp_tactics.examples(traces)
        ),
        "`read_program`, the library": lambda: ilp_tactics.read_program("library.pl"),
        "`read_model`": lambda: ilp_tactics.read_model("model"),
        "`initial_state`, one of `m2k`": lambda: ilp_tactics.initial_state(mizar[0]).actions,
    }
    rows = ((name, format_seconds(time_call(call))) for name, call in calls.items())
    print_table("Calls", ["Call", "Time"], rows)


if __name__ == "__main__":
    main({"jobs": measure_jobs, "exports": measure_exports, "calls": measure_calls}, __doc__)
