"""`show`: a proof, a program, a model, a problem or results, as text for people or tools."""

import os
from collections.abc import Callable, Collection, Sequence

from ilp_tactics.errors import InvalidProofError, UsageError
from ilp_tactics.files.inputs import (
    Input,
    get_item_name,
    load_item_problem,
    load_item_traces,
    read_problems,
    read_program,
)
from ilp_tactics.formats.graphviz import format_dot
from ilp_tactics.formats.loading import Kind, detect_kind
from ilp_tactics.formats.proof_text import format_proof
from ilp_tactics.formats.sources import Source, read_source
from ilp_tactics.formats.tptp.tableau import format_tableau
from ilp_tactics.formats.tstp.writer import format_tstp
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import Proof, verify_proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.result_table import format_result_counts, format_result_table
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.formats.lean.writer import format_lean
lazy from ilp_tactics.runs.exports.models import describe_model, export_model_lemmas
lazy from ilp_tactics.runs.exports.prolog import export_prolog
lazy from ilp_tactics.runs.exports.tptp import export_lemmas, export_problem
lazy from ilp_tactics.runs.training.models import Model, read_model

type Subject = Input | Program | Model | Result | Sequence[Result]

PROOF_WRITERS: dict[str, Callable[[Proof], str]] = {
    "text": format_proof,
    "dot": format_dot,
    "tptp": format_tableau,
    "tstp": format_tstp,
}
_PROOF_FORMATS = (*PROOF_WRITERS, "lean")
_PROGRAM_FORMATS = ("text", "lemmas", "prolog")
_PROBLEM_FORMATS = ["text", "tptp"]


def show(subject: Subject, format: str = "text", *, problem: Input | None = None) -> str:
    """Return `subject` in `format`. `problem` specializes an export.

    Proofs are checked first, and one that is wrong raises `InvalidProofError`.
    """
    if problem is not None and format not in ("lemmas", "prolog"):
        raise UsageError("a problem is given only with the format lemmas or prolog")
    if isinstance(subject, str | os.PathLike):
        if os.path.isdir(subject):
            return _show_model(read_model(subject), format, problem)
    elif isinstance(subject, Model):
        return _show_model(subject, format, problem)
    loaded = _load_subject(subject)
    if isinstance(loaded, Program):
        return _show_program(loaded, format, problem)
    if isinstance(loaded, Problem):
        # Without its sorts and datatypes, a problem would mean something else to another prover.
        formats, kind = (
            (["text"], "sorted problem") if loaded.signature else (_PROBLEM_FORMATS, "problem")
        )
        _validate_format(format, formats, f"a {kind}")
        return export_problem(loaded)
    _validate_format(format, _PROOF_FORMATS, "a proof")
    if isinstance(loaded, Source | Trace):
        return _show_proofs(get_item_name(loaded), load_item_traces(loaded), format)
    return _show_results(loaded, format)


def _load_subject(
    subject: Subject,
) -> Source | Trace | Program | Problem | Result | Sequence[Result]:
    """Parse a file that holds a program or a problem. A `Source` in the result holds proofs."""
    loaded = read_source(subject) if isinstance(subject, str | os.PathLike) else subject
    if isinstance(loaded, Source):
        kind = detect_kind(loaded)
        if kind is Kind.PROGRAM:
            return read_program(loaded)
        return load_item_problem(loaded) if kind is Kind.PROBLEM else loaded
    if isinstance(loaded, Trace | Program | Problem | Result) or (
        isinstance(loaded, list | tuple) and all(isinstance(item, Result) for item in loaded)
    ):
        return loaded
    raise UsageError(
        "a path, a Trace, a Program, a Model, a Problem, a Result or a list of results is shown, "
        f"not {type(subject).__name__}"
    )


def _validate_format(format: str, formats: Collection[str], kind: str) -> None:
    if format not in formats:
        raise UsageError(f"the format of {kind} is one of {', '.join(formats)}, not {format!r}")


def _show_program(program: Program, format: str, problem: Input | None) -> str:
    _validate_format(format, _PROGRAM_FORMATS, "a program")
    if format == "text":
        return str(program)
    export = export_lemmas if format == "lemmas" else export_prolog
    return export(program, None if problem is None else _read_one_problem(problem))


def _show_model(model: Model, format: str, problem: Input | None) -> str:
    _validate_format(format, ("text", "lemmas"), "a model")
    if format == "text":
        return describe_model(model)
    if problem is None:
        raise UsageError("the lemmas of a model are of many theories; select one with --problem")
    return export_model_lemmas(model, _read_one_problem(problem))


def _read_one_problem(problem: Input) -> Problem:
    problems = read_problems(problem)
    if len(problems) != 1:
        raise UsageError(f"an export is for one problem, and {len(problems)} were given")
    return problems[0]


def _show_results(results: Result | Sequence[Result], format: str) -> str:
    """As text, a list is a table, and one result is its row and its proof."""
    if isinstance(results, Result):
        if format != "text":
            return _show_proofs(results.input, _list_traces([results]), format)
        proof = f"\n{show(results.trace)}" if results.trace else ""
        return format_result_table([results]) + proof
    if format == "text":
        return f"{format_result_table(results)}{format_result_counts(results)}\n"
    return _show_proofs("the list of results", _list_traces(results), format)


def _list_traces(results: Sequence[Result]) -> list[Trace]:
    """Raise `UsageError` for a proved result without a trace, which an export would omit."""
    for result in results:
        if result.ok and result.trace is None:
            raise UsageError(
                f"the result for {result.input} has no trace: pass with_proofs=True to cover, "
                "or show the trace file"
            )
    return [result.trace for result in results if result.trace]


def _show_proofs(name: str, traces: Sequence[Trace], format: str) -> str:
    try:
        proofs = [verify_proof(trace) for trace in traces]
    except InvalidProofError as error:
        raise InvalidProofError(f"{name}: {error}") from None
    if not proofs:
        raise InvalidProofError(f"{name} holds no proof")
    if format == "lean":  # the proofs share one prelude
        return format_lean(proofs)
    return "\n".join(map(PROOF_WRITERS[format], proofs))
