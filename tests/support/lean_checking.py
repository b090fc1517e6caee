"""Running Lean on exported proofs."""

import re
import shutil
import subprocess

import pytest

from ilp_tactics.formats.lean.writer import format_lean
from ilp_tactics.proofs.kernel import verify_proof

CORE_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}

requires_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean 4 is not installed")


def export_traces(*traces):
    return format_lean([verify_proof(trace) for trace in traces])


def run_lean(text):
    command = ["lean", "--threads=1", "--stdin"]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=600)


def assert_lean_accepts(traces, appendix=""):
    """Lean must print nothing but the axioms of each theorem, and only those of its core."""
    queries = [f"#print axioms Problem{n}.statement\n" for n in range(1, len(traces) + 1)]
    process = run_lean(export_traces(*traces) + appendix + "".join(queries))
    assert process.returncode == 0, process.stdout[:3000]
    lines = process.stdout.splitlines()
    assert len(lines) == len(traces), process.stdout[:3000]
    for line in lines:
        listed = re.fullmatch(
            r"\S+ (?:does not depend on any axioms|depends on axioms: \[(.*)\])", line
        )
        assert set(listed[1].split(", ") if listed[1] else ()) <= CORE_AXIOMS
