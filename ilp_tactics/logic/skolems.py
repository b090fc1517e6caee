"""Skolem symbols and the names of subformulas: `$sk3_DIGEST` and `$def1_DIGEST`.

The digest is that of the formula or the file that they come from, and keeps them apart.
"""

import re
from collections.abc import Callable, Mapping

_INTRODUCED = re.compile(r"\$(sk|def)[0-9]+(?:_[0-9a-f]+)?")
_IN_TEXT = re.compile(r"\$(sk|def)[0-9]+_[0-9a-f]+")


def is_skolem(symbol: str) -> bool:
    return symbol[0] == "$" and _INTRODUCED.fullmatch(symbol) is not None


def make_skolem_abbreviator(known_names: Mapping[str, str] | None = None) -> Callable[[str], str]:
    """Return a function that replaces the digests in a text by consecutive symbol numbers.

    A symbol in `known_names` is replaced by its name there.
    """
    names: dict[str, str] = {}

    def abbreviate_symbol(match: re.Match[str]) -> str:
        if known_names and match[0] in known_names:
            return known_names[match[0]]
        return names.setdefault(match[0], f"${match[1]}{len(names) + 1}")

    return lambda text: _IN_TEXT.sub(abbreviate_symbol, text)
