"""Extraction of proofs in leanCoP's `connect`, `readable` and `leantptp` layouts from a log.

Each numbers the clauses, and then prints one step for each node of the tableau in preorder. Lines
may be commented out, as TSTP stores them, and SWI-Prolog 9 puts the fixed words in quotes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ilp_tactics.formats.sources import Source

REDUCTION, LEMMA = "reduction", "lemmata"


class PrintedClause(NamedTuple):
    text: str
    name: str
    offset: int


class PrintedStep(NamedTuple):
    """`text` lists the instance of a clause, the connected literal first.

    `reference` is that clause's number, `REDUCTION` or `LEMMA`. The start has the label 1, and
    `L.k` closes the k-th goal that step L opens.
    """

    label: str
    text: str
    reference: str
    offset: int


@dataclass
class PrintedProof:
    offset: int
    clauses: dict[str, PrintedClause] = field(default_factory=dict)
    steps: list[PrintedStep] = field(default_factory=list)
    conjectures: set[str] = field(default_factory=set)


_GAP = r"[ \t']*+"
_LINE = r"^[% \t']*+"
_LABEL = r"([0-9][0-9.']*+)"
_CLAUSE = rf"\({_GAP}([0-9]++){_GAP}\){_GAP}(\[.*\])"
_HEADING = re.compile(
    r"(?P<connect>Proof for the following clauses:)"
    r"|(?P<readable>Translation into \(disjunctive\) clausal form:)"
    r"|(?P<compact>Compact Proof:)"
    r"|(?P<end>End of proof|SZS output end)"
)
_CONNECT = re.compile(
    rf"{_LINE}(?:{_CLAUSE}|{_LABEL}{_GAP}(\[.*?\]){_GAP}\({_GAP}([0-9]++|{REDUCTION}|{LEMMA}))",
    re.MULTILINE,
)
_READABLE = re.compile(
    rf"{_LINE}{_CLAUSE}"
    rf"|{_LINE}{_LABEL}{_GAP}Assume '?(.*?)'? is {_GAP}false\."
    rf"|Then clause \({_GAP}([0-9]++)"
    rf"|{_LINE}(\[.*\])"
    r"|(contradiction to assumption)|(has been refuted in)",
    re.MULTILINE,
)
_NAME = r"('(?:[^'\\\n]|\\.|'')*+'|\w++)"
_TPTP = re.compile(
    rf"{_LINE}(?:fof\( *+{_NAME}, *+conjecture *+,"
    rf"|cnf\( *+([0-9]++), *+plain, *+(\[.*?\]), *+(?:clausify\((.*)\)|theory\(\w*+\)) *+\)\."
    rf"|cnf\( *+'([0-9.]++)', *+plain, *+(\[.*?\]), *+"
    rf"(?:(?:start|extension)\( *+([0-9]++)|({REDUCTION}|{LEMMA})\())",
    re.MULTILINE,
)


def iter_printed_proofs(source: Source) -> Iterator[PrintedProof]:
    text = source.text
    if "cnf(" in text:
        yield from _parse_leantptp_layout(text)
    headings = list(_HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    for heading, end in zip(headings, ends, strict=False):
        if heading["compact"]:
            raise source.make_error(
                "leanCoP's compact layout prints no clauses; ask leanCoP for the layout "
                "connect or readable, as with PROOF_LAYOUT=connect in leancop.sh",
                heading.start(),
            )
        if not heading["end"]:
            yield (_parse_connect_layout if heading["connect"] else _parse_readable_layout)(
                text, heading.start(), end
            )


def _parse_connect_layout(text: str, start: int, end: int) -> PrintedProof:
    proof = PrintedProof(start)
    for found in _CONNECT.finditer(text, start, end):
        number, clause, label, instance, reference = found.groups()
        if number:
            proof.clauses[number] = PrintedClause(clause, "", found.start())
        else:
            proof.steps.append(
                PrintedStep(label.replace("'", ""), instance, reference, found.start())
            )
    return proof


def _parse_readable_layout(text: str, start: int, end: int) -> PrintedProof:
    """Parse steps that span several lines: the goal, the clause number, then the subgoals."""
    proof = PrintedProof(start)
    steps, label, head, offset = proof.steps, "1", "", None
    for found in _READABLE.finditer(text, start, end):
        number, clause, assumption, goal, used, subgoals, reduction, _ = found.groups()
        if number:
            proof.clauses[number] = PrintedClause(clause, "", found.start())
        elif assumption:
            label, head, offset = "1." + assumption.replace("'", ""), f"-({goal})", found.start()
        elif not subgoals:
            reference = used or (REDUCTION if reduction else LEMMA)
            steps.append(PrintedStep(label, f"[{head}]", reference, offset or found.start()))
        elif steps:
            steps[-1] = steps[-1]._replace(text=f"[{head},{subgoals[1:]}" if head else subgoals)
    return proof


def _parse_leantptp_layout(text: str) -> Iterator[PrintedProof]:
    """Parse proofs without headings: each ends where the clauses of the next begin."""
    proof = PrintedProof(0)
    for found in _TPTP.finditer(text):
        conjecture, number, clause, name, label, instance, used, closing = found.groups()
        if proof.steps and not label:
            yield proof
            proof = PrintedProof(found.start())
        if conjecture:
            proof.conjectures.add(conjecture)
        elif number:
            proof.clauses[number] = PrintedClause(clause, name or "", found.start())
        else:
            proof.steps.append(PrintedStep(label, instance, used or closing, found.start()))
    if proof.clauses or proof.steps:
        yield proof
