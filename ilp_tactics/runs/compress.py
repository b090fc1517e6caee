"""`compress`: shorten proofs by calls of a program."""

from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

from ilp_tactics.engine import prolog
from ilp_tactics.files.inputs import Inputs, list_items, read_program
from ilp_tactics.formats.prolog.program_writer import format_program
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.runs.check import CheckJob
from ilp_tactics.search.programs.compression import compress_proof
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.programs import Program


def compress(
    program: Program | StrPath,
    traces: Inputs,
    *,
    with_calls: bool = False,
    results: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[Result]:
    """One result an input, as from `check`. A valid one has its `steps` and `steps_after`.

    With `with_calls`, its data is a `Compression` for each proof: the calls, and their expansion.
    """
    job = CompressJob(with_calls, read_program(program))
    items = list_items(traces, [results])
    return Batch(results=results, **workers).collect(job, items, "compressing")


@dataclass(frozen=True)
class CompressJob(CheckJob):
    program: Program = Program(())

    @cached_property
    def tactic(self) -> Tactic:
        return Tactic(self.program)

    def describe_settings(self) -> str:
        return f"compress {format_program(self.program)}"

    def prepare(self) -> None:
        prolog.start_engine("tactics/compression")

    def add_findings(self, result: Result, proofs: list[Proof]) -> None:
        compressions = [compress_proof(self.tactic, proof) for proof in proofs]
        result.steps_after = sum(compression.steps_after for compression in compressions)
        result.data = compressions if self.keep else None
