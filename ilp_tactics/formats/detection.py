"""File format detection by content. Comments are examined only in a file that holds no code."""

import re

from ilp_tactics.formats.tokens import QUOTED
from ilp_tactics.formats.tptp.derivation_detection import (
    LANGUAGES,
    find_derived_formula,
    has_leantptp_clause,
)

# Whitespace and the comments of every format.
_LAYOUT = r"\s*+(?:(?:(?:[%#]|//).*+|/\*(?s:.*?)\*/|\(\*(?s:.*?)\*\))\s*+)*+"
_LEADING_LAYOUT = re.compile(_LAYOUT)
_AIM_KEYWORDS = "Axiom|Known|Definition|Theorem|Lemma|Corollary"
_ROLES = "axiom|hypothesis|definition|assumption|lemma|theorem|(?:negated_)?conjecture|plain|type"

# Each of these matches at the first token.
_AIM = re.compile(rf"\(\*|ARTICLE\b|(?:{_AIM_KEYWORDS})\b{_LAYOUT}[\w']++{_LAYOUT}[:(]")
_SMTLIB = re.compile(
    r"\s*+(?:;|\(\s*+(?:;.*+\s*+)*+"
    r"(?:(?:set|get|declare|define|check|assert)-[-a-z]++|assert|prove|echo|push|reset|exit)[\s();])"
)
_PLCOP = re.compile(rf"init{_LAYOUT}\.")
_TPTP = re.compile(rf"(?:{LANGUAGES}|tpi|include){_LAYOUT}\(")
_PROLOG = re.compile(
    rf"[:?]-|(?:[^\W\dA-Z]\w*+|{QUOTED})(?:\(|{_LAYOUT}(?::-|-->|=|\.(?!\w)))|\w++{_LAYOUT}="
)
_NOT_A_PROGRAM = re.compile(
    rf"\w++{_LAYOUT}\({_LAYOUT}(?:\w++|{QUOTED}){_LAYOUT},{_LAYOUT}(?:{_ROLES}){_LAYOUT},"
    rf"|include{_LAYOUT}\({_LAYOUT}'|init{_LAYOUT}\.{_LAYOUT}extension{_LAYOUT}\."
)
_PROGRAM_VERSION = re.compile(r"(?:\s*+%(?!@).*+)*+\s*+%@\s*format\(")

_LEANCOP_PROOF = (
    r"Start of proof|Proof for the following clauses:|Compact Proof:|Translation into \(disj"
    r"|cnf\( *+'?[0-9]++'?, *+plain, *+\["
)
_LEANCOP_VERDICT = (
    r"Timeout\s*$|\S++ is '*+(?:a '*+(?:Non-)?Theorem|Satisfiable|Unsatisfiable)'?\s*$"
)
_LEANCOP_PROOF_LINE = re.compile(rf"^[% \t']*+(?:{_LEANCOP_PROOF})", re.MULTILINE)
_LEANCOP_LINE = re.compile(rf"^[% \t']*+(?:{_LEANCOP_PROOF}|{_LEANCOP_VERDICT})", re.MULTILINE)
_PROVER_STATUS_LINE = re.compile(r"^[%# ]++(?:SZS status |Termination reason:)", re.MULTILINE)
_PROLOG_COMMENT = re.compile(rf"({QUOTED})|%.*+|/\*(?s:.*?)(?:\*/|\Z)")


def detect_format(text: str) -> str:
    """Return the name of the format of `text`, which is `program` if no other format matches."""
    if _SMTLIB.match(text):
        return "smtlib"
    start = skip_comments(text)
    if start == len(text):
        return _detect_comment_format(text)
    if text.startswith("{", start):
        return "jsonl"
    if _AIM.match(text, start):
        return "aim"
    # A stored program may begin with a predicate named `fof`, `include` or `init`.
    if has_program_header(text) and not _NOT_A_PROGRAM.match(text, start):
        return "program"
    if _PLCOP.match(text, start):
        return "plcop"
    if has_leantptp_clause(text):
        return "leancop"
    if find_derived_formula(text) is not None:
        return "tstp"
    if _TPTP.match(text, start):
        return "tptp"
    searched = _PROLOG_COMMENT.sub(r"\1", text) if _PROLOG.match(text, start) else text
    return "leancop" if _LEANCOP_LINE.search(searched) else "program"


def has_program_header(text: str) -> bool:
    """Whether `text` starts with the `%@ format` line of a stored program."""
    return _PROGRAM_VERSION.match(text) is not None


def skip_comments(text: str) -> int:
    """Return the offset of the first token of `text`, after comments of any format."""
    found = _LEADING_LAYOUT.match(text)
    return found.end() if found else 0


def _detect_comment_format(text: str) -> str:
    """Detect a program with no clause, or prover output of which every line is commented out."""
    if has_program_header(text):
        return "program"
    if _LEANCOP_PROOF_LINE.search(text):
        return "leancop"
    return "log" if _PROVER_STATUS_LINE.search(text) else "blank"
