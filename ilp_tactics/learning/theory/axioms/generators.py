"""Candidate generators that need no lemma: the axioms as a program, and the paper's lggs."""

from collections.abc import Iterator
from dataclasses import replace

from ilp_tactics.learning.paper import generalize
from ilp_tactics.learning.prune import prune
from ilp_tactics.learning.specialize import examples
from ilp_tactics.learning.theory.axioms.facts import FROM_FACTS
from ilp_tactics.learning.theory.axioms.large_theories import (
    MAX_SEARCHED_AXIOMS,
    MIN_DIRECT_AXIOMS,
    iter_direct_clause_sets,
)
from ilp_tactics.learning.theory.axioms.local_search import Selection
from ilp_tactics.learning.theory.axioms.space import HypothesisSpace
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.learning.theory.tester import Tester
from ilp_tactics.logic.clauses import EQUALS, collect_symbols
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.analysis.guarantees import certify_program
from ilp_tactics.tactics.programs import Program

_MAX_GENERALIZED_PROOF_STEPS = 2000


def compile_axioms(state: LearningState) -> Iterator[Hypothesis]:
    """The likeliest orientations of the axioms, pruned if one of them settles the problems."""
    selection = _create_selection(state)
    if len(state.data.axioms) > MIN_DIRECT_AXIOMS:
        for clause_set in iter_direct_clause_sets(selection.space):
            if not state.is_settled:
                program = state.build_program(clause_set)
                program = certify_program(replace(program, compiled=bool(program.helpers)))
                yield Hypothesis(program, clause_set)
        if state.is_settled or len(state.data.axioms) > MAX_SEARCHED_AXIOMS:
            return
    for clause_set in selection.space.iter_initial_hypotheses():
        if selection.move_to_best([clause_set]):
            yield Hypothesis(selection.space.program(clause_set), clause_set)
            if selection.is_perfect():
                yield _prune_selection(selection, state.tester)
                return


def search_clause_sets(state: LearningState) -> Iterator[Hypothesis]:
    """A local search that changes one clause at a time."""
    is_beyond_axioms = state.completed or state.best.guards or state.list_used_lemmas()
    if not (state.is_settled or is_beyond_axioms or len(state.data.axioms) > MAX_SEARCHED_AXIOMS):
        selection = _create_selection(state)
        clause_set = selection.run()
        yield Hypothesis(selection.space.program(clause_set), clause_set)
        yield _prune_selection(selection, state.tester)


def generalize_steps(state: LearningState) -> Iterator[Hypothesis]:
    """The paper's program, which helps where proofs use reduction steps."""
    if not state.completed and (state.best_score is None or state.best_score.missed_training):
        traces = (t for t in state.traces if len(t.steps) <= _MAX_GENERALIZED_PROOF_STEPS)
        lggs, tester = _remove_hypotheses(generalize(examples(traces)), state), state.tester
        pruned = prune(lggs, tester.problems, lambda *run: tester.count_steps(*run) is not None)
        yield Hypothesis(pruned, unpruned=lggs)


def _remove_hypotheses(program: Program, state: LearningState) -> Program:
    """Keep the clauses that follow from the theory alone, and mention only its symbols."""
    axioms = state.data.axioms
    unused = set(Tactic(program).activate(state.data.make_theory(axioms)).unused)
    symbols = {EQUALS, *collect_symbols(axioms)}
    return program.replace_clauses(
        clause
        for index, clause in enumerate(program.clauses)
        if index not in unused and collect_symbols([clause.rule.to_clause()]) <= symbols
    )


def _create_selection(state: LearningState) -> Selection:
    space = HypothesisSpace(state.data, state.tester.spend_effort)
    return Selection(space, state.tester.problems, state.tester.count_steps)


def _prune_selection(selection: Selection, tester: Tester) -> Hypothesis:
    unpruned = selection.space.program(selection.clause_set)
    clause_set = selection.prune_and_reorder()
    program = _disable_regularity_check(selection.space.program(clause_set), tester)
    return Hypothesis(program, clause_set, unpruned=unpruned)


def _disable_regularity_check(program: Program, tester: Tester) -> Program:
    """Compiled, if the check changes nothing. Facts may form cycles only in larger problems."""
    if program.measures is not None or any(FROM_FACTS in c.sources for c in program.clauses):
        return program
    compiled = replace(program, compiled=True)
    missed = tester.list_missed(compiled, tester.problems)
    return compiled if tester.list_missed(program, missed) == missed else program
