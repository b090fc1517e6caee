"""What a job reports for one input."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any

from ilp_tactics.notebooks import Displayable
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.search.outcomes import Status


@dataclass
class Result(Displayable):
    """`steps` are those tried by a search, or those of a checked proof.

    `stuck` is the goal at which a program gave up, `explanation` has the steps up to it, and
    `unused` names the clauses that do not follow from the problem. `size` counts the symbols of
    the conjecture, and `answer` has the witnesses of its existential variables. `data` is what a
    job passes on to the next stage. `stamp` is the digest of what was read, for a results file,
    and `worker_lost` marks an error that is the death of a worker.
    """

    input: str
    status: Status
    seconds: float = 0.0
    steps: int = 0
    szs: str | None = None
    steps_after: int | None = None
    size: int | None = None
    answer: dict[str, str] | None = None
    stuck: str | None = None
    explanation: str | None = None
    unused: list[str] | None = None
    message: str | None = None
    counterexample: dict[str, str] | None = None
    trace: Trace | None = field(default=None, repr=False)
    data: Any = field(default=None, repr=False)
    stamp: str | None = field(default=None, repr=False, compare=False)
    worker_lost: bool = field(default=False, repr=False)

    @property
    def ok(self) -> bool:
        """Whether the input was proved, or is valid."""
        return self.status in (Status.PROVED, Status.VALID)

    def to_row(self) -> dict[str, Any]:
        """Return the result as a row of `--json`."""
        return {name: value for name in ROW_FIELDS if (value := getattr(self, name)) is not None}


ROW_FIELDS = tuple(each.name for each in fields(Result) if each.repr)


class ResultList(list[Result], Displayable):
    """A list that a notebook displays as a table."""


def format_summary(counts: Counter[Status]) -> str:
    parts = [f"{counts[status]} {status.replace('_', ' ')}" for status in Status if counts[status]]
    return f"{counts.total()} input{'s' * (counts.total() != 1)}: {', '.join(parts)}"
