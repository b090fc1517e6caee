"""Recognition of prover output in TPTP syntax, alone or among the other lines of a log."""

import re
import sys
from collections.abc import Iterator

from ilp_tactics.formats.tokens import LAYOUT, QUOTED, STATEMENT, compile_token_pattern

LANGUAGES = "fof|cnf|tff|thf|tcf"

_NEXT_FORMULA = re.compile(
    rf"[%#].*+|/\*(?s:.*?)(?:\*/|\Z)|{QUOTED}|\b(?P<language>{LANGUAGES}){LAYOUT}\("
)
_TOKEN = compile_token_pattern(r"[$\w]++")
_LEANTPTP = re.compile(r"cnf\( *+'?[0-9]++'?, *+plain, *+\[")
_INPUT_ROLES = {"axiom", "hypothesis", "definition", "conjecture"}


def find_derived_formula(text: str) -> int | None:
    """Return the offset of the first formula that makes `text` a TSTP derivation, or None.

    Such a formula has an `inference` source and no input role, or is `$false` with any source
    but `file`.
    """
    if "inference" not in text and "$false" not in text:
        return None
    for statement, offset in iter_annotated_formulas(text):
        if ("inference" in statement or "$false" in statement) and _is_derived(statement):
            return offset
    return None


def has_leantptp_clause(text: str) -> bool:
    """Return whether a clause in leanCoP's `leantptp` layout stands outside the comments."""
    return _LEANTPTP.search(text) is not None and any(
        _LEANTPTP.match(statement) for statement, _ in iter_annotated_formulas(text)
    )


def iter_annotated_formulas(
    text: str, offset: int = 0, end: int = sys.maxsize
) -> Iterator[tuple[str, int]]:
    """Yield each annotated formula outside comments and quotes, with its offset."""
    while found := _NEXT_FORMULA.search(text, offset, end):
        offset = found.end()
        if found["language"]:
            statement = STATEMENT.match(text, found.start(), end)
            yield (statement[1] if statement else text[found.start() : end]), found.start()
            offset = statement.end() if statement else len(text)


def _is_derived(statement: str) -> bool:
    match _split_arguments(statement):
        case [_, [role, *_], formula, [source, *_], *_]:
            if formula == ["$false"]:
                return source not in ("file", "unknown")
            return source == "inference" and role not in _INPUT_ROLES
    return False


def _split_arguments(statement: str) -> list[list[str]]:
    """Return the tokens of each argument of an annotated formula, without the brackets."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(statement):
        if token in ("(", "["):
            depth += 1
        elif token in (")", "]"):
            depth -= 1
        elif token == "," and depth == 1:
            arguments.append([])
        elif depth > 0:
            arguments[-1].append(token)
    return arguments
