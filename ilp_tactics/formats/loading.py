"""Loading of problems, traces and programs: dispatch on the detected file format."""

from enum import Enum

from ilp_tactics.errors import InputError
from ilp_tactics.formats.detection import detect_format, has_program_header, skip_comments
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.sources import Source
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.formats.aim import read_aim
lazy from ilp_tactics.formats.jsonl import read_jsonl
lazy from ilp_tactics.formats.leancop.reader import read_leancop
lazy from ilp_tactics.formats.plcop import read_plcop
lazy from ilp_tactics.formats.prolog.program_reader import parse_program
lazy from ilp_tactics.formats.smtlib.problems import read_smtlib
lazy from ilp_tactics.formats.tptp.problems import inline_includes, read_tptp
lazy from ilp_tactics.formats.tstp.reader import read_tstp


class Kind(Enum):
    PROBLEM = "a problem"
    TRACES = "a trace"
    PROGRAM = "a program"
    NOTHING = "nothing but comments"


_KINDS = {
    "tptp": Kind.PROBLEM,
    "aim": Kind.PROBLEM,
    "smtlib": Kind.PROBLEM,
    "jsonl": Kind.TRACES,
    "plcop": Kind.TRACES,
    "leancop": Kind.TRACES,
    "tstp": Kind.TRACES,
    "log": Kind.TRACES,
    "program": Kind.PROGRAM,
    "blank": Kind.NOTHING,
}


def detect_kind(source: Source) -> Kind:
    return _detect_format(source)[0]


def load_problem(source: Source) -> Problem:
    kind, name = _detect_format(source)
    if name == "log":
        raise InputError("this file is a prover's log, and a problem is expected", source.path)
    if name == "blank":
        if not source.text.strip():
            raise InputError("the file is empty: it holds no formula", source.path)
        return Problem(source.path, (), (), has_conjecture=False, digest=compute_digest(source))
    # The TPTP reader refuses a derivation, and names its first derived formula.
    if kind is Kind.TRACES and name != "tstp":
        raise InputError("this file holds a trace, and a problem is expected", source.path)
    if kind is Kind.PROGRAM and has_program_header(source.text):
        raise InputError("this file holds a program, and a problem is expected", source.path)
    if name == "smtlib":
        return read_smtlib(source)
    # Text of no known format gets the TPTP reader's message, which names the line.
    return read_aim(source) if name == "aim" else read_tptp(source)


def resolve_includes(source: Source) -> Source:
    """Return `source` with the text of every file that it includes, so no reader opens another."""
    return inline_includes(source) if _detect_format(source)[1] == "tptp" else source


def load_traces(source: Source, problem: Problem | None = None) -> list[Trace]:
    """Return the proofs in `source`; none if it records a failed search.

    A TSTP derivation is reconstructed from the clauses of `problem`, if that is given.
    """
    kind, name = _detect_format(source)
    match name:
        case "jsonl":
            return read_jsonl(source)
        case "plcop":
            return read_plcop(source)
        case "leancop":
            return read_leancop(source)
        case "tstp":
            return read_tstp(source, problem)
        case "blank" | "log":
            return []
    is_known = kind is Kind.PROBLEM or has_program_header(source.text)
    found = kind.value if is_known else "no known format of proofs"
    raise source.make_error(f"a trace is expected, and this is {found}", skip_comments(source.text))


def load_program(source: Source) -> Program:
    if (kind := detect_kind(source)) is not Kind.PROGRAM:
        raise InputError(f"this file holds {kind.value}, and a program is expected", source.path)
    return parse_program(source)


def _detect_format(source: Source) -> tuple[Kind, str]:
    name = detect_format(source.text)
    return _KINDS[name], name
