"""Detection of repeated recursive calls, which take exponential time unless they are tabled."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import compress, pairwise

from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App
from ilp_tactics.tactics.analysis.modes import Mode, analyze_modes
from ilp_tactics.tactics.programs import CUT

type GoalIndex = tuple[int, int]
"""The number of a rule, and the index of a goal in its body."""


def find_repeated_calls(rules: Mapping[int, Rule]) -> set[GoalIndex]:
    """Return calls with equal inputs in one rule, or in rules that backtracking tries in turn."""
    modes = analyze_modes(rules.values()).find_ground_arguments()
    by_inputs: dict[Rule, list[GoalIndex]] = defaultdict(list)
    for number, rule in rules.items():
        for index, goal in enumerate(rule.body):
            if goal.key in modes and _get_base_symbol(goal) == _get_base_symbol(rule.head):
                inputs = Rule(_select_inputs(rule.head, modes), [_select_inputs(goal, modes, "")])
                by_inputs[inputs].append((number, index))
    return {
        goal_index
        for indices in by_inputs.values()
        if any(
            number == following or _can_fail_after(rules[number], index)
            for (number, index), (following, _) in pairwise(indices)
        )
        for goal_index in indices
    }


def _get_base_symbol(literal: Literal) -> str:
    """Return the symbol that a predicate shares with its `_holds` and `_fails` helpers."""
    return literal.atom.symbol.removesuffix("_holds").removesuffix("_fails")


def _select_inputs(literal: Literal, modes: Mapping[Key, Mode], name: str | None = None) -> Literal:
    args = tuple(compress(literal.atom.args, modes.get(literal.key, ())))
    return Literal(name is not None or literal.positive, App(name or literal.atom.symbol, args))


def _can_fail_after(rule: Rule, index: int) -> bool:
    """Return whether `rule` can backtrack to the next rule after its goal at `index` succeeds."""
    return CUT not in rule.body[:index] and index < len(rule.body) - 1
