"""Traversal of an input directory, following symbolic links."""

import os
from collections.abc import Set
from pathlib import Path

from ilp_tactics.formats.sources import StrPath

TRACE_SUFFIX = ".jsonl"


def list_input_files(root: str, output_paths: Set[str], traces: StrPath | None) -> list[str]:
    """Return the files and the unreadable directories below `root`, in name order.

    Each directory is visited once, by a path without symbolic links if it has one. Omitted are
    hidden entries, `.ax` files (they are there to be included), FIFOs, sockets and devices, the
    real paths in `output_paths`, and the traces under the directory `traces`.
    """
    real_root = Path(root).resolve()
    # A link to an ancestor of `root` is a cycle.
    visited = {*map(str, real_root.parents), *(output_paths - {str(real_root)})}
    trace_directory = None if traces is None else Path(traces).resolve()
    directories, files = [root], []
    linked_directories: list[str] = []
    while directories or linked_directories:
        directory = (directories or linked_directories).pop()
        if (real_directory := os.path.realpath(directory)) in visited:
            continue
        visited.add(real_directory)
        has_traces = trace_directory and Path(real_directory).is_relative_to(trace_directory)
        omitted_suffixes = (".ax", TRACE_SUFFIX) if has_traces else (".ax",)
        try:
            entries = sorted(os.scandir(directory), key=lambda entry: entry.name, reverse=True)
        except OSError:
            files.append(directory)
            continue
        for entry in entries:
            if entry.name.startswith("."):
                continue
            real_path = os.path.join(real_directory, entry.name)
            if entry.is_symlink():
                real_path = os.path.realpath(real_path)
            if os.path.isdir(entry):
                (linked_directories if entry.is_symlink() else directories).append(entry.path)
            elif entry.name.endswith(omitted_suffixes) or real_path in output_paths:
                continue
            # A dangling link is listed, so that it gets an error.
            elif os.path.isfile(entry) or not os.path.exists(entry):
                files.append(entry.path)
    return sorted(files, key=lambda path: (os.path.dirname(path).split(os.sep), path))
