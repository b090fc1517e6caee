"""The library's exceptions. Each message is written for the user."""

_CONTROL_ESCAPES = {
    code: ascii(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
}


def escape_controls(text: str) -> str:
    """Return `text` as one line, with control characters and line separators escaped."""
    return text.translate(_CONTROL_ESCAPES)


class IlpTacticsError(Exception):
    """The base of all our errors."""


class InputError(IlpTacticsError):
    """An input that cannot be read, with its file and line where they are known."""

    def __init__(self, cause: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        location = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return escape_controls(f"{location}: {self.cause}" if location else self.cause)

    def with_location(self, path: str, line: int | None = None) -> InputError:
        """Return this error located at `path` and `line`, unless it already has a path."""
        return self if self.path else InputError(self.cause, path, line or self.line)


class UsageError(IlpTacticsError):
    """Invalid arguments, or an output that cannot be written."""


class SetupError(IlpTacticsError):
    """A required dependency is missing. The message gives the fix."""


class InvalidProofError(IlpTacticsError):
    """The checker rejected a proof."""


class IllSortedProofError(InvalidProofError):
    """Steps that would make a proof if the problem had no sorts."""


class OutOfTimeError(IlpTacticsError):
    """The time limit of the current problem has passed."""
