"""The execution paths through a rule with disjunctions.

The rule runs as it is written. Each path states a rule of its own, which is justified separately,
and a run succeeds only along a path that is.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import prod
from typing import NamedTuple

from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.tactics.controls import (
    Binding,
    Branch,
    get_binding,
    get_branches,
    is_control,
    make_disjunction,
    make_test,
    walk_goals,
)

MAX_PATHS = 256

_SELECT_PATH = "@?path"


class _Path(NamedTuple):
    """`choices` maps the variable of each disjunction on the path to the index of its branch."""

    goals: tuple[Literal, ...]
    choices: dict[int, int]


def count_paths(goals: Sequence[Literal]) -> int:
    return prod(
        sum(count_paths(branch.goals) for branch in get_branches(goal))
        for goal in goals
        if _is_branching(goal)
    )


def list_paths(rule: Rule) -> list[Rule]:
    """Return the rule of each path; none if there are more than `MAX_PATHS`."""
    if not any(map(_is_branching, rule.body)):
        return [rule]
    if count_paths(rule.body) > MAX_PATHS:
        return []
    _, paths = _label_branches(rule.body, count(rule.variable_count))
    return [Rule(rule.head, path.goals) for path in paths]


def restrict_to_paths(rule: Rule, rule_numbers: Mapping[int, int]) -> Rule:
    """Restrict `rule` to the paths in `rule_numbers`, which maps path indices to rule numbers.

    Each disjunction records its branch in a new variable, and a last goal looks the path up.
    """
    if not any(map(_is_branching, rule.body)):
        return rule
    fresh = count(rule.variable_count)
    body, paths = _label_branches(rule.body, fresh)
    recorded = tuple(range(rule.variable_count, next(fresh)))
    rows: list[Term] = []
    for index, number in rule_numbers.items():
        choices = tuple(App(str(paths[index].choices.get(v, 0))) for v in recorded)
        rows.append(App("row", (App("choices", choices), App(str(number)))))
    lookup = App(_SELECT_PATH, (App("choices", recorded), App("rows", tuple(rows))))
    return Rule(rule.head, [*body, Literal(True, lookup)])


def _is_branching(goal: Literal) -> bool:
    """Whether `goal` is a disjunction whose branches may differ in what the rule states."""
    return bool(get_branches(goal)) and any(
        not is_control(nested) or get_binding(nested) is Binding.UNIFIES
        for nested in walk_goals([goal], enter_guards=False)
    )


def _label_branches(
    goals: Sequence[Literal], fresh: Iterator[int]
) -> tuple[tuple[Literal, ...], list[_Path]]:
    """Return `goals` with each branch binding its disjunction's variable, and their paths."""
    labelled: list[Literal] = []
    paths = [_Path((), {})]
    shared: list[Literal] = []
    for goal in goals:
        if not _is_branching(goal):
            labelled.append(goal)
            shared.append(goal)
            continue
        variable, branches, alternatives = next(fresh), [], []
        for index, branch in enumerate(get_branches(goal)):
            inner, inner_paths = _label_branches(branch.goals, fresh)
            split = len(branch.condition or ())
            body = (make_test("=", variable, App(str(index))), *inner[split:])
            branches.append(Branch(body, None if branch.condition is None else inner[:split]))
            alternatives += [_Path(p.goals, p.choices | {variable: index}) for p in inner_paths]
        labelled.append(make_disjunction(branches))
        paths = [
            _Path((*path.goals, *shared, *alternative.goals), path.choices | alternative.choices)
            for path in paths
            for alternative in alternatives
        ]
        shared = []
    return tuple(labelled), [_Path((*path.goals, *shared), path.choices) for path in paths]
