"""The first disagreement of two terms, formatted with its context."""

from collections.abc import Callable
from typing import NamedTuple, cast

from ilp_tactics.logic.terms import App, Position, Term, get_functor
from ilp_tactics.logic.text import abbreviate_term, truncate_text

_MAX_CONTEXT_LENGTH = 30
_MAX_SUBTERM_LENGTH = 40


class MarkedTerm(NamedTuple):
    """The text of a subterm, and the text on either side of it."""

    before: str
    subterm: str
    after: str


def find_difference(left: Term, right: Term) -> Position | None:
    """Return the leftmost outermost position at which two function symbols differ.

    If there is none, return the first at which a variable differs from the other subterm.
    """
    parents: dict[tuple[Term, Term], tuple[tuple[Term, Term], int] | None] = {}
    stack: list[tuple[tuple[Term, Term], tuple[tuple[Term, Term], int] | None]] = [
        ((left, right), None)
    ]
    found = None
    while stack:
        pair, parent = stack.pop()
        first, second = pair
        if first == second or pair in parents:
            continue
        parents[pair] = parent
        if isinstance(first, int) or isinstance(second, int):
            found = found or pair
        elif get_functor(first) != get_functor(second):
            found = pair
            break
        else:
            children = enumerate(zip(first.args, second.args, strict=True))
            stack += reversed([(child, (pair, index)) for index, child in children])
    if found is None:
        return None
    indices = []
    while parent := parents[found]:
        found, index = parent
        indices.append(index)
    return tuple(reversed(indices))


def mark_subterm(
    term: Term, position: Position, rename_symbols: Callable[[str], str] = str
) -> MarkedTerm:
    """Format the subterm of `term` at `position`, with the nearest text of its context."""

    def format_sibling(sibling: Term) -> str:
        text = rename_symbols(abbreviate_term(sibling))
        return text if len(text) <= _MAX_CONTEXT_LENGTH else "..."

    spine = []
    for index in position:
        spine.append((cast(App, term), index))
        term = cast(App, term).args[index]
    before = after = ""
    for node, index in reversed(spine[-_MAX_CONTEXT_LENGTH - 1 :]):
        earlier = node.args[:index][-_MAX_CONTEXT_LENGTH:]
        later = node.args[index + 1 :][:_MAX_CONTEXT_LENGTH]
        before = f"{node.symbol}({''.join(f'{format_sibling(x)},' for x in earlier)}{before}"
        after += f"{''.join(f',{format_sibling(x)}' for x in later)})"
    return MarkedTerm(
        truncate_text(rename_symbols(before)[::-1], _MAX_CONTEXT_LENGTH)[::-1],
        truncate_text(rename_symbols(abbreviate_term(term)), _MAX_SUBTERM_LENGTH),
        truncate_text(after, _MAX_CONTEXT_LENGTH),
    )
