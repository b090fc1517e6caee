"""The candidate generator for theories with datatypes.

Equations that are proved by induction join the definitions, and completion turns them into a
normalizer. Clauses for the predicates then work on its normal forms.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    CandidateClause,
    is_rewrite,
    list_candidates,
)
from ilp_tactics.learning.theory.inductive.lemmas import InductiveLemmas
from ilp_tactics.learning.theory.inductive.normalizers import iter_normalizers
from ilp_tactics.learning.theory.inductive.predicates import (
    PredicateLearner,
    build_matching_program,
)
from ilp_tactics.learning.theory.rewriting.generators import is_unit_equation
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.logic.clauses import Clause, Literal, Role, Rule
from ilp_tactics.logic.problems import Problem

_MAX_EQUATION_SIZE = 7
_MAX_PREDICATE_SIZE = 7
_MAX_STUCK_GOALS = 6
_MAX_STUCK_ROUNDS = 3
_GENERATED_PROBLEM_COUNT = 40


def induce_lemmas(state: LearningState) -> Iterator[Hypothesis]:
    """Run if the theory has datatypes, and the goals claim something for all of their values."""
    signature = state.data.signature
    if not (signature and signature.datatypes and state.lemmas.enabled) or state.is_settled:
        return
    lemmas = InductiveLemmas(state, signature)
    if not lemmas.has_parameters:
        return
    laws = lemmas.prove_operator_laws()
    lemmas.prover.add_lemmas(lemmas.list_lemmas())
    lemmas.explore_equations(_MAX_EQUATION_SIZE)
    for _ in range(_MAX_STUCK_ROUNDS):
        yield from _iter_hypotheses(state, lemmas, laws)
        missed = state.tester.list_missed(state.best.program, state.tester.problems)
        runs = (state.tester.run_program(state.best.program, x, "stuck_goal") for x in missed)
        stuck = sorted({run.stuck: None for run in runs if run.stuck}, key=lambda x: x.atom.size)
        count = len(state.lemmas.origins)
        for goal in stuck[:_MAX_STUCK_GOALS]:
            lemmas.prove_stuck_goal(goal)
        if count == len(state.lemmas.origins):
            return


def _iter_hypotheses(
    state: LearningState, lemmas: InductiveLemmas, laws: Sequence[Clause]
) -> Iterator[Hypothesis]:
    """Yield a program for each normalizer, until one settles the problems."""
    predicates = [key[1] for key in state.data.entries if key != EQUATION]
    axioms, fixed = _split_definitions(state, lemmas, predicates)
    conjectures = lemmas.list_conjectures(predicates, _MAX_PREDICATE_SIZE) if predicates else []
    for hypothesis, theorems in iter_normalizers(state, lemmas, [*axioms, *laws], fixed):
        _add_theorems(state, theorems)
        clauses = list(hypothesis.clauses)
        if predicates:
            learner = PredicateLearner(state, lemmas, clauses)
            clauses = learner.learn_clauses([*lemmas.list_lemmas(), *conjectures])
            _add_theorems(state, _list_proved(state, clauses, learner.theorems))
        program = build_matching_program(clauses, state)
        yield replace(hypothesis, program=program, clauses=tuple(clauses))
        if state.is_settled:
            return


def _split_definitions(
    state: LearningState, lemmas: InductiveLemmas, predicates: Sequence[str]
) -> tuple[list[Clause], list[CandidateClause]]:
    """Return the unit equations that define the goals' symbols, and the other rules that do."""
    symbols = [*predicates, *(symbol for symbol, _ in lemmas.functions)]
    equations, others = [], []
    for clause, index, backward in lemmas.prover.list_definitions(symbols):
        if is_unit_equation(clause):
            equations.append(clause)
            continue
        head = clause.literals[index].flip() if backward else clause.literals[index]
        rule = Rule(head, clause.get_body(index))
        others += [x for x in list_candidates(clause, state.data.uses) if x.rule == rule]
    for axiom in lemmas.datatype_axioms:
        candidates = list_candidates(axiom, state.data.uses)
        others += [x for x in candidates if not x.rule.head.positive and not is_rewrite(x)]
    return equations, others


def _list_proved(
    state: LearningState, clauses: Sequence[CandidateClause], goals: Sequence[Literal]
) -> list[Literal]:
    """Return the `goals` that `clauses` prove. The others rest on conjectures that are unproved."""
    runs = state.tester.solve_goals(build_matching_program(clauses, state), goals, 20_000)
    return [goal for goal, run in zip(goals, runs, strict=True) if run.proved]


def _add_theorems(state: LearningState, theorems: Sequence[Literal]) -> None:
    goals = (
        Clause([~x], "instance", Role.GOAL)
        for x in sample_evenly(theorems, _GENERATED_PROBLEM_COUNT)
    )
    state.add_test_problems(Problem("an instance of a lemma", (), (goal,)) for goal in goals)
