"""Best-first search for a predicate that recurses once in each clause, as planning does."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, compress

from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    count_recursive_goals,
    is_rewrite,
    make_general_literal,
    reorder_body,
)
from ilp_tactics.learning.theory.relational.clause_sets import ClauseSet, analyze_calls
from ilp_tactics.learning.theory.state import LearningState
from ilp_tactics.logic.clauses import Key, Literal
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.tactics.analysis.modes import Mode
from ilp_tactics.tactics.analysis.termination import find_nonterminating
from ilp_tactics.tactics.programs import Program
from ilp_tactics.tactics.strategies import BestFirst


def iter_search_programs(state: LearningState, clause_set: ClauseSet) -> Iterator[Program]:
    """Yield a program for each such predicate that the goals call and that may not terminate."""
    modes = analyze_calls(state.data, clause_set)
    unbounded = find_nonterminating(modes)
    for key in filter(unbounded.__contains__, modes.find_ground_arguments()):
        own = [x for x in clause_set if x.rule.head.key == key and not is_rewrite(x)]
        if max(map(count_recursive_goals, own), default=0) != 1:
            continue
        ordered = tuple(_move_recursion_last(x) if x in own else x for x in clause_set)
        mode = analyze_calls(state.data, ordered).find_ground_arguments()[key]
        bases = [x.rule.head for x in own if not count_recursive_goals(x)]
        program = state.build_program(ordered)
        goal = _find_implementation(program, key)
        if any(mode):
            strategy = BestFirst(
                goal, tuple(compress(range(key[2]), mode)), _choose_distance(bases, mode)
            )
            yield replace(program, compiled=True, strategies=(strategy,))


def _move_recursion_last(candidate: CandidateClause) -> CandidateClause:
    body, key = candidate.rule.body, candidate.rule.head.key
    return reorder_body(candidate, sorted(range(len(body)), key=lambda i: body[i].key == key))


def _find_implementation(program: Program, key: Key) -> Literal:
    """Return the most general call of the helper that has the clauses of `key`, or of `key`."""
    goal = make_general_literal(key)
    calls = (helper(*range(key[2])) for helper in program.helpers if helper.meaning == goal)
    return next(calls, goal)


def _choose_distance(bases: list[Literal], mode: Mode) -> tuple[Term, Term]:
    """Return what a base case requires to be equal: two inputs, or an input and a ground term."""
    for base in bases:
        inputs = list(compress(enumerate(base.atom.args), mode))
        pairs: list[tuple[Term, Term]] = [
            (i, j) for (i, a), (j, b) in combinations(inputs, 2) if a == b and isinstance(a, int)
        ]
        pairs += [(index, term) for index, term in inputs if isinstance(term, App) and term.ground]
        if len(pairs) == 1:
            return pairs[0]
        if pairs:
            terms, targets = zip(*pairs, strict=True)
            return App("state", terms), App("state", targets)
    return App("none"), App("none")
