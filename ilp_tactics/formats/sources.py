"""Input files as text, with the files that they include."""

import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass

from ilp_tactics.errors import InputError
from ilp_tactics.limits import MAX_FILE_BYTES

type StrPath = str | os.PathLike[str]

STDIN = "-"
_DESCRIPTOR_PATH = re.compile(r"-|/dev/stdin|/(dev|proc/self)/fd/[0-9]+")


@dataclass(frozen=True)
class Source:
    """A file's text. With `includes`, it is self-contained and can be parsed on another machine."""

    path: str
    text: str
    includes: Mapping[str, Source] | None = None

    def make_error(self, cause: str, offset: int) -> InputError:
        return InputError(cause, self.path, self.text.count("\n", 0, offset) + 1)

    def resolve_include(self, name: str) -> Source:
        """Resolve the include `name` against this file's directory, and then against $TPTP.

        For standard input and process substitution, the working directory comes first.
        """
        if self.includes is not None:
            return self.includes[name]
        directory = "" if _DESCRIPTOR_PATH.fullmatch(self.path) else os.path.dirname(self.path)
        for candidate in (directory, os.environ.get("TPTP")):
            if candidate is not None and os.path.isfile(path := os.path.join(candidate, name)):
                return read_source(quote_dash(path))
        root = os.environ.get("TPTP", "which is not set")
        raise InputError(f"cannot find the included file {name} here or under $TPTP ({root})")


def quote_dash(path: StrPath) -> str:
    """Return `path` as a string that names a file, never standard input."""
    path = os.fspath(path)
    return os.path.join(os.curdir, path) if path == STDIN else path


def is_stream(path: str) -> bool:
    """Return whether `path` can be read only once, or only by this process."""
    if _DESCRIPTOR_PATH.fullmatch(path):
        return True
    return not os.path.isfile(path) and not os.path.isdir(path) and os.path.exists(path)


def read_source(path: StrPath) -> Source:
    """Read the file `path`, or standard input if `path` is the string "-"."""
    is_stdin, path = path == STDIN, os.fspath(path)
    try:
        # Bytes that are not UTF-8 do no harm in comments, and the readers refuse them elsewhere.
        with open(
            0 if is_stdin else path, encoding="utf-8-sig", errors="replace", closefd=not is_stdin
        ) as file:
            status = os.fstat(file.fileno())
            too_large = status.st_size > MAX_FILE_BYTES
            bound = -1 if stat.S_ISREG(status.st_mode) else MAX_FILE_BYTES + 1
            text = "" if too_large else file.read(bound)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if too_large or len(text) > MAX_FILE_BYTES:
        raise InputError(f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB", path)
    if "\0" in text:
        raise InputError("this is a binary or UTF-16 file; UTF-8 text is expected", path)
    return Source(path, text)
