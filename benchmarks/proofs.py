"""Writing and checking a large proof, and starting the process, beside E and janus-swi."""

import os
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from timing import OURS, print_table, time_process

from ilp_tactics.cli.demo_problems import make_arithmetic_problem, make_small_problems

TUNED_E = ["eprover", "-t", "LPO4", "--precedence=mul>plus>s>o", "--proof-object"]


def write_problems(factor):
    Path("train").mkdir()
    for number, source in enumerate(make_small_problems(5)):
        Path(f"train/{number}.p").write_text(source.text)
    Path("tiny.p").write_text(make_arithmetic_problem("mul", 1, 1).text)
    Path("large.p").write_text(make_arithmetic_problem("mul", factor, factor).text)


def list_commands(launcher, name):
    """Learn the program `name`.pl with `launcher`, and return the three commands to measure."""
    time_process(*launcher, "learn", "train", "-o", f"{name}.pl")
    return {
        (name, "write"): [*launcher, "cover", f"{name}.pl", "large.p", "--traces", name, "--json"],
        (name, "check"): [*launcher, "check", name, "--json"],
        (name, "start"): [*launcher, "cover", f"{name}.pl", "tiny.p", "--json"],
    }


def measure_commands(commands, repeat_count):
    """Return each command's run with the least CPU time. Rounds expose all to the same load."""
    runs = {key: [] for key in commands}
    for _ in range(repeat_count):
        for key, command in commands.items():
            runs[key] += [time_process(*command) for _ in range(5 if key[1] == "start" else 1)]
            last = runs[key][-1]
            if key == ("peer", "write") and "SZS status Theorem" not in last.output:
                sys.exit("E did not prove large.p")
            if key[0] != "peer" and last.proved != 1:
                sys.exit(f"{' '.join(command)} did not succeed")
    return {key: min(runs[key], key=lambda run: run.cpu_seconds) for key in runs}


def format_run(run):
    return f"{run.cpu_seconds:.3f} s, {run.megabytes:.0f} MB"


def iter_rows(runs, factor):
    for task, title, peer in [
        ("write", f"`cover --traces` on `mul({factor},{factor})`", "E"),
        ("check", "`check` of that trace", None),
        ("start", "`cover` on `mul(1,1)`", "`import janus_swi`"),
    ]:
        own = runs["this", task]
        row = [title, format_run(own), "", ""]
        if peer:
            other = runs["peer", task]
            row[2:] = f"{peer}: {format_run(other)}", f"{own.cpu_seconds / other.cpu_seconds:.2f}"
        if other := runs.get(("baseline", task)):
            row += format_run(other), f"{other.cpu_seconds / own.cpu_seconds:.1f}"
        yield row


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=os.path.abspath, help="also measure this checkout")
    parser.add_argument("--factor", type=int, default=316, help="default: 316")
    parser.add_argument("--repeats", type=int, default=5, help="default: 5")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        write_problems(options.factor)
        commands = {
            ("peer", "write"): [*TUNED_E, "large.p"],
            ("peer", "start"): [sys.executable, "-c", "import janus_swi"],
            **list_commands(OURS, "this"),
        }
        header = ["Task", "Ours", "Peer", "Ours over peer"]
        if options.baseline:
            launcher = ["env", "-u", "PYTHONPATH", f"{options.baseline}/run", "ilp-tactics"]
            commands |= list_commands(launcher, "baseline")
            header += "Baseline", "Baseline over ours"
        runs = measure_commands(commands, options.repeats)
    print_table("Proofs: CPU time and peak memory", header, iter_rows(runs, options.factor))


if __name__ == "__main__":
    main()
