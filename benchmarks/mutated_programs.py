"""Run mutated programs by `cover` on non-theorems. Exit with 1 if any proves one or has an error.

python -m benchmarks.mutated_programs [COUNT [SEED]]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from program_mutation import run_mutants

if __name__ == "__main__":
    counts, unsound_mutants = run_mutants(*map(int, sys.argv[1:] or ["20000"]))
    for name in ("refused", "ran", "failed", "out_of_budget", "error", "proved"):
        print(f"{name}: {counts[name]}")
    print(*unsound_mutants[:3], sep="\n")
    sys.exit(bool(unsound_mutants))
