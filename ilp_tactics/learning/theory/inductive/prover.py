"""What the learner needs of the inductive prover, which is in a later package."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.terms import Functor
from ilp_tactics.proofs.traces import ProofEntry


class LemmaProver(Protocol):
    """An inductive prover for one theory. It keeps the lemmas that it proves or is given."""

    @property
    def steps(self) -> int:
        """The steps taken so far."""

    def list_definitions(self, symbols: Collection[str]) -> list[tuple[Clause, int, bool]]:
        """The clauses that define `symbols` and their callees.

        Each has the index of its defining literal, and whether that equation reads right to left.
        """

    def list_precedence(self) -> list[Functor]:
        """The symbols from the greatest, so that lemmas tend to push functions to the leaves."""

    def add_lemmas(self, clauses: Iterable[Clause]) -> None: ...

    def test_clause(self, clause: Clause) -> bool: ...

    def prove_clause(self, clause: Clause, steps: int) -> Sequence[ProofEntry] | None: ...

    def explore_equations(
        self, symbols: Collection[str], max_size: int, steps: int
    ) -> Sequence[ProofEntry]: ...

    def list_conjectures(
        self, symbols: Collection[str], max_size: int, steps: int
    ) -> list[Clause]: ...
