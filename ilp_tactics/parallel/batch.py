"""The one way to run a job on many inputs, for every command and the library."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from contextvars import copy_context
from dataclasses import dataclass
from typing import TypedDict
lazy from pathlib import Path

from ilp_tactics.errors import IlpTacticsError, UsageError
from ilp_tactics.files.inputs import Item
from ilp_tactics.files.outputs import reject_overwrite
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result, ResultList
lazy from ilp_tactics.files.trace_directory import TraceDirectory
lazy from ilp_tactics.parallel.cluster import run_on_cluster
lazy from ilp_tactics.parallel.journal import Journal, StampingJob
lazy from ilp_tactics.parallel.pool import run_on_workers

_MAX_ATTEMPTS = 3

type Progress = Callable[[str, int, int], None]
"""Called with the name of a stage, how many of its inputs are done, and how many there are."""


class WorkerOptions(TypedDict, total=False):
    """The keyword arguments that the library's functions pass on to `Batch`."""

    jobs: int | None
    scheduler: str | None
    progress: Progress | None


@dataclass(frozen=True)
class Batch:
    """Where jobs run, and where their results and proofs are written.

    With `retry_lost`, an input whose worker dies is run again, and never gets an error result.
    """

    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None
    results: StrPath | None = None
    traces: StrPath | None = None
    retry_lost: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"the number of jobs must be at least 1, not {self.jobs}")
        results = self.results and Path(self.results).resolve()
        if results and self.traces and Path(self.traces).resolve().is_relative_to(results):
            raise UsageError(f"{self.results} is named for two outputs, and one would be lost")

    def collect(self, job: Job, items: Sequence[Item], stage: str = "") -> list[Result]:
        """Return all results, in the order of `items`."""
        results = dict(self.stream(job, items, stage))
        return ResultList(results[index] for index in range(len(items)))

    def stream(
        self, job: Job, items: Sequence[Item], stage: str = ""
    ) -> Generator[tuple[int, Result]]:
        """Yield the index and result of each item as they arrive."""
        with closing(self._stream_with_journal(job, items)) as results:
            for done, indexed in enumerate(results, 1):
                if self.progress:
                    self.progress(stage, done, len(items))
                yield indexed

    def _stream_with_journal(
        self, job: Job, items: Sequence[Item]
    ) -> Generator[tuple[int, Result]]:
        reject_overwrite([self.results], items)
        directory = self.traces and TraceDirectory(self.traces, items)
        journal = self.results and Journal(self.results, job, self.traces)
        with ExitStack() as cleanup:
            finished = set()
            if journal:
                cleanup.callback(journal.close)
                for index, result in journal.resume(items):
                    finished.add(index)
                    yield index, result
            remaining = [index for index in range(len(items)) if index not in finished]
            job = StampingJob(job) if journal else job
            stream = self._run(job, [items[index] for index in remaining])
            cleanup.callback(stream.close)
            for number, result in stream:
                trace_file = None
                if directory and result.trace:
                    trace_file = directory.write(remaining[number], result.trace)
                if journal:
                    journal.append(result, trace_file)
                yield remaining[number], result

    def _run(self, job: Job, items: Sequence[Item]) -> Generator[tuple[int, Result]]:
        if self.scheduler is not None or len(items) > 1:
            yield from (self._run_with_retries if self.retry_lost else self._run_distributed)(
                job, items
            )
        elif items:
            job.prepare()
            # In a copy of the context, a deadline cannot outlive a KeyboardInterrupt.
            yield 0, copy_context().run(job.run_guarded, items[0])

    def _run_distributed(self, job: Job, items: Sequence[Item]) -> Generator[tuple[int, Result]]:
        if self.scheduler is not None:
            yield from run_on_cluster(job, items, self.scheduler)
        else:
            yield from run_on_workers(job, items, self.jobs or os.process_cpu_count() or 1)

    def _run_with_retries(self, job: Job, items: Sequence[Item]) -> Generator[tuple[int, Result]]:
        pending = list(range(len(items)))
        for _ in range(_MAX_ATTEMPTS):
            lost: dict[int, Result] = {}
            stream = self._run_distributed(job, [items[index] for index in pending])
            with closing(stream):
                for number, result in stream:
                    if result.worker_lost:
                        lost[pending[number]] = result
                    else:
                        yield pending[number], result
            if not (pending := sorted(lost)):
                return
        raise IlpTacticsError(
            f"{lost[pending[0]].message}, in {_MAX_ATTEMPTS} attempts. The run has stopped, "
            "because leaving this input out would change what is learned"
        )
