"""`check`: verify proofs with the independent checker."""

import os
from dataclasses import dataclass
from typing import Unpack

from ilp_tactics.errors import InputError, InvalidProofError, UsageError
from ilp_tactics.files.inputs import (
    Inputs,
    Item,
    get_item_name,
    list_items,
    load_item_traces,
    read_problems,
)
from ilp_tactics.formats.detection import skip_comments
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.loading import load_problem, resolve_includes
from ilp_tactics.formats.sources import Source, StrPath, read_source
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import Proof, verify_proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.search.outcomes import Status
lazy from ilp_tactics.formats.jsonl import read_jsonl
lazy from ilp_tactics.tactics.justification import link_trace


def check(
    traces: Inputs,
    *,
    problem: StrPath | Source | Problem | None = None,
    results: StrPath | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[Result]:
    """One result an input: `valid`, `invalid`, `no_proof` or `error`.

    Each proof must be one of `problem`. The default is the file that its trace records, if that
    file still exists.
    """
    items = list_items(traces, [results])
    return Batch(results=results, **workers).collect(create_check_job(problem), items, "checking")


@dataclass(frozen=True)
class CheckJob(Job):
    """With `keep`, a valid input's traces come back as the result's data."""

    keep: bool = False

    def run(self, item: Item) -> Result:
        name = get_item_name(item)
        try:
            proofs = [self.check_trace(trace) for trace in self.load_traces(item)]
        except InvalidProofError as error:
            return Result(name, Status.INVALID, message=f"{name}: {error}")
        if not proofs:
            return Result(name, Status.NO_PROOF)
        result = Result(name, Status.VALID, steps=sum(p.trace.step_count for p in proofs))
        self.add_findings(result, proofs)
        return result

    def load_traces(self, item: Item) -> list[Trace]:
        return load_item_traces(item)

    def check_trace(self, trace: Trace) -> Proof:
        return verify_proof(trace)

    def add_findings(self, result: Result, proofs: list[Proof]) -> None:
        """Add to `result` what the job computes from the `proofs` of a valid input."""
        result.data = [proof.trace for proof in proofs] if self.keep else None


@dataclass(frozen=True)
class ProblemCheckJob(CheckJob):
    """Also compares each trace with `problem`, or else with the file that the trace records."""

    problem: Problem | None = None

    def list_dependencies(self, source: Source) -> list[str]:
        header = source.text[skip_comments(source.text) :].partition("\n")[0]
        try:
            path = read_jsonl(Source(source.path, header))[0].get_problem_path()
        except InputError:
            return []
        return [path] if path and os.path.isfile(path) and self.problem is None else []

    def load_traces(self, item: Item) -> list[Trace]:
        return load_item_traces(item, self.problem)

    def check_trace(self, trace: Trace) -> Proof:
        if problem := self.problem or _read_recorded_problem(trace):
            return verify_proof(link_trace(trace, problem), problem)
        return verify_proof(trace)


def create_check_job(problem: StrPath | Source | Problem | None) -> ProblemCheckJob:
    if problem is None:
        return ProblemCheckJob()
    problems = read_problems(problem)
    if len(problems) != 1:
        raise UsageError(f"traces are checked against one problem, and {len(problems)} are given")
    return ProblemCheckJob(problem=problems[0])


def _read_recorded_problem(trace: Trace) -> Problem | None:
    """Return the problem that `trace` records, or None if its file does not exist.

    Raise `InvalidProofError` if the file no longer has the recorded digest.
    """
    path = trace.get_problem_path()
    if path is None or not os.path.isfile(path):
        return None
    try:
        source = resolve_includes(read_source(path))
    except InputError as error:
        raise InvalidProofError(f"the trace's problem is no longer readable: {error}") from None
    if compute_digest(source) != trace.digest:
        raise InvalidProofError(
            f"the trace is stale: {path} or a file that it includes has changed since the proof; "
            "prove it again, or pass it as --problem to compare the clauses"
        )
    return load_problem(source)
