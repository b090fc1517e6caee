"""Measure what the lemmas of `show --format lemmas` do for E.

usage: python benchmarks/lemmas.py DATA

DATA holds families. E (eprover) must be on PATH.
"""

from concurrent.futures import ThreadPoolExecutor
from os import process_cpu_count
from pathlib import Path

from timing import is_proved_by_e, main, print_table

import ilp_tactics

E_SECONDS = 1
PARTS = ("test", "huge")


def count_proved(directory, lemmas):
    def is_proved(path):
        return is_proved_by_e(path, E_SECONDS, lemmas + path.read_text())

    with ThreadPoolExecutor(process_cpu_count()) as executor:
        return sum(executor.map(is_proved, sorted(directory.iterdir())))


def measure_family(family):
    lemmas = ilp_tactics.show(ilp_tactics.learn(family / "train"), "lemmas")
    lemma_count = lemmas.count("\ncnf(")
    row = [family.name, lemma_count]
    for directory in (family / part for part in PARTS):
        if not directory.is_dir():
            row += ["", ""]
            continue
        baseline = count_proved(directory, "")
        with_lemmas = count_proved(directory, lemmas) if lemma_count else "same"
        row += [f"{baseline} of {len(list(directory.iterdir()))}", with_lemmas]
    return row


def measure_lemmas(data):
    header = ["Family", "Lemmas", *(*(f"E on `{part}`", "With lemmas") for part in PARTS)]
    families = sorted(Path(data, "families").iterdir())
    print_table(f"Exported lemmas for E at {E_SECONDS} s", header, map(measure_family, families))


if __name__ == "__main__":
    main({"lemmas": measure_lemmas}, __doc__)
