"""A file of results, written as they arrive, from which an interrupted run resumes."""

import errno
import fcntl
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ilp_tactics.errors import InputError, UsageError
from ilp_tactics.files.inputs import Item, get_item_name, load_item_source
from ilp_tactics.files.outputs import make_write_error, reject_data_replacement, write_atomically
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.loading import resolve_includes
from ilp_tactics.formats.sources import Source, StrPath, is_stream, quote_dash, read_source
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import ROW_FIELDS, Result
from ilp_tactics.search.outcomes import Status

_ROW_PREFIX = b'{"input"'


class StampingJob(Job):
    """Reads each input once, and sets `Result.stamp` to the digest of what `job` is given."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def prepare(self) -> None:
        self.job.prepare()

    def run(self, item: Item) -> Result:
        return self.job.run(item)

    def make_unfinished_result(self, *arguments: Any, **options: Any) -> Result:
        return self.job.make_unfinished_result(*arguments, **options)

    def run_guarded(self, item: Item) -> Result:
        assert isinstance(item, str | Source)
        try:
            source = resolve_includes(load_item_source(item))
        except InputError:
            return self.job.run_guarded(item)
        stamp = _compute_stamp(self.job, source)
        result = self.job.run_guarded(source)
        # The job opens its dependencies itself, so one may have changed since it was hashed.
        result.stamp = stamp if stamp == _compute_stamp(self.job, source) else None
        return result


def _compute_stamp(job: Job, source: Source) -> str:
    digests = [compute_digest(source)]
    for path in job.list_dependencies(source):
        try:
            digests.append(compute_digest(resolve_includes(read_source(path))))
        except InputError as error:
            digests.append(str(error))
    return " ".join(digests)


def _hash_file(path: str) -> str | None:
    with suppress(OSError), open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None


@dataclass(frozen=True, slots=True)
class _Row:
    line: bytes
    result: Result
    trace_file: str | None
    trace_stamp: str | None


class Journal:
    """Each row of `--json`, with digests of the run's settings, its input and its trace.

    The file is locked from `resume` until `close`.
    """

    def __init__(self, path: StrPath, job: Job, traces: StrPath | None) -> None:
        self._path, self._job, self._writes_traces = quote_dash(path), job, bool(traces)
        settings = f"{job.describe_settings()} {traces}"
        self._settings_digest = hashlib.blake2b(
            settings.encode(errors="replace"), digest_size=6
        ).hexdigest()
        self._descriptor: int | None = None

    def resume(self, items: Sequence[Item]) -> Iterator[tuple[int, Result]]:
        """Return the stored results, except errors and those with a changed input or trace."""
        if not all(isinstance(item, str | Source) for item in items):
            raise UsageError("a results file needs inputs that are files or Source objects")
        self._open_locked()
        if is_stream(self._path):
            return iter(())
        indices = defaultdict(list)
        for index, item in enumerate(items):
            indices[os.path.abspath(get_item_name(item))].append(index)
        kept, finished = [], {}
        for row in self._iter_rows():
            path = os.path.abspath(row.result.input)
            if path not in indices:
                kept.append(row.line)
            for index in indices.get(path, ()):
                if index not in finished and self._is_current(row, items[index]):
                    kept.append(row.line)
                    finished[index] = replace(row.result, input=get_item_name(items[index]))
                    break
        write_atomically(self._path, b"".join(kept))
        self._open_locked()
        return iter(finished.items())

    def append(self, result: Result, trace_file: str | None) -> None:
        assert self._descriptor is not None
        row = result.to_row() | {"run": self._settings_digest, "stamp": result.stamp}
        if trace_file is not None:
            row |= {"trace_file": trace_file, "trace_stamp": _hash_file(trace_file)}
        line = json.dumps(row).encode() + b"\n"
        written = 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError as error:
            with suppress(OSError):
                os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - written)
            raise make_write_error(self._path, error) from None

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def _open_locked(self) -> None:
        """Open the file that is now at the path, and take its exclusive lock."""
        self.close()
        try:
            os.makedirs(os.path.dirname(os.path.realpath(self._path)), exist_ok=True)
            self._descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            if is_stream(self._path):
                return
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Another run may have renamed a new file over it between `open` and `flock`.
            if not os.path.samestat(os.fstat(self._descriptor), os.stat(self._path)):
                raise BlockingIOError
        except BlockingIOError:
            raise UsageError(
                f"{self._path} is in use by another run; wait for it, or name a new file"
            ) from None
        except OSError as error:
            # Some cluster file systems are mounted without locks.
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise make_write_error(self._path, error) from None

    def _is_current(self, row: _Row, item: Item) -> bool:
        assert isinstance(item, str | Source)
        if row.result.status is Status.ERROR:
            return False
        needs_trace = self._writes_traces and row.result.ok
        if needs_trace and (not row.trace_file or _hash_file(row.trace_file) != row.trace_stamp):
            return False
        with suppress(InputError):
            source = resolve_includes(load_item_source(item))
            return row.result.stamp == _compute_stamp(self._job, source)
        return False

    def _iter_rows(self) -> Iterator[_Row]:
        with open(self._path, "rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    row = json.loads(line)
                    fields = {name: row[name] for name in ROW_FIELDS if name in row}
                    result = Result(**fields, stamp=row["stamp"])
                    result.status = Status(result.status)
                    run = row["run"]
                except ValueError, KeyError, TypeError:
                    is_prefix = _ROW_PREFIX.startswith(line[: len(_ROW_PREFIX)])
                    if (is_prefix and not line.endswith(b"\n")) or not line.strip():
                        continue
                    if number == 1:
                        reject_data_replacement([self._path])
                    raise UsageError(
                        f"{self._path}:{number}: not a row of a results file"
                    ) from None
                if run != self._settings_digest:
                    raise UsageError(
                        f"{self._path} holds the results of another command, program or limits; "
                        "name a new file"
                    )
                trace = row.get("trace_file"), row.get("trace_stamp")
                yield _Row(line.rstrip() + b"\n", result, *trace)
