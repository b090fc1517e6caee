"""Theta-subsumption: matching several literals under one substitution, with backtracking."""

from collections.abc import Callable, Iterable

from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.unification import Substitution, match_term

_MAX_MATCHING_ATTEMPTS = 10_000  # subsumption is NP-hard

type Pairing[Label] = tuple[Label, Literal, Literal]
"""A label, a pattern, and the target to match it to."""


def match_literals[Label](
    count: int,
    list_pairings: Callable[[tuple[Label, ...]], Iterable[Pairing[Label]]],
    known: Substitution | None = None,
) -> tuple[Label, ...] | None:
    """Return the labels of `count` pairings that one extension of `known` matches.

    `list_pairings` gets the labels chosen so far, and gives the alternatives for the next pairing
    in order of preference. The search also returns None after `_MAX_MATCHING_ATTEMPTS` nodes.
    """
    stack: list[tuple[tuple[Label, ...], Substitution]] = [((), known or {})]
    for _ in range(_MAX_MATCHING_ATTEMPTS):
        if not stack:
            break
        labels, values = stack.pop()
        if len(labels) == count:
            return labels
        stack += [
            ((*labels, label), extended)
            for label, pattern, target in list_pairings(labels)
            if pattern.positive == target.positive
            and pattern.atom.symbol == target.atom.symbol
            and (extended := match_term(pattern.atom, target.atom, values)) is not None
        ][::-1]
    return None


def is_subsumed(specific: Rule, general: Rule) -> bool:
    """Return whether an instance of `general` has the head of `specific` and part of its body."""

    def list_pairings(labels: tuple[None, ...]) -> list[Pairing[None]]:
        targets = specific.body if labels else [specific.head]
        return [(None, general.literals[len(labels)], target) for target in targets]

    return match_literals(len(general.literals), list_pairings) is not None
