"""HTML for notebooks: programs, proofs and problems as their text, and results as a table."""

from collections.abc import Iterable, Sequence
from html import escape

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.result_table import format_result_counts, tabulate_results
from ilp_tactics.runs.show import show
from ilp_tactics.tactics.programs import Program

MAX_LINES = 100
_MAX_LINE_LENGTH = 1000


def format_html(subject: Program | Trace | Problem | Result | Sequence[Result]) -> str:
    if isinstance(subject, Program | Trace | Problem):
        return _format_text(subject)
    if isinstance(subject, Result):
        return _format_table([subject]) + (_format_text(subject.trace) if subject.trace else "")
    return f"{_format_table(subject)}<p>{format_result_counts(subject)}</p>"


def _format_text(subject: Program | Trace | Problem) -> str:
    try:
        lines = show(subject).splitlines()
    except InvalidProofError as error:
        lines = [f"Invalid proof: {error}"]
    text = "\n".join(map(_shorten_line, lines[:MAX_LINES]))
    return f"<pre>{escape(text)}</pre>{_describe_omission(len(lines), 'lines')}"


def _format_table(results: Sequence[Result]) -> str:
    header, *rows = tabulate_results(results[:MAX_LINES])
    body = "".join(_format_row("td", row) for row in rows)
    table = f"<table><thead>{_format_row('th', header)}</thead><tbody>{body}</tbody></table>"
    return table + _describe_omission(len(results), "rows")


def _format_row(tag: str, cells: Iterable[str]) -> str:
    # The classes stop MathJax from typesetting the text between two `$` of Skolem symbols.
    opening = f'<{tag} style="text-align: left" class="tex2jax_ignore mathjax_ignore">'
    return f"<tr>{''.join(f'{opening}{escape(_shorten_line(x))}</{tag}>' for x in cells)}</tr>"


def _shorten_line(line: str) -> str:
    return line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]}..."


def _describe_omission(count: int, unit: str) -> str:
    if count <= MAX_LINES:
        return ""
    return f"<p>{MAX_LINES} of {count} {unit}; <code>ilp_tactics.show</code> returns all.</p>"
