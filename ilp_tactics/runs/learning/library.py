"""Learning a library from a corpus that is streamed, and ranking its tactics on a sample of it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from ilp_tactics.errors import IlpTacticsError
from ilp_tactics.files.inputs import Item, load_item_traces, load_problem_or_source
from ilp_tactics.learning.library.learner import LibraryLearner, rank_tactics
from ilp_tactics.learning.library.usage import collect_usage
from ilp_tactics.learning.method_selection import has_differing_axioms
from ilp_tactics.logic.clauses import Key
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.check import CheckJob
from ilp_tactics.runs.compress import CompressJob
from ilp_tactics.runs.cover import make_coverage_result
from ilp_tactics.runs.learning.summary import (
    EarlyStop,
    LearningSummary,
    Savings,
    make_no_input_error,
)
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.programs.compression import compress_proof
from ilp_tactics.search.programs.coverage import Detail, run_program
from ilp_tactics.tactics.libraries import FACT
from ilp_tactics.tactics.programs import Program
from ilp_tactics.tactics.schemas import get_goal_key

MAX_INPUTS_MEASURED = 2000
_COVERING_STEPS = 1000
_INPUTS_COMPARED = 100


def should_learn_library(items: Sequence[Item]) -> bool:
    """Whether the axioms differ, in a sample that is spread over all the inputs."""
    sample: list[Problem | Trace] = []
    stride = len(items) // _INPUTS_COMPARED + 1
    for index in sorted(range(len(items)), key=lambda index: index % stride):
        with suppress(IlpTacticsError):  # the learner reports it
            read = load_problem_or_source(items[index])
            sample += (
                [read]
                if isinstance(read, Problem)
                else [t for t in load_item_traces(read) if t.clauses]
            )
        if len(sample) >= _INPUTS_COMPARED:
            break
    return has_differing_axioms(sample)


def learn_library(
    items: Sequence[Item],
    prover: ProveJob,
    batch: Batch,
    explain: bool,
    deadline: float | None = None,
) -> LearningSummary:
    """With `explain`, the result has the pruned candidates, reasons, samples and coverage too.

    Once `time.monotonic()` passes `deadline`, the library is built from the proofs read so far.
    """
    learner, proof_count = LibraryLearner(), 0
    results: dict[int, Result] = {}
    with closing(batch.stream(_UsageJob(prover=prover), items, "reading")) as arriving:
        for index, result in arriving:
            for usages in result.data or ():
                learner.add(usages)
                proof_count += 1
            results[index], result.data = result, None
            if deadline is not None and proof_count and time.monotonic() > deadline:
                library, read = learner.build_library(), [*results.values()]
                return LearningSummary(
                    library, library, read, proof_count, [], early_stop=EarlyStop.TIMEOUT
                )
    inputs = [results[index] for index in range(len(items))]
    if not proof_count:
        raise make_no_input_error(inputs)
    proofs = [result.trace or item for result, item in zip(inputs, items, strict=True) if result.ok]
    count = min(len(proofs), MAX_INPUTS_MEASURED)
    sample = [proofs[index * len(proofs) // count] for index in range(count)]
    library = learner.build_library()
    measured = batch.collect(_MeasureJob(explain, library), sample, "ranking")
    saved: dict[Key, float] = defaultdict(float)
    coverage: list[Result] = []
    for shares, covered in (result.data for result in measured if result.ok):
        coverage += covered
        for key, share in shares.items():
            saved[key] += share
    library = rank_tactics(library, {key: round(share) for key, share in saved.items()})
    steps = sum(result.steps for result in measured)
    savings = Savings(count, steps, steps - sum(result.steps_after or 0 for result in measured))
    learned = LearningSummary(library, library, inputs, proof_count, coverage, savings=savings)
    if not explain:
        return learned
    explanations = sorted(learner.iter_explanations(), key=lambda x: (-x[0].uses, str(x[0].rule)))
    return replace(
        learned,
        candidates=Program(tuple([clause for clause, _, _ in explanations])),
        reasons={clause.rule: reason for clause, reason, _ in explanations},
        samples={clause.rule: samples for clause, _, samples in explanations},
    )


@dataclass(frozen=True)
class _UsageJob(CheckJob):
    """The data of a result has the usage in each proof. A problem is proved first."""

    prover: ProveJob = ProveJob()

    def run(self, item: Item) -> Result:
        read = load_problem_or_source(item)
        if not isinstance(read, Problem):
            return super().run(read)
        result = self.prover.run(read)
        if result.trace:
            result.trace = replace(result.trace, unused=read.goals + read.axioms)
            result.data = [collect_usage(result.trace)]
        return result

    def add_findings(self, result: Result, proofs: list[Proof]) -> None:
        result.data = [collect_usage(proof.trace) for proof in proofs]


@dataclass(frozen=True)
class _MeasureJob(CompressJob):
    """The data of a result has each tactic's share of the steps saved.

    With `keep`, it also has a result for the library's own run on the problem of each proof.
    """

    def add_findings(self, result: Result, proofs: list[Proof]) -> None:
        shares: dict[Key, float] = defaultdict(float)
        coverage: list[Result] = []
        result.data, result.steps_after = (shares, coverage), 0
        for proof in proofs:
            problem = proof.trace.problem()
            compression = compress_proof(self.tactic, proof, problem)
            result.steps_after += compression.steps_after
            for call in compression.calls:
                # Tactics call each other, so all those that took part share what a call saves.
                applied = [number for number in call.clauses if number != FACT]
                for number in applied:
                    key = get_goal_key(self.program.clauses[number].rule.head)
                    shares[key] += (call.replaced - 1) / len(applied)
            if self.keep:
                active = self.tactic.activate(problem)
                outcome = run_program(active, problem, _COVERING_STEPS, Detail.STUCK_GOAL)
                coverage.append(make_coverage_result(problem, outcome))
