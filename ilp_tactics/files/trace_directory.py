"""The directory of `--traces`, and the path of each input's proof in it."""

import fcntl
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ilp_tactics.files.directories import TRACE_SUFFIX
from ilp_tactics.files.inputs import Item, get_item_name
from ilp_tactics.files.outputs import make_write_error, require_writable, write_atomically
from ilp_tactics.formats.sources import STDIN, Source, StrPath, is_stream
from ilp_tactics.proofs.traces import Trace
lazy from ilp_tactics.formats.jsonl import format_trace


class TraceDirectory:
    """Mirrors the inputs' paths below their common ancestor, so that equal names do not collide."""

    def __init__(self, directory: StrPath, items: Sequence[Item]) -> None:
        self._directory, self._items = directory, items
        self._names = [_get_file_name(item) for item in items]
        parents = {
            os.path.abspath(os.path.dirname(get_item_name(item)))
            for item in items
            if not _is_from_stream(item)
        }
        self._root = os.path.commonpath(parents or [os.getcwd()])
        self._repeated = {name for name, count in Counter(self._names).items() if count > 1}
        require_writable(directory, is_directory=True)
        for parent in parents - {self._root}:
            subdirectory = os.path.join(directory, os.path.relpath(parent, self._root))
            require_writable(subdirectory, is_directory=True)

    def write(self, index: int, trace: Trace) -> str:
        """Write the proof of item `index` without replacing another's, and return its path."""
        item, name = self._items[index], self._names[index]
        relative_name = name if _is_from_stream(item) else os.path.relpath(name, self._root)
        stem = os.path.join(self._directory, relative_name)
        if name in self._repeated:
            stem += f".{index}"
        content = format_trace(trace)
        path, hasher = stem + TRACE_SUFFIX, hashlib.blake2b(digest_size=4)
        with _lock_directory(self._directory):
            while not _is_replaceable(path, content, isinstance(item, str)):
                hasher.update(os.fsencode(os.path.abspath(name)))
                path = f"{stem}.{hasher.hexdigest()}{TRACE_SUFFIX}"
            write_atomically(path, content)
        return path


def _is_from_stream(item: Item) -> bool:
    return isinstance(item, Source) and is_stream(item.path)


def _get_file_name(item: Item) -> str:
    name = get_item_name(item)
    return "stdin" if name == STDIN else os.path.basename(name) if _is_from_stream(item) else name


@contextmanager
def _lock_directory(directory: StrPath) -> Iterator[None]:
    """Keep concurrent runs from choosing one file name, if the file system has locks."""
    try:
        os.makedirs(directory, exist_ok=True)
        descriptor = os.open(directory, os.O_RDONLY)
    except OSError as error:
        raise make_write_error(directory, error) from None
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _is_replaceable(path: str, content: bytes, is_from_file: bool) -> bool:
    """Whether `path` holds nothing but, at most, a proof of the problem of the trace `content`.

    A relative name does not identify a problem. Its absolute path does, if `is_from_file`, and so
    does its name together with its digest or with an equal proof.
    """
    if not os.path.isfile(path):
        return not os.path.lexists(path)
    header, _, body = content.partition(b"\n")
    new = json.loads(header)
    try:
        with open(path, "rb") as file:
            old = json.loads(file.readline())
            same_name = os.path.abspath(old["problem"]) == os.path.abspath(new["problem"])
            if is_from_file and old.get("path") and new.get("path"):
                return bool(old["path"] == new["path"])
            if old.get("digest") and new.get("digest"):
                return same_name and bool(old["digest"] == new["digest"])
            return same_name and file.read() == body
    except OSError, ValueError, KeyError, TypeError:
        return False
