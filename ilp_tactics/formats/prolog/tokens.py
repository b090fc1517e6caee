"""The lexical syntax of Prolog, as SWI-Prolog reads it, and its operator table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ilp_tactics.errors import InputError
from ilp_tactics.formats.tokens import COMMENT, END, LAYOUT, canonicalize_symbol
from ilp_tactics.logic.text import quote_name

_ESCAPE = r"\\(?:x[0-9a-fA-F]++\\?|[0-7]++\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|c\s*+|(?s:.))"
_QUOTED = "|".join(rf"{q}(?:[^{q}\\\n]++|{_ESCAPE}|{q}{q})*+{q}" for q in "'\"`")
_CHARACTER_CODE = rf"0'(?:{_ESCAPE}|''|.)"
_RADIX_INTEGER = r"0x[0-9a-fA-F]++|0o[0-7]++|0b[01]++|[1-9][0-9]?'[0-9a-zA-Z]++"
_DECIMAL = r"[0-9]++(?:_[0-9]++| [0-9]{3}(?![0-9]))*+(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?"
_WORD = r"(?:\$(?=[a-z]))?\w[\w\u0300-\u036f]*+"
_GRAPHIC = r"(?:(?!/\*)[-+*/\\^<>=~:.?@#&$]|[^\x00-\x7f\w\s\ufffd\ufeff])++"
_TOKEN = re.compile(
    rf"{LAYOUT}([(),]|{_CHARACTER_CODE}|{_RADIX_INTEGER}|{_DECIMAL}|{_WORD}|{_QUOTED}"
    rf"|/\*(?s:.*)|\.(?=\$[a-z])|(?:(?!\$[a-z])(?>{_GRAPHIC[:-2]}))++|.|\Z)"
)
_UNQUOTED_ATOM = re.compile(rf"[!;]|{_WORD}|{_GRAPHIC}")
_ESCAPE_OR_QUOTES = re.compile(rf"{_ESCAPE}|''")
_COMMENT_OR_QUOTED = re.compile(
    rf"(?<!\w)(?:{_CHARACTER_CODE}|{_RADIX_INTEGER})|{_QUOTED}|({COMMENT})|/\*(?s:.*)"
)
_ESCAPED_CHARACTERS = dict(zip("abefnrstv\\'\"`", "\a\b\x1b\f\n\r \t\v\\'\"`", strict=True))

DICT_ACCESS = ". "
"""The token for the dot of `Dict.key`, which does not end a statement."""

_STANDARD_OPERATORS = [
    (1200, "xfx", ":- --> => ==>"),
    (1200, "fx", ":- ?-"),
    (1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent"),
    (1150, "fx", "multifile public table thread_local thread_initialization tnot volatile"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (990, "xfx", ":="),
    (900, "fy", "\\+"),
    (700, "xfx", r"< = =.. =@= \=@= =:= =< == =\= > >= @< @=< @> @>= \= \== as is >:< :<"),
    (200, "xfy", "^"),
    (600, "xfy", ":"),
    (500, "yfx", r"+ - /\ \/"),
    (400, "yfx", "* / // mod rdiv << >> rem div tdiv divmod xor"),
    (200, "xfx", "**"),
    (200, "fy", "- + \\"),
    (1, "fx", "$"),
]


@dataclass
class OperatorTable:
    """Priorities by name. An infix operator also has whether it is left-associative."""

    prefix: dict[str, int] = field(default_factory=dict)
    infix: dict[str, tuple[int, bool]] = field(default_factory=dict)
    postfix: dict[str, int] = field(default_factory=dict)

    def declare(self, priority: int, specifier: str, name: str) -> None:
        """Apply `op(priority, specifier, name)`. Priority 0 leaves the table as it is."""
        if not priority or (name == "," and name in self.infix):
            return
        if specifier in ("fx", "fy"):
            self.prefix[name] = priority
        elif specifier in ("xf", "yf"):
            self.postfix[name] = priority
        elif specifier in ("xfx", "xfy", "yfx"):
            self.infix[name] = priority, specifier == "yfx"
        else:
            raise InputError(f"{specifier} is not an operator specifier, such as xfx or fy")


def create_operator_table() -> OperatorTable:
    table = OperatorTable()
    for priority, specifier, names in _STANDARD_OPERATORS:
        for name in names.split():
            table.declare(priority, specifier, name)
    return table


def split_statements(text: str, start: int = 0) -> Iterator[tuple[list[str], list[int]]]:
    """Yield the tokens of each statement, with their offsets. The last may lack its full stop."""
    tokens: list[str] = []
    offsets: list[int] = []
    for found in _TOKEN.finditer(text, start):
        if (token := found[1]) == END:
            break
        if token == "." and (following := text[found.end() : found.end() + 1]).strip():
            if following in ",)]":
                token = "'.'"
            elif following.islower() and tokens and is_variable_name(tokens[-1]):
                token = DICT_ACCESS
        tokens.append(token)
        offsets.append(found.start(1))
        if token == ".":
            yield tokens, offsets
            tokens, offsets = [], []
    if tokens:
        yield tokens, offsets


def find_comments(text: str) -> Iterator[tuple[str, int]]:
    """Yield each comment with its offset."""
    return ((found[1], found.start()) for found in _COMMENT_OR_QUOTED.finditer(text) if found[1])


def is_variable_name(token: str) -> bool:
    first = token[:1]
    return first == "_" or (first.isupper() and first.isalpha())


def is_unquoted_atom(token: str) -> bool:
    """Whether a token that is neither a variable nor a number is an atom without quotes."""
    return token != "." and _UNQUOTED_ATOM.fullmatch(token) is not None


def parse_quoted(token: str) -> str:
    """Return the symbol of a quoted atom, or of a string, which is TPTP's distinct object."""
    if "\ufffd" in token:
        raise InputError("a quoted name holds bytes that are not UTF-8")
    if token[0] == "`":
        raise InputError("back-quoted text is not supported")
    if token[0] == '"':
        escaped = re.sub(rf'{_ESCAPE}|""', _normalize_string_escape, token[1:-1])
        return f'"{escaped}"'
    return quote_name(_ESCAPE_OR_QUOTES.sub(_decode_escape, token[1:-1]))


def parse_number(token: str, sign: str = "") -> str:
    """Return the symbol of a number token, which is its canonical decimal notation."""
    try:
        if token.startswith("0'"):
            token = str(ord(_ESCAPE_OR_QUOTES.sub(_decode_escape, token[2:])))
        elif "'" in token:
            radix, digits = token.split("'")
            token = str(int(digits, int(radix)))
        elif token[:2] in ("0x", "0o", "0b"):
            token = str(int(token, 0))
    except ValueError, TypeError:
        raise InputError(f"{token[:40]} is not a number") from None
    symbol = canonicalize_symbol(sign + token.replace("_", "").replace(" ", ""))
    assert symbol is not None
    return symbol


def _normalize_string_escape(found: re.Match[str]) -> str:
    character = '"' if found[0] == '""' else _decode_escape(found)
    return {'"': '\\"', "\\": "\\\\", "\n": "\\n"}.get(character, character)


def _decode_escape(found: re.Match[str]) -> str:
    escape = found[0][1:]
    if escape in _ESCAPED_CHARACTERS:
        return _ESCAPED_CHARACTERS[escape]
    if escape[0] in "c\n":
        return ""
    digits = escape.rstrip("\\")
    if digits[0] in "01234567" or (digits[0] in "xuU" and digits[1:]):
        code = int(digits[1:], 16) if digits[0] in "xuU" else int(digits, 8)
        if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    raise InputError(f"illegal escape sequence {found[0][:20]} in quoted text")
