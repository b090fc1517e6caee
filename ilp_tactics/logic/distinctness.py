"""TPTP's `$distinct` as an equivalent formula, or as clauses where it is asserted of many terms."""

import hashlib
from collections.abc import Sequence
from itertools import combinations

from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Role, make_equation
from ilp_tactics.logic.equality import encode_distinct_bits
from ilp_tactics.logic.formulas import Compound, Connective, Formula
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import format_term

MAX_PAIRWISE_TERMS = 32


def expand_distinct(terms: Sequence[Term], fresh_variable: int) -> Formula:
    """Return a formula of O(n log n) literals that holds iff `terms` are pairwise unequal.

    Above `MAX_PAIRWISE_TERMS`, it states that no value of `fresh_variable` equals terms in both
    halves of `terms`, and likewise within each half.
    """
    if len(terms) <= MAX_PAIRWISE_TERMS:
        return Compound(Connective.AND, [~make_equation(*pair) for pair in combinations(terms, 2)])
    inequations = [~make_equation(fresh_variable, term) for term in terms]
    constraints = []
    pending = [inequations]
    while pending:
        group = pending.pop()
        halves = group[: len(group) // 2], group[len(group) // 2 :]
        constraints.append(Compound(Connective.OR, [Compound(Connective.AND, h) for h in halves]))
        pending += [half for half in halves if len(half) > 1]
    return Compound(Connective.FORALL, [Compound(Connective.AND, constraints)], [fresh_variable])


def clausify_distinct(terms: list[App], name: str, role: Role) -> list[Clause]:
    """Return O(n) clauses that assert that the ground `terms` are pairwise unequal.

    Their new predicates carry a digest of `terms`, so different assertions share none.
    """
    digest = hashlib.blake2b("\n".join(map(format_term, terms)).encode(), digest_size=8).hexdigest()
    encoded = iterate_with_time_checks(encode_distinct_bits(f"distinct_{digest}", terms))
    return [Clause(literals, name, role) for literals in encoded]
