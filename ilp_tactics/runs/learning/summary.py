"""What `learn` finds out, whichever learner it runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ilp_tactics.errors import UsageError
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin
from ilp_tactics.learning.theory.state import InducedGuard
from ilp_tactics.logic.clauses import Clause, Rule
from ilp_tactics.parallel.results import Result
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.runs.learning.diagnosis import Diagnosis


class EarlyStop(StrEnum):
    INTERRUPTED = "interrupted"
    TIMEOUT = "timeout"


@dataclass(frozen=True, slots=True)
class Savings:
    """What `compress` makes of a sample of the training proofs."""

    proofs: int
    steps: int
    saved: int


@dataclass(frozen=True)
class LearningSummary:
    """A program, and how it came about.

    `candidates` is the program before pruning. `inputs` has a result for each input, and
    `coverage` one for the program's own run on each training problem. `reasons` says of each
    candidate's rule why it was kept or pruned, and `samples` has a few of its instances.
    `held_out` names the problems whose proofs were kept out of the learning. Only a library has
    `savings`. `lemma_origins` is keyed by the names of the program's lemmas, and `output` is the
    file that was written. After an `early_stop`, `tested_coverage` stands for `coverage`: the
    covered and the total count of a sample of the problems.
    """

    program: Program
    candidates: Program
    inputs: list[Result]
    proof_count: int
    coverage: list[Result]
    reasons: dict[Rule, str] = field(default_factory=dict)
    samples: dict[Rule, list[Rule]] = field(default_factory=dict)
    held_out: list[str] = field(default_factory=list)
    savings: Savings | None = None
    lemma_origins: dict[str, LemmaOrigin] = field(default_factory=dict)
    guards: Sequence[InducedGuard] = ()
    unproved_hints: Sequence[Clause] = ()
    diagnosis: Diagnosis | None = None
    early_stop: EarlyStop | None = None
    tested_coverage: tuple[int, int] = (0, 0)
    output: str | None = None

    @property
    def covers_some_problem(self) -> bool:
        """A library is not meant to cover problems, so it always counts."""
        return bool(
            self.savings
            or self.program.tactics
            or self.tested_coverage[0]
            or any(x.ok for x in self.coverage)
        )

    @property
    def problem_count(self) -> int:
        return len(self.coverage)

    @property
    def uncovered(self) -> list[str]:
        return [result.input for result in self.coverage if not result.ok]


def make_no_input_error(inputs: Iterable[Result]) -> UsageError:
    causes = [result.message for result in inputs if result.message]
    return UsageError("\n".join([*causes[:10], "there is no proof or problem to learn from"]))
