"""`ilp-tactics train`"""

import json
import sys
from argparse import Namespace

lazy from rich.console import Console
lazy from rich.table import Table

from ilp_tactics.cli.console import (
    list_command_items,
    open_batch,
    print_lines,
    print_results,
    read_budget,
)
from ilp_tactics.files.outputs import require_writable
from ilp_tactics.guidance.model_directory import ModelDirectory, PartScore, RoundRow
from ilp_tactics.runs.train import Settings, iter_training_rounds, read_training_problems


def main(arguments: Namespace) -> int:
    budget = read_budget(arguments)
    settings = Settings(
        arguments.prover, budget, arguments.seed, arguments.paramodulation, arguments.advisor
    )
    require_writable(arguments.output, is_directory=True)
    items = list_command_items(arguments)
    with open_batch(arguments) as batch:
        problems, errors = read_training_problems(items, batch)
        print_results(errors, arguments.json, lambda _: None)
        for row in iter_training_rounds(
            problems, arguments.output, arguments.rounds, settings, batch
        ):
            if arguments.json:
                print_lines(json.dumps(row))
            else:
                _print_table_row(row)
    manifest = ModelDirectory(arguments.output).read_manifest()
    print_lines(
        *map(_format_part_score, manifest.parts or ()),
        f"Round {manifest.best} is the best. Use it with: prove --model {arguments.output}",
        file=sys.stderr if arguments.json else sys.stdout,
    )
    return 2 if errors else 0


def _format_part_score(score: PartScore) -> str:
    verdict = "uses" if score.kept else "leaves out"
    counts = f"{score.proved_with} proved with, {score.proved_without} without"
    return f"--prover {score.prover} {verdict} the {score.part}: {counts}"


def _print_table_row(row: RoundRow) -> None:
    """Each round is a table of its own, with fixed column widths, so that it is shown at once."""
    cells = {
        name: f"{value}/{row[name + '_of']}" if name + "_of" in row else str(value)
        for name, value in row.items()
        if not name.endswith("_of")
    }
    table = Table(box=None, pad_edge=False, show_header=row["round"] == 1)
    for name in cells:
        table.add_column(name.replace("_", " "), justify="right", width=max(len(name), 11))
    table.add_row(*cells.values())
    Console(width=200).print(table, crop=False)
