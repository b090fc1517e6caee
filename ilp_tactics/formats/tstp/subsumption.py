"""Subsumption modulo the symmetry of equality, definitions, and the names of Skolem symbols.

A prover's clausifier and ours give similar clauses, but for the introduced symbols. This module
finds an interpretation of the prover's symbols in ours under which our clauses subsume its own.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from ilp_tactics.formats.tstp.interpretations import Interpretation
from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.logic.clauses import Clause, Key, Literal
from ilp_tactics.logic.equality import REFLEXIVITY, SYMMETRY
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    instantiate_app,
    list_functors,
    list_variables,
    substitute_term,
)
from ilp_tactics.logic.unification import Substitution
from ilp_tactics.proofs.traces import Extension, Premise, Start, Step
from ilp_tactics.tactics.justification import make_symmetry_step

type _LinkedList[Item] = tuple[Item, _LinkedList[Item]] | None

_MIN_LITERALS_TO_PROBE = 5

ARBITRARY_CONSTANT = App("$sk0")
CLOSE_BY_REFLEXIVITY = Extension(REFLEXIVITY, 0)


class Subsumption(NamedTuple):
    """The tableau of a target clause, and the values of its start clause's variables."""

    steps: tuple[Step, ...]
    values: Substitution
    interpretation: Interpretation


def list_orientations(literal: Literal) -> list[tuple[Literal, tuple[Step, ...]]]:
    """Return `literal` and its mirror image, each with the steps that lead to it."""
    if literal.is_equality:
        return [(literal, ()), (literal.flip(), (make_symmetry_step(~literal),))]
    return [(literal, ())]


class ClauseIndex:
    """Clauses to subsume with. One whose first literal is `~name(Xs)` also defines that name."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.clauses = {clause: _collect_keys(clause) for clause in clauses}
        self.definitions: dict[Key, list[tuple[Clause, frozenset[Key]]]] = defaultdict(list)
        for clause, keys in self.clauses.items():
            if clause.literals and _is_definition_head(clause.literals[0]):
                self.definitions[(~clause.literals[0]).key].append((clause, keys))
        for axiom in (REFLEXIVITY, SYMMETRY):
            self.clauses.setdefault(axiom, _collect_keys(axiom))
        self._bodies: dict[tuple[int, App, int], list[Literal]] = {}

    def instantiate_body(self, clause: Clause, head: App, first_variable: int) -> list[Literal]:
        """Return the other literals of a definition for `head`, with new variables besides."""
        if (key := (id(clause), head, first_variable)) not in self._bodies:
            values = [*head.args, *range(first_variable, first_variable + clause.variable_count)]
            self._bodies[key] = [literal.substitute(values) for literal in clause.literals[1:]]
        return self._bodies[key]


def _collect_keys(clause: Clause) -> frozenset[Key]:
    """Return the keys that a clause must have for `clause` to subsume it."""
    return frozenset(
        literal.key
        for literal in clause.literals
        if not is_skolem(literal.atom.symbol) and not is_false_inequation(literal)
    )


def _is_definition_head(literal: Literal) -> bool:
    args = literal.atom.args
    return is_skolem(literal.atom.symbol) and args == tuple(range(len(args)))


def is_false_inequation(literal: Literal) -> bool:
    atom = literal.atom
    return not literal.positive and literal.is_equality and atom.args[0] == atom.args[1]


class _Goal(NamedTuple):
    literal: Literal
    position: tuple[int, ...]  # in the tableau
    unfolded: frozenset[str]  # the names above it


class _State(NamedTuple):
    goals: _LinkedList[_Goal]
    values: Substitution
    postponed: tuple[tuple[App, App], ...]  # our term, and a term whose symbol has no value yet
    steps: _LinkedList[tuple[tuple[int, ...], tuple[Step, ...]]]  # by the position of their goal
    variable_count: int


class Matcher:
    """Depth-first search for instances of clauses within `target`, whose variables are rigid.

    A symbol in `unknown` has the value that `interpretation` gives, or else may get any.
    """

    def __init__(
        self,
        target: Sequence[Literal],
        limit: WorkLimit,
        unknown: Collection[Functor] = (),
        interpretation: Mapping[Functor, App] = {},
    ) -> None:
        self._limit, self._unknown, self._interpretation = limit, unknown, interpretation
        self._candidates: dict[Key | bool, list[tuple[int, App]]] = defaultdict(list)
        for index, literal in enumerate(target):
            key = literal.positive if get_functor(literal.atom) in unknown else literal.key
            self._candidates[key].append((index, literal.atom))
        self._keys = set(self._candidates)

    def iter_subsumptions(self, index: ClauseIndex) -> Iterator[Subsumption]:
        for clause, keys in index.clauses.items():
            if keys <= self._keys:
                for found in self.iter_matches(clause.literals, {}, index, clause.variable_count):
                    yield found._replace(steps=(Start(clause), *found.steps))

    def iter_matches(
        self,
        literals: Sequence[Literal],
        values: Substitution,
        index: ClauseIndex | None = None,
        variable_count: int = 0,
    ) -> Iterator[Subsumption]:
        """Yield each way to close the negations of `literals` that extends `values`."""
        goals = self._push_goals(literals, (), frozenset(), None)
        stack = [_State(goals, values, (), None, variable_count)]
        while stack:
            self._limit.consume()
            state = stack.pop()
            if state.goals is None:
                steps = _list_steps(state)
                for values, interpretation in self._solve_postponed(state):
                    yield Subsumption(steps, values, interpretation)
                continue
            successors = list(self._close_goal(state))
            if index:
                successors += self._unfold_goal(state, index)
            stack += successors[::-1]

    def _push_goals(
        self,
        literals: Sequence[Literal],
        position: tuple[int, ...],
        unfolded: frozenset[str],
        goals: _LinkedList[_Goal],
    ) -> _LinkedList[_Goal]:
        """Put the literals with the fewest matches on top, and names to unfold last."""
        ranks = [self._count_matches(literal, len(literals)) for literal in literals]
        for index in sorted(range(len(literals)), key=ranks.__getitem__)[::-1]:
            goals = (_Goal(literals[index], (*position, index), unfolded), goals)
        return goals

    def _count_matches(self, literal: Literal, literal_count: int) -> float:
        if not (candidates := self._candidates.get(literal.key)):
            return math.inf if is_skolem(literal.atom.symbol) else 0
        if not literal.is_equality or literal_count < _MIN_LITERALS_TO_PROBE:
            return len(candidates)
        atoms = (literal.atom, literal.flip().atom)
        return sum(self._match_term(a, b, {}, []) for a in atoms for _, b in candidates)

    def _close_goal(self, state: _State) -> Iterator[_State]:
        assert state.goals
        (literal, position, _), goals = state.goals
        if is_false_inequation(literal):
            yield state._replace(
                goals=goals, steps=((position, (CLOSE_BY_REFLEXIVITY,)), state.steps)
            )
            return
        candidates = self._candidates.get(literal.key, [])
        if is_skolem(literal.atom.symbol):
            candidates = candidates + self._candidates.get(literal.positive, [])
        for oriented, steps in list_orientations(literal):
            self._limit.consume(len(candidates))
            for index, candidate in candidates:
                values, postponed = dict(state.values), list(state.postponed)
                if self._match_term(oriented.atom, candidate, values, postponed):
                    closed = ((position, (*steps, Premise(index))), state.steps)
                    yield _State(goals, values, tuple(postponed), closed, state.variable_count)
                    if len(values) == len(state.values) and len(postponed) == len(state.postponed):
                        return

    def _unfold_goal(self, state: _State, index: ClauseIndex) -> Iterator[_State]:
        assert state.goals
        (literal, position, unfolded), goals = state.goals
        if literal.atom.symbol in unfolded:
            return
        for clause, keys in index.definitions.get(literal.key, ()):
            if keys <= self._keys:
                self._limit.consume(len(clause.literals))
                count = state.variable_count + clause.variable_count
                body = index.instantiate_body(clause, literal.atom, state.variable_count)
                opened = self._push_goals(body, position, unfolded | {literal.atom.symbol}, goals)
                steps = ((position, (Extension(clause, 0),)), state.steps)
                yield _State(opened, state.values, state.postponed, steps, count)

    def _match_term(
        self, pattern: Term, term: Term, values: Substitution, postponed: list[tuple[App, App]]
    ) -> bool:
        """Extend `values` and `postponed` so that `pattern` equals the interpreted `term`."""
        stack = [(pattern, term)]
        while stack:
            pattern, term = stack.pop()
            if isinstance(pattern, int):
                if values.setdefault(pattern, term) != term:
                    return False
            elif isinstance(term, int):
                return False
            elif pattern.symbol == term.symbol and len(pattern.args) == len(term.args):
                if pattern is not term or not pattern.ground:
                    stack += zip(pattern.args, term.args, strict=True)
            elif (functor := get_functor(term)) not in self._unknown:
                return False
            elif value := self._interpretation.get(functor):
                stack.append((pattern, instantiate_app(value, term.args)))
            elif not is_skolem(pattern.symbol) or any(
                other.symbol == term.symbol and ours.symbol != pattern.symbol
                for ours, other in postponed
            ):
                return False
            elif (pattern, term) not in postponed:
                postponed.append((pattern, term))
        return True

    def _solve_postponed(self, state: _State) -> Iterator[tuple[Substitution, Interpretation]]:
        """Yield each choice of arguments for the symbols that `state` has paired with ours."""
        stack: list[tuple[int, Substitution, Interpretation]] = [(0, state.values, {})]
        while stack:
            solved_count, values, interpretation = stack.pop()
            if solved_count == len(state.postponed):
                yield values, interpretation
                continue
            ours, term = state.postponed[solved_count]
            known = interpretation.get(get_functor(term))
            successors = []
            for value in [known] if known else self._iter_values(ours, term, values):
                extended = dict(values)
                if self._match_term(ours, instantiate_app(value, term.args), extended, []):
                    chosen = interpretation | {get_functor(term): value}
                    successors.append((solved_count + 1, extended, chosen))
            stack += successors[::-1]

    def _iter_values(self, ours: App, term: App, values: Substitution) -> Iterator[App]:
        """Yield `ours` with each variable replaced by the index of an argument of `term`.

        An unbound variable may take any argument that no other variable has, or a constant.
        """
        variables = list_variables([ours])
        taken = {values.get(variable) for variable in variables}
        free = [index for index, arg in enumerate(term.args) if arg not in taken]
        options: list[Term] = [*range(len(term.args)), ARBITRARY_CONSTANT]
        choices: list[list[Term]] = [
            [option for option in options if substitute_term(option, term.args) == values[v]]
            if v in values
            else [*free, ARBITRARY_CONSTANT]
            for v in variables
        ]
        for chosen in product(*choices):
            self._limit.consume()
            indices = [index for index in chosen if index in free]
            if len(set(indices)) == len(indices):
                yield instantiate_app(ours, dict(zip(variables, chosen, strict=True)))


def _list_steps(state: _State) -> tuple[Step, ...]:
    by_position = {}
    linked = state.steps
    while linked:
        (position, steps), linked = linked
        by_position[position] = steps
    return tuple([*by_position[position] for position in sorted(by_position)])


def subsume_all(
    targets: Sequence[Sequence[Literal]],
    index: ClauseIndex,
    unknown: Collection[Functor],
    limit: WorkLimit,
) -> tuple[list[Subsumption], Interpretation] | None:
    """Subsume every target under one interpretation of `unknown`, by graph-based backjumping."""
    symbols = [
        {f for f in list_functors(literal.atom for literal in target) if f in unknown}
        if unknown
        else set()
        for target in targets
    ]
    order = _order_targets(symbols)
    interpretation: Interpretation = {}
    solutions: list[Subsumption] = []
    searches: list[tuple[Iterator[Subsumption], set[Functor]]] = []
    while len(solutions) < len(order):
        if len(searches) == len(solutions):
            current = order[len(solutions)]
            matcher = Matcher(targets[current], limit, unknown, interpretation)
            found = _skip_repeated(matcher.iter_subsumptions(index))
            searches.append((found, set(symbols[current])))
        if solution := next(searches[-1][0], None):
            solutions.append(solution)
            interpretation.update(solution.interpretation)
            continue
        conflict = searches.pop()[1]
        failed = targets[order[len(solutions)]]
        if not any(Matcher(failed, limit, unknown).iter_subsumptions(index)):
            return None
        while True:
            if not solutions:
                return None
            retracted = solutions.pop().interpretation
            for functor in retracted:
                del interpretation[functor]
            if not conflict.isdisjoint(retracted):
                searches[-1][1].update(conflict)
                break
            searches.pop()
    by_target = dict(zip(order, solutions, strict=True))
    return [by_target[i] for i in range(len(targets))], interpretation


def _order_targets(symbols: Sequence[set[Functor]]) -> list[int]:
    """Order targets by how many of their unknown `symbols` no earlier target has, fewest first.

    Those that share a symbol with an earlier one precede the others, so a wrong value fails soon.
    """
    occurrences: dict[Functor, list[int]] = defaultdict(list)
    for target, functors in enumerate(symbols):
        for functor in functors:
            occurrences[functor].append(target)
    open_counts = [len(functors) for functors in symbols]
    queue = sorted((count > 0, -count, target) for target, count in enumerate(open_counts))
    order: dict[int, None] = {}
    while queue:
        order[target := heappop(queue)[2]] = None
        for other in [*occurrences.pop(functor, ()) for functor in sorted(symbols[target])]:
            open_counts[other] -= 1
            heappush(queue, (False, open_counts[other], other))
    return list(order)


def _skip_repeated(solutions: Iterator[Subsumption]) -> Iterator[Subsumption]:
    seen = set()
    for solution in solutions:
        if (key := frozenset(solution.interpretation.items())) not in seen:
            seen.add(key)
            yield solution
