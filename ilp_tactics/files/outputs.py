"""Atomic writes, and the checks that protect existing files."""

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
lazy import tempfile

from ilp_tactics.errors import InputError, UsageError
from ilp_tactics.formats.loading import Kind, detect_kind
from ilp_tactics.formats.sources import StrPath, quote_dash, read_source


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Write a hidden file beside `path`, then rename it. Create missing directories."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    directory = os.path.dirname(target)
    temporary_path = os.path.join(directory, f".{os.getpid()}-{os.urandom(4).hex()}.partial")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe must not be renamed over.
            with open(path, "wb") as stream:
                stream.write(data)
            return
        os.makedirs(directory, exist_ok=True)
        with open(temporary_path, "xb") as file:
            file.write(data)
        os.replace(temporary_path, target)
    except OSError as error:
        raise make_write_error(path, error) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary_path)


def make_write_error(path: StrPath, error: OSError) -> UsageError:
    return UsageError(f"{os.fspath(path)}: cannot be written: {error.strerror}")


def require_writable(path: StrPath, *, is_directory: bool = False) -> None:
    """Raise `UsageError` if the file or directory `path` cannot be written. Nothing is created."""
    target = os.path.realpath(path)
    try:
        if not is_directory and os.fspath(path).endswith(os.sep):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        with suppress(FileNotFoundError):
            mode = os.stat(path or target).st_mode
            if stat.S_ISDIR(mode) != is_directory:
                code = errno.ENOTDIR if is_directory else errno.EISDIR
                raise OSError(code, os.strerror(code))
            if not os.access(path or target, os.W_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            if not is_directory and not stat.S_ISREG(mode):
                return
        directory = target if is_directory else os.path.dirname(target)
        while not os.path.exists(directory):
            directory = os.path.dirname(directory)
        tempfile.TemporaryFile(prefix=".", dir=directory).close()
    except OSError as error:
        raise make_write_error(path, error) from None


def reject_overwrite(outputs: Iterable[StrPath | None], inputs: Iterable[object]) -> None:
    """Raise `UsageError` if one of `outputs` is unwritable, in `inputs`, or repeated."""
    paths = [os.fspath(path) for path in outputs if path is not None]
    for index, path in enumerate(paths):
        require_writable(path)
        is_device = os.path.exists(path) and not os.path.isfile(path)
        if not is_device and os.path.realpath(path) in map(os.path.realpath, paths[:index]):
            raise UsageError(f"{path} is named for two outputs, and one would be lost")
    existing = {_get_file_identity(path): path for path in paths}
    existing.pop(None, None)
    for item in inputs if existing else ():
        if isinstance(item, str | os.PathLike) and (
            output := existing.get(_get_file_identity(item))
        ):
            raise UsageError(f"{os.fspath(output)} is an input and would be overwritten")


def reject_data_replacement(outputs: Iterable[StrPath | None]) -> None:
    """Raise `UsageError` if one of `outputs` contains a problem or a trace."""
    for path in filter(os.path.isfile, filter(None, outputs)):
        with suppress(InputError):
            if (kind := detect_kind(read_source(quote_dash(path)))) in (Kind.PROBLEM, Kind.TRACES):
                raise UsageError(f"{os.fspath(path)} holds {kind.value} and would be overwritten")


def _get_file_identity(path: StrPath) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
