"""Recursive calls with overlapping subproblems, as in the Fibonacci recurrence."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, compress

from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, list_variables
from ilp_tactics.tactics.analysis.modes import Mode, analyze_modes
from ilp_tactics.tactics.analysis.repeated_calls import GoalIndex
from ilp_tactics.tactics.analysis.termination import find_recursive_edges
from ilp_tactics.tactics.programs import CUT


def find_overlapping_calls(rules: Mapping[int, Rule]) -> set[GoalIndex]:
    """Return the recursive calls that can reach one subgoal by different paths.

    They are two calls of one rule that descend into the same input terms, and the calls of two
    rules that apply to one goal and descend into different arguments.
    """
    modes = analyze_modes(rules.values())
    inputs = modes.find_ground_arguments()
    recursive = {(edge.head, edge.goal) for edge in find_recursive_edges(modes)}
    found = set()
    descents: dict[Key, dict[Mode, set[GoalIndex]]] = defaultdict(lambda: defaultdict(set))
    for number, rule in rules.items():
        calls = [(i, x) for i, x in enumerate(rule.body) if (rule.head.atom, x.atom) in recursive]
        for (first_index, first), (second_index, second) in combinations(calls, 2):
            if _share_inputs(first, second, inputs):
                found |= {(number, first_index), (number, second_index)}
        if calls and CUT not in rule.body:
            patterns = tuple(
                isinstance(x, App) for x in compress(rule.head.atom.args, inputs[rule.head.key])
            )
            descents[rule.head.key][patterns] |= {(number, index) for index, _ in calls}
    for by_patterns in descents.values():
        for left, right in combinations(filter(any, by_patterns), 2):
            if not any(map(min, left, right, strict=True)):
                found |= by_patterns[left] | by_patterns[right]
    return found


def _share_inputs(first: Literal, second: Literal, inputs: Mapping[Key, Mode]) -> bool:
    """Whether one call has all input variables of the other, or each argument shares one."""
    left, right = (
        [set(list_variables([arg])) for arg in compress(goal.atom.args, inputs[goal.key])]
        for goal in (first, second)
    )
    fewer, more = sorted((set().union(*left), set().union(*right)), key=len)
    return (bool(fewer) and fewer <= more) or (
        first.key == second.key
        and bool(left)
        and all(map(set.intersection, left, right, strict=True))
    )
