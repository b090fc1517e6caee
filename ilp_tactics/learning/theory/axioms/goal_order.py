"""The order of the goals in a candidate's body: each goal should find its inputs already bound."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations, compress, dropwhile

from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    get_left_side,
    is_rewrite,
    reorder_body,
)
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, Functor, get_functor, iter_subterms, list_variables
from ilp_tactics.logic.unification import can_unify_apart
from ilp_tactics.tactics.analysis.modes import Mode, analyze_modes, get_input_variables, get_mode
from ilp_tactics.tactics.programs import CUT, Program, get_given_literal, is_test


def order_goals(
    candidates: Iterable[CandidateClause],
    clause_set: Sequence[CandidateClause],
    modes: Mapping[Key, Mode],
) -> list[CandidateClause]:
    """Order for the rules of `clause_set`. A predicate that is not in `modes` is called ground."""
    defined = {
        get_functor(get_left_side(candidate)) for candidate in clause_set if is_rewrite(candidate)
    }
    selecting_arguments = _find_selecting_arguments(
        [candidate for candidate in clause_set if not is_rewrite(candidate)]
    )
    return [_order_body(candidate, modes, selecting_arguments, defined) for candidate in candidates]


def measure_nondeterminism(program: Program) -> float:
    """How much the program's calls leave it open which clause gives their output."""
    modes = analyze_modes(clause.rule for clause in program.clauses)
    total = 0
    for key, mode in modes.calls:
        rules = [c.rule for c in program.clauses if c.rule.head.key == key]
        inputs = {r: App("", tuple(compress(r.head.atom.args, mode))) for r in rules}
        for first, second in () if all(mode) else combinations(inputs, 2):
            if CUT not in first.body and can_unify_apart(inputs[first], inputs[second]):
                # Two rules may have tests that tell them apart, and a fact has none.
                total += 1 if first.body and second.body else 10
    return math.inf if modes.ill_moded else total


def count_delayed_tests(rules: Sequence[Rule]) -> int:
    """How many goals wait for another's output although the head gives them all they need."""
    modes = analyze_modes(rules).find_ground_arguments()
    count = 0
    for rule in (rule for rule in rules if rule.head.key in modes):
        ground = get_input_variables(rule.head, modes[rule.head.key])
        ready = [all(get_mode(goal, ground)) for goal in rule.body if not is_test(goal)]
        count += sum(dropwhile(bool, ready))
    return count


def _find_selecting_arguments(candidates: Sequence[CandidateClause]) -> dict[Key, set[int]]:
    """The arguments of each predicate of which one, if bound, selects its rules."""
    heads = defaultdict(list)
    for candidate in candidates:
        heads[candidate.rule.head.key].append(candidate.rule.head.atom.args)
    selecting_arguments: dict[Key, set[int]] = {}
    for key, rows in heads.items():
        patterns = [
            sum(isinstance(arg, App) for arg in column) for column in zip(*rows, strict=True)
        ]
        selecting_arguments[key] = {
            i for i, count in enumerate(patterns) if 0 < count == max(patterns)
        }
    for candidate in candidates:
        if any(map(get_given_literal, candidate.rule.body)):
            selecting_arguments[candidate.rule.head.key] = set(range(candidate.rule.head.key[2]))
    # A predicate that inspects nothing itself is steered by what it passes on.
    for candidate in [*candidates, *candidates]:
        if not selecting_arguments[candidate.rule.head.key]:
            passed = list_variables(
                g.atom.args[i]
                for g in candidate.rule.body
                for i in selecting_arguments.get(g.key, ())
            )
            selecting_arguments[candidate.rule.head.key] = {
                i for i, a in enumerate(candidate.rule.head.atom.args) if a in passed
            }
    return selecting_arguments


def _order_body(
    candidate: CandidateClause,
    modes: Mapping[Key, Mode],
    selecting_arguments: Mapping[Key, set[int]],
    defined: Collection[Functor],
) -> CandidateClause:
    head, body = candidate.rule.head, candidate.rule.body
    if len(body) < 2:
        return candidate
    mode = (True, False) if is_rewrite(candidate) else modes.get(head.key, (True,) * head.key[2])
    ground = get_input_variables(head, mode)
    shrinks = any(isinstance(arg, App) for arg in head.atom.args)

    def estimate_cost(index: int) -> tuple[int, ...]:
        goal = body[index]
        bound = get_mode(goal, ground)
        unbound = len(set(list_variables(goal.atom.args)) - ground)
        is_selective = all(bound) or any(bound[i] for i in selecting_arguments.get(goal.key, ()))
        if goal.is_equality:
            is_selective = any(bound) if goal.positive else all(bound)
        # A recursion on a smaller term delivers what the other goals need; any other comes last.
        recursion = 0 if goal.key != head.key else -1 if shrinks else 1
        first_input = bound.index(True) if any(bound) else len(bound)
        evaluable = _can_evaluate(goal, ground, defined)
        return not evaluable, not is_selective, unbound > 0, recursion, first_input, unbound

    order: list[int] = []
    while len(order) < len(body):
        order.append(min((i for i in range(len(body)) if i not in order), key=estimate_cost))
        ground.update(list_variables(body[order[-1]].atom.args))
    return candidate if order == sorted(order) else reorder_body(candidate, order)


def _can_evaluate(goal: Literal, ground: set[int], defined: Collection[Functor]) -> bool:
    calls = (
        t for t in iter_subterms(goal.atom.args) if isinstance(t, App) and get_functor(t) in defined
    )
    return ground.issuperset(list_variables(calls))
