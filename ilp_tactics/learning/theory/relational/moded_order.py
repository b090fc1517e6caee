"""Goal ordering by abstract interpretation: first the goals that have few, ground answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import IntEnum
from itertools import compress

from ilp_tactics.learning.theory.candidates import CandidateClause, is_rewrite, reorder_body
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import iter_subterms, list_variables
from ilp_tactics.tactics.analysis.modes import Call, Mode, get_input_variables, get_mode
from ilp_tactics.tactics.programs import get_given_literal

_MAX_CALL_DEPTH = 50
_MAX_MODES_PER_PREDICATE = 16


class Answers(IntEnum):
    """What a call in some mode is expected to give. Less is better."""

    FINITE = 0
    UNBOUNDED = 1
    NONGROUND = 2


class ModedOrder:
    """Orders bodies for the predicate clauses among `candidates`. Ties keep the given order."""

    def __init__(self, candidates: Iterable[CandidateClause]) -> None:
        self._rules: dict[Key, list[Rule]] = defaultdict(list)
        for candidate in candidates:
            if not is_rewrite(candidate):
                self._rules[candidate.rule.head.key].append(candidate.rule)
        self._answers: dict[Call, Answers] = {}
        self._mode_counts: Counter[Key] = Counter()

    def order_body(self, candidate: CandidateClause, mode: Mode) -> CandidateClause:
        order, _ = self._order_goals(candidate.rule, mode, 0)
        return candidate if order == sorted(order) else reorder_body(candidate, order)

    def _order_goals(self, rule: Rule, mode: Mode, depth: int) -> tuple[list[int], Answers]:
        """Return the order of the body, and the worst of its calls in that order."""
        ground = get_input_variables(rule.head, mode)
        inputs = list(compress(rule.head.atom.args, mode))
        proper_parts = set(iter_subterms(inputs)) - set(inputs)
        variables = [set(list_variables([goal.atom])) for goal in rule.body]
        remaining, order, worst = list(range(len(rule.body))), [], Answers.FINITE

        def classify_goal(goal: Literal) -> Answers:
            goal_mode = get_mode(goal, ground)
            if (goal.key, goal_mode) != (rule.head.key, mode):
                return self._classify_call(goal, goal_mode, depth + 1)
            shrinks = not proper_parts.isdisjoint(compress(goal.atom.args, mode))
            return Answers.FINITE if shrinks else Answers.UNBOUNDED

        def rank_goal(index: int) -> tuple[int, ...]:
            """Of the finite goals: tests, then what a test waits for, and recursion last."""
            if (answers := classify_goal(rule.body[index])) is not Answers.FINITE:
                return (answers,)
            outputs = variables[index] - ground
            others = (i for i in remaining if i != index and rule.body[i].key != rule.head.key)
            is_awaited = any(outputs & variables[other] for other in others)
            return answers, rule.body[index].key == rule.head.key, bool(outputs), not is_awaited

        while remaining:
            remaining.remove(index := min(remaining, key=rank_goal))
            order.append(index)
            worst = max(worst, classify_goal(rule.body[index]))
            ground |= variables[index]
        return order, worst if len(ground) == rule.variable_count else Answers.NONGROUND

    def _classify_call(self, goal: Literal, mode: Mode, depth: int) -> Answers:
        if get_given_literal(goal):
            return Answers.FINITE
        if goal.is_equality or depth > _MAX_CALL_DEPTH:
            return Answers.FINITE if all(mode) else Answers.UNBOUNDED
        if mode and not any(mode):
            return Answers.NONGROUND
        if (call := (goal.key, mode)) not in self._answers:
            # A predicate of arity n has 2^n modes.
            if self._mode_counts[goal.key] >= _MAX_MODES_PER_PREDICATE and not all(mode):
                return Answers.UNBOUNDED
            self._mode_counts[goal.key] += 1
            self._answers[call] = Answers.UNBOUNDED  # for a call that recurs through others
            results = [self._order_goals(rule, mode, depth)[1] for rule in self._rules[goal.key]]
            self._answers[call] = max(results, default=Answers.FINITE)
        return self._answers[call]
