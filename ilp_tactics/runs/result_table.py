"""Results as a table, with a column for each field that some result has."""

from collections import Counter
from collections.abc import Sequence

from ilp_tactics.errors import escape_controls
from ilp_tactics.parallel.results import ROW_FIELDS, Result, format_summary

_MAX_PADDED_WIDTH = 60


def tabulate_results(results: Sequence[Result]) -> list[list[str]]:
    """Return the header, and then the cells of each result."""
    rows = [result.to_row() for result in results]
    header = [name for name in ROW_FIELDS if any(name in row for row in rows)]
    return [header, *([_format_cell(row.get(name, "")) for name in header] for row in rows)]


def format_result_table(results: Sequence[Result]) -> str:
    rows = tabulate_results(results)
    widths = [min(max(map(len, column)), _MAX_PADDED_WIDTH) for column in zip(*rows, strict=True)]
    return "".join(
        "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() + "\n" for row in rows if row
    )


def format_result_counts(results: Sequence[Result]) -> str:
    return format_summary(Counter(result.status for result in results))


def _format_cell(value: object) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{name} = {term}" for name, term in value.items())
    elif isinstance(value, list):
        value = "; ".join(value)
    return escape_controls(f"{value:.3f}" if isinstance(value, float) else str(value))
