"""Entailment of program clauses by a problem's clauses, via subsumption and stored derivations.

A rule follows if it is an instance of a contrapositive, a rewrite by an equation, or has a
recorded derivation whose axioms follow in turn. Names, variable names, the order of literals
and the sides of equations play no part.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.logic.clauses import Clause, Key, Literal, Rule, make_equation
from ilp_tactics.logic.equality import SYMMETRY, make_equality_axioms
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.subsumption import Pairing, match_literals
from ilp_tactics.logic.terms import App, Position, Term
from ilp_tactics.logic.unification import Substitution, match_term
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Premise,
    ProofEntry,
    Rewrite,
    Start,
    Trace,
)
from ilp_tactics.tactics.derivations import (
    Derivation,
    make_lemma_clause,
)
from ilp_tactics.tactics.programs import Program, ProgramClause

type Heads = dict[Key, list[Extension]]


def make_symmetry_step(goal: Literal) -> Extension:
    """The step that exchanges the sides of an equality goal of either sign."""
    return Extension(SYMMETRY, 0 if goal.positive else 1)


class AxiomIndex:
    """A problem's clauses and a program's lemmas, indexed to find what a rule follows from.

    `lemmas` are those that the kernel has accepted on this problem, in order.
    """

    def __init__(self, problem: Problem, lemmas: Iterable[ProofEntry] = ()) -> None:
        self.theory = Theory(problem)
        self.lemmas: list[ProofEntry] = []
        self._clauses = dict.fromkeys(problem.axioms + problem.goals)
        self._heads: Heads = defaultdict(list)
        self._instances: dict[Rule, Derivation] = {}
        _index_by_head(self._clauses, self._heads)
        for lemma in lemmas:
            self.add_lemma(lemma)

    def add_lemma(self, lemma: ProofEntry) -> bool:
        """Add `lemma` if the kernel accepts it, and return whether it does."""
        if isinstance(lemma, DerivedClause):
            if lemma.clause in self._clauses:
                return True
            if not all(map(self.derive_axiom, lemma.parents)):
                return False
        try:
            self.theory.add_lemma(lemma)
        except InvalidProofError:
            return False
        self.lemmas.append(lemma)
        self._clauses.update(dict.fromkeys(lemma.clauses))
        _index_by_head(lemma.clauses, self._heads)
        return True

    def derive_clause(self, program: Program, clause: ProgramClause) -> Derivation | None:
        """Return a derivation of a program's clause that the kernel accepts on this problem."""
        claim = program.unfold_rule(clause.rule)
        if clause.derivation and self._can_derive(claim, clause.derivation):
            return clause.derivation
        found = self.derive_instance(claim) or self._rewrite(claim)
        return found if found and self._can_derive(claim, found) else None

    def _can_derive(self, rule: Rule, derivation: Derivation) -> bool:
        lemma = DerivedClause(make_lemma_clause(rule), derivation)
        if isinstance(derivation[0], Start) or not all(map(self.derive_axiom, lemma.parents)):
            return False
        try:
            self.theory.verify_derivation(lemma)
        except InvalidProofError:
            return False
        return True

    def derive_axiom(self, axiom: Clause) -> bool:
        """Make a recorded axiom usable: as a lemma, unless the problem states exactly it."""
        if axiom in self.theory:
            return True
        for head in reversed(range(len(axiom.literals))):
            rule = axiom.get_contrapositive(head)
            if derivation := self.derive_instance(rule):
                reordered = make_lemma_clause(rule, axiom.name)
                order = [*(index for index in range(len(axiom.literals)) if index != head), head]
                restoring = DerivedClause(axiom, (Start(reordered), *map(Premise, order)))
                return all(map(self.add_lemma, [DerivedClause(reordered, derivation), restoring]))
        return False

    def derive_instance(self, rule: Rule) -> Derivation | None:
        """A derivation by one extension, apart from symmetry."""
        if found := self._instances.get(rule) or self._find_instance(rule):
            self._instances[rule] = found
        return found

    def _find_instance(self, rule: Rule) -> Derivation | None:
        key = rule.head.key
        if rule.head in rule.body:
            return (Premise(rule.body.index(rule.head)),)
        equality = _index_by_head(make_equality_axioms(rule.literals), defaultdict(list))
        for flip in (False, True):
            for step in chain(self._heads.get(key, ()), equality.get(key, ())):
                for head, before in iter_orientations(rule.head, flip):
                    values = match_term(step.clause.literals[step.literal].atom, head.atom)
                    if values is None:
                        continue
                    after = _match_premises(
                        step.clause.get_body(step.literal), rule.body, values, flip
                    )
                    if after is not None:
                        return (*before, step, *after)
        return None

    def _rewrite(self, rule: Rule) -> Derivation | None:
        for index, rewritten in enumerate(rule.body):
            if rewritten.key != rule.head.key:
                continue
            for position, old, new in _iter_differences(rule.head.atom, rewritten.atom):
                # One rule holds the equation and the body, so that they keep their variables.
                found = self.derive_instance(Rule(make_equation(old, new), rule.body))
                if step := found and _convert_to_rewrite(found, position, False, Premise(index), 0):
                    return step
        return None


def link_trace(trace: Trace, problem: Problem) -> Trace:
    """Prepend lemmas for the clauses of `trace` that `problem` states in another form."""
    index = AxiomIndex(problem)
    for clause in trace.clauses:
        index.derive_axiom(clause)
    return replace(trace, lemmas=(*index.lemmas, *trace.lemmas)) if index.lemmas else trace


def _index_by_head(clauses: Iterable[Clause], heads: Heads) -> Heads:
    for clause in clauses:
        for index, literal in enumerate(clause.literals):
            heads[literal.key].append(Extension(clause, index))
    return heads


def iter_orientations(goal: Literal, flip: bool = True) -> Iterator[tuple[Literal, Derivation]]:
    """The goal, and if allowed its mirror image, each with the steps that lead to it."""
    yield goal, ()
    if flip and goal.is_equality:
        yield goal.flip(), (make_symmetry_step(goal),)


def _match_premises(
    goals: Sequence[Literal], body: Sequence[Literal], values: Substitution, flip: bool
) -> Derivation | None:
    """Close each goal by a premise, under one extension of `values`."""

    def iter_pairings(chosen: tuple[Derivation, ...]) -> Iterator[Pairing[Derivation]]:
        """The premise at the index of the goal comes first."""
        goal = goals[len(chosen)]
        indices = [index for index, premise in enumerate(body) if premise.key == goal.key]
        for index in sorted(indices, key=lambda index: (abs(index - len(chosen)), -index)):
            for premise, before in iter_orientations(body[index], flip):
                yield (*before, Premise(index)), goal, premise

    derivations = match_literals(len(goals), iter_pairings, values)
    return None if derivations is None else tuple([*steps for steps in derivations])


def _iter_differences(old: Term, new: Term) -> Iterator[tuple[Position, Term, Term]]:
    """Each position below the root at which one replacement turns `old` into `new`."""
    position: Position = ()
    while isinstance(old, App) and isinstance(new, App):
        if old.symbol != new.symbol or len(old.args) != len(new.args):
            return
        changed = [i for i, arg in enumerate(old.args) if arg != new.args[i]]
        if len(changed) != 1:
            return
        position += (changed[0],)
        old, new = old.args[changed[0]], new.args[changed[0]]
        yield position, old, new


def _convert_to_rewrite(
    proof_of_equation: Derivation, position: Position, backward: bool, result: Premise, shift: int
) -> Derivation | None:
    """Turn an `instance` that proves an equation into a rewrite by that equation."""
    first, *rest = proof_of_equation
    if first == Extension(SYMMETRY, 0) and isinstance(rest[0], Extension):
        backward, (first, *rest) = not backward, rest
    if not isinstance(first, Extension):
        return None
    conditions = (replace(s, index=s.index + shift) if isinstance(s, Premise) else s for s in rest)
    return (Rewrite(first.clause, first.literal, backward, position), result, *conditions)
