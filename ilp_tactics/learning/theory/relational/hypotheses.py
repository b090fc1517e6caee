"""Programs that use a problem's own hypotheses: as equations, and as cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp_tactics.learning.theory.axioms.facts import FROM_FACTS
from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    CandidateClause,
    make_general_literal,
)
from ilp_tactics.learning.theory.relational.clause_sets import is_equality_clause
from ilp_tactics.learning.theory.rewriting.clause_body import ClauseBody
from ilp_tactics.learning.theory.rewriting.equational_steps import (
    IDENTICAL,
    Steps,
    apply_substitutivity,
    apply_symmetry,
    apply_transitivity,
)
from ilp_tactics.learning.theory.rewriting.evaluator import NORMAL_FORM, ProgramBuilder
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Clause, Key, Literal, make_equation
from ilp_tactics.logic.terms import App, Functor
from ilp_tactics.tactics.programs import Helper, Program, get_given_literal, make_given
from ilp_tactics.tactics.strategies import Cases, Congruence, Split

CANONICAL = Helper("@canonical", 2, make_equation(0, 1))


def build_branch_program(
    data: TrainingData, clause_set: Sequence[CandidateClause], keys: Sequence[Key], modulo: bool
) -> Program:
    """Return the program for goals with `keys`; if `modulo`, modulo the ground equations."""
    program = _BranchProgramBuilder(clause_set, modulo).build_program(list(keys), data.symbols)
    return replace(program, compiled=True, strategies=(Congruence(CANONICAL(0, 1)),) * modulo)


def iter_split_programs(
    data: TrainingData, program: Program, case_axioms: Sequence[Clause]
) -> Iterator[Program]:
    """Yield `program` with splits on the training goals, then on the goals that they unfold to.

    A conjunction that is split as a whole has the product of its parts' cases.
    """
    cases = tuple(map(Cases, case_axioms))
    keys, seen, split = list(data.entries), set(data.entries), set[Literal]()
    while True:
        goals = list(map(make_general_literal, keys))
        if not split.issuperset(meanings := set(map(program.unfold_helper, goals))):
            yield replace(program, strategies=(*map(Split, goals), *cases, *program.strategies))
        unfolded = [x for key in keys for x in _list_conjunct_keys(program, key) or [key]]
        if seen.issuperset(unfolded):
            return
        keys = list(dict.fromkeys(unfolded))
        seen.update(keys)
        split |= meanings


def _list_conjunct_keys(program: Program, key: Key) -> list[Key]:
    """Return the predicates that `key` calls, if it has one clause besides looking up facts."""
    rules = [
        x.rule for x in program.clauses if x.rule.head.key == key and FROM_FACTS not in x.sources
    ]
    if len(rules) != 1:
        return []
    defined = {clause.rule.head.key for clause in program.clauses} - {
        NORMAL_FORM(0, 1).key,
        CANONICAL(0, 1).key,
    }
    return [goal.key for goal in rules[0].body if goal.key in defined]


class _BranchProgramBuilder(ProgramBuilder):
    """A clause for `X = Y`, such as extensionality, is run as a predicate's."""

    def __init__(self, candidates: Sequence[CandidateClause], modulo: bool) -> None:
        general = list(filter(is_equality_clause, candidates))
        super().__init__([candidate for candidate in candidates if candidate not in general])
        self.predicate_clauses[EQUATION] = [x for x in general if FROM_FACTS not in x.sources]
        self.modulo = modulo
        self.has_helpers = self.has_helpers or modulo

    def add_entry(self, key: Key) -> None:
        if not self.modulo:
            return super().add_entry(key)
        head, body = make_general_literal(key), ClauseBody(key[2])
        values = tuple(body.allocate_variable() for _ in head.atom.args)
        proofs = [body.add(CANONICAL(*pair)) for pair in zip(head.atom.args, values, strict=True)]
        goal = self.make_predicate_goal(Literal(head.positive, App(head.atom.symbol, values)))
        steps = apply_substitutivity(head, proofs, body.add(goal))
        return self.emit(head, body.goals, steps)

    def add_normal_form(self, symbols: list[Functor]) -> None:
        if self.modulo:
            self.helpers[CANONICAL] = None
            body = ClauseBody(2)
            proof = body.add(NORMAL_FORM(0, 1)) if self.rewrites else IDENTICAL
            self.emit(CANONICAL(0, 1 if self.rewrites else 0), body.goals, proof)
        if self.rewrites:
            super().add_normal_form(symbols)

    def add_predicate_clause(self, candidate: CandidateClause) -> None:
        super().add_predicate_clause(candidate)
        if self.modulo and FROM_FACTS in candidate.sources and candidate.rule.head.atom.args:
            self._add_congruent_lookup(candidate)

    def _add_congruent_lookup(self, candidate: CandidateClause) -> None:
        """Look up a fact whose arguments have the canonical forms of the goal's."""
        head = candidate.rule.head
        arity = len(head.atom.args)
        stated = get_given_literal(candidate.rule.body[0])
        assert stated is not None
        body = ClauseBody(3 * arity)
        to_values = [body.add(CANONICAL(index, 2 * arity + index)) for index in range(arity)]
        fact = body.add(make_given(stated.substitute(range(arity, 2 * arity))))
        arguments: list[Steps] = [
            apply_transitivity(proof, apply_symmetry(body.add(CANONICAL(arity + i, 2 * arity + i))))
            for i, proof in enumerate(to_values)
        ]
        assert candidate.derivation is not None
        steps = apply_substitutivity(head, arguments, [*candidate.derivation[:-1], *fact])
        self.emit(self.make_predicate_goal(head), body.goals, steps, candidate)
