"""What the commands over many inputs share: their batch, rows, summary and exit status."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TextIO
lazy import json

lazy import rich.console
lazy import rich.progress

from ilp_tactics.errors import escape_controls
from ilp_tactics.files.inputs import Item, list_items
from ilp_tactics.files.outputs import reject_overwrite
from ilp_tactics.limits import Budget
from ilp_tactics.parallel.batch import Batch, Progress
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result, format_summary
from ilp_tactics.search.outcomes import Status

type ResultFormatter = Callable[[Result], str | list[str] | None]
"""Returns the line or the lines to print for a result."""


def read_budget(arguments: Namespace) -> Budget:
    return Budget(arguments.time_limit, arguments.step_limit)


def list_command_items(arguments: Namespace) -> list[Item]:
    """Return the command's inputs. This consumes streams, so a command calls it only once."""
    options = vars(arguments)
    outputs = map(options.get, ("results", "report", "output"))
    return list_items(arguments.inputs, outputs, options.get("traces"))


def print_lines(*lines: str, file: TextIO | None = None) -> None:
    """Print each of `lines` as exactly one line, whatever file names or symbols it contains."""
    print("".join(f"{escape_controls(line)}\n" for line in lines), end="", file=file, flush=True)


@contextmanager
def open_batch(arguments: Namespace) -> Iterator[Batch]:
    options = vars(arguments)
    reject_overwrite(
        [options.get("results")], [options.get("program"), *(options.get("tactic") or ())]
    )
    with _open_progress_bar() as progress:
        results, traces = options.get("results"), options.get("traces")
        yield Batch(arguments.jobs, arguments.scheduler, progress, results, traces)


def run_command(
    arguments: Namespace,
    job: Job,
    stage: str,
    format_result: ResultFormatter,
    collected_results: list[Result] | None = None,
    items: Sequence[Item] | None = None,
) -> int:
    """Run the job on `items`, by default the command's inputs, and print results as they arrive.

    The results are added to `collected_results`, without their traces.
    """

    def record_result(result: Result) -> Result:
        if collected_results is not None:
            collected_results.append(replace(result, trace=None))
        return result

    if items is None:
        items = list_command_items(arguments)
    with open_batch(arguments) as batch, closing(batch.stream(job, items, stage)) as results:
        counts = print_results(
            (record_result(result) for _, result in results), arguments.json, format_result
        )
    if not arguments.json:
        print(f"% {format_summary(counts)}")
    if counts[Status.ERROR]:
        return 2
    return int(counts[Status.PROVED] + counts[Status.VALID] < counts.total())


def print_results(
    results: Iterable[Result], as_json: bool, format_result: ResultFormatter
) -> Counter[Status]:
    counts: Counter[Status] = Counter()
    for result in results:
        counts[result.status] += 1
        if result.status is Status.ERROR:
            print_lines(str(result.message), file=sys.stderr)
        if lines := json.dumps(result.to_row()) if as_json else format_result(result):
            print_lines(*([lines] if isinstance(lines, str) else lines))
    return counts


def format_answer_lines(result: Result) -> list[str]:
    """Return the SZS answer line, in TPTP's tuple form, if `result` has an answer."""
    if not result.answer:
        return []
    return [f"% SZS answers Tuple [[{','.join(result.answer.values())}]|_] for {result.input}"]


@contextmanager
def _open_progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    columns = (*rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn())
    console = rich.console.Console(stderr=True, soft_wrap=True)
    with rich.progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
