"""Term formatting, in the syntax that TPTP and Prolog share."""

import re
from collections.abc import Callable
from functools import partial
lazy from string import ascii_uppercase

from ilp_tactics.logic.terms import App, Term

_PLAIN_WORD = re.compile(r"[a-z][A-Za-z0-9_]*")
_MIN_FOLDED_RUN = 5
_MAX_BRIEF_TOKENS = 400


def quote_name(name: str) -> str:
    """Return the symbol for `name`: unchanged if it is a plain word, otherwise quoted."""
    if _PLAIN_WORD.fullmatch(name):
        return name
    escaped = name.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return f"'{escaped}'"


def unquote_symbol(symbol: str) -> str:
    """Return the text of `symbol`: the inverse of `quote_name`."""
    if not symbol.startswith("'"):
        return symbol
    return re.sub(r"\\(.)|'(')", lambda m: m[2] or ("\n" if m[1] == "n" else m[1]), symbol[1:-1])


def truncate_text(text: str, max_length: int) -> str:
    """Return `text`, ending in `...` if it is longer than `max_length`."""
    return text if len(text) <= max_length else f"{text[: max_length - 3]}..."


def format_variable(variable: int) -> str:
    cycle, letter = divmod(variable, len(ascii_uppercase))
    return ascii_uppercase[letter] + str(cycle or "")


def format_term(term: Term) -> str:
    """Format `term` in full, in the syntax that the parsers accept."""
    return _format_term(term, abbreviate=False)


def abbreviate_term(term: Term) -> str:
    """Format `term` for display: `s^70(o)` for a repeated symbol, and truncated if long."""
    return _format_term(term, abbreviate=True)


def make_term_abbreviator() -> Callable[[Term], str]:
    """Return an `abbreviate_term` that caches repetitions across calls."""
    return partial(_format_term, abbreviate=True, runs={})


def _format_term(
    term: Term, abbreviate: bool, runs: dict[App, tuple[int, Term]] | None = None
) -> str:
    tokens: list[str] = []
    stack: list[Term | str] = [term]
    while stack:
        if abbreviate and len(tokens) > _MAX_BRIEF_TOKENS:
            return "".join(tokens) + "..."
        item = stack.pop()
        if isinstance(item, str):
            tokens.append(item)
        elif isinstance(item, int):
            tokens.append(format_variable(item))
        elif not item.args:
            tokens.append(item.symbol)
        elif len(item.args) == 1:
            length, inner = _count_repetitions(item, runs)
            if abbreviate and length >= _MIN_FOLDED_RUN:
                tokens.append(f"{item.symbol}^{length}(")
                stack += (")", inner)
            else:
                tokens.append(f"{item.symbol}(" * length)
                stack += (")" * length, inner)
        else:
            tokens.append(f"{item.symbol}(")
            stack.append(")")
            for arg in item.args[:0:-1]:
                stack += (arg, ",")
            stack.append(item.args[0])
    return "".join(tokens)


def _count_repetitions(term: App, known: dict[App, tuple[int, Term]] | None) -> tuple[int, Term]:
    """Return the nesting depth of the unary root symbol of `term`, and the innermost argument."""
    visited, length = [], 0
    inner: Term = term
    while isinstance(inner, App) and inner.symbol == term.symbol and len(inner.args) == 1:
        if known and inner in known:
            length, inner = known[inner]
        else:
            visited.append(inner)
            inner = inner.args[0]
    if known is not None:
        known.update((outer, (n, inner)) for n, outer in enumerate(visited[::-1], length + 1))
    return length + len(visited), inner
