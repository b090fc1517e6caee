"""Forward selection of a model's parts: each prover keeps those that help it in validation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ilp_tactics.files.inputs import Item
from ilp_tactics.guidance.model_directory import PartScore
from ilp_tactics.limits import Budget
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.runs.training.models import PARTS_BY_PROVER, Model
from ilp_tactics.runs.training.refutations import collect_results
from ilp_tactics.search.outcomes import Status

_MAX_STEP_RATIO = 0.8

type _Trial = tuple[str, tuple[str, ...]]
"""A prover, and the parts of the model that it gets."""


@dataclass
class PartValidator:
    """`proofs` collects the first proof of each of `problems`, by its index."""

    model: Model
    problems: Sequence[Problem]
    batch: Batch
    proofs: dict[int, Trace] = field(default_factory=dict)

    def score_parts(self, budgets: Mapping[str, Budget]) -> list[PartScore]:
        """For each prover in `budgets`, add each part in turn to those kept, and compare."""
        pending = {
            prover: parts
            for prover in budgets
            if (parts := [x for x in PARTS_BY_PROVER[prover] if getattr(self.model, x)])
        }
        kept: dict[str, tuple[str, ...]] = dict.fromkeys(pending, ())
        steps: dict[_Trial, dict[int, int]] = {}
        scores = []
        while pending:
            pairs = {p: ((p, kept[p]), (p, (*kept[p], parts[0]))) for p, parts in pending.items()}
            trials = [trial for pair in pairs.values() for trial in pair if trial not in steps]
            steps |= self._run_trials(trials, budgets)
            for prover, (baseline, trial) in pairs.items():
                part, before, after = pending[prover][0], steps[baseline], steps[trial]
                is_kept = self._is_improvement(part, before, after)
                scores.append(PartScore(prover, part, len(before), len(after), is_kept))
                kept[prover] += (part,) if is_kept else ()
            pending = {prover: parts[1:] for prover, parts in pending.items() if parts[1:]}
        return sorted(scores, key=lambda score: list(budgets).index(score.prover))

    def _run_trials(
        self, trials: Sequence[_Trial], budgets: Mapping[str, Budget]
    ) -> dict[_Trial, dict[int, int]]:
        """Return the steps of each proof that each of `trials` finds, by its problem's index."""
        jobs = [ProveJob(budgets[p], p, model=self.model.keep_parts(parts)) for p, parts in trials]
        results = collect_results(self.batch, _TrialsJob(jobs), self.problems, "validating parts")
        steps: dict[_Trial, dict[int, int]] = {trial: {} for trial in trials}
        for index, combined in enumerate(results):
            for trial, result in zip(trials, combined.data or (), strict=False):
                if result.trace:
                    steps[trial][index] = result.steps
                    self.proofs.setdefault(index, replace(result.trace, statement=None))
        return steps

    def _is_improvement(self, part: str, baseline: dict[int, int], steps: dict[int, int]) -> bool:
        """More proofs, or as many in clearly fewer steps.

        The program of one theory only must lose none: it is for larger problems than these.
        """
        if len(steps) != len(baseline):
            return len(steps) > len(baseline)
        if part == "tactic" and self.model.tactic and not self.model.tactic.tactics:
            return True
        return sum(steps.values()) < _MAX_STEP_RATIO * sum(baseline.values())


@dataclass(frozen=True)
class _TrialsJob(Job):
    """Runs all `jobs` on a problem, so that they share one start of the workers."""

    jobs: Sequence[ProveJob]

    def prepare(self) -> None:
        for job in self.jobs:
            job.prepare()

    def run(self, item: Item) -> Result:
        results = [job.run_guarded(item) for job in self.jobs]
        message = next((result.message for result in results if result.message), None)
        return Result(results[0].input, Status.VALID, message=message, data=results)
