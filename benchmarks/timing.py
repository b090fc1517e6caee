"""Timing whole processes, and printing tables."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

OURS = [sys.executable, "-m", "ilp_tactics"]


@dataclass
class Run:
    """`megabytes` is the peak of the largest process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.output.splitlines()]

    @property
    def proved(self):
        return sum(row["status"] in ("proved", "valid") for row in self.rows)


def time_process(*command, repeats=1):
    """The fastest of several runs."""
    return min(
        (_run_measured([*map(str, command)]) for _ in range(repeats)), key=lambda run: run.seconds
    )


def time_command(*arguments, repeats=1):
    return time_process(*OURS, *arguments, repeats=repeats)


def is_proved_by_e(name, seconds, text=None):
    """Whether E proves the file of that name, or the text in its place. It takes whole seconds."""
    files = [name] if text is None else []
    command = ["eprover", "--auto", "--silent", f"--cpu-limit={math.ceil(seconds)}", *files]
    output = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    if "SZS status" not in output:
        sys.exit(f"E could not read {name}")
    return "SZS status Theorem" in output or "SZS status Unsatisfiable" in output


def _run_measured(command):
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as usage:
        # A child's peak memory starts from its parent's, so a small launcher stands in between.
        subprocess.run([sys.executable, "-S", __file__, usage.name, *command], stdout=output)
        output.seek(0)
        return Run(*json.load(usage), output.read())


def print_table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


def main(parts, usage):
    """Run the parts that the command line names after DATA, or all, in a scratch directory."""
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(usage)
    data = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[2:] or parts:
            parts[name](data)


if __name__ == "__main__":
    started = time.perf_counter()
    _, _, used = os.wait4(os.spawnvp(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with open(sys.argv[1], "w") as file:
        json.dump([time.perf_counter() - started, used.ru_utime + used.ru_stime, megabytes], file)
