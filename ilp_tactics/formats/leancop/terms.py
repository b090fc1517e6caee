"""Parser for the terms, literals and clauses that leanCoP prints.

Its matrix is the negation of ours, so each literal changes sign. `N^[Args]` is a Skolem term.
Proofs print the same terms many times over, so each distinct piece of text is parsed once.
"""

import hashlib
import re
from collections import defaultdict
from functools import lru_cache

from ilp_tactics.errors import InputError
from ilp_tactics.formats.prolog.parser import LIST, get_list_items, parse_printed_term
from ilp_tactics.formats.prolog.tokens import OperatorTable, create_operator_table
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import QUOTED
from ilp_tactics.logic.clauses import EQUALS, Clause, Literal
from ilp_tactics.logic.terms import App, Term, get_functor, iter_subterms
from ilp_tactics.logic.text import quote_name


def _build_bracket_pattern(depth: int) -> str:
    """Return a regular expression for brackets nested up to `depth`. Deeper text is not split."""
    inner = f"|{_build_bracket_pattern(depth - 1)}" if depth > 1 else ""
    return rf"[(\[](?:[^()\[\]'\"]++{inner})*+[)\]]"


_BRACKETED = _build_bracket_pattern(16)
_PIECE = re.compile(rf"(?:[^()\[\],]++|{_BRACKETED})++")
_SIDE = rf"(?:\w++(?! ++\w)|[ ^]++|{_BRACKETED})++"
_PLAIN = re.compile(
    rf"(?P<name>[a-z]\w*+)(?=\()(?P<args>{_BRACKETED})"
    rf"|(?P<number>[1-9][0-9]{{0,9}}+) *+\^ *+(?=\[)(?P<scope>{_BRACKETED})"
    rf"|(?P<left>{_SIDE})=(?P<right>{_SIDE})"
    rf"|- *+(?:\((?P<grouped>{_SIDE}(?:={_SIDE})?)\)|(?=[a-z])(?P<negated>{_SIDE}))",
    re.ASCII,
)
_CLOSER = {"(": ")", "[": "]"}
_VARIABLE = re.compile(r"(?<![\w$])([A-Z_]\w*+)")
_QUOTED = re.compile(QUOTED)
_MINUS = quote_name("-")
_PROLOG_SYMBOLS = {"-", "^", ",", ":-", "!"}
_LEANCOP_OPERATORS = [
    (1130, "xfy", "<=> <~>"),
    (1110, "xfy", "=> <="),
    (1000, "xfy", "& ~&"),
    (500, "fy", "~ all ex ! ?"),
    (500, "xfy", ":"),
]


def create_leancop_operators() -> OperatorTable:
    """Return the operators with which leanCoP and plCoP print: SWI-Prolog's and their own.

    plCoP prints each literal by itself, so `table a, b` is two literals. Priorities from 1000
    are therefore mapped below that of `,`, in the same order.
    """

    def lower_priority(priority: int) -> int:
        return priority if priority < 1000 else 901 + (priority - 1000) // 5

    table = create_operator_table()
    for priority, specifier, names in _LEANCOP_OPERATORS:
        for name in names.split():
            table.declare(priority, specifier, name)
    table.prefix = {name: lower_priority(priority) for name, priority in table.prefix.items()}
    for name, (priority, is_left_associative) in table.infix.items():
        if name not in (",", ":-"):
            table.infix[name] = lower_priority(priority), is_left_associative
    return table


OPERATORS = create_leancop_operators()


def compute_file_digest(source: Source) -> str:
    """Return the digest that distinguishes the Skolem symbols of `source` from other files'."""
    return hashlib.blake2b(source.text.encode(errors="replace"), digest_size=8).hexdigest()


def convert_skolem_terms(term: Term, digest: str) -> Term:
    """Replace each `N^[Args]` by a Skolem term, and quote the symbols that TPTP must quote."""
    done: dict[Term, Term] = {}
    for node in iter_subterms([term]):
        if isinstance(node, int):
            done[node] = node
            continue
        match node.symbol, tuple([done[arg] for arg in node.args]):
            case "^", (App(symbol=number), App(symbol="[]", args=scope)) if number.isdigit():
                done[node] = App(f"$sk{number}_{digest}", scope)
            case symbol, args:
                done[node] = App(quote_name(symbol) if symbol in _PROLOG_SYMBOLS else symbol, args)
    return done[term]


class TermReader:
    """A memoizing parser for the literal lists of one proof."""

    def __init__(self, digest: str) -> None:
        self._digest = digest
        self._variables: dict[str, int] = {}
        self._terms: dict[str, Term] = {}

    def parse_clause(self, text: str) -> Clause:
        if "^" in text or _QUOTED.search(text):
            return Clause(self.parse_literals(text))
        # Other files have the same axioms under other names of variables.
        parts = _VARIABLE.split(text)
        names: dict[str, str] = {}
        parts[1::2] = [names.setdefault(name, f"_{len(names)}") for name in parts[1::2]]
        return _parse_cached_clause("".join(parts))

    def parse_instance(self, text: str) -> tuple[Literal, ...]:
        """Parse `text` with all variables identified, since Prolog may rename them between lines.

        That is an instance of the printed proof, and so still a proof.
        """
        literals = self.parse_literals(text)
        return tuple([x if x.atom.ground else x.substitute(defaultdict(int)) for x in literals])

    def parse_literals(self, text: str) -> tuple[Literal, ...]:
        if (terms := self._parse_arguments(text)) is None:
            terms = tuple(get_list_items(self._parse_general_term(text)))
        return tuple(map(_convert_literal, terms))

    def _parse_term(self, text: str) -> Term:
        if (term := self._terms.get(text)) is None:
            term = self._build_from_parts(text.strip()) or self._parse_general_term(text)
            self._terms[text] = term
        return term

    def _build_from_parts(self, text: str) -> App | None:
        """Build a term of a common shape from its cached subterms."""
        if (found := _PLAIN.fullmatch(text)) is None:
            return None
        name, args, number, scope, left, right, grouped, negated = found.groups()
        if left:
            return App(EQUALS, (self._parse_term(left), self._parse_term(right)))
        if grouped or negated:
            return App(_MINUS, (self._parse_term(grouped or negated),))
        symbol = name or f"$sk{number}_{self._digest}"
        if scope == LIST:
            return App(symbol)
        terms = self._parse_arguments(args or scope)
        return App(symbol, terms) if terms else None

    def _parse_arguments(self, bracketed: str) -> tuple[Term, ...] | None:
        inside = bracketed[1:-1]
        if "'" in inside or '"' in inside or bracketed[-1] != _CLOSER[bracketed[0]]:
            return None
        substrings = _PIECE.findall(inside)
        return tuple(map(self._parse_term, substrings)) if ",".join(substrings) == inside else None

    def _parse_general_term(self, text: str) -> Term:
        term = parse_printed_term(text, self._variables, OPERATORS)
        return convert_skolem_terms(term, self._digest)


@lru_cache(maxsize=50_000)
def _parse_cached_clause(text: str) -> Clause:
    return Clause(TermReader("").parse_literals(text))


def _convert_literal(term: Term) -> Literal:
    positive = False
    while isinstance(term, App) and get_functor(term) == (_MINUS, 1):
        positive, term = not positive, term.args[0]
    if isinstance(term, int) or term.symbol == LIST:
        raise InputError("a literal is expected, not a variable or a list")
    return Literal(positive, term)
