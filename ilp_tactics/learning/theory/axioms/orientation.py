"""Which way each equation is used: the choice that makes the equations most like definitions.

A definition takes a function applied to values, and no two cases of it overlap. The cost of a
choice adds up its departures from that, from the directions in the proofs, and from the goals,
which tend to equate a computation with its value. Coverage has the last word, in `selection`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations

from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause, get_left_side
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Rule
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, iter_subterms, list_functors
from ilp_tactics.logic.unification import can_unify_apart

type Choice = tuple[int | None, ...]
"""For each equation, the index of one of its orientations, or None to leave it out."""

_DEFINED_SYMBOL = 0.5
_CALL_IN_PATTERN = 1.0
_OVERLAP = 1.0
_GROWTH = 0.1
_AGAINST_PROOFS = 1.0
_AGAINST_GOALS = 3.0


def orient_equations(
    orientations: Sequence[Sequence[CandidateClause]],
    data: TrainingData,
    leaving_out: float,
    spend_effort: Callable[[int], None] = lambda _: None,
) -> list[CandidateClause]:
    """At most one orientation of each equation. Leaving one out costs `leaving_out`."""
    costs = _Costs(orientations, data, leaving_out, spend_effort)
    forced = tuple(0 if len(options) == 1 else None for options in orientations)
    shrinking = tuple(min(range(len(o)), key=lambda i: _measure_growth(o[i])) for o in orientations)
    best = min((costs.minimize_cost(start) for start in (forced, shrinking)), key=costs.of)
    return costs.list_clauses(best)


def _measure_growth(candidate: CandidateClause) -> int:
    left, right = (getattr(side, "size", 1) for side in candidate.rule.head.atom.args)
    return (right > left) - (right < left)


class _Costs:
    def __init__(
        self,
        orientations: Sequence[Sequence[CandidateClause]],
        data: TrainingData,
        leaving_out: float,
        spend_effort: Callable[[int], None],
    ) -> None:
        self._spend_effort = spend_effort
        self.orientations, self.leaving_out = orientations, leaving_out
        self.of = cache(self._compute_cost)
        self.symbols = cache(lambda terms: frozenset(list_functors(terms)))
        self.overlap = cache(_has_overlap)
        self.head = cache(Rule)
        sides = (goal.atom.args for goal in data.goals if goal.key == EQUATION)
        self.goals = Counter((self.symbols((a,)), self.symbols((b,))) for a, b in sides if a != b)
        self.proofs = Counter(frozenset(used) for used in data.directions if used)

    def list_clauses(self, choice: Choice) -> list[CandidateClause]:
        return [o[i] for o, i in zip(self.orientations, choice, strict=True) if i is not None]

    def minimize_cost(self, choice: Choice) -> Choice:
        while self.of(
            better := min(self.iter_neighbours(choice), key=self.of, default=choice)
        ) < self.of(choice):
            choice = better
        return choice

    def iter_neighbours(self, choice: Choice) -> Iterator[Choice]:
        for number, options in enumerate(self.orientations):
            for option in (*range(len(options)), None):
                yield (*choice[:number], option, *choice[number + 1 :])
        # A symbol stops being defined only when all its rules turn at once.
        for symbol in dict.fromkeys(
            get_functor(get_left_side(candidate)) for candidate in self.list_clauses(choice)
        ):
            yield tuple(
                map(
                    partial(_find_orientation_without, symbol),
                    self.orientations,
                    choice,
                    strict=True,
                )
            )

    def _compute_cost(self, choice: Choice) -> float:
        self._spend_effort(len(choice) ** 2)
        candidates = self.list_clauses(choice)
        defined = {get_functor(get_left_side(candidate)) for candidate in candidates}
        cost = self.leaving_out * choice.count(None) + _DEFINED_SYMBOL * len(defined)
        overlaps = [0.0] * len(candidates)
        for (i, first), (j, second) in combinations(enumerate(candidates), 2):
            if self.overlap(get_left_side(first), get_left_side(second)):
                # Conditions can keep overlapping cases apart, if both cases have them.
                conditional = bool(first.rule.body), bool(second.rule.body)
                overlaps[i] += 0.1 if conditional[1] else 1
                overlaps[j] += 0.1 if conditional[0] else 1
        for candidate, count in zip(candidates, overlaps, strict=True):
            cost += _OVERLAP * (min(count, 1) + count / 20) + _GROWTH * _measure_growth(candidate)
            cost += _CALL_IN_PATTERN * (
                not defined.isdisjoint(self.symbols(get_left_side(candidate).args))
            )
        return cost + self.compute_goal_cost(defined) + self.compute_proof_cost(candidates)

    def compute_goal_cost(self, defined: set[Functor]) -> float:
        unseparated_counts = (
            n for (a, b), n in self.goals.items() if defined.isdisjoint(a) == defined.isdisjoint(b)
        )
        return _AGAINST_GOALS * sum(unseparated_counts) / (self.goals.total() or 1)

    def compute_proof_cost(self, candidates: list[CandidateClause]) -> float:
        """A proof may run from either side of its goal, but tends to keep one direction."""
        forward = {self.head(candidate.rule.head) for candidate in candidates}
        backward = {self.head(candidate.rule.head.flip()) for candidate in candidates}
        mixed = (n for used, n in self.proofs.items() if used & forward and used & backward)
        return _AGAINST_PROOFS * sum(mixed) / (self.proofs.total() or 1)


def _find_orientation_without(
    symbol: Functor, options: Sequence[CandidateClause], current: int | None
) -> int | None:
    if current is None or get_functor(get_left_side(options[current])) != symbol:
        return current
    return next(
        (
            i
            for i, candidate in enumerate(options)
            if get_functor(get_left_side(candidate)) != symbol
        ),
        None,
    )


def _has_overlap(first: App, second: App) -> bool:
    def contains_term(whole: App, part: Term) -> bool:
        return any(isinstance(t, App) and can_unify_apart(t, part) for t in iter_subterms([whole]))

    return contains_term(first, second) or contains_term(second, first)
