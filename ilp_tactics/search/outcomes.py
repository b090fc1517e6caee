"""The status of an input, and the outcome of running a program on a problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.proofs.traces import Trace


class Status(StrEnum):
    PROVED = "proved"
    FAILED = "failed"
    OUT_OF_BUDGET = "out_of_budget"
    VALID = "valid"
    INVALID = "invalid"
    NO_PROOF = "no_proof"
    ERROR = "error"


@dataclass(frozen=True)
class Outcome:
    """`steps` counts the steps tried, failed ones included. The trace is not checked yet."""

    status: Status
    steps: int
    trace: Trace | None = None
    stuck: Literal | None = None
    rules: Sequence[int] = ()  # the clauses of a program that its proof used
