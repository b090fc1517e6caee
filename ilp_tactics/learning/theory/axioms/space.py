"""The clause sets that a theory's axioms allow: initial ones, and the neighbours of each."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice, permutations

from ilp_tactics.learning.order import order
from ilp_tactics.learning.theory.axioms.facts import (
    FROM_FACTS,
    add_fact_lookups,
    find_tabulated_functions,
    is_entry_of,
    make_fact_rewrites,
)
from ilp_tactics.learning.theory.axioms.goal_order import order_goals
from ilp_tactics.learning.theory.axioms.orientation import orient_equations
from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    CandidateClause,
    count_recursive_goals,
    get_body_only_variables,
    is_rewrite,
    iter_compositions,
    list_candidates,
    reorder_body,
)
from ilp_tactics.learning.theory.rewriting.evaluator import build_program
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Key, Literal
from ilp_tactics.tactics.analysis.guarantees import certify_program
from ilp_tactics.tactics.analysis.modes import Modes, analyze_modes
from ilp_tactics.tactics.analysis.termination import find_nonterminating
from ilp_tactics.tactics.programs import GIVEN, Program

type ClauseSet = tuple[CandidateClause, ...]

_COSTS_OF_LEAVING_OUT = (3.0, 1.4, 100.0)
_MAX_GOAL_ORDERS = 24
_MAX_PERMUTED_GOALS = 6
_EFFORT_PER_ANALYZED_SYMBOL = 100


class HypothesisSpace:
    """`spend_effort` is told of each analysis of a clause set, and may raise to end a search."""

    def __init__(self, data: TrainingData, spend_effort: Callable[[int], None]) -> None:
        self.data, self._spend_effort = data, spend_effort
        self.entries, self.symbols = data.entries, data.symbols
        tabled = find_tabulated_functions(data.facts, data.axioms)
        axioms = [clause for clause in data.axioms if not is_entry_of(tabled, clause)]
        per_axiom = [list_candidates(clause, data.uses) for clause in axioms]
        self.orientations = [
            r for candidates in per_axiom if (r := [x for x in candidates if is_rewrite(x)])
        ]
        predicate_clauses = [
            candidate
            for candidates in per_axiom
            for candidate in candidates
            if not is_rewrite(candidate)
        ]
        self.fact_rewrites = make_fact_rewrites(tabled)
        predicate_clauses = add_fact_lookups(predicate_clauses, data.facts)
        self.predicate_clauses = sorted(
            [*predicate_clauses, *iter_compositions(predicate_clauses)], key=_rank_candidate
        )
        self.shrinking_clauses = [
            candidate for candidate in self.predicate_clauses if _measure_growth(candidate) <= 0
        ]
        self.program = lru_cache(maxsize=16)(self._build_program)
        self.unordered = cache(
            lambda clause_set: build_program(clause_set, self.entries, self.symbols)
        )

    def _build_program(self, clause_set: ClauseSet) -> Program:
        """Compiled if that is safe, or if it has helpers, whose goals need no path."""
        rewrites = order(candidate for candidate in clause_set if is_rewrite(candidate))
        predicate_clauses = sorted(
            order(candidate for candidate in clause_set if not is_rewrite(candidate)),
            key=count_recursive_goals,
        )
        program = self.unordered((*rewrites, *predicate_clauses))
        return certify_program(replace(program, compiled=bool(program.helpers)))

    def iter_initial_hypotheses(self) -> Iterator[ClauseSet]:
        for cost in _COSTS_OF_LEAVING_OUT:
            oriented = orient_equations(self.orientations, self.data, cost, self._spend_effort)
            ordered = order_goals(oriented, [*oriented, *self.shrinking_clauses], {})
            rewrites = (*self.fact_rewrites, *ordered)
            safe = self.add_terminating_clauses(rewrites, self.predicate_clauses)
            yield safe
            definite = [
                candidate
                for candidate in self.predicate_clauses
                if all(x.positive for x in candidate.rule.literals)
            ]
            yield self._complete_hypothesis(
                (*rewrites, *order_goals(definite, [*rewrites, *self.shrinking_clauses], {}))
            )
        yield self.add_terminating_clauses((), self.predicate_clauses)

    def iter_neighbours(self, clause_set: ClauseSet) -> Iterator[ClauseSet]:
        """Reorient an equation, add a clause, remove a clause, or reorder a body."""
        yield from self.iter_reorientations(clause_set)
        rewrites = tuple(candidate for candidate in clause_set if is_rewrite(candidate))
        called = self._list_called_predicates(clause_set)
        for candidate in order_goals(self.predicate_clauses, clause_set, {}):
            if candidate.rule.head.key in called and not _is_among(candidate, clause_set):
                yield self._complete_hypothesis((*clause_set, candidate))
                yield self.add_terminating_clauses(
                    rewrites,
                    [
                        candidate,
                        *(x for x in clause_set if not is_rewrite(x)),
                        *self.predicate_clauses,
                    ],
                )
        for candidate in clause_set:
            yield tuple(other for other in clause_set if other is not candidate)
        for candidate in filter(
            lambda candidate: get_body_only_variables(candidate.rule), clause_set
        ):
            rest = tuple(other for other in rewrites if other is not candidate)
            for other_order in _iter_other_orders(candidate):
                yield self.add_terminating_clauses((*rest, other_order), self.predicate_clauses)
        yield from self.iter_reorderings(clause_set)

    def iter_reorientations(self, clause_set: ClauseSet) -> Iterator[ClauseSet]:
        for options in self.orientations:
            rest = tuple(candidate for candidate in clause_set if not _is_among(candidate, options))
            for candidate in order_goals(options, clause_set, {}):
                if candidate not in clause_set:
                    yield self._complete_hypothesis((*rest, candidate))

    def iter_reorderings(self, clause_set: ClauseSet) -> Iterator[ClauseSet]:
        for index, candidate in enumerate(clause_set):
            for other_order in _iter_other_orders(candidate):
                yield (*clause_set[:index], other_order, *clause_set[index + 1 :])

    def add_terminating_clauses(
        self,
        clause_set: ClauseSet,
        predicate_clauses: Sequence[CandidateClause],
        settled: Sequence[Key] = (),
    ) -> ClauseSet:
        """Add each clause of a called predicate that preserves the termination certificate."""
        faults = self._find_uncertified_predicates(clause_set)
        # Clauses that shrink their goal come first: one that grows it could exclude them.
        shrinking = {
            candidate.rule.head.key
            for candidate in predicate_clauses
            if _measure_growth(candidate) <= 0
        }
        early = [
            x
            for x in predicate_clauses
            if _measure_growth(x) <= 0
            or x.rule.head.key not in shrinking
            or x is predicate_clauses[0]
        ]
        for candidates in (early, predicate_clauses):
            done = list(settled)
            while key := next(
                (key for key in self._list_called_predicates(clause_set) if key not in done), None
            ):
                done.append(key)
                for candidate in candidates:
                    if candidate.rule.head.key == key and not _is_among(candidate, clause_set):
                        larger = (
                            (*clause_set, ordered)
                            for ordered in self._iter_goal_orders(candidate, clause_set)
                        )
                        clause_set = next(
                            (p for p in larger if self._find_uncertified_predicates(p) <= faults),
                            clause_set,
                        )
        return self._remove_unreachable_clauses(clause_set)

    def _complete_hypothesis(self, clause_set: ClauseSet) -> ClauseSet:
        return self.add_terminating_clauses(
            clause_set,
            self.predicate_clauses,
            [candidate.rule.head.key for candidate in clause_set],
        )

    def _iter_goal_orders(
        self, candidate: CandidateClause, clause_set: ClauseSet
    ) -> Iterator[CandidateClause]:
        """`candidate` in the likeliest goal order for the calls of `clause_set`, then in others."""
        program = self.unordered(clause_set)
        weakest = self._analyze_modes(clause_set).find_ground_arguments()
        modes = {
            program.unfold_helper(goal).key: weakest[goal.key]
            for clause in program.clauses
            for goal in clause.rule.body
            if goal.key in weakest and program.unfold_helper(goal).key != EQUATION
        }
        (ordered_candidate,) = order_goals(
            [candidate], [*clause_set, *self.shrinking_clauses], modes
        )
        yield ordered_candidate
        has_outputs = not all(modes.get(candidate.rule.head.key, ()))
        is_short = len(candidate.rule.body) <= _MAX_PERMUTED_GOALS
        if is_short and (has_outputs or get_body_only_variables(candidate.rule)):
            yield from _iter_other_orders(ordered_candidate)

    def _analyze_modes(self, clause_set: ClauseSet) -> Modes:
        rules = [clause.rule for clause in self.unordered(clause_set).clauses]
        symbol_count = sum(literal.atom.size for rule in rules for literal in rule.literals)
        self._spend_effort(_EFFORT_PER_ANALYZED_SYMBOL * symbol_count)
        return analyze_modes(rules)

    def _find_uncertified_predicates(self, clause_set: ClauseSet) -> set[Key]:
        modes = self._analyze_modes(clause_set)
        return modes.ill_moded | find_nonterminating(modes)

    def _list_called_predicates(self, clause_set: ClauseSet) -> list[Key]:
        called = dict.fromkeys(self.entries)
        while True:
            live = [
                candidate
                for candidate in clause_set
                if is_rewrite(candidate) or candidate.rule.head.key in called
            ]
            wider = called | {goal.key: None for candidate in live for goal in candidate.rule.body}
            if len(wider) == len(called):
                return list(called)
            called = wider

    def _remove_unreachable_clauses(self, clause_set: ClauseSet) -> ClauseSet:
        """Remove the clauses of uncalled predicates, and those that call an unprovable one."""
        provable = {EQUATION} | {
            g.key for x in clause_set for g in x.rule.body if g.atom.symbol == GIVEN
        }
        while True:
            live = tuple(x for x in clause_set if all(goal.key in provable for goal in x.rule.body))
            if provable.issuperset(heads := {candidate.rule.head.key for candidate in live}):
                break
            provable |= heads
        called = self._list_called_predicates(live)
        return tuple(
            candidate
            for candidate in live
            if is_rewrite(candidate) or candidate.rule.head.key in called
        )


def _iter_other_orders(candidate: CandidateClause) -> Iterator[CandidateClause]:
    orders = islice(permutations(range(len(candidate.rule.body))), 1, _MAX_GOAL_ORDERS)
    return (reorder_body(candidate, goals) for goals in orders)


def _measure_growth(candidate: CandidateClause) -> int:
    """How much larger than the head the largest goal is, by their largest arguments."""
    head, *body = (
        max((getattr(a, "size", 1) for a in x.atom.args), default=0)
        for x in candidate.rule.literals
    )
    return max(body, default=0) - head if candidate.sources != (FROM_FACTS,) else -head


def _rank_candidate(candidate: CandidateClause) -> tuple[bool, bool, bool, int, int]:
    growth = _measure_growth(candidate)
    return (
        bool(candidate.rule.body),
        growth > 0,
        growth == 0,
        -candidate.uses,
        len(get_body_only_variables(candidate.rule)),
    )


def _is_among(candidate: CandidateClause, candidates: Sequence[CandidateClause]) -> bool:
    """Whatever the order of its goals."""
    return any(
        candidate.rule.head == other.rule.head
        and _compute_shape(candidate) == _compute_shape(other)
        for other in candidates
    )


def _compute_shape(candidate: CandidateClause) -> Counter[frozenset[Literal]]:
    """The goals, with equalities either way and all the variables that the head lacks made one."""
    values = [
        min(v, get_body_only_variables(candidate.rule).start)
        for v in range(candidate.rule.variable_count)
    ]
    goals = (goal.substitute(values) for goal in candidate.rule.body)
    return Counter(frozenset([goal, goal.flip() if goal.is_equality else goal]) for goal in goals)
