"""The derivations in a prover's log, as graphs of annotated formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError, canonicalize_symbol
from ilp_tactics.formats.tptp.derivation_detection import iter_annotated_formulas
from ilp_tactics.formats.tptp.parser import Annotated, parse_statement
from ilp_tactics.limits import check_time
from ilp_tactics.logic.formulas import Formula
from ilp_tactics.logic.text import unquote_symbol

_OUTPUT_START = re.compile(r"^[%# \t]*+SZS output start[ \t]++(\w++).*+", re.MULTILINE)
_OUTPUT_END = re.compile(r"^[%# \t]*+SZS output (?:start|end)\b", re.MULTILINE)
_STATUS = re.compile(r"^[%# \t]*+SZS status[ \t]++(\w++)", re.MULTILINE)
_PROOF_FORMS = {"Proof", "Refutation", "CNFRefutation", "Derivation"}
_PROVED_STATUSES = {"Theorem", "Unsatisfiable", "ContradictoryAxioms"}

type _GeneralTerm = tuple[str, list[_GeneralTerm]]
"""A functor and its arguments. The functor of a list is the empty string."""


class Origin(Enum):
    INPUT = auto()
    INTRODUCED = auto()
    INFERRED = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """One annotated formula.

    `inference` lists nested inferences in postorder: the name of each parent, and None for each
    rule with one premise. `input_name` is the name that an input formula has in its problem.
    """

    name: str
    role: str
    formula: Formula
    origin: Origin
    inference: tuple[str | None, ...] = ()
    input_name: str = ""

    @property
    def is_conjecture(self) -> bool:
        return self.origin is Origin.INPUT and self.role in ("conjecture", "question")

    @property
    def is_assumption(self) -> bool:
        return self.origin is Origin.INPUT and not self.is_conjecture

    @property
    def parents(self) -> list[str]:
        return [name for name in dict.fromkeys(self.inference) if name is not None]


def parse_derivations(source: Source) -> list[list[Node]]:
    """Return the nodes of each derivation in `source`, with parents before their children."""
    return [
        _sort_nodes([_parse_node(source, text, offset) for text, offset in statements])
        for start, end in _find_proof_spans(source.text)
        for statements in [iter_annotated_formulas(source.text, start, end)]
    ]


def _find_proof_spans(text: str) -> Iterator[tuple[int, int]]:
    starts = list(_OUTPUT_START.finditer(text))
    for start in starts:
        if start[1] in _PROOF_FORMS:
            end = _OUTPUT_END.search(text, start.end())
            yield start.end(), end.start() if end else len(text)
    statuses = _STATUS.findall(text)
    is_claimed = not statuses or _PROVED_STATUSES.intersection(statuses)
    if not starts and is_claimed and any(iter_annotated_formulas(text)):
        yield 0, len(text)


def _parse_node(source: Source, text: str, offset: int) -> Node:
    check_time()
    try:
        parsed = parse_statement(text)
    except TokenError as error:
        raise source.make_error(error.cause, offset + error.offset) from None
    assert isinstance(parsed, Annotated)
    name, role, formula = parsed.name, parsed.role, parsed.formula
    annotation = _parse_general_term(parsed.annotation)
    match annotation:
        case ("introduced", [("induction" | "datatype_axiom" as kind, _), *_]):
            cause = f"{name} is introduced as {kind}, which cannot be checked without its datatype"
            raise source.make_error(f"{cause}: check the proof's JSON Lines trace instead", offset)
        case ("introduced", _):
            return Node(name, role, formula, Origin.INTRODUCED)
        case ("file", [_, (input_name, [])]) if input_name != "unknown":
            return Node(name, role, formula, Origin.INPUT, (), unquote_symbol(input_name))
        case ("unknown" | "", []) if role == "plain":
            raise InvalidProofError(f"{name} has the role plain, and no source")
        case ("file" | "creator" | "theory", [_, *_]) | ("unknown" | "", []):
            return Node(name, role, formula, Origin.INPUT, (), unquote_symbol(name))
    try:
        return Node(name, role, formula, Origin.INFERRED, _flatten_inference(annotation))
    except ValueError:
        cause = f"the source of {name} is not a name, file(...), introduced(...) or inference(...)"
        raise source.make_error(cause, offset) from None


def _parse_general_term(tokens: Sequence[str]) -> _GeneralTerm:
    """Parse the first term of `tokens`, whose brackets balance. Operators and operands after
    the first, such as the details in `parent:[bind(X,a)]`, are dropped."""
    stack: list[list[_GeneralTerm]] = [[]]
    previous = ","
    for token in tokens:
        starts_term = previous in (",", "(", "[")
        if token in ("(", "["):
            arguments: list[_GeneralTerm] = []
            if starts_term:
                stack[-1].append(("", arguments))
            elif token == "(" and stack[-1][-1:] == [(previous, [])]:
                arguments = stack[-1][-1][1]
            stack.append(arguments)
        elif token in (")", "]"):
            stack.pop()
        elif starts_term and token != ",":
            token = token if token[0] == '"' else canonicalize_symbol(token) or token
            stack[-1].append((token, []))
        previous = token
    return stack[0][0] if stack[0] else ("", [])


def _flatten_inference(annotation: _GeneralTerm) -> tuple[str | None, ...]:
    flattened: list[str | None] = []
    stack: list[_GeneralTerm | None] = [annotation]
    while stack:
        match stack.pop():
            case None:
                flattened.append(None)
            case ("inference", [_, _, ("", parents)]):
                premises = [p for p in parents if not (p[0] == "theory" and p[1])]
                stack += [None, *premises] if len(premises) == 1 else premises[::-1]
            case (name, []) if name:
                flattened.append(name)
            case _:
                raise ValueError
    return tuple(flattened)


def _sort_nodes(nodes: list[Node]) -> list[Node]:
    """Keep the order of the file or its reverse if possible: it tells which symbols are new."""
    by_name: dict[str, Node] = {}
    for node in nodes:
        # A problem may give one name to several axioms, and E keeps it.
        first = by_name.setdefault(node.name, node)
        if first is not node and not (first.is_assumption and node.is_assumption):
            raise InvalidProofError(f"two formulas have the name {node.name}")
    for node in nodes:
        if missing := [parent for parent in node.parents if parent not in by_name]:
            raise InvalidProofError(f"{node.name} has the parent {missing[0]}, which is missing")
    for ordered in (nodes, nodes[::-1]):
        ranks = {node.name: rank for rank, node in enumerate(ordered)}
        if all(ranks[parent] < ranks[node.name] for node in nodes for parent in node.parents):
            return ordered
    try:
        order = list(TopologicalSorter({node.name: node.parents for node in nodes}).static_order())
    except CycleError as error:
        raise InvalidProofError(f"{error.args[1][0]} is derived from itself") from None
    ranks = {name: rank for rank, name in enumerate(order)}
    return sorted(nodes, key=lambda node: ranks[node.name])
