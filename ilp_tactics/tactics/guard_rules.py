r"""Guards: calls of the program's own predicates that contribute no proof.

They are the goals under `\+`, and those in the condition of `->` whose predicate the problem does
not have. A guard may use clauses that do not follow from the problem. These are copied under
predicate names of their own, which no other goal can call.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, Functor, get_functor
from ilp_tactics.tactics.controls import (
    Branch,
    get_branches,
    get_guard_goals,
    get_negated_goals,
    is_control,
    make_disjunction,
    make_guard_call,
    make_negation,
    walk_goals,
)
from ilp_tactics.tactics.programs import GIVEN, HELPER_MARK

_GUARD_PREFIX = "@?guard "


def find_condition_predicates(rules: Sequence[Rule]) -> frozenset[Functor]:
    """Return the predicates, other than helpers and equality, that a condition of `->` calls."""
    goals = (goal for rule in rules for goal in walk_goals(rule.body))
    conditions = (branch.condition or () for goal in goals for branch in get_branches(goal))
    return frozenset(
        get_functor(goal.atom)
        for condition in conditions
        for goal in walk_goals(condition)
        if not goal.atom.symbol.startswith(HELPER_MARK) and not goal.is_equality
    )


def mark_guard_calls(
    goals: Sequence[Literal], predicates: Collection[Functor], in_condition: bool = False
) -> tuple[Literal, ...]:
    """Return `goals` with each call of `predicates` in a condition made a guard."""
    marked = []
    for goal in goals:
        if branches := get_branches(goal):
            goal = make_disjunction(
                Branch(
                    mark_guard_calls(body, predicates, in_condition),
                    condition and mark_guard_calls(condition, predicates, True),
                )
                for body, condition in branches
            )
        elif in_condition and get_functor(goal.atom) in predicates:
            goal = make_guard_call(goal)
        marked.append(goal)
    return tuple(marked)


def rename_guard_calls(rule: Rule) -> Rule:
    """Return `rule` with each guard calling the predicates of `copy_guard_rules`."""
    if not any(map(is_control, rule.body)):
        return rule
    return Rule(rule.head, _rename_goals(rule.body, in_guard=False))


def copy_guard_rules(rules: Sequence[Rule]) -> list[Rule]:
    """Return a renamed copy of each rule that a guard can reach."""
    guards = (get_guard_goals(goal) for rule in rules for goal in walk_goals(rule.body))
    pending = [goal.key for goals in guards for goal in walk_goals(goals)]
    if not pending:
        return []
    bodies: dict[Key, list[Literal]] = defaultdict(list)
    for rule in rules:
        bodies[rule.head.key] += rule.body
    reachable: set[Key] = set()
    while pending:
        if (key := pending.pop()) not in reachable:
            reachable.add(key)
            pending += [goal.key for goal in walk_goals(bodies[key])]
    copies = (_rename_goals(r.literals, in_guard=True) for r in rules if r.head.key in reachable)
    return [Rule(head, body) for head, *body in copies]


def restore_predicate(goal: Literal) -> Literal:
    """Return `goal` without the guard prefix on its predicate."""
    return Literal(goal.positive, App(goal.atom.symbol.removeprefix(_GUARD_PREFIX), goal.atom.args))


def _rename_goals(goals: Sequence[Literal], in_guard: bool) -> tuple[Literal, ...]:
    return tuple(_rename_goal(goal, in_guard) for goal in goals)


def _rename_goal(goal: Literal, in_guard: bool) -> Literal:
    if (inner := get_negated_goals(goal)) is not None:
        return make_negation(_rename_goals(inner, in_guard=True))
    if called := get_guard_goals(goal):
        return make_guard_call(_rename_goal(called[0], in_guard=True))
    if branches := get_branches(goal):
        return make_disjunction(
            Branch(_rename_goals(body, in_guard), condition and _rename_goals(condition, in_guard))
            for body, condition in branches
        )
    if not in_guard or is_control(goal) or goal.atom.symbol == GIVEN:
        return goal
    return Literal(goal.positive, App(_GUARD_PREFIX + goal.atom.symbol, goal.atom.args))
