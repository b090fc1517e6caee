"""Proofs by the strongest prover at hand, and what is fitted to them: the ranker and the lemmas."""

import random
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ilp_tactics.files.inputs import read_traces
from ilp_tactics.files.outputs import write_atomically
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.guidance.fitting import fit_ranker
from ilp_tactics.guidance.model_directory import ModelDirectory
from ilp_tactics.limits import Budget
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.runs.training.lemma_mining import build_lemma_library
from ilp_tactics.runs.training.models import Model

MAX_ATTEMPTS_PER_PASS = 600
_E_STEPS_PER_PASS = 9_000_000
_MAX_E_STEPS = 300_000
_E_STEPS_PER_OWN_STEP = 8


def make_budget(prover: str, e_steps: int) -> Budget:
    """Return a budget for `prover` that takes no longer than `e_steps` steps of E."""
    return Budget(steps=e_steps if prover == "eprover" else e_steps // _E_STEPS_PER_OWN_STEP)


def collect_results(
    batch: Batch, job: Job, problems: Sequence[Problem], stage: str
) -> list[Result]:
    """Run `job` on `problems`. An error on one of them is a warning."""
    results = batch.collect(job, problems, stage)
    for result in results:
        if result.message:
            warnings.warn(f"{stage} {result.input}: {result.message}", stacklevel=2)
    return results


@dataclass(frozen=True)
class ProofStore:
    """The proofs in the subdirectory `name` of each round, by the indices of their problems."""

    store: ModelDirectory
    name: str

    def read_proofs(self, round_count: int) -> dict[int, Trace]:
        """Return the latest proof of each problem in the first `round_count` rounds."""
        paths = {
            int(path.stem): path
            for number in range(1, round_count + 1)
            for path in self._get_directory(number).glob("[0-9]*.jsonl")
        }
        return {index: read_traces(paths[index])[0] for index in sorted(paths)}

    def write_proof(self, number: int, index: int, trace: Trace) -> None:
        content = format_trace(replace(trace, statement=None, digest=None))
        write_atomically(self._get_directory(number) / f"{index}.jsonl", content)

    def _get_directory(self, number: int) -> Path:
        return self.store.get_round_directory(number) / self.name


def find_refutations(
    problems: Sequence[Problem],
    proved: Mapping[int, Trace],
    pass_index: int,
    job: ProveJob,
    seed: int,
    batch: Batch,
) -> dict[int, Trace]:
    """Return the proofs that `job` finds in a pass for `problems` that are not `proved`.

    Passes rotate through a large set. Unless `job` has a budget, its attempts share a step total.
    """
    order = random.Random(seed).sample(range(len(problems)), len(problems))
    offset = pass_index * MAX_ATTEMPTS_PER_PASS % len(order)
    unproved = [index for index in order[offset:] + order[:offset] if index not in proved]
    indices = unproved[:MAX_ATTEMPTS_PER_PASS]
    steps = min(_E_STEPS_PER_PASS // max(len(indices), 1), _MAX_E_STEPS)
    job = replace(job, budget=job.budget.or_else(make_budget(job.prover, steps)))
    results = collect_results(batch, job, [problems[index] for index in indices], "proving")
    return {index: x.trace for index, x in zip(indices, results, strict=True) if x.trace}


def fit_preselection(model: Model, solved: Sequence[tuple[Problem, Trace]], seed: int) -> Model:
    """Return `model` with the ranker and the lemmas of `solved`, and the lemmas of its tactic."""
    lemmas = build_lemma_library(solved, model.tactic.lemmas if model.tactic else ())
    return replace(model, ranker=fit_ranker(solved, seed), lemmas=lemmas)
