"""TPTP problems in FOF, CNF and TFF: roles, includes, and the step from formulas to clauses."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from ilp_tactics.errors import InputError
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError, iter_statements
from ilp_tactics.formats.tptp.derivation_detection import find_derived_formula
from ilp_tactics.formats.tptp.parser import Include, parse_statement
from ilp_tactics.limits import MAX_INCLUDE_DEPTH, MAX_INCLUDES, check_time
from ilp_tactics.logic.clauses import Role
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, Problem, build_problem
from ilp_tactics.logic.text import unquote_symbol
lazy from ilp_tactics.formats.tptp.typed_parser import Declaration, parse_typed_statement
lazy from ilp_tactics.formats.tptp.typed_problems import TypedProblemBuilder

_CONJECTURES = {"conjecture", "question"}
_ASSERTED = {
    *("axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary"),
    *("plain", "unknown", "interpretation", "fi_domain", "fi_functors", "fi_predicates"),
}
_MAX_CACHED_LENGTH = 1000


class _Statement(NamedTuple):
    """`name` is the symbol by which an include selects `content`.

    `variable_sorts` is None for FOF and CNF.
    """

    name: str
    content: NamedFormula | Declaration
    variable_sorts: Mapping[int, str] | None = None


def read_tptp(source: Source) -> Problem:
    source = inline_includes(source)
    located = list(_iter_formulas(source))
    formulas = [s.content for s, _, _ in located if isinstance(s.content, NamedFormula)]
    if all(statement.variable_sorts is None for statement, _, _ in located):
        return replace(build_problem(source.path, formulas), digest=compute_digest(source))
    builder = TypedProblemBuilder()
    for (_, content, variable_sorts), origin, offset in located:
        check_time()
        make_error = partial(_make_symbol_error, origin, offset)
        if isinstance(content, NamedFormula):
            builder.add_formula(content, variable_sorts, make_error)
        else:
            builder.add_declaration(content, make_error)
    return builder.build_problem(source.path, compute_digest(source))


def inline_includes(source: Source) -> Source:
    """Return `source` with the text of its includes, so that another machine can parse it."""
    if "include" not in source.text:
        return Source(source.path, source.text, {})
    return _collect_includes(source, (source,), [])


def _make_symbol_error(source: Source, offset: int, cause: str, symbol: str) -> InputError:
    """Return an error at the first line that has `symbol` in the statement at `offset`."""
    statement = next(iter_statements(source.text[offset:]))[0]
    found = re.search(rf"(?<![\w$]){re.escape(symbol)}(?!\w)", statement)
    return source.make_error(cause, offset + (found.start() if found else 0))


def _iter_formulas(source: Source) -> Iterator[tuple[_Statement, Source, int]]:
    """Yield each statement with its file and offset. An include selects every declaration."""
    if (derived := find_derived_formula(source.text)) is not None:
        cause = "this file is a TSTP derivation, and a problem is expected"
        raise source.make_error(
            f"{cause}: this formula's source annotation is an inference", derived
        )
    for text, offset in iter_statements(source.text):
        statement = _read_statement(source, text, offset)
        if not isinstance(statement, Include):
            yield statement, source, offset
            continue
        missing = set(statement.selection or ())
        for located in _iter_formulas(source.resolve_include(statement.file)):
            name, content, _ = located[0]
            missing.discard(name)
            is_selected = statement.selection is None or name in statement.selection
            if is_selected or not isinstance(content, NamedFormula):
                yield located
        if missing:
            raise source.make_error(f"{statement.file} has no formula named {min(missing)}", offset)


def _collect_includes(source: Source, chain: tuple[Source, ...], opened: list[str]) -> Source:
    includes = {}
    for text, offset in iter_statements(source.text):
        if text.startswith("include"):
            statement = _read_statement(source, text, offset)
            assert isinstance(statement, Include)
            included = _open_include(source, statement, offset, chain, opened)
            includes[statement.file] = _collect_includes(included, (*chain, included), opened)
    return Source(source.path, source.text, includes)


def _open_include(
    source: Source, include: Include, offset: int, chain: tuple[Source, ...], opened: list[str]
) -> Source:
    opened.append(include.file)
    if len(opened) > MAX_INCLUDES:
        raise source.make_error(f"there are more includes than the limit of {MAX_INCLUDES}", offset)
    if len(chain) > MAX_INCLUDE_DEPTH:
        raise source.make_error(
            f"includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}", offset
        )
    try:
        included = source.resolve_include(include.file)
    except InputError as error:
        raise (error if error.path else source.make_error(error.cause, offset)) from None
    if os.path.realpath(included.path) in [os.path.realpath(outer.path) for outer in chain]:
        cycle = " -> ".join(outer.path for outer in (*chain, included))
        raise source.make_error(f"the includes form a cycle: {cycle}", offset)
    return included


def _read_statement(source: Source, text: str, offset: int) -> _Statement | Include:
    try:
        return _cached(text) if len(text) <= _MAX_CACHED_LENGTH else _convert_statement(text)
    except TokenError as error:
        raise source.make_error(error.cause, offset + error.offset) from None


def _convert_statement(text: str) -> _Statement | Include:
    check_time()
    variable_sorts = None
    if text.startswith(("tff", "tcf")):
        if isinstance(typed := parse_typed_statement(text), Declaration):
            return _Statement(typed.name, typed, {})
        parsed, variable_sorts = typed
    elif isinstance(untyped := parse_statement(text), Include):
        return untyped
    else:
        parsed = untyped
    if parsed.role not in (*_ASSERTED, *_CONJECTURES, Role.GOAL):
        raise TokenError(f"'{parsed.role}' is not a role of a formula", 0)
    role = Role.AXIOM if parsed.role in _ASSERTED else Role.GOAL
    stated_role = CONJECTURE if parsed.role in _CONJECTURES else role
    name = unquote_symbol(parsed.name)
    formula = NamedFormula(
        name, stated_role, parsed.formula, parsed.distinct_terms, parsed.variable_names
    )
    return _Statement(parsed.name, formula, variable_sorts)


# Problem sets repeat their axioms in every file.
_cached = lru_cache(maxsize=2048)(_convert_statement)
