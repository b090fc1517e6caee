"""Parser for aimleap's problem files: the equations of a loop theory, and one theorem.

    ARTICLE
    Axiom lid : e * x = x.
    Definition K(x,y) := (y*x)\\(x*y).
    Known id5: x \\ x = e.
    Theorem commutator: K(e,x) = e.
    Admitted.

The three operators have one precedence and do not associate. `e` is the only constant, and any
other bare name is a variable. The theorem's variables become constants of the same names.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ilp_tactics.errors import InputError
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import END, TokenError, Tokens
from ilp_tactics.limits import MAX_TERM_DEPTH
from ilp_tactics.logic.clauses import Clause, Role, make_equation
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import quote_name

_COMMENT = re.compile(r"[%#][^\n]*+|\(\*.*?(?:\*\)|(?P<unclosed>\Z))", re.DOTALL)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_']*")
_TOKEN = re.compile(rf"\s*+({_NAME.pattern}|[0-9][A-Za-z0-9_']*|:=|.|\Z)")
_OPERATORS = ("*", "\\", "/")
_MAX_CACHED_LENGTH = 1000


def read_aim(source: Source) -> Problem:
    clauses: dict[Role, list[Clause]] = {Role.AXIOM: [], Role.GOAL: []}
    offset = 0
    for text in re.findall(r"[^.]*+\.|[^.]++", _strip_comments(source).rstrip()):
        try:
            clause = (_cached if len(text) <= _MAX_CACHED_LENGTH else _parse_statement)(text)
        except TokenError as error:
            raise source.make_error(error.cause, offset + error.offset) from None
        offset += len(text)
        if clause is not None:
            if clause.role is Role.GOAL and clauses[Role.GOAL]:
                raise source.make_error("a second Theorem: a file states one problem", offset)
            clauses[clause.role].append(clause)
    if not clauses[Role.GOAL]:
        raise InputError("the file states no Theorem", source.path)
    axioms, goals = tuple(clauses[Role.AXIOM]), tuple(clauses[Role.GOAL])
    return Problem(source.path, axioms, goals, digest=compute_digest(source))


def _strip_comments(source: Source) -> str:
    def replace_with_whitespace(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise source.make_error("syntax error: a comment is never closed", comment.start())
        return " " * len(comment[0])

    return _COMMENT.sub(replace_with_whitespace, source.text)


def _parse_statement(text: str) -> Clause | None:
    tokens = Tokens(_TOKEN, text)
    tokens.accept("ARTICLE")
    clause = None
    if tokens.accept("Definition"):
        clause = _parse_definition(tokens)
    elif tokens.accept("Axiom") or tokens.accept("Known"):
        clause = _parse_named_equation(tokens, Role.AXIOM)
    elif any(map(tokens.accept, ("Theorem", "Lemma", "Corollary"))):
        clause = _parse_named_equation(tokens, Role.GOAL)
    elif not tokens.accept("Admitted"):
        raise tokens.make_syntax_error(
            "Axiom, Known, Definition, Theorem, Lemma, Corollary or Admitted"
        )
    tokens.expect(".")
    return clause


# A problem set repeats its axioms in every file.
_cached = lru_cache(maxsize=2048)(_parse_statement)


def _parse_named_equation(tokens: Tokens, role: Role) -> Clause:
    name = tokens.peek()
    if not (name[:1].isalnum() or name.startswith("_")):
        raise tokens.make_syntax_error("a name")
    tokens.index += 1
    tokens.expect(":")
    variables: dict[str, int] | None = {} if role is Role.AXIOM else None
    left = _parse_term(tokens, variables)
    tokens.expect("=")
    return Clause(
        [make_equation(left, _parse_term(tokens, variables), role is Role.AXIOM)], name, role
    )


def _parse_definition(tokens: Tokens) -> Clause:
    name, start = tokens.peek(), tokens.index
    variables: dict[str, int] = {}
    head = _parse_term(tokens, variables)
    if isinstance(head, int) or not head.args or head.args != tuple(range(len(head.args))):
        raise tokens.make_error(
            "a definition begins with a name applied to distinct variables", start
        )
    tokens.expect(":=")
    body = _parse_term(tokens, variables)
    if unbound := list(variables)[len(head.args) :]:
        cause = f"{unbound[0]} is not a parameter of the definition of {name}"
        raise tokens.make_error(cause, start)
    return Clause([make_equation(head, body)], name)


@dataclass
class _Bracket:
    """An unclosed bracket: a call of `symbol`, or a group. `left` and `operator` await a term."""

    symbol: str | None = None
    args: list[Term] = field(default_factory=list)
    left: Term | None = None
    operator: str = ""


def _parse_term(tokens: Tokens, variables: dict[str, int] | None) -> Term:
    stack = [_Bracket()]
    while True:
        term = _parse_operand(tokens, variables, stack)
        while True:
            top = stack[-1]
            if top.left is not None:
                term, top.left = App(quote_name(top.operator), (top.left, term)), None
                if tokens.peek() in _OPERATORS:
                    raise tokens.make_error("the operators do not associate: add brackets")
            elif tokens.peek() in _OPERATORS:
                top.left, top.operator = term, tokens.peek()
                tokens.index += 1
                break
            if len(stack) == 1:
                return term
            top.args.append(term)
            if top.symbol and tokens.accept(","):
                break
            tokens.expect(")")
            term = App(top.symbol, tuple(top.args)) if top.symbol else term
            stack.pop()


def _parse_operand(tokens: Tokens, variables: dict[str, int] | None, stack: list[_Bracket]) -> Term:
    """Push each opening bracket on `stack`, and return the first constant or variable."""
    while len(stack) <= MAX_TERM_DEPTH:
        if tokens.accept("("):
            stack.append(_Bracket())
            continue
        name = tokens.peek()
        if name == END or not _NAME.fullmatch(name):
            raise tokens.make_syntax_error("a term")
        tokens.index += 1
        if tokens.accept("("):
            stack.append(_Bracket(quote_name(name)))
        elif name == "e" or variables is None:
            return App(quote_name(name))
        else:
            return variables.setdefault(name, len(variables))
    raise tokens.make_error(f"a term is nested deeper than the limit of {MAX_TERM_DEPTH}")
