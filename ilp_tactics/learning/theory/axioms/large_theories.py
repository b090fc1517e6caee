"""Clause sets for a theory that is too large to search: each takes time linear in the axioms."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ilp_tactics.learning.theory.axioms.goal_order import order_goals
from ilp_tactics.learning.theory.axioms.space import ClauseSet, HypothesisSpace
from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    count_recursive_goals,
    get_left_side,
)
from ilp_tactics.logic.terms import Functor, get_functor, list_functors

MIN_DIRECT_AXIOMS = 40
"""Above this count, these clause sets are tried before the search."""
MAX_SEARCHED_AXIOMS = 80


def iter_direct_clause_sets(space: HypothesisSpace) -> Iterator[ClauseSet]:
    """The definite clauses, then also those for negative goals, under each likely orientation."""
    clauses = sorted(space.predicate_clauses, key=count_recursive_goals)
    definite = [x for x in clauses if all(literal.positive for literal in x.rule.literals)]
    shrinking = set(space.shrinking_clauses)
    negative = [x for x in clauses if x in shrinking and not x.rule.head.positive]
    has_negative_goals = any(not positive for positive, _, _ in space.data.entries)
    for rewrites in dict.fromkeys(_iter_orientations(space.orientations)):
        for others in (definite, [*definite, *negative])[: 1 + has_negative_goals]:
            selected = [*rewrites, *others]
            yield (*space.fact_rewrites, *order_goals(selected, selected, {}))


def _iter_orientations(options: Sequence[Sequence[CandidateClause]]) -> Iterator[ClauseSet]:
    """A defined symbol is one that must head a rule, or a rare one, or the one written first."""

    def choose_rules(cost: Callable[[CandidateClause], object]) -> ClauseSet:
        return tuple(min(rules, key=cost) for rules in options)  # type: ignore[arg-type]

    def get_root(rule: CandidateClause) -> Functor:
        return get_functor(get_left_side(rule))

    def measure_growth(rule: CandidateClause) -> int:
        left, right = (getattr(side, "size", 1) for side in rule.rule.head.atom.args)
        return right - left

    counts = Counter(*list_functors(rules[0].rule.head.atom.args) for rules in options)
    forced = [rules[0] for rules in options if len(rules) == 1]
    defined = {get_root(rule) for rule in forced}
    constructors = set(list_functors(*get_left_side(rule).args for rule in forced))
    yield choose_rules(
        lambda rule: (
            get_root(rule) in constructors or not get_root(rule)[1],
            get_root(rule) not in defined,
            counts[get_root(rule)],
            measure_growth(rule),
        )
    )
    yield choose_rules(lambda rule: 0)
    yield choose_rules(lambda rule: (not get_root(rule)[1], measure_growth(rule)))
