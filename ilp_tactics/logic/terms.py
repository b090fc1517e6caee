"""Hash-consed first-order terms: a variable is an int, anything else is an `App`.

Equal terms are the same object, so comparing and hashing take constant time at any depth.
A symbol is spelled as in TPTP (`f`, `'Big name'`, `"object"`, `12`). Symbols that we introduce
start with `$`, and equality is `=`; no problem can spell either.
"""

import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, final

from ilp_tactics.limits import iterate_with_time_checks
lazy from ilp_tactics.logic.text import abbreviate_term

_MIN_SWEEP_SIZE = 250_000
_MAX_RECURSIVE_SIZE = 64


@final
class App:
    """A symbol applied to arguments. `size` counts the symbols and variables of the tree."""

    __slots__ = ("__weakref__", "args", "ground", "size", "symbol")
    symbol: str
    args: tuple[Term, ...]
    ground: bool
    size: int

    def __new__(cls, symbol: str, args: tuple[Term, ...] = ()) -> App:
        return _terms.get((symbol, args)) or _create_term(symbol, args)

    def __repr__(self) -> str:
        return abbreviate_term(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode_term, (encode_node_table([self])[0],)


type Term = App | int
type Functor = tuple[str, int]
type Position = tuple[int, ...]
type Node = int | list[str | int]

_terms: dict[tuple[str, tuple[Term, ...]], App] = {}
_table_lock = threading.Lock()
_next_sweep = _MIN_SWEEP_SIZE
os.register_at_fork(
    before=_table_lock.acquire,
    after_in_parent=_table_lock.release,
    after_in_child=_table_lock.release,
)


def make_app(symbol: str, args: tuple[Term, ...]) -> App:
    """`App(symbol, args)` without the cost of calling a class, for inner loops."""
    return _terms.get((symbol, args)) or _create_term(symbol, args)


def _create_term(symbol: str, args: tuple[Term, ...]) -> App:
    term = object.__new__(App)
    ground, size = True, 1
    for arg in args:
        if type(arg) is not App:
            ground = False
            size += 1
        else:
            ground = ground and arg.ground
            size += arg.size
    term.symbol, term.args, term.ground, term.size = symbol, args, ground, size
    with _table_lock:
        if len(_terms) >= _next_sweep:
            _remove_unreferenced_terms()
        return _terms.setdefault((symbol, args), term)


def _remove_unreferenced_terms() -> None:
    """Drop the terms that only `_terms` references, newest first so that parents go first."""
    global _next_sweep
    alive: list[App] = []
    try:
        while _terms:
            if (term := weakref.ref(_terms.popitem()[1])()) is not None:
                alive.append(term)
    finally:
        _terms.update(((term.symbol, term.args), term) for term in reversed(alive))
    _next_sweep = max(_MIN_SWEEP_SIZE, 8 * len(alive))


def get_functor(term: App) -> Functor:
    return term.symbol, len(term.args)


def make_most_general(symbol: str, arity: int, first_variable: int = 0) -> App:
    """Return `symbol` applied to `arity` distinct variables."""
    return App(symbol, tuple(range(first_variable, first_variable + arity)))


def iter_subterms(terms: Iterable[Term], skip_ground: bool = False) -> Iterator[Term]:
    """Yield each distinct subterm of `terms` once, in left-to-right postorder."""
    seen: set[Term] = set()
    stack: list[Term | None] = [*terms]
    stack.reverse()
    while stack:
        term = stack.pop()
        if term is None:
            yield stack.pop()  # type: ignore[misc]
        while term is not None and term not in seen:
            seen.add(term)
            if type(term) is not App:
                yield term
            elif skip_ground and term.ground:
                break
            elif not (args := term.args):
                yield term
            else:
                stack += (term, None, *args[:0:-1]) if len(args) > 1 else (term, None)
                term = args[0]


def list_variables(terms: Iterable[Term]) -> list[int]:
    """Return the distinct variables, in order of first occurrence."""
    return [term for term in iter_subterms(terms, skip_ground=True) if isinstance(term, int)]


def list_functors(terms: Iterable[Term]) -> list[Functor]:
    nodes = iterate_with_time_checks(iter_subterms(terms))
    return list({get_functor(term): None for term in nodes if isinstance(term, App)})


def substitute_term(term: Term, values: Sequence[Term] | Mapping[int, Term]) -> Term:
    """Replace every variable at once. `values` must cover them all."""
    return instantiate_app(term, values) if type(term) is App else values[term]


def instantiate_app(term: App, values: Sequence[Term] | Mapping[int, Term]) -> App:
    """`substitute_term` for a term that is not a variable."""
    if term.ground:
        return term
    if term.size <= _MAX_RECURSIVE_SIZE:
        return _instantiate_small_app(term, values)
    instances: dict[Term, Term] = {}
    for node in iter_subterms([term], skip_ground=True):
        if isinstance(node, int):
            instances[node] = values[node]
        else:
            instances[node] = term = App(
                node.symbol, tuple([instances.get(a, a) for a in node.args])
            )
    return term


def _instantiate_small_app(term: App, values: Sequence[Term] | Mapping[int, Term]) -> App:
    args: tuple[Term, ...] = ()
    for arg in term.args:
        if type(arg) is not App:
            args += (values[arg],)
        else:
            args += (arg if arg.ground else _instantiate_small_app(arg, values),)
    return _terms.get((term.symbol, args)) or _create_term(term.symbol, args)


def list_disagreements(first: Term, second: Term) -> tuple[list[Term], list[Term]]:
    """Return the subterms of each term that remain once their common top is removed.

    Instances of the two terms are equal exactly if those of all corresponding subterms are.
    """
    lefts: list[Term] = []
    rights: list[Term] = []
    stack: list[tuple[Term, Term]] = [(first, second)]
    while stack:
        left, right = stack.pop()
        if (
            type(left) is App
            and type(right) is App
            and left.symbol == right.symbol
            and len(left.args) == len(right.args)
            and left.size <= _MAX_RECURSIVE_SIZE  # a larger tree may be exponential in its nodes
        ):
            stack += zip(left.args, right.args, strict=True)
        else:
            lefts.append(left)
            rights.append(right)
    return lefts, rights


def get_subterm(term: Term, position: Position) -> Term | None:
    """Return the subterm reached by 0-based argument indices, or None if there is none."""
    for index in position:
        if isinstance(term, int) or not 0 <= index < len(term.args):
            return None
        term = term.args[index]
    return term


def replace_at(term: App, position: Position, replacement: Term) -> App:
    """Return `term` with `replacement` at `position`, which must exist and not be the root."""
    spine = [term]
    for index in position[:-1]:
        child = spine[-1].args[index]
        assert isinstance(child, App)
        spine.append(child)
    for node, index in zip(spine[::-1], position[::-1], strict=True):
        args = (*node.args[:index], replacement, *node.args[index + 1 :])
        replacement = term = App(node.symbol, args)
    return term


def encode_node_table(terms: Sequence[Term]) -> tuple[list[Node], list[int]]:
    """Return the DAG of `terms` as a flat table, and the 1-based row of each term.

    A row is a variable, or a symbol followed by the rows of its arguments, all of them earlier.
    """
    rows: dict[Term, int] = {}
    table: list[Node] = []
    get_row = rows.__getitem__
    for node in iterate_with_time_checks(iter_subterms(terms)):
        table.append(node if isinstance(node, int) else [node.symbol, *map(get_row, node.args)])
        rows[node] = len(table)
    return table, [rows[term] for term in terms]


def decode_node_table(table: Iterable[Any]) -> list[Term]:
    """Return the term of each row of a node table."""
    terms: list[Term] = []
    for node in table:
        if isinstance(node, int):
            terms.append(node)
        else:
            terms.append(App(node[0], tuple([terms[row - 1] for row in node[1:]])))
    return terms


def _decode_term(table: list[Node]) -> Term:
    return decode_node_table(table)[-1]
