"""Derivations of equations that hold by associativity and commutativity (AC) alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from ilp_tactics.learning.theory.candidates import CandidateClause, get_left_side, to_step
from ilp_tactics.learning.theory.rewriting.equational_steps import (
    IDENTICAL,
    Steps,
    apply_congruence,
    apply_symmetry,
    apply_transitivity,
)
from ilp_tactics.logic.clauses import Literal, make_equation
from ilp_tactics.logic.terms import App, Functor, Term, get_functor
from ilp_tactics.logic.text import format_term


@dataclass(frozen=True)
class AcRules:
    """The three rewrite rules that sort the operands of one symbol."""

    associativity: CandidateClause
    commutativity: CandidateClause
    left_commutativity: CandidateClause

    def __contains__(self, candidate: CandidateClause) -> bool:
        return candidate in (self.associativity, self.commutativity, self.left_commutativity)


def nest_terms(symbol: Functor, operands: Sequence[Term]) -> Term:
    """`operands` joined by the binary `symbol`, nested to the right."""
    return reduce(lambda right, left: App(symbol[0], (left, right)), reversed(operands))


def make_ac_equations(symbol: Functor) -> tuple[Literal, Literal, Literal]:
    """Associativity, commutativity and left commutativity, as in `AcRules`."""
    pair, triple = nest_terms(symbol, [0, 1]), nest_terms(symbol, [0, 1, 2])
    return (
        make_equation(nest_terms(symbol, [pair, 2]), triple),
        make_equation(pair, nest_terms(symbol, [1, 0])),
        make_equation(triple, nest_terms(symbol, [1, 0, 2])),
    )


def find_ac_rules(rewrites: Iterable[CandidateClause]) -> dict[Functor, AcRules]:
    by_head = {
        candidate.rule.head: candidate for candidate in rewrites if not to_step(candidate).premises
    }
    roots = dict.fromkeys(get_functor(get_left_side(candidate)) for candidate in by_head.values())
    return {
        symbol: AcRules(*(by_head[equation] for equation in equations))
        for symbol in roots
        if symbol[1] == 2 and set(equations := make_ac_equations(symbol)) <= by_head.keys()
    }


def derive_ac_equation(left: Term, right: Term, ac_rules: Mapping[Functor, AcRules]) -> Steps:
    """The steps that prove `left = right`, for terms that are equal modulo AC."""
    if left == right:
        return IDENTICAL
    (_, forward), (_, backward) = _sort_term(left, ac_rules), _sort_term(right, ac_rules)
    return apply_transitivity(forward, apply_symmetry(backward))


def _sort_term(term: Term, ac_rules: Mapping[Functor, AcRules]) -> tuple[Term, Steps]:
    if isinstance(term, int):
        return term, IDENTICAL
    pairs = [_sort_term(argument, ac_rules) for argument in term.args]
    result: Term = App(term.symbol, tuple(value for value, _ in pairs))
    proof = apply_congruence(term, [steps for _, steps in pairs])
    if rules := ac_rules.get(get_functor(term)):
        result, insertion = _insert_operands(get_functor(term), pairs[0][0], pairs[1][0], rules)
        proof = apply_transitivity(proof, insertion)
    return result, proof


def _insert_operands(
    symbol: Functor, left: Term, right: Term, rules: AcRules
) -> tuple[Term, Steps]:
    """The sorted form of `symbol(left, right)`, whose arguments are sorted, and its proof."""
    whole = App(symbol[0], (left, right))
    if isinstance(left, App) and get_functor(left) == symbol:
        rule, first, inner = rules.associativity, left.args[0], (left.args[1], right)
    elif isinstance(right, App) and get_functor(right) == symbol:
        if format_term(left) <= format_term(right.args[0]):
            return whole, IDENTICAL
        rule, first, inner = rules.left_commutativity, right.args[0], (left, right.args[1])
    elif format_term(left) <= format_term(right):
        return whole, IDENTICAL
    else:
        return App(symbol[0], (right, left)), [to_step(rules.commutativity)]
    rest, inner_proof = _insert_operands(symbol, *inner, rules)
    result, outer_proof = _insert_operands(symbol, first, rest, rules)
    below = apply_congruence(whole, [IDENTICAL, inner_proof])
    return result, apply_transitivity([to_step(rule)], apply_transitivity(below, outer_proof))
