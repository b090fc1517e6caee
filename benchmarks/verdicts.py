"""Our verdicts beside E's on random small problems, with 1 s for each prover.

usage: python benchmarks/verdicts.py [COUNT [FIRST_SEED]]

The default is 5000 problems. The exit status is 1 if a verdict contradicts E's, or if we decide
fewer than 95% of the problems that E decides.
"""

import sys
from collections import Counter
from pathlib import Path

from timing import print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from random_problems import VERDICTS, generate_problem, get_verdict_of_e

import ilp_tactics
from ilp_tactics.formats.sources import Source

MIN_DECIDED_FRACTION = 0.95
LABELS = {True: "Contradictory", False: "Satisfiable", None: "Undecided"}


def compare_verdicts(count=5000, first_seed=0):
    texts = {f"seed {n}": generate_problem(n) for n in range(first_seed, first_seed + count)}
    results = ilp_tactics.prove([Source(*item) for item in texts.items()], time_limit=1, jobs=1)
    counts, failed = Counter(), False
    for result in results:
        theirs, ours = get_verdict_of_e(texts[result.input]), VERDICTS.get(result.szs)
        counts[theirs, ours] += 1
        if {theirs, ours} == {True, False} or result.status == "error":
            failed = True
            print(f"{result.input}: {result.szs} {result.message or ''}\n{texts[result.input]}")
    rows = [[label, *(counts[theirs, ours] for ours in LABELS)] for theirs, label in LABELS.items()]
    print_table("Verdicts", ["E (rows) and ours (columns)", *LABELS.values()], rows)
    agreed = counts[True, True] + counts[False, False]
    decided_by_e = sum(n for (theirs, _), n in counts.items() if theirs is not None)
    print(f"We decide {agreed} of the {decided_by_e} that E decides: {agreed / decided_by_e:.1%}")
    return int(failed or agreed < MIN_DECIDED_FRACTION * decided_by_e)


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(map(str.isdigit, sys.argv[1:])):
        sys.exit(__doc__)
    sys.exit(compare_verdicts(*map(int, sys.argv[1:])))
