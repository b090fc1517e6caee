"""The sort check of proofs.

Every clause that is assumed determines the sorts of its variables. A tableau whose goals are
well-sorted therefore uses well-sorted instances only, and is a proof in many-sorted logic.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

from ilp_tactics.errors import IllSortedProofError, InvalidProofError
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.many_sorted.datatypes import find_base_constructors
from ilp_tactics.logic.many_sorted.sorts import Signature, SortError, SortInference, infer_ranks
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.checker import Tableau


class SortChecker:
    """The ranks of a problem's symbols, and of those that its proof has introduced so far."""

    def __init__(self, problem: Problem, signature: Signature) -> None:
        if len(find_base_constructors(signature.datatypes)) < len(signature.datatypes):
            raise InvalidProofError("a datatype of the problem has no value")
        # With one sort, every term is well-sorted.
        self._is_needed = problem.is_many_sorted
        with _reject_sort_errors():
            self.ranks = dict(problem.ranks)

    def add_clauses(self, clauses: Iterable[Clause]) -> None:
        """Check the clauses of an introduced formula, and record the ranks of its new symbols."""
        if self._is_needed:
            with _reject_sort_errors():
                self.ranks |= infer_ranks(self.ranks, clauses)

    def check_tableau(self, tableau: Tableau) -> None:
        """Check that `tableau` proves its clause at every sort that the clause can be used at."""
        if not self._is_needed:
            return
        inference = SortInference(self.ranks)
        with _reject_sort_errors():
            inference.add_atoms([literal.atom for literal in tableau.clause.literals])
            keys = [(0, variable) for variable in range(tableau.clause.variable_count)]
            undetermined = _find_undetermined(inference, keys)
            inference.add_atoms([goal.atom for goal in tableau.goals if goal])
        if inference.unranked:
            raise IllSortedProofError(f"the symbol {min(inference.unranked)[0]} is not declared")
        if len(_find_undetermined(inference, undetermined)) < len(undetermined):
            raise IllSortedProofError(f"{tableau.clause} is proved for some sorts only")


def _find_undetermined(inference: SortInference, keys: Iterable[Hashable]) -> set[Hashable]:
    return {sort for sort in map(inference.find_sort, keys) if not isinstance(sort, str)}


@contextmanager
def _reject_sort_errors() -> Iterator[None]:
    try:
        yield
    except SortError as error:
        raise IllSortedProofError(f"sort error: {error}") from None
