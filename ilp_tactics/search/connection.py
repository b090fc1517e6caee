"""Connection tableau search by iterative deepening; see `interpreter/connection/`."""

from dataclasses import dataclass, replace
from typing import Literal

from ilp_tactics.engine import prolog
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason, make_result


@dataclass(frozen=True, slots=True)
class Deepening:
    """Without `equality_axioms`, only reflexivity is left of them."""

    backtracking: Literal["full", "limited", "restricted"]
    from_conjecture: bool = True
    equality_axioms: bool = True
    with_tactic: bool = False

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        matrix.load()
        if self.with_tactic:
            matrix.reset_tactics()
        starts = matrix.conjecture_starts if self.from_conjecture else matrix.negative_starts
        count = len(matrix.clauses) if self.equality_axioms else matrix.before_equality_axioms
        settings = {
            "backtracking": self.backtracking,
            "clause_count": count,
            "with_tactic": self.with_tactic,
        }
        reply = prolog.run_search(
            "connection/iterative_deepening", "search", starts, settings, steps=step_limit
        )
        result = make_result(reply, matrix.decode_proof(reply))
        if result.stop_reason is StopReason.EXHAUSTED and self == COMPLETE_SEARCH:
            return replace(result, stop_reason=StopReason.SATISFIABLE)
        return result


COMPLETE_SEARCH = Deepening("full", from_conjecture=False)
