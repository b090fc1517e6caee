"""Proof libraries: import, the cost of learning, and compression of proofs that were held out.

usage: python benchmarks/library.py DATA [PART...]

DATA holds leancop/connect, leancop/tstp, leancop/readable, plcop/m2k and m2k. The parts are
import, learn and compress; all of them by default. Every tenth file of leancop/connect in name
order, starting with the first, is the held-out tenth.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from ilp_tactics import check, compress, learn, read_problems, read_traces
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.libraries import FACT
from ilp_tactics.tactics.programs import ProgramClause
from ilp_tactics.tactics.schemas import classify_contrapositive, get_schema_form

JOBS = 2


def measure_import(data):
    for directory in ("leancop/connect", "leancop/tstp", "leancop/readable", "plcop/m2k"):
        results = check(data / directory, jobs=JOBS)
        causes = Counter(
            result.message.split(": ", 1)[1].split(";")[0] if result.message else result.status
            for result in results
        )
        print(f"{directory}: " + ", ".join(f"{count} {cause}" for cause, count in causes.items()))


def time_learning(label, inputs):
    """The whole command. Its memory is bounded by that of its largest process, times them all."""
    with tempfile.TemporaryDirectory() as directory:
        command = ["learn", *inputs, "-o", f"{directory}/library.pl", "--jobs", str(JOBS)]
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "ilp_tactics", *command], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
    if status:
        sys.exit(f"learning from {label} failed")
    cpu = usage.ru_utime + usage.ru_stime
    megabytes = (JOBS + 1) * usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"learn, {label}: {wall:.1f} s wall, {cpu:.1f} s CPU, at most {megabytes:.0f} MB, "
        f"load {os.getloadavg()[0]:.1f}"
    )
    return wall, cpu


def measure_learning(data):
    corpus = data / "leancop/connect"
    tenth = time_learning("a tenth", sorted(corpus.iterdir())[::10])
    whole = time_learning("all", [corpus])
    print(f"growth: {whole[0] / tenth[0]:.1f}x wall, {whole[1] / tenth[1]:.1f}x CPU")


def measure_compression(data):
    files = sorted((data / "leancop/connect").iterdir())
    library = learn([file for index, file in enumerate(files) if index % 10], jobs=JOBS)
    own = library.replace_clauses(c for c in library.clauses if not get_schema_form(c.rule))
    print(f"{len(library.tactics)} tactics, {len(library) - len(own)} schemas")
    for label, program in [
        ("the library", library),
        ("without its schemas", own),
        ("nothing learned", library.replace_clauses(list_all_schemas(files[::10]))),
        ("facts and path alone", library.replace_clauses([])),
    ]:
        results = [r for r in compress(program, files[::10], jobs=JOBS) if r.status != "no_proof"]
        failures = [result.message for result in results if not result.ok]
        before, after = sum(r.steps for r in results), sum(r.steps_after or 0 for r in results)
        median = statistics.median(1 - r.steps_after / r.steps for r in results if r.ok)
        print(
            f"{label}: {len(program)} clauses, {len(results)} proofs, {before} -> {after} steps, "
            f"{1 - after / before:.1%} removed, {median:.1%} of the median proof",
            *failures,
            sep="\n",
        )
    measure_activation(library, own, read_problems(sorted((data / "m2k").iterdir())[::10]))


def list_all_schemas(files):
    """A baseline: all contrapositives but those of equality, in an order that no proof informed."""
    clauses = (clause for trace in read_traces(files) for clause in trace.clauses + trace.unused)
    forms = {
        classify_contrapositive(clause, head)
        for clause in clauses
        for head in range(len(clause.literals))
    }
    return [ProgramClause(form.to_schema()) for form in sorted(forms)]


def measure_activation(library, own, problems):
    tactic, times = Tactic(library), []
    for problem in problems:
        started = time.process_time()
        tactic.activate(problem)
        times.append(1000 * (time.process_time() - started))
    tactic = Tactic(own)
    active = [sum(origin != FACT for origin in tactic.activate(p).origins) for p in problems]
    print(
        f"activation on {len(problems)} problems of m2k: median {statistics.median(times):.1f} ms, "
        f"first {times[0]:.0f} ms; median {statistics.median(active)} clauses besides schemas"
    )


PARTS = {"import": measure_import, "learn": measure_learning, "compress": measure_compression}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
