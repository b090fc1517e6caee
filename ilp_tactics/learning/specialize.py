"""Specialization: a contrapositive, instantiated by unifying its head with the goal it closed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ilp_tactics.errors import UsageError
from ilp_tactics.logic.clauses import Clause, Literal, Rule, make_equation
from ilp_tactics.logic.equality import make_congruence_axiom
from ilp_tactics.logic.terms import (
    App,
    Term,
    get_functor,
    get_subterm,
    list_variables,
    make_most_general,
    replace_at,
)
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.proofs.replay import iter_selected_goals
from ilp_tactics.proofs.traces import Extension, Rewrite, Trace


@dataclass(frozen=True, slots=True)
class Example:
    """One step of a proof: the rule that it used, and that rule specialized to its goal."""

    contrapositive: Rule
    instance: Rule
    source: str


def specialize(goal: Literal, contrapositive: Rule) -> Rule:
    """Return `contrapositive` under the most general unifier of its head and `goal`."""
    normalized = Rule(goal)
    first = contrapositive.variable_count
    goal = normalized.head.substitute(range(first, first + normalized.variable_count))
    values = unify_terms(contrapositive.head.atom, goal.atom)
    if values is None or goal.positive != contrapositive.head.positive:
        raise UsageError(f"the goal {normalized} does not unify with the head of {contrapositive}")
    return contrapositive.substitute([values.get(v, v) for v in range(first)])


def examples(traces: Iterable[Trace]) -> Iterator[Example]:
    """Yield an example for each extension, each rewrite, and each step inside a rewrite."""
    for trace in traces:
        for goal, action in iter_selected_goals(trace):
            if isinstance(action, Extension | Rewrite):
                rule = make_step_rule(goal, action)
                yield Example(rule, specialize(goal, rule), get_source_name(action.clause))
            if isinstance(action, Rewrite):
                yield from _iter_rewrite_examples(goal, action)


def _iter_rewrite_examples(goal: Literal, action: Rewrite) -> Iterator[Example]:
    """Yield examples for the equation of `action` and the congruence axioms above its position."""
    unknown = max(list_variables([goal.atom]), default=0) + 1
    for depth in range(1, len(action.position) + 1):
        subterm = get_subterm(goal.atom, action.position[:depth])
        assert subterm is not None
        query, clause, head = make_equation(subterm, unknown), action.clause, action.literal
        if depth < len(action.position) and isinstance(subterm, App):
            clause, head = make_congruence_axiom(*get_functor(subterm)), 0
        elif action.backward:
            query = query.flip()
        rule = clause.get_contrapositive(head)
        yield Example(rule, specialize(query, rule), get_source_name(clause))


def get_source_name(clause: Clause) -> str:
    return clause.name or str(clause)


def make_step_rule(goal: Literal, action: Extension | Rewrite) -> Rule:
    """Return the rule that `action` applies to `goal`.

    That of a rewrite keeps the symbols along its position. Rewrites under different symbols are
    then different rules, whose lgg, which would be unsound, is never taken.
    """
    rule = action.clause.get_contrapositive(action.literal)
    if isinstance(action, Extension):
        return rule
    context = make_most_general(goal.atom.symbol, len(goal.atom.args), rule.variable_count)
    next_variable = rule.variable_count + len(goal.atom.args)
    for depth in range(1, len(action.position)):
        subterm = get_subterm(goal.atom, action.position[:depth])
        assert isinstance(subterm, App)
        level = make_most_general(subterm.symbol, len(subterm.args), next_variable)
        context = replace_at(context, action.position[:depth], level)
        next_variable += len(subterm.args)

    def make_literal(side: Term) -> Literal:
        return Literal(goal.positive, replace_at(context, action.position, side))

    source, target = rule.head.atom.args[:: -1 if action.backward else 1]
    return Rule(make_literal(source), [make_literal(target), *rule.body])
