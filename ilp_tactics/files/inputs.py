"""Inputs: paths of files and directories, and objects in memory, alone or in a list."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from ilp_tactics.errors import InputError, UsageError
from ilp_tactics.formats.loading import Kind, detect_kind, load_problem, load_program, load_traces
from ilp_tactics.formats.sources import STDIN, Source, StrPath, is_stream, quote_dash, read_source
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.files.directories import list_input_files

type Item = str | Source | Problem | Trace
type Input = StrPath | Source | Problem | Trace
type Inputs = Input | Iterable[Input]
type Programs = StrPath | Source | Program | Iterable[StrPath | Source | Program]


@dataclass(frozen=True, kw_only=True)
class _UnreadableStream(Source):
    """A stream whose read failed. `load_item_source` raises the error, as its result."""

    read_error: InputError


def list_items(
    inputs: Inputs, outputs: Iterable[StrPath | None] = (), traces: StrPath | None = None
) -> list[Item]:
    """Return one item an input. A directory gives its files in name order, and a file counts once.

    A directory does not give the run's own `outputs`, or the traces under the directory `traces`.
    Streams are read here, because no worker process can open them.
    """
    is_single = isinstance(inputs, str | bytes | os.PathLike) or not isinstance(inputs, Iterable)
    output_paths = {os.path.realpath(path) for path in outputs if path is not None}
    items: list[Item] = []
    seen: set[str] = set()
    for argument in [inputs] if is_single else inputs:  # type: ignore[union-attr]
        if isinstance(argument, Source | Problem | Trace):
            items.append(argument)
        elif isinstance(argument, str | os.PathLike):
            path = argument if isinstance(argument, str) else quote_dash(argument)
            if path in seen:
                continue
            if path != STDIN and os.path.isdir(path):
                # An empty directory stays an item, so that it gets an error of its own.
                paths = list_input_files(path, output_paths, traces) or [path]
                items += [path for path in paths if path not in seen]
                seen.update(paths)
            else:
                items.append(_read_stream(path) if is_stream(path) else path)
                seen.add(path)
        else:
            advice = "; pass its `trace`" if hasattr(argument, "trace") else ""
            raise UsageError(
                f"an input is a path, a problem or a trace, not {type(argument).__name__}{advice}"
            )
    return items


def _read_stream(path: str) -> Source:
    try:
        return read_source(path)
    except InputError as error:
        return _UnreadableStream(path, "", read_error=error)


def get_item_name(item: Item) -> str:
    return item if isinstance(item, str) else item.path if isinstance(item, Source) else item.name


def load_item_source(item: str | Source) -> Source:
    if isinstance(item, _UnreadableStream):
        raise item.read_error
    if isinstance(item, Source):
        return item
    try:
        return read_source(item)
    except InputError:
        if os.path.isdir(item) and os.access(item, os.R_OK):
            raise InputError("the directory holds no input files", item) from None
        raise


def load_item_problem(item: Item) -> Problem:
    if isinstance(item, Trace):
        raise InputError("this is a trace, and a problem is expected", item.name)
    return item if isinstance(item, Problem) else load_problem(load_item_source(item))


def load_item_traces(item: Item, problem: Problem | None = None) -> list[Trace]:
    if isinstance(item, Problem):
        raise InputError("this is a problem, and a trace is expected", item.name)
    return [item] if isinstance(item, Trace) else load_traces(load_item_source(item), problem)


def load_problem_or_source(item: Item) -> Problem | Source | Trace:
    """Return `item` as a problem if it is one, and otherwise as input for `load_item_traces`."""
    read = load_item_source(item) if isinstance(item, str | Source) else item
    is_problem = isinstance(read, Source) and detect_kind(read) is Kind.PROBLEM
    return load_item_problem(read) if is_problem else read


def read_problems(inputs: Inputs) -> list[Problem]:
    """Return the problems in `inputs`. Raise `InputError` at the first unreadable one."""
    return [load_item_problem(item) for item in list_items(inputs)]


def read_traces(inputs: Inputs) -> list[Trace]:
    """Return the unchecked proofs in `inputs`. Files that contain none are skipped."""
    return [trace for item in list_items(inputs) for trace in load_item_traces(item)]


def read_programs(programs: Programs | None) -> tuple[Program, ...]:
    """Return the programs of an argument that takes none, one, or a list of them."""
    if isinstance(programs, str | os.PathLike) or not isinstance(programs, Iterable):
        return () if programs is None else (read_program(programs),)
    return tuple(map(read_program, programs))


def read_program(program: StrPath | Source | Program) -> Program:
    """Return the program in a file. The file is only parsed: nothing in it is run."""
    if isinstance(program, Program):
        return program
    if not isinstance(program, str | os.PathLike | Source):
        raise UsageError(f"a program is a path or a Program, not {type(program).__name__}")
    return load_program(program if isinstance(program, Source) else read_source(program))
