"""SInE axiom selection (Hoder and Voronkov).

A clause is triggered by its rarest symbols. The conjecture's symbols are relevant, and so are all
the symbols of a clause that a relevant symbol triggers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ilp_tactics.logic.clauses import EQUALS, Clause, Role
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import list_functors

_TOLERANCE = 2


def select_relevant_clauses(clauses: Sequence[Clause], min_count: int) -> list[Clause]:
    """Return the clauses of the fewest trigger rounds that select `min_count` of them."""
    if len(clauses) <= min_count or not any(clause.role is Role.GOAL for clause in clauses):
        return list(clauses)
    selected: set[Clause] = set()
    for reached in iter_trigger_rounds(clauses):
        selected.update(reached)
        if len(selected) >= min_count:
            break
    return [clause for clause in clauses if clause in selected]


def iter_trigger_rounds(clauses: Sequence[Clause]) -> Iterator[list[Clause]]:
    """Yield the conjecture's clauses, then those that their symbols trigger, and so on."""
    selected = dict.fromkeys(clause for clause in clauses if clause.role is Role.GOAL)
    symbols = {clause: _list_symbols(clause) for clause in clauses}
    counts = Counter(*clause_symbols for clause_symbols in symbols.values())
    triggered = defaultdict(list)
    for clause, clause_symbols in symbols.items():
        # A Skolem symbol is rare, but nothing outside its formula leads to it.
        min_occurrences = min(
            (counts[symbol] for symbol in clause_symbols if not is_skolem(symbol)), default=None
        )
        if min_occurrences is None:
            selected[clause] = None
        for symbol in clause_symbols:
            if min_occurrences is None or counts[symbol] <= _TOLERANCE * min_occurrences:
                triggered[symbol].append(clause)
    frontier = list(selected)
    while frontier:
        yield frontier
        reached = (c for old in frontier for s in symbols[old] for c in triggered.pop(s, ()))
        frontier = [clause for clause in dict.fromkeys(reached) if clause not in selected]
        selected |= dict.fromkeys(frontier)


def _list_symbols(clause: Clause) -> list[str]:
    functors = list_functors(literal.atom for literal in clause.literals)
    return [symbol for symbol, _ in functors if symbol != EQUALS]
