"""Pieces of derivations that reason with the equality axioms, as lists of steps in preorder."""

from collections.abc import Sequence

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.equality import (
    REFLEXIVITY,
    SYMMETRY,
    TRANSITIVITY,
    make_congruence_axiom,
    make_substitutivity_axiom,
)
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.traces import Extension, Step
from ilp_tactics.tactics.derivations import Derived

type Steps = list[Step | Derived]

IDENTICAL: Steps = [Extension(REFLEXIVITY, 0)]


def apply_symmetry(proof: Steps) -> Steps:
    """From `s = t`, `t = s`."""
    return proof if proof == IDENTICAL else [Extension(SYMMETRY, 0), *proof]


def apply_transitivity(first: Steps, second: Steps) -> Steps:
    """From `r = s` and `s = t`, `r = t`."""
    if IDENTICAL in (first, second):
        return second if first == IDENTICAL else first
    return [Extension(TRANSITIVITY, 0), *first, *second]


def apply_congruence(term: App, arguments: Sequence[Steps]) -> Steps:
    """From an equation for each argument of the term, one for the term."""
    if all(proof == IDENTICAL for proof in arguments):
        return IDENTICAL
    return [
        Extension(make_congruence_axiom(term.symbol, len(term.args)), 0),
        *concatenate_steps(arguments),
    ]


def apply_substitutivity(literal: Literal, arguments: Sequence[Steps], proof: Steps) -> Steps:
    """The literal, from `t = v` for each argument t, and a proof of it with each v in place."""
    if all(argument == IDENTICAL for argument in arguments):
        return proof
    if literal.is_equality:
        left, right = arguments
        if literal.positive:
            return apply_transitivity(left, apply_transitivity(proof, apply_symmetry(right)))
        return [
            Extension(TRANSITIVITY, 1),
            Extension(TRANSITIVITY, 2),
            *proof,
            *apply_symmetry(left),
            *right,
        ]
    axiom = make_substitutivity_axiom(literal.atom.symbol, len(arguments))
    if literal.positive:
        return [
            Extension(axiom, 0),
            *concatenate_steps([apply_symmetry(a) for a in arguments]),
            *proof,
        ]
    return [Extension(axiom, len(arguments) + 1), *proof, *concatenate_steps(arguments)]


def concatenate_steps(proofs: Sequence[Steps]) -> Steps:
    return [*proof for proof in proofs]
