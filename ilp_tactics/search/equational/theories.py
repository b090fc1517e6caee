"""The unit equations of a problem in canonical form, as the Prolog searches are given them.

Equations are numbered from 1. A rule is such a number, negated for right to left.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ilp_tactics.logic.clauses import Clause, make_equation
from ilp_tactics.logic.equality import (
    REFLEXIVITY,
    SYMMETRY,
    TRANSITIVITY,
    find_equality_axiom,
    make_congruence_axiom,
)
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import (
    Functor,
    Position,
    Term,
    encode_node_table,
    list_functors,
    make_most_general,
)
from ilp_tactics.proofs.traces import Action, Extension, Rewrite, Start, Trace
from ilp_tactics.search.equational import canonical
from ilp_tactics.search.equational.canonical import Colours, Sides

type Step = tuple[int | str, Sequence[int]]
"""A rule, or the name of a symbol that a variable is to take, and a position in the goal."""

_EQUALITY_AXIOMS = {axiom.name: axiom for axiom in (REFLEXIVITY, SYMMETRY, TRANSITIVITY)}


@dataclass(frozen=True, slots=True)
class Equation:
    """A unit clause, positive or negative, with its sides in canonical order."""

    clause: Clause
    swapped: bool

    @property
    def sides(self) -> Sides:
        left, right = get_sides(self.clause)
        return (right, left) if self.swapped else (left, right)


@dataclass(frozen=True, eq=False)
class Theory:
    """Prolog knows a symbol by its index in `symbols`, so it never sees a user's names."""

    equations: tuple[Equation, ...]
    symbols: tuple[Functor, ...]

    @cached_property
    def names(self) -> dict[Functor, str]:
        return {symbol: f"f{index:06}" for index, symbol in enumerate(self.symbols)}

    @cached_property
    def functors(self) -> dict[str, Functor]:
        return {name: symbol for symbol, name in self.names.items()}

    @cached_property
    def shape(self) -> tuple[Any, ...]:
        """Equal for theories that differ in nothing but their names."""
        order = {symbol: index for index, symbol in enumerate(self.symbols)}
        flat = (
            canonical.apply_colours(canonical.flatten_terms(e.sides), order) for e in self.equations
        )
        return tuple(arity for _, arity in self.symbols), *flat

    def make_rewrite(self, rule: int, position: Position) -> Rewrite:
        used = self.equations[abs(rule) - 1]
        return Rewrite(used.clause, 0, (rule < 0) != used.swapped, position)

    def decode_chain(self, steps: Iterable[Step], swapped: bool) -> list[Action]:
        """The actions that rewrite an equation by `steps` and close it by reflexivity."""
        actions: list[Action] = []
        for rule, (side, *below) in steps:
            position = (side ^ swapped, *below)
            if isinstance(rule, str):
                actions.append(make_binding_step(make_most_general(*self.functors[rule]), position))
            else:
                actions.append(self.make_rewrite(rule, position))
        return [*actions, Extension(REFLEXIVITY, 0)]

    def decode_congruence_step(self, step: int | str) -> Action:
        """`step` rewrites the whole left side, or names an axiom of equality or a symbol."""
        if isinstance(step, int):
            return self.make_rewrite(step, (0,))
        axiom = _EQUALITY_AXIOMS.get(step) or make_congruence_axiom(*self.functors[step])
        return Extension(axiom, 0)


@dataclass(frozen=True)
class Task:
    """Any one of `goals` is to be proved. `constants` are those that only the goals have."""

    name: str
    theory: Theory
    goals: tuple[Equation, ...]
    constants: tuple[Functor, ...]

    @cached_property
    def names(self) -> dict[Functor, str]:
        own = {symbol: f"c{index:06}" for index, symbol in enumerate(self.constants)}
        return self.theory.names | own

    @cached_property
    def encoded_goals(self) -> Any:
        return encode_terms([*goal.sides for goal in self.goals], self.names)

    def build_trace(self, goal_index: int, form: str, steps: Sequence[Any]) -> Trace:
        """Decode a proof of `chain_proofs.pl` or `congruence_proofs.pl`."""
        goal = self.goals[goal_index]
        if form == "chain":
            actions = self.theory.decode_chain(steps, goal.swapped)
        else:
            decoded = {step: self.theory.decode_congruence_step(step) for step in set(steps)}
            actions = [*[Extension(SYMMETRY, 0)] * goal.swapped, *map(decoded.__getitem__, steps)]
        return Trace(self.name, (Start(goal.clause), *actions))


def encode_terms(terms: Sequence[Term], names: Mapping[Functor, str]) -> Any:
    """Terms as `bridge.pl` takes them, with each symbol under its name in `names`."""
    table, rows = encode_node_table(terms)
    for node in table:
        if isinstance(node, list):
            node[0] = names[str(node[0]), len(node) - 1]
    return "terms", table, rows


def make_binding_step(term: Term, position: Position) -> Rewrite:
    """The step by `term = term`, which binds the goal's variable at that position."""
    identity = find_equality_axiom(Clause([make_equation(term, term)]))
    assert identity is not None
    return Rewrite(identity, 0, False, position)


def get_sides(clause: Clause) -> Sides:
    left, right = clause.literals[0].atom.args
    return left, right


def is_unit_equality(clause: Clause, positive: bool) -> bool:
    literals = clause.literals
    return len(literals) == 1 and literals[0].positive == positive and literals[0].is_equality


def list_equational_goals(problem: Problem) -> list[Clause]:
    """The unit disequations of the negated conjecture or, if it has none, of the axioms."""
    goals = [clause for clause in problem.goals if is_unit_equality(clause, False)]
    return goals or [clause for clause in problem.axioms if is_unit_equality(clause, False)]


def build_task(problem: Problem) -> Task:
    """Clauses that are not unit equalities are left out."""
    stated = tuple(c for c in problem.axioms + problem.goals if is_unit_equality(c, True))
    goal_clauses = list_equational_goals(problem)
    order = canonical.compute_symbol_order(
        _compute_colours(stated), map(get_sides, stated), map(get_sides, goal_clauses)
    )
    goals = _sort_equations(goal_clauses, order)
    goal_symbols = [x for x in list_functors(*goal.sides for goal in goals) if x not in order]
    symbols = (*sorted(order, key=order.__getitem__), *(x for x in goal_symbols if x[1]))
    theory = _build_theory(stated, tuple(clause.name for clause in stated), symbols)
    return Task(problem.name, theory, goals, tuple(x for x in goal_symbols if not x[1]))


@lru_cache(maxsize=16)
def _compute_colours(clauses: tuple[Clause, ...]) -> Colours:
    return canonical.compute_symbol_colours(map(get_sides, clauses))


@lru_cache(maxsize=16)
def _build_theory(
    clauses: tuple[Clause, ...], _names: tuple[str, ...], symbols: tuple[Functor, ...]
) -> Theory:
    """Clauses compare without their names, which a trace shows; hence the second key."""
    order = {symbol: index for index, symbol in enumerate(symbols)}
    useful = [clause for clause in clauses if len(set(get_sides(clause))) == 2]
    return Theory(_sort_equations(useful, order), symbols)


def _sort_equations(clauses: Iterable[Clause], order: Colours) -> tuple[Equation, ...]:
    """Shorter equations come first."""
    equations = [Equation(c, canonical.is_swapped(get_sides(c), order)) for c in clauses]
    if len(equations) > 1:
        flat = {
            e: canonical.apply_colours(canonical.flatten_terms(e.sides), order) for e in equations
        }
        equations = sorted(flat, key=lambda e: (len(flat[e]), flat[e]))
    return tuple(equations)
