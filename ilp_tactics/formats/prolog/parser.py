"""An operator-precedence parser for Prolog text, which is read as data.

A list is read as `App(LIST, items)`, and one with a tail as `App(PARTIAL_LIST, (*items, tail))`.
An atom that a problem would have to quote, such as `<`, is read as that quoted symbol. The few
that give a clause its structure keep their bare names if the text does not quote them, so that
none is taken for a symbol of a problem. With `bare_atoms`, all unquoted atoms do.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ilp_tactics.errors import InputError
from ilp_tactics.formats.prolog.tokens import (
    DICT_ACCESS,
    OperatorTable,
    create_operator_table,
    is_unquoted_atom,
    is_variable_name,
    parse_number,
    parse_quoted,
    split_statements,
)
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import END, TokenError
from ilp_tactics.limits import MAX_TERM_DEPTH, check_time
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import quote_name

LIST = "[]"
PARTIAL_LIST = "[|]"

_STANDARD_OPERATORS = create_operator_table()
_STRUCTURAL = {(",", 2), (":-", 2), ("=", 2), ("-", 1), ("^", 2), ("!", 0), ("#", 0)}
_PREFIX_WORD_PRIORITY = 900
_TERMINATORS = {END, ".", ",", "|", ")", "]", "}"}
_BRACKETS = {"(": (None, ")"), "[": (LIST, "]"), "{": ("{}", "}")}
_SYMBOL_START = re.compile(r"""['"0-9]|-[0-9]|\$[a-z]""")
_INTEGER = re.compile(r"-?[0-9]+")


def read_terms(
    source: Source, operators: OperatorTable = _STANDARD_OPERATORS, bare_atoms: bool = False
) -> Iterator[tuple[Term, int]]:
    """Yield each term with its offset. The caller may extend `operators` between terms."""
    start = len(source.text.partition("\n")[0]) if source.text.startswith("#!") else 0
    for tokens, offsets in split_statements(source.text, start):
        check_time()
        try:
            yield _Parser(tokens, offsets, {}, operators, bare_atoms).parse("."), offsets[0]
        except TokenError as error:
            raise source.make_error(error.cause, error.offset) from None


def parse_term(
    text: str, variables: dict[str, int], last: str = END, bare_atoms: bool = False
) -> Term:
    """Parse one term, followed by `last`. New variables are numbered into `variables`."""
    check_time()
    tokens, offsets = next(split_statements(text), ([END], [0]))
    return _Parser(tokens, offsets, variables, bare_atoms=bare_atoms).parse(last)


def parse_printed_term(
    text: str, variables: dict[str, int], operators: OperatorTable = _STANDARD_OPERATORS
) -> Term:
    """Parse a term printed by a Prolog system in which any word may be a prefix operator."""
    tokens, offsets = next(split_statements(text), ([END], [0]))
    return _Parser(tokens, offsets, variables, operators, prefix_words=True).parse(END)


def quote_symbol(symbol: str) -> str:
    """Return the TPTP symbol of a bare atom. Any other symbol is unchanged."""
    return symbol if _SYMBOL_START.match(symbol) else quote_name(symbol)


def list_conjuncts(term: Term) -> list[Term]:
    parts, stack = [], [term]
    while stack:
        term = stack.pop()
        if isinstance(term, App) and term.symbol == ",":
            stack += term.args[::-1]
        else:
            parts.append(term)
    return parts


def get_list_items(term: Term) -> tuple[Term, ...]:
    if isinstance(term, int) or term.symbol != LIST:
        raise InputError("a list is expected")
    return term.args


def parse_natural(term: Term) -> int:
    if isinstance(term, int) or term.args or not (term.symbol.isascii() and term.symbol.isdigit()):
        raise InputError("a whole number is expected")
    return int(term.symbol)


@dataclass
class _Bracket:
    """An open bracket: of a compound or a list, or else (no symbol) one that only groups."""

    symbol: str | None
    closing_token: str
    args: list[Term] = field(default_factory=list)
    # operators that wait for their right operand: symbol, priority, left operand if any
    waiting: list[tuple[str, int, tuple[Term, ...]]] = field(default_factory=list)


@dataclass
class _Parser:
    tokens: list[str]
    offsets: list[int]
    variables: dict[str, int]
    operators: OperatorTable = field(default_factory=lambda: _STANDARD_OPERATORS)
    bare_atoms: bool = False
    prefix_words: bool = False
    index: int = 0

    def parse(self, last: str) -> Term:
        self.offsets += [self.offsets[-1] + len(self.tokens[-1])] * 3
        self.tokens += [END] * 3
        try:
            return self.parse_operators(last)
        except InputError as error:
            raise TokenError(error.cause, self.offsets[self.index - 1]) from None

    def parse_operators(self, last: str) -> Term:
        brackets = [_Bracket(None, last)]
        term = self.parse_operand(brackets)
        while True:
            bracket, token = brackets[-1], self.take_token()
            if token == bracket.closing_token:
                term = self.reduce(brackets.pop(), term)
                if not brackets:
                    return term
                if bracket.symbol is not None:
                    args = (*bracket.args, term)
                    is_list = token == "]"
                    term = (
                        App(bracket.symbol, args) if is_list else self.build(bracket.symbol, args)
                    )
                continue
            if token == "," and bracket.symbol not in (None, "{}", PARTIAL_LIST):
                bracket.args.append(self.reduce(bracket, term))
            elif token == "|" and bracket.symbol == LIST:
                bracket.args.append(self.reduce(bracket, term))
                bracket.symbol = PARTIAL_LIST
            elif token in self.operators.infix and not (
                bracket.symbol == PARTIAL_LIST and token in _TERMINATORS
            ):
                priority, left_associative = self.operators.infix[token]
                left = self.reduce(bracket, term, priority + left_associative)
                bracket.waiting.append((token, priority, (left,)))
            elif token in self.operators.postfix:
                operand = self.reduce(bracket, term, self.operators.postfix[token])
                term = self.build(token, (operand,))
                continue
            elif token == DICT_ACCESS or (token == "{" and self.is_adjacent(self.index - 1)):
                raise InputError("dicts are not supported")
            else:
                expected = (
                    f"',' or '{bracket.closing_token}'" if bracket.closing_token else "no more"
                )
                raise _describe_unexpected(token, expected)
            term = self.parse_operand(brackets)

    def parse_operand(self, brackets: list[_Bracket]) -> Term:
        """Open brackets and take prefix operators, up to the next variable or constant."""
        while len(brackets) + len(brackets[-1].waiting) <= MAX_TERM_DEPTH:
            token = self.take_token()
            following = self.tokens[self.index]
            if token in _BRACKETS:
                symbol, closing_token = _BRACKETS[token]
                if symbol is not None and following == closing_token:
                    self.index += 1
                    return App(LIST) if symbol == LIST else self.build(symbol, ())
                brackets.append(_Bracket(symbol, closing_token))
                continue
            if is_variable_name(token):
                name = f"_ {len(self.variables)}" if token == "_" else token
                return self.variables.setdefault(name, len(self.variables))
            if token == "-" and self.is_sign():
                symbol = parse_number(self.take_token(), "-")
            else:
                symbol = _parse_symbol(token)
            if (priority := self.get_prefix_priority(token)) is not None and symbol == token:
                brackets[-1].waiting.append((symbol, priority, ()))
            elif self.tokens[self.index] == "(":
                self.index += 1
                brackets.append(_Bracket(symbol, ")"))
            else:
                return self.build(symbol, ())
        raise InputError(f"a term nests deeper than the limit of {MAX_TERM_DEPTH}")

    def take_token(self) -> str:
        self.index += 1
        return self.tokens[self.index - 1]

    def is_adjacent(self, index: int) -> bool:
        """Whether no layout precedes the token at `index`."""
        return self.offsets[index - 1] + len(self.tokens[index - 1]) == self.offsets[index]

    def is_sign(self) -> bool:
        """Whether the last token, `-`, belongs to a number. leanCoP's `-1^[]` is a negation."""
        number, following = self.tokens[self.index : self.index + 2]
        is_negation = following == "^" and not self.bare_atoms
        return "0" <= number[:1] <= "9" and self.is_adjacent(self.index) and not is_negation

    def get_prefix_priority(self, token: str) -> int | None:
        """Return the priority of the last token, if it is a prefix operator with an operand."""
        following, second = self.tokens[self.index : self.index + 2]
        if following in _TERMINATORS or (following == "(" and self.is_adjacent(self.index)):
            return None
        priority = self.operators.prefix.get(token)
        if priority is None and self.prefix_words and following != "(" and token[0].isalpha():
            priority = _PREFIX_WORD_PRIORITY
        if priority is None or following not in self.operators.infix:
            return priority
        is_operand = (
            second in _TERMINATORS
            or (second == "(" and self.is_adjacent(self.index + 1) and following != "=")
            or (following in self.operators.prefix and not token[0].isalpha())
        )
        return priority if is_operand and token in self.operators.prefix else None

    def reduce(self, bracket: _Bracket, term: Term, below: int = 10_000) -> Term:
        """Apply the waiting operators whose priority is less than `below`."""
        while bracket.waiting and bracket.waiting[-1][1] < below:
            symbol, _, left = bracket.waiting.pop()
            args = (*left, term)
            term = (symbol == "/" and _fold_rational(args)) or self.build(symbol, args)
        return term

    def build(self, symbol: str, args: tuple[Term, ...]) -> App:
        is_bare = self.bare_atoms or (symbol, len(args)) in _STRUCTURAL
        return App(symbol if is_bare else quote_symbol(symbol), args)


def _parse_symbol(token: str) -> str:
    first = token[:1]
    if "a" <= first <= "z":
        return token
    if "0" <= first <= "9":
        return parse_number(token)
    if len(token) > 1 and first in "'\"`":
        return parse_quoted(token)
    if token.startswith("/*") or not is_unquoted_atom(token):
        raise _describe_unexpected(token, "a term")
    return token


def _fold_rational(operands: tuple[Term, ...]) -> App | None:
    """Return TPTP's rational number, if the operands of `/` are integers."""
    digits = [x.symbol for x in operands if isinstance(x, App) and not x.args]
    if len(digits) == 2 and all(map(_INTEGER.fullmatch, digits)) and int(digits[1]) > 0:
        return App(parse_number("/".join(digits)))
    return None


def _describe_unexpected(token: str, expected: str) -> InputError:
    if token in ("'", '"', "`"):
        return InputError("syntax error: a quote is not closed on its line")
    if token.startswith("/*"):
        return InputError("syntax error: a comment is never closed")
    found = ascii(token[:40]) if token else "the end of the file"
    return InputError(f"syntax error: expected {expected}, found {found}")
