"""The candidate generator for equational theories: completion under the likeliest orderings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause, is_rewrite, to_step
from ilp_tactics.learning.theory.lemmas.store import LemmaSource
from ilp_tactics.learning.theory.rewriting.completion import (
    Completion,
    DivergenceError,
    find_ac_symbols,
)
from ilp_tactics.learning.theory.rewriting.evaluator import build_program
from ilp_tactics.learning.theory.rewriting.instances import (
    Instance,
    InstanceSampler,
    make_generic_instance,
)
from ilp_tactics.learning.theory.rewriting.ordering import MAX_TERM_SIZE, rank_orderings
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.problems import Problem

_INSTANCE_COUNT = 1500
_GENERATED_PROBLEM_COUNT = 40
_MAX_ORDERINGS = 8
_EFFORT_PER_ORDERING = 30_000_000
_STEP_LIMIT = 50_000


def complete_equations(state: LearningState) -> Iterator[Hypothesis]:
    """Run unless the best hypothesis joins all sampled instances of the unit equations."""
    axioms = [clause for clause in (*state.data.axioms, *state.hints) if is_unit_equation(clause)]
    if state.completed or not any(clause.variable_count for clause in axioms):
        return
    sampler = InstanceSampler(state.data.axioms, state.data.goals)
    count = max(2, _INSTANCE_COUNT // len(axioms))
    instances = [*sampler.sample_instances(axiom, count) for axiom in axioms]
    instances.sort(key=lambda instance: instance.size)
    if not _has_stuck_instance(state, instances):
        return
    lemmas = [
        make_generic_instance(lemma)
        for lemma, origin in state.lemmas.origins.items()
        if is_unit_equation(lemma) and origin.source is not LemmaSource.STUCK_GOAL
    ]
    tests = [*lemmas, *instances]
    tests.sort(key=lambda instance: instance.size)
    tests += [*sampler.sample_instances(axiom, count // 10, scale=2) for axiom in axioms]
    state.add_test_problems(map(_make_problem, sample_evenly(instances, _GENERATED_PROBLEM_COUNT)))
    for completion in _iter_completions(state, axioms):
        is_complete = False
        with state.tester.limit_effort(_EFFORT_PER_ORDERING), suppress(DivergenceError):
            completion.add_axioms(axioms)
            is_complete = (
                completion.complete(tests)
                if state.lemmas.enabled
                else not completion.list_stuck(tests)
            )
        if is_complete:
            unpruned = completion.program
            completion.remove_unused_rules([test.literal for test in tests], axioms)
            state.completed = replace(completion.get_hypothesis(), unpruned=unpruned)
            yield state.completed
            return
        yield replace(completion.get_hypothesis(), terminates=False)


def is_unit_equation(clause: Clause) -> bool:
    keys = [literal.key for literal in clause.literals]
    return keys == [EQUATION] and clause.literals[0].atom.size <= MAX_TERM_SIZE


def _iter_completions(state: LearningState, axioms: Sequence[Clause]) -> Iterator[Completion]:
    """The best hypothesis keeps its clauses other than the small unit equations."""
    fixed = [x for x in state.best.clauses if not _is_unit_rewrite(x)]
    rules = [x.rule.head.atom.args for x in state.best.clauses if _is_unit_rewrite(x)]
    equations = [axiom.literals[0] for axiom in axioms]
    sides = [(x.atom.args[0], x.atom.args[1]) for x in equations]
    orderings = rank_orderings(sides, find_ac_symbols(equations), [(x[0], x[1]) for x in rules])
    for ordering in orderings[:_MAX_ORDERINGS]:
        yield Completion(state, replace(ordering, ac_symbols=frozenset()), fixed)


def _is_unit_rewrite(candidate: CandidateClause) -> bool:
    is_unit = is_rewrite(candidate) and not to_step(candidate).premises
    return is_unit and candidate.rule.head.atom.size <= MAX_TERM_SIZE


def _has_stuck_instance(state: LearningState, instances: Sequence[Instance]) -> bool:
    clauses = state.best.clauses
    if state.is_covered and not any(map(is_rewrite, clauses)) and state.is_settled:
        return EQUATION in state.data.entries and bool(clauses)
    if state.best.terminates and state.is_covered:
        return False
    program = replace(build_program(clauses, [EQUATION], state.data.symbols), compiled=True)
    runs = state.tester.solve_goals(program, [x.literal for x in instances], _STEP_LIMIT)
    return any(run.failed for run in runs) or (
        not state.is_covered and not all(run.proved for run in runs)
    )


def _make_problem(instance: Instance) -> Problem:
    goal = Clause([~instance.literal], "instance", Role.GOAL)
    return Problem(f"an instance of {instance.clause.name}", (), (goal,))
