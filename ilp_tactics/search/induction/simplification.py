"""Simplification of a goal, which is a list of assumptions to refute.

Each assumption is rewritten under the others, and replaced by the consequences that definitions,
injectivity and distinctness give. An equation for a variable is applied and then dropped.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.unification import Substitution
from ilp_tactics.search.induction.budgets import StepCounter
from ilp_tactics.search.induction.rewriting import (
    Context,
    DivergenceError,
    derive_by_steps,
    orient_assumption,
)
from ilp_tactics.search.induction.rules import RuleBase
from ilp_tactics.search.induction.terms import contains_subterm, match_arguments
from ilp_tactics.search.induction.theorems import (
    Derivation,
    Theorem,
    Trail,
    Use,
    conclude_theorem,
    discharge_trail,
)

_MAX_PASSES = 200
_MAX_ASSUMPTIONS = 60

type Goal = tuple[Literal, ...]


@dataclass(slots=True)
class Simplified:
    """The outcome for a goal: its `refutation`, or else the `assumptions` that replace it.

    `trail` derives those from the goal. `undecided` are conditions that a case split could decide.
    """

    assumptions: Goal = ()
    trail: Trail = field(default_factory=list)
    undecided: list[Literal] = field(default_factory=list)
    refutation: Theorem | None = None


def simplify_goal(goal: Iterable[Literal], rules: RuleBase, counter: StepCounter) -> Simplified:
    """Raises `DivergenceError` if simplification does not seem to terminate."""
    result = Simplified()
    assumptions = list(dict.fromkeys(goal))
    for _ in range(_MAX_PASSES):
        before = list(assumptions)
        result.undecided.clear()
        for assumption in before:
            index = assumptions.index(assumption)
            others = assumptions[:index] + assumptions[index + 1 :]
            context = Context(rules, counter, others)
            counter.add_steps(2 + len(others))
            consequences = _simplify_assumption(assumption, context, rules, result)
            if result.refutation is not None:
                return result
            if _is_eliminated(assumption, others, rules):
                consequences = []
            new = [literal for literal in dict.fromkeys(consequences) if literal not in others]
            assumptions[index : index + 1] = new
        if assumptions == before:
            result.assumptions = tuple(assumptions)
            return result
        if len(assumptions) > max(_MAX_ASSUMPTIONS, len(before)):
            break
    raise DivergenceError


def _is_eliminated(assumption: Literal, others: Iterable[Literal], rules: RuleBase) -> bool:
    """Whether `assumption` gives the value of a variable that occurs nowhere else."""
    if not (assumption.positive and assumption.is_equality):
        return False
    source = assumption.atom.args[orient_assumption(assumption, rules.theory)]
    return isinstance(source, int) and not any(contains_subterm(x.atom, source) for x in others)


def _simplify_assumption(
    assumption: Literal, context: Context, rules: RuleBase, result: Simplified
) -> list[Literal]:
    """Return the assumptions that replace `assumption`, and record their derivations."""

    def record_consequence(consequence: Literal, premise: Literal, derivation: Derivation) -> None:
        result.trail.append((consequence, conclude_theorem(derivation, ~premise)))

    literal, steps = context.normalize_literal(assumption)
    if literal != assumption:
        record_consequence(literal, assumption, derive_by_steps(steps, [~literal]))
    result.undecided += context.undecided
    if (derivation := context.prove_literal(~literal)) is not None:
        result.refutation = discharge_trail(conclude_theorem(derivation, ~literal), result.trail)
        return []
    if context.find_assumption(literal) or (
        literal.is_equality and context.prove_literal(literal) is not None
    ):
        return []
    consequences, is_replaced, is_kept = [], False, False
    expansions = rules.list_expansions(~literal)
    for rule in (
        *expansions,
        *rules.identities.get((not literal.positive, literal.atom.symbol), ()),
    ):
        values: Substitution = {}
        if not match_arguments(rule.head, literal.atom.args, values):
            continue
        is_replaced |= rule in expansions
        match context.decide_conditions(rule, values):
            case derivation, [condition]:
                use = Use(rule.theorem, rule.literal)
                record_consequence(~condition, literal, [use, *derivation])
                consequences.append(~condition)
            case _, [condition, *_]:
                result.undecided.append(condition)
                is_kept = True
    if not is_replaced and not literal.is_equality and _is_defined_true(literal, context, rules):
        return consequences
    return consequences if is_replaced and not is_kept else [literal, *consequences]


def _is_defined_true(literal: Literal, context: Context, rules: RuleBase) -> bool:
    arguments = literal.atom.args
    return (
        any(match_arguments(rule.head, arguments, {}) for rule in rules.list_expansions(literal))
        and context.prove_literal(literal) is not None
    )
