"""How many exported proofs Lean accepts, and what checking them costs.

usage: python benchmarks/exports.py DATA [m2k] [isaplanner] [imported] [families]

It needs `lean` on PATH. A proof counts if its theorem depends only on the axioms of Lean's core.
"""

import re
from pathlib import Path

from timing import main, print_table, time_process

import ilp_tactics
from ilp_tactics.errors import IlpTacticsError
from ilp_tactics.formats.lean.writer import format_lean
from ilp_tactics.proofs.kernel import verify_proof

HEADER = ["Proofs", "Count", "Accepted", "Errors", "Steps", "kB", "Lean's CPU time"]
CORE_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
PROOFS_PER_FILE = 25


def list_sample(directory, every=1):
    return sorted(Path(directory).iterdir())[::every]


def measure_row(name, traces):
    accepted = error_count = byte_count = seconds = 0
    for start in range(0, len(traces), PROOFS_PER_FILE):
        proofs = [verify_proof(trace) for trace in traces[start : start + PROOFS_PER_FILE]]
        queries = [f"#print axioms Problem{n + 1}.statement\n" for n in range(len(proofs))]
        byte_count += Path("proofs.lean").write_bytes(
            "".join([format_lean(proofs), *queries]).encode()
        )
        run = time_process("lean", "--threads=1", "proofs.lean")
        listed = re.findall(
            r"does not depend on any axioms|depends on axioms: \[(.*)\]", run.output
        )
        accepted += sum(CORE_AXIOMS.issuperset(re.findall(r"[\w.]+", text)) for text in listed)
        error_count += run.output.count(": error")
        seconds += run.cpu_seconds
    steps = sum(trace.step_count for trace in traces)
    return name, len(traces), accepted, error_count, steps, byte_count // 1000, f"{seconds:.0f} s"


def measure_prover(data, directory, every, seconds):
    results = ilp_tactics.prove(
        list_sample(f"{data}/{directory}", every), time_limit=seconds, jobs=1
    )
    traces = [result.trace for result in results if result.trace]
    print_table(f"`prove` in {seconds} s", HEADER, [measure_row(directory, traces)])


def measure_imported(data):
    def read_derivations(directory):
        for path in list_sample(directory, 10):
            try:
                yield from ilp_tactics.read_traces(path)
            except IlpTacticsError:  # the prover found no proof
                continue

    rows = (measure_row(d.name, [*read_derivations(d)]) for d in list_sample(f"{data}/tstp"))
    print_table("Imported derivations", HEADER, rows)


def measure_families(data):
    def measure_family(family):
        program = ilp_tactics.learn(family / "train", jobs=1)
        (result,) = ilp_tactics.cover(
            program, list_sample(family / "test")[0], with_proofs=True, jobs=1
        )
        return measure_row(family.name, [result.trace] if result.trace else [])

    rows = map(measure_family, list_sample(f"{data}/families"))
    print_table("The first test problem, by the learned tactic", HEADER, rows)


if __name__ == "__main__":
    parts = {
        "m2k": lambda data: measure_prover(data, "m2k", 10, 1),
        "isaplanner": lambda data: measure_prover(data, "induction/isaplanner", 1, 5),
        "imported": measure_imported,
        "families": measure_families,
    }
    main(parts, __doc__)
