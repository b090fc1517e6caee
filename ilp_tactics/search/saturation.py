"""Saturation in the superposition calculus; see `interpreter/superposition/`."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import decode_refutation
from ilp_tactics.guidance.relevance import select_relevant_clauses
from ilp_tactics.logic.clauses import EQUALS, Clause, Role
from ilp_tactics.logic.terms import App, Functor, get_functor, iter_subterms, list_functors
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, deny_satisfiability, make_result

_MAX_CLAUSE_SIZE = 300  # in symbols; each subterm of a clause is indexed
_MAX_DEFINITION_DEPTH = 6
_SYMBOL_WEIGHT = 20  # a variable weighs 10


@dataclass(frozen=True, slots=True)
class Saturation:
    """`queues` are those from which the given clauses are taken, in rotation.

    A symbol of the conjecture weighs `conjecture_weight`. With `relevant_clauses`, SInE selects
    about that many input clauses. An axiom of probability p, by the ranker, adds
    `cost_scale` * -ln(2p) to the weight of a clause for each use in its derivation, if p < 1/2.

    Predicates and rare symbols are greater in the precedence, and under LPO so are defined symbols.
    With `zero_weight_unary`, one unary symbol is the greatest and weighs 0 in KBO.
    `eliminate_variables` replaces a derived clause `X != t | C` by an instance of `C`. A search
    that has done so, or has left out a clause, never reports `SATISFIABLE`.
    """

    selection: Literal["largest", "maximal", "specific"]
    ordering: Literal["kbo", "lpo"]
    queues: tuple[str, ...] = ("weight", "conjecture", "weight", "conjecture", "age")
    conjecture_weight: int = 10
    relevant_clauses: int | None = None
    cost_scale: int = 0
    zero_weight_unary: bool = False
    eliminate_variables: bool = True

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        stated = [clause for clause in matrix.clauses if clause.role is not Role.EQUALITY]
        clauses = [
            clause
            for clause in stated
            if sum(literal.atom.size for literal in clause.literals) <= _MAX_CLAUSE_SIZE
        ]
        if self.relevant_clauses:
            clauses = select_relevant_clauses(clauses, self.relevant_clauses)
        result = self.saturate(matrix, dict.fromkeys(clauses, False), step_limit)
        return result if len(clauses) == len(stated) else deny_satisfiability(result)

    def saturate(
        self, matrix: Matrix, inputs: Mapping[Clause, bool], step_limit: int | None
    ) -> SearchResult:
        """Saturate the keys of `inputs`; a true value swaps the sides of a unit equality.

        `SATISFIABLE` is said of these clauses alone.
        """
        costs = self._compute_costs(matrix)
        encoded = [
            [matrix.numbers[c], int(c.role is not Role.GOAL), costs.get(c, 0), inputs[c]]
            for c in inputs
        ]
        settings = {
            "selection": self.selection,
            "ordering": self.ordering,
            "queues": [*self.queues],
            "eliminate_variables": self.eliminate_variables,
        }
        arguments = encoded, self._list_symbols(inputs), settings
        matrix.load()
        reply = prolog.run_search(
            "superposition/saturation", "saturate", *arguments, steps=step_limit
        )
        if reply.status != "done":
            return make_result(reply)
        return make_result(
            reply, decode_refutation(matrix.problem.name, reply.data, matrix.clauses)
        )

    def _compute_costs(self, matrix: Matrix) -> dict[Clause, int]:
        probabilities = matrix.probabilities if self.cost_scale else {}
        return {
            clause: round(-self.cost_scale * math.log(min(2 * probability + 0.001, 1)))
            for clause, probability in probabilities.items()
        }

    def _list_symbols(self, inputs: Mapping[Clause, bool]) -> list[list[str | int]]:
        """Name, arity, weight in KBO and weight in a clause, by increasing precedence."""
        atoms = [(x.flip() if inputs[c] else x).atom for c in inputs for x in c.literals]
        goals = [x.atom for clause in inputs if clause.role is Role.GOAL for x in clause.literals]
        weights = dict.fromkeys(list_functors(goals), self.conjecture_weight)
        predicates = set(map(get_functor, atoms)) - {(EQUALS, 2)}
        counts = Counter(get_functor(t) for t in iter_subterms(atoms) if isinstance(t, App))
        levels = _compute_definition_levels(inputs if self.ordering == "lpo" else ())
        ranked = sorted(counts, key=lambda f: (f in predicates, levels[f], f[1] > 0, -counts[f]))
        unary = [f for f in ranked if f[1] == 1 and f not in predicates]
        inverse = unary[-1:] if self.zero_weight_unary else []
        ranked.sort(key=inverse.__contains__)
        return [[*f, int(f not in inverse), weights.get(f, _SYMBOL_WEIGHT)] for f in ranked]


def _compute_definition_levels(clauses: Iterable[Clause]) -> Counter[Functor]:
    """Rank the root of each side of a unit equation above the symbols that only the other has."""
    units = [clause.literals[0] for clause in clauses if len(clause.literals) == 1]
    edges = [
        (get_functor(side), symbol)
        for unit in units
        if unit.positive and unit.is_equality
        for side, other in (unit.atom.args, unit.atom.args[::-1])
        if isinstance(side, App) and side.args
        for symbol in set(list_functors([other])).difference(list_functors([side]))
    ]
    levels: Counter[Functor] = Counter()
    for _ in range(_MAX_DEFINITION_DEPTH):
        previous = levels.copy()
        for greater, less in edges:
            levels[greater] = max(levels[greater], previous[less] + 1)
    return levels
