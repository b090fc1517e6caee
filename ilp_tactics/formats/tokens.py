"""Lexing shared by TPTP and Prolog: comments, names, and statements ended by a full stop."""

import re
from collections.abc import Iterator
from itertools import islice
from math import gcd
lazy from decimal import MAX_EMAX, MIN_EMIN, Context

from ilp_tactics.errors import InputError
from ilp_tactics.logic.text import quote_name, unquote_symbol

COMMENT = r"%[^\n]*+|/\*(?s:.*?)\*/"
LAYOUT = rf"\s*+(?:(?:{COMMENT})\s*+)*+"
QUOTED = r"""'(?:[^'\\\n]++|\\.|'')*+'|"(?:[^"\\\n]++|\\.)*+\""""
NUMBER = r"[0-9]++(?:/[0-9]++|(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)"
END = ""

_LAYOUT = re.compile(LAYOUT)
STATEMENT = re.compile(
    rf"""((?:[^'"%/.]++|{QUOTED}|{COMMENT}|/(?!\*)|(?<=[0-9])\.(?=[0-9]))*+\.){LAYOUT}"""
)
_NUMBER = re.compile(rf"[-+]?{NUMBER}")
_MAX_NUMBER_DIGITS = 4000


class TokenError(Exception):
    """A syntax error at an offset in a statement. The reader adds the file and the line."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause, offset)
        self.cause, self.offset = cause, offset


def skip_layout(text: str, offset: int = 0) -> int:
    found = _LAYOUT.match(text, offset)
    return found.end() if found else offset


def iter_statements(text: str) -> Iterator[tuple[str, int]]:
    """Yield each statement with its offset, and last any trailing text without a full stop."""
    offset, end = skip_layout(text), len(text)
    while offset < end:
        found = STATEMENT.match(text, offset)
        yield (found[1] if found else text[offset:].rstrip()), offset
        offset = found.end() if found else end


class Tokens:
    """The tokens of one statement, and the index of the next one."""

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._pattern, self._text = pattern, text
        self.tokens: list[str] = pattern.findall(text)
        self.tokens += (END, END)
        self.index = 0

    def peek(self) -> str:
        return self.tokens[self.index]

    def accept(self, token: str) -> bool:
        found = self.tokens[self.index] == token
        self.index += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.make_syntax_error(f"'{token}'")

    def make_error(self, cause: str, index: int | None = None) -> TokenError:
        index = self.index if index is None else index
        found = next(islice(self._pattern.finditer(self._text), index, None), None)
        return TokenError(cause, found.start(1) if found else len(self._text))

    def make_syntax_error(self, expected: str, index: int | None = None) -> TokenError:
        token = self.tokens[self.index if index is None else index]
        if token in ("'", '"'):
            return self.make_error("syntax error: a quote is not closed on its line", index)
        if token.startswith("/*"):
            return self.make_error("syntax error: a comment is never closed", index)
        found = ascii(token[:40]) if token else "the end of the file"
        return self.make_error(f"syntax error: expected {expected}, found {found}", index)


def compile_token_pattern(alternatives: str) -> re.Pattern[str]:
    """Skip layout, then take a token: a given one, an unclosed comment, or any character."""
    return re.compile(rf"{LAYOUT}({alternatives}|{QUOTED}|/\*(?s:.*)|.|\Z)")


def canonicalize_symbol(token: str) -> str | None:
    """Return the canonical form of a name, number or distinct object; None for other tokens."""
    first = token[:1]
    if "a" <= first <= "z":
        return token
    if first in ("'", '"') and len(token) > 1:
        if "\ufffd" in token:
            raise InputError("a quoted name holds bytes that are not UTF-8")
        return quote_name(unquote_symbol(token)) if first == "'" else token
    return _canonicalize_number(token) if _NUMBER.fullmatch(token) else None


def _canonicalize_number(token: str) -> str:
    if len(token) > _MAX_NUMBER_DIGITS:
        raise InputError(f"a number is longer than the limit of {_MAX_NUMBER_DIGITS} digits")
    if token.lstrip("+-").isdigit():
        return str(int(token))
    try:
        if "/" in token:
            numerator, denominator = map(int, token.split("/"))
            common = gcd(numerator, denominator) if denominator else 0
            return f"{numerator // common}/{denominator // common}"
        exact = Context(prec=len(token), Emax=MAX_EMAX, Emin=MIN_EMIN)
        exact.traps = dict.fromkeys(exact.traps, True)
        value = exact.plus(exact.normalize(exact.create_decimal(token)))
    except ArithmeticError:
        raise InputError(f"{token[:40]} is not a number") from None
    digits, marker, exponent = format(value, "f" if abs(value.adjusted()) < 20 else "e").partition(
        "e"
    )
    return digits + ("" if "." in digits else ".0") + marker + exponent
