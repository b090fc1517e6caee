"""Guard induction: tests that separate the positive from the negative calls of a clause.

The test language has identity, occurrence, the standard order of terms, and the theory's own
predicates, on the variables that a call binds. A guard is a conjunction, grown greedily as in FOIL.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations

from ilp_tactics.learning.theory.candidates import CandidateClause, get_left_side
from ilp_tactics.learning.theory.rewriting.evaluator import build_program
from ilp_tactics.learning.theory.rewriting.instances import make_generator
from ilp_tactics.learning.theory.state import InducedGuard, LearningState
from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.equality import REFLEXIVITY
from ilp_tactics.logic.terms import App, Term, list_variables, substitute_term
from ilp_tactics.proofs.traces import Extension, Premise
from ilp_tactics.tactics.controls import make_negation, make_test
from ilp_tactics.tactics.programs import ProgramClause, is_test

type Call = dict[int, Term]
"""The ground values that a call gives to variables of a clause."""

_MAX_TESTS = 200
_MAX_CONJUNCTS = 2
_MAX_PREDICATE_ARITY = 3
_STEP_LIMIT = 20_000


def induce_guard(
    positives: Sequence[Call],
    negatives: Sequence[Call],
    state: LearningState,
    background: Sequence[CandidateClause] = (),
) -> tuple[Literal, ...] | None:
    """Tests that hold for all `positives` and together for no negative, or None.

    The tests may call the predicates that the `background` clauses define.
    """
    if not state.ablation.guards or not positives:
        return None
    calls = [*positives, *negatives]
    variables = [variable for variable in calls[0] if all(variable in call for call in calls)]
    tests = list(islice(_iter_tests(variables, background), _MAX_TESTS))
    evaluate = _TestEvaluator(tests, variables, background, state)
    admitting = [
        test for test in tests if evaluate(test, positives[:4]) == [] == evaluate(test, positives)
    ]
    remaining = list(negatives)
    guard: list[Literal] = []
    while remaining and admitting and len(guard) < _MAX_CONJUNCTS:
        rejections = {test: evaluate(test, remaining) for test in admitting}
        guard.append(best := max(admitting, key=lambda test: len(rejections[test])))
        remaining = [call for call in remaining if call not in rejections[best]]
    return None if remaining else tuple(guard)


def add_guard(candidate: CandidateClause, tests: Sequence[Literal]) -> CandidateClause:
    """`candidate` with `tests` before its body. A call among them is a premise that goes unused."""
    assert candidate.derivation is not None
    added = sum(not is_test(test) for test in tests)
    derivation = tuple(
        Premise(step.index + added) if isinstance(step, Premise) else step
        for step in candidate.derivation
    )
    rule = Rule(candidate.rule.head, [*tests, *candidate.rule.body])
    return replace(candidate, rule=rule, derivation=derivation)


def guard_permutation(
    candidate: CandidateClause, state: LearningState
) -> tuple[CandidateClause, InducedGuard] | None:
    """Guard a rewrite rule that permutes its variables, and so would undo itself.

    A use is positive if it makes the sequence of operands less, and otherwise negative.
    """
    rule = candidate.rule
    generators = [make_generator(index) for index in range(rule.variable_count)]
    calls: list[Call] = [dict(enumerate(x)) for x in islice(permutations(generators), 120)]
    calls.append(dict.fromkeys(range(rule.variable_count), generators[0]))
    left_order, right_order = (list_variables([side]) for side in rule.head.atom.args)

    def is_decreasing(call: Call) -> bool:
        before, after = ([str(call[x]) for x in order] for order in (left_order, right_order))
        return after < before

    positives = [call for call in calls if is_decreasing(call)]
    negatives = [call for call in calls if not is_decreasing(call)]
    if (tests := induce_guard(positives, negatives, state)) is None:
        return None
    admitted, rejected = (
        substitute_term(get_left_side(candidate), x[0]) for x in (positives, negatives)
    )
    return add_guard(candidate, tests), InducedGuard(rule, tests, admitted, rejected)


def _iter_tests(
    variables: Sequence[int], background: Sequence[CandidateClause]
) -> Iterator[Literal]:
    """Of two tests that separate equally well, the earlier is chosen."""
    keys = dict.fromkeys(x.rule.head.key for x in background if not x.rule.head.is_equality)
    goals = [
        Literal(positive, App(symbol, arguments))
        for positive, symbol, arity in keys
        if 0 < arity <= _MAX_PREDICATE_ARITY
        for arguments in islice(permutations(variables, arity), _MAX_TESTS // 4)
    ]
    for pair in combinations(variables, 2):
        yield make_test("==", *pair)
    yield from goals
    yield from (make_negation([goal]) for goal in goals)
    for pair in combinations(variables, 2):
        yield make_test("\\==", *pair)
    for name in ("free_of_var", "contains_var", "@<", "@=<"):
        yield from (make_test(name, *pair) for pair in permutations(variables, 2))


class _TestEvaluator:
    """One program with a clause for each test, so that a test means what it will in the tactic."""

    def __init__(
        self,
        tests: Sequence[Literal],
        variables: Sequence[int],
        background: Sequence[CandidateClause],
        state: LearningState,
    ) -> None:
        self._tester = state.tester
        self._heads = {
            test: Literal(True, App(f"$guard{index}", tuple(variables)))
            for index, test in enumerate(tests)
        }
        clauses = [
            ProgramClause(Rule(head, [test]), derivation=(Extension(REFLEXIVITY, 0),))
            for test, head in self._heads.items()
        ]
        entries = [head.key for head in self._heads.values()]
        self._program = replace(
            build_program([*background, *clauses], entries, state.data.symbols), compiled=True
        )

    def __call__(self, test: Literal, calls: Sequence[Call]) -> list[Call]:
        """The `calls` on which `test` does not succeed."""
        goals = [self._heads[test].substitute(call) for call in calls]
        runs = self._tester.solve_goals(self._program, goals, _STEP_LIMIT)
        return [call for call, run in zip(calls, runs, strict=True) if not run.proved]
