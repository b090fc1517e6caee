"""Version numbers of the stored file formats."""

from ilp_tactics.errors import InputError

TRACE_VERSION = 2
PROGRAM_VERSION = 2
MODEL_VERSION = 2


def require_version(kind: str, found: int, newest: int) -> None:
    if found > newest:
        raise InputError(
            f"this {kind} has format version {found}, newer than version {newest} that this "
            "release reads; upgrade ilp_tactics"
        )
    if found < 1:
        raise InputError(f"{found} is not a version of the {kind} format")
