"""Optional dependencies, imported when first needed."""

from importlib import import_module
from typing import Any

from ilp_tactics.errors import SetupError


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise SetupError(
            f"this needs {module}, which comes with the '{extra}' extra. "
            f'In a clone of ilp_tactics, run: pip install ".[{extra}]"'
        ) from None
