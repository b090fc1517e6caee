"""Contextual rewriting, as in Boyer and Moore's prover: normal forms under assumed literals.

Assumed equations rewrite, and a rule's conditions are proved from the assumptions, the definitions
and, to a bounded depth, the lemmas. Every result comes with its derivation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.equality import REFLEXIVITY
from ilp_tactics.logic.terms import App, Position, Term, list_variables, substitute_term
from ilp_tactics.logic.unification import Substitution
from ilp_tactics.search.induction.budgets import StepCounter
from ilp_tactics.search.induction.definitions import Rule
from ilp_tactics.search.induction.rules import RuleBase
from ilp_tactics.search.induction.terms import MAX_TERM_SIZE, contains_subterm, match_arguments
from ilp_tactics.search.induction.theorems import (
    Derivation,
    Theorem,
    Use,
    assume_clause,
    derive_flipped,
    instantiate_theorem,
)
from ilp_tactics.search.induction.theory import InductiveTheory

_REFLEXIVITY = Use(assume_clause(REFLEXIVITY), 0)
_MAX_LEMMA_DEPTH = 2
_MAX_NESTED_REWRITES = 150


class DivergenceError(Exception):
    """Rewriting does not seem to terminate, or builds a term that is too large."""


class RootStep(NamedTuple):
    """A rewrite of a whole term, with the derivation of its conditions."""

    theorem: Theorem
    literal: int
    backward: bool
    conditions: Derivation


type Steps = tuple[RootStep | tuple[int, Steps], ...]
"""Rewrites in order. A pair is the index of an argument and the rewrites inside it."""


def make_assumed_step(equation: Literal, backward: bool) -> RootStep:
    """Return a rewrite by the assumption `equation`, through the tautology `s = t :- s = t`."""
    return RootStep(Theorem([~equation, equation], [equation]), 1, backward, [equation])


def derive_by_steps(steps: Steps, rest: Derivation) -> Derivation:
    """Return the derivation that rewrites its goal by `steps`, and goes on with `rest`."""
    rewrites: Derivation = []
    conditions: list[Derivation] = []

    def add_steps(inner: Steps, position: Position) -> None:
        for step in inner:
            if isinstance(step, RootStep):
                rewrites.append(Use(step.theorem, step.literal, position, step.backward))
                conditions.append(step.conditions)
            else:
                add_steps(step[1], (*position, step[0]))

    add_steps(steps, ())
    return [*rewrites, *rest, *(*derivation for derivation in reversed(conditions))]


def orient_assumption(equation: Literal, theory: InductiveTheory) -> bool:
    """Return whether `equation` rewrites backward. It eliminates a variable if it can."""
    left, right = equation.atom.args
    if contains_subterm(left, right) or contains_subterm(right, left):
        return contains_subterm(right, left)
    if isinstance(left, int) != isinstance(right, int):
        return isinstance(right, int)
    if theory.is_constructed(left) != theory.is_constructed(right):
        return theory.is_constructed(left)
    return theory.is_greater(right, left)


class Context:
    """`undecided` lists the conditions that kept a definition from applying."""

    def __init__(
        self, rules: RuleBase, counter: StepCounter, assumptions: Sequence[Literal] = ()
    ) -> None:
        self._rules, self._counter, self._theory = rules, counter, rules.theory
        self._assumptions = dict.fromkeys(assumptions)
        self._equations: dict[Term, tuple[Term, RootStep]] = {}
        for literal in assumptions:
            if literal.positive and literal.is_equality and len({*literal.atom.args}) == 2:
                backward = orient_assumption(literal, self._theory)
                source, target = literal.atom.args[:: -1 if backward else 1]
                self._equations.setdefault(source, (target, make_assumed_step(literal, backward)))
        self.undecided: list[Literal] = []
        self._lemma_depth = self._nesting = 0
        depths = range(_MAX_LEMMA_DEPTH + 1)
        self._normal_forms: list[dict[Term, tuple[Term, Steps]]] = [{} for _ in depths]
        self._derivations: list[dict[Literal, Derivation | None]] = [{} for _ in depths]

    def normalize_term(self, term: Term) -> tuple[Term, Steps]:
        known = self._normal_forms[self._lemma_depth]
        if (result := known.get(term)) is not None:
            return result
        self._counter.add_steps()
        inner, steps = self._normalize_arguments(term) if type(term) is App else (term, ())
        known[term] = inner, steps  # in case a condition leads back here
        found = self._equations.get(inner)
        if found is None and type(inner) is App:
            found = self._rewrite_root(inner)
        if found is not None:
            del known[term]
            self._nesting += 1
            try:
                if self._nesting > _MAX_NESTED_REWRITES:
                    raise DivergenceError
                normal, later = self.normalize_term(found[0])
            finally:
                self._nesting -= 1
            known[term] = normal, (*steps, found[1], *later)
            known.setdefault(normal, (normal, ()))
        return known[term]

    def normalize_literal(self, literal: Literal) -> tuple[Literal, Steps]:
        atom, steps = self._normalize_arguments(literal.atom)
        return (Literal(literal.positive, atom) if steps else literal), steps

    def prove_literal(self, goal: Literal) -> Derivation | None:
        known = self._derivations[self._lemma_depth]
        if goal not in known:
            known[goal] = None
            self._counter.add_steps()
            normal, steps = self.normalize_literal(goal)
            derivation = self.find_assumption(goal)
            if derivation is None and (rest := self._prove_normal_literal(normal)) is not None:
                derivation = derive_by_steps(steps, rest) if steps else rest
            known[goal] = derivation
        return known[goal]

    def find_assumption(self, goal: Literal) -> Derivation | None:
        if goal in self._assumptions:
            return [goal]
        if goal.is_equality and goal.flip() in self._assumptions:
            return derive_flipped(goal)
        return None

    def decide_conditions(
        self, rule: Rule, values: Substitution
    ) -> tuple[Derivation, list[Literal]] | None:
        """Return a derivation of the conditions, and those it assumes. None if one is false."""
        derivation: Derivation = []
        assumed = []
        for pattern in rule.conditions:
            condition = pattern.substitute(values)
            if (proof := self.prove_literal(condition)) is None:
                if self.prove_literal(~condition) is not None:
                    return None
                assumed.append(condition)
            derivation += proof or [condition]
        return derivation, assumed

    def _normalize_arguments(self, term: App) -> tuple[App, Steps]:
        arguments, steps = [], []
        for index, argument in enumerate(term.args):
            normal, inner = self.normalize_term(argument)
            arguments.append(normal)
            if inner:
                steps.append((index, inner))
        if not steps:
            return term, ()
        if (term := App(term.symbol, tuple(arguments))).size > MAX_TERM_SIZE:
            raise DivergenceError
        return term, tuple(steps)

    def _rewrite_root(self, term: App) -> tuple[Term, RootStep] | None:
        undecided: list[Literal] = []
        for rule in self._rules.equations.get(term.symbol, ()):
            values: Substitution = {}
            if match_arguments(rule.head, term.args, values) and (
                decided := self.decide_conditions(rule, values)
            ):
                if not decided[1]:
                    step = RootStep(rule.theorem, rule.literal, rule.backward, decided[0])
                    return substitute_term(rule.value, values), step  # type: ignore[arg-type]
                undecided.append(decided[1][0])
        for rule, is_ordered in self._rules.rewrites.get(term.symbol, ()):
            values = {}
            if not match_arguments(rule.head, term.args, values):
                continue
            value = substitute_term(rule.value, values)  # type: ignore[arg-type]
            if is_ordered:
                self._counter.add_steps(2)
                if not self._theory.is_greater(term, value):
                    continue
            if (conditions := self._prove_lemma_conditions(rule, values)) is not None:
                return value, RootStep(rule.theorem, rule.literal, rule.backward, conditions)
        if not self._lemma_depth:
            self.undecided += undecided
        return None

    def _prove_normal_literal(self, goal: Literal) -> Derivation | None:
        if goal.positive and goal.is_equality and goal.atom.args[0] == goal.atom.args[1]:
            return [_REFLEXIVITY]
        if (derivation := self.find_assumption(goal)) is not None:
            return derivation
        for rule in self._rules.list_expansions(goal):
            values: Substitution = {}
            if match_arguments(rule.head, goal.atom.args, values):
                self._nesting += 1
                try:
                    if self._nesting > _MAX_NESTED_REWRITES:
                        raise DivergenceError
                    conditions = self._prove_conditions(rule, values)
                finally:
                    self._nesting -= 1
                if conditions is not None:
                    return [Use(rule.theorem, rule.literal), *conditions]
        if (derivation := self._apply_implication(goal)) is not None:
            return derivation
        if goal.is_equality and (derivation := self._apply_implication(goal.flip())) is not None:
            return [derive_flipped(goal)[0], *derivation]
        return None

    def _apply_implication(self, goal: Literal) -> Derivation | None:
        for rule in self._rules.implications.get((goal.positive, goal.atom.symbol), ()):
            values: Substitution = {}
            if not match_arguments(rule.head, goal.atom.args, values):
                continue
            for extended in self._bind_free_variables(rule.conditions, values):
                if (conditions := self._prove_lemma_conditions(rule, extended)) is None:
                    continue
                theorem = rule.theorem
                if len(extended) > len(values):  # replay cannot rewrite inside an unbound variable
                    literals = [literal.substitute(extended) for literal in theorem.literals]
                    theorem = Theorem(literals, instantiate_theorem(theorem, extended).derivation)
                return [Use(theorem, rule.literal), *conditions]
        return None

    def _bind_free_variables(
        self, conditions: Sequence[Literal], values: Substitution
    ) -> Iterator[Substitution]:
        """Extend `values` to all variables, by matching the conditions against assumptions."""
        unbound = [c for c in conditions if any(v not in values for v in list_variables([c.atom]))]
        if not unbound:
            yield values
        for condition in unbound:
            for assumption in self._assumptions:
                if assumption.key == condition.key:
                    self._counter.add_steps()
                    if match_arguments(condition.atom, assumption.atom.args, more := dict(values)):
                        yield from self._bind_free_variables(unbound, more)

    def _prove_lemma_conditions(self, rule: Rule, values: Substitution) -> Derivation | None:
        if not rule.conditions:
            return []
        if self._lemma_depth == _MAX_LEMMA_DEPTH:
            return None
        self._lemma_depth += 1
        try:
            return self._prove_conditions(rule, values)
        finally:
            self._lemma_depth -= 1

    def _prove_conditions(self, rule: Rule, values: Substitution) -> Derivation | None:
        derivation: Derivation = []
        for condition in rule.conditions:
            if (proof := self.prove_literal(condition.substitute(values))) is None:
                return None
            derivation += proof
        return derivation
