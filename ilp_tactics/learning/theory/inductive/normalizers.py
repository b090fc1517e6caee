"""Rewrite systems for an inductive theory: completion of its definitions and proved equations.

Completion can diverge on symbols that no goal has, as on `max(X, s(s(X)))`. It then runs on the
equations that the goals can lead to, and under other orderings. If it never ends, the result is
the system that joins the most tests.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from ilp_tactics.learning.theory.candidates import CandidateClause
from ilp_tactics.learning.theory.inductive.lemmas import InductiveLemmas
from ilp_tactics.learning.theory.rewriting.completion import Completion, DivergenceError
from ilp_tactics.learning.theory.rewriting.generators import is_unit_equation
from ilp_tactics.learning.theory.rewriting.instances import (
    Instance,
    InstanceSampler,
    make_generic_instance,
)
from ilp_tactics.learning.theory.rewriting.ordering import TermOrdering, get_size
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import Functor, list_functors

_INSTANCE_COUNT = 1000
_MAX_VALUES_SIZE = 10
_MAX_UNREACHABLE_SIZE = 6
_MAX_EXCHANGES = 3
_EFFORT_PER_COMPLETION = 25_000_000
_STEP_LIMIT = 20_000


def iter_normalizers(
    state: LearningState,
    lemmas: InductiveLemmas,
    axioms: Sequence[Clause],
    fixed: Sequence[CandidateClause],
) -> Iterator[tuple[Hypothesis, list[Literal]]]:
    """Yield rewrite systems, each with the clauses `fixed` and with equations that it joins."""
    equations = [*filter(is_unit_equation, lemmas.list_lemmas())]
    equations.sort(key=lambda equation: equation.literals[0].atom.size)
    small = [x for x in equations if x.literals[0].atom.size <= _MAX_UNREACHABLE_SIZE]
    everything = frozenset([*axioms, *equations])
    first, *others = _list_orderings(lemmas)
    attempts = [(first, everything)]
    attempts += [(x, _select_reachable(everything, lemmas.functions, x)) for x in (first, *others)]
    incomplete: list[Hypothesis] = []
    for ordering, chosen in dict.fromkeys(attempts):
        stated = [axiom for axiom in axioms if axiom in chosen]
        tests = _sample_tests(state, stated, [x for x in equations if x in chosen])
        goals, completion = [test.literal for test in tests], Completion(state, ordering, fixed)
        is_complete = False
        with state.tester.limit_effort(_EFFORT_PER_COMPLETION), suppress(DivergenceError):
            completion.add_axioms(stated)
            is_complete = completion.complete(tests)
        if is_complete:
            completion.remove_unused_rules(goals, stated)
            completion.add_axioms([x for x in (*axioms, *small) if x not in chosen])
            yield completion.get_hypothesis(), goals
        else:
            oriented = Completion(state, ordering, fixed)
            oriented.add_axioms([x for x in dict.fromkeys([*axioms, *equations]) if x in chosen])
            incomplete += [completion.get_hypothesis(), oriented.get_hypothesis()]
    stated = [clause for clause in (*axioms, *equations) if clause in attempts[1][1]]
    sampler = InstanceSampler(stated, state.data.goals)
    count = max(2, _INSTANCE_COUNT // 2 // max(1, len(stated)))
    goals = [x.literal for axiom in stated for x in sampler.sample_instances(axiom, count, scale=2)]

    def count_joined(hypothesis: Hypothesis) -> int:
        runs = state.tester.solve_goals(hypothesis.program, goals, _STEP_LIMIT)
        return sum(run.proved for run in runs)

    if incomplete:
        yield max(incomplete, key=count_joined), []


def _list_orderings(lemmas: InductiveLemmas) -> list[TermOrdering]:
    """The prover's precedence, then with two of the goals' functions exchanged, then by size."""
    precedence = tuple(lemmas.prover.list_precedence())
    functions = [symbol for symbol in precedence if symbol in lemmas.functions and symbol[1]]
    orderings = [TermOrdering(precedence)]
    for first, second in islice(combinations(functions, 2), _MAX_EXCHANGES):
        exchange = {first: second, second: first}
        orderings.append(TermOrdering(tuple([exchange.get(x, x) for x in precedence])))
    return [*orderings, TermOrdering(precedence, by_size=True)]


def _select_reachable(
    equations: Collection[Clause], functions: Iterable[Functor], ordering: TermOrdering
) -> frozenset[Clause]:
    """Return the `equations` that can rewrite a term over `functions`, or what that becomes."""
    symbols, selected = set(functions), set[Clause]()
    while True:
        count = len(selected)
        for equation in equations:
            left, right = equation.literals[0].atom.args
            sides = ordering.orient_equation(left, right) or (left, right)
            if symbols.issuperset(list_functors(sides[:1])):
                selected.add(equation)
                symbols.update(list_functors(sides))
        if len(selected) == count:
            return frozenset(selected)


def _sample_tests(
    state: LearningState, axioms: Sequence[Clause], lemmas: Sequence[Clause]
) -> list[Instance]:
    """Return each of `lemmas`, and then random instances of them and of `axioms`."""
    equations = list(dict.fromkeys([*axioms, *lemmas]))
    sampler = InstanceSampler(equations, state.data.goals)
    count = max(2, _INSTANCE_COUNT // max(1, len(equations)))
    instances = [*sampler.sample_instances(clause, count) for clause in equations]
    instances = [x for x in instances if sum(map(get_size, x.values)) <= _MAX_VALUES_SIZE]
    return [*map(make_generic_instance, lemmas), *sorted(instances, key=lambda x: x.size)]
