"""The size limit of a report: each section has a share of it, and says what it leaves out."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ilp_tactics.logic.text import truncate_text
from ilp_tactics.report import encode_json

type Row = dict[str, Any]

MAX_SECTION_BYTES = {
    "clauses": 1_700_000,
    "pruned": 400_000,
    "tactics": 400_000,
    "graphs": 300_000,
    "lemmas": 200_000,
    "guards": 50_000,
    "points": 400_000,
    "unproved": 400_000,
    "runs": 600_000,
    "listing": 300_000,
}
"""Their sum leaves room for the page itself within 5 MB."""
_MAX_TEXT_LENGTH = 1000
_MAX_LIST_LENGTH = 50


def select_rows(section: str, rows: Iterable[Row]) -> list[Row]:
    """Return the longest prefix of `rows` that fits in `section`, with long values truncated."""
    return _take_prefix(section, map(_truncate_values, rows))


def sample_rows(section: str, rows: Sequence[Row]) -> list[Row]:
    """Return evenly spaced `rows` that fit in `section`."""
    stride = 1
    while len(selected := select_rows(section, rows[::stride])) < len(rows[::stride]):
        stride = max(stride + 1, math.ceil(len(rows) / max(len(selected), 1)))
    return selected


def select_lines(section: str, lines: Iterable[str]) -> list[str]:
    """Return the longest prefix of `lines` that fits in `section`, with long lines truncated."""
    return _take_prefix(section, map(_truncate_values, lines))


def describe_omission(shown: int, total: int, selection: str) -> str:
    """Return the page's note on a section; empty if all `total` rows are shown."""
    if shown == total:
        return ""
    return f"To keep the page small, it has {shown:,} of the {total:,} {selection}."


def _take_prefix[Value](section: str, values: Iterable[Value]) -> list[Value]:
    selected, bytes_left = [], MAX_SECTION_BYTES[section]
    for value in values:
        bytes_left -= len(encode_json(value)) + 1
        if bytes_left < 0:
            break
        selected.append(value)
    return selected


def _truncate_values(value: Any) -> Any:
    match value:
        case str():
            return truncate_text(value, _MAX_TEXT_LENGTH)
        case dict():
            return {key: _truncate_values(item) for key, item in value.items()}
        case [str(), *_] if (omitted := len(value) - _MAX_LIST_LENGTH) > 1:
            return [*map(_truncate_values, value[:_MAX_LIST_LENGTH]), f"and {omitted:,} more"]
        case list() | tuple():
            return list(map(_truncate_values, value))
    return value
