"""Activation: restricting a program to the clauses that follow from one problem."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ilp_tactics.logic.clauses import Key, Rule, collect_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Functor, get_functor
from ilp_tactics.proofs.traces import ProofEntry
from ilp_tactics.tactics.controls import walk_goals
from ilp_tactics.tactics.derivations import Derived
from ilp_tactics.tactics.guard_rules import (
    copy_guard_rules,
    find_condition_predicates,
    mark_guard_calls,
    rename_guard_calls,
)
from ilp_tactics.tactics.justification import AxiomIndex
from ilp_tactics.tactics.paths import count_paths, list_paths, restrict_to_paths
from ilp_tactics.tactics.programs import Program, get_given_literal, is_test
lazy from ilp_tactics.tactics.libraries import LibraryIndex

_MAX_CACHED_THEORIES = 16
_RULE_NUMBERS_PER_TACTIC = 2**40


@dataclass(frozen=True, eq=False)
class ActiveProgram:
    """`derived` has the derivation of each clause that may run, by its index in the program.

    The path of index k through a clause with disjunctions has the clause's number plus k times
    the number of clauses. For a library, `program` is what it becomes on one problem, and
    `origins` has the index in the library of each of those clauses. The derivations may use
    `lemmas`. `index` tells apart the tactics of one search.
    """

    program: Program
    derived: dict[int, Derived]
    origins: tuple[int, ...] | None = None
    lemmas: tuple[ProofEntry, ...] = ()
    introduced_symbols: frozenset[str] = frozenset()
    index: int = 0

    @property
    def first_number(self) -> int:
        """What Prolog's number of a rule adds to its key in `derived`."""
        return self.index * _RULE_NUMBERS_PER_TACTIC

    def get_library_index(self, number: int) -> int:
        return number % len(self.program) if self.origins is None else self.origins[number]

    @cached_property
    def rules(self) -> dict[int, Rule]:
        """The clauses that may run, each restricted to its paths that follow."""
        return {
            self.first_number + number: rename_guard_calls(
                restrict_to_paths(self.program.clauses[number].rule, paths)
            )
            for number, paths in sorted(self._paths.items())
        }

    @cached_property
    def guard_rules(self) -> dict[int, Rule]:
        """The rules that guards call. Their numbers are negative, and occur in no proof."""
        rules = copy_guard_rules([clause.rule for clause in self.program.clauses])
        return {~index: rule for index, rule in enumerate(rules)}

    @cached_property
    def unused(self) -> tuple[int, ...]:
        """The clauses that do not follow, or have a path that does not."""
        return tuple(
            number
            for number, clause in enumerate(self.program.clauses)
            if len(self._paths.get(number, ())) < count_paths(clause.rule.body)
        )

    @cached_property
    def head_keys(self) -> frozenset[Key]:
        return frozenset(rule.head.key for rule in self.rules.values())

    def iter_missing_claims(self) -> Iterator[tuple[int, Rule]]:
        """Yield the clause number and the logical content of each path that is not derived."""
        for number in self.unused:
            clause = self.program.clauses[number]
            for index, path in enumerate(() if clause.refusal else list_paths(clause.rule)):
                if index not in self._paths.get(number, ()):
                    yield number, self.program.unfold_rule(path)

    @cached_property
    def needs_facts(self) -> bool:
        rules = (self.rules | self.guard_rules).values()
        return any(get_given_literal(goal) for rule in rules for goal in walk_goals(rule.body))

    @cached_property
    def _paths(self) -> dict[int, dict[int, int]]:
        """Prolog's rule numbers, by the number of the clause and the index of the path."""
        paths: dict[int, dict[int, int]] = {}
        for key in self.derived:
            index, number = divmod(key, len(self.program))
            paths.setdefault(number, {})[index] = self.first_number + key
        return paths


def activate_unverified(program: Program) -> ActiveProgram:
    """Return `program` with every supported clause active. Its runs prove nothing."""
    derived = {
        number + index * len(program): Derived(
            clause.derivation or (), sum(not is_test(goal) for goal in path.body)
        )
        for number, clause in enumerate(program.clauses)
        for index, path in enumerate(() if clause.refusal else list_paths(clause.rule))
    }
    return ActiveProgram(program, derived)


class Tactic:
    """A program, with a cache of its activations on recent axiom sets."""

    def __init__(self, program: Program, index: int = 0) -> None:
        self.program, self.index = program, index
        self._known: list[tuple[object, ActiveProgram]] = []
        self._guarded: dict[frozenset[Functor], Tactic] = {}

    def activate(self, problem: Problem) -> ActiveProgram:
        if self.program.tactics:
            return self._activate_library(problem)
        if guards := self._condition_predicates:
            clauses = problem.axioms + problem.goals
            if guards := guards - {get_functor(x.atom) for c in clauses for x in c.literals}:
                return self._get_guarded(guards)._activate(problem)
        return self._activate(problem)

    @cached_property
    def _condition_predicates(self) -> frozenset[Functor]:
        return find_condition_predicates([clause.rule for clause in self.program.clauses])

    def _get_guarded(self, predicates: frozenset[Functor]) -> Tactic:
        """Return the tactic in whose conditions `predicates` are guards."""
        if predicates not in self._guarded:
            clauses = tuple(
                replace(c, rule=Rule(c.rule.head, mark_guard_calls(c.rule.body, predicates)))
                for c in self.program.clauses
            )
            self._guarded[predicates] = Tactic(replace(self.program, clauses=clauses), self.index)
        return self._guarded[predicates]

    def _activate(self, problem: Problem) -> ActiveProgram:
        active = self._activate_on_axioms(problem)
        # A symbol that a lemma introduces must be fresh for the conjecture too.
        if active.introduced_symbols and active.introduced_symbols & collect_symbols(problem.goals):
            return self._derive_clauses(problem)
        heads = {literal.key for clause in problem.goals for literal in clause.literals}
        if any(self._can_depend_on_goal(number, heads) for number in active.unused):
            with_goals = self._derive_clauses(problem)
            if len(with_goals.derived) > len(active.derived):
                return with_goals
        return active

    @cached_property
    def _index(self) -> LibraryIndex:
        return LibraryIndex(self.program)

    def _activate_library(self, problem: Problem) -> ActiveProgram:
        found = self._index.activate(problem)
        derived = {
            number: Derived(clause.derivation or (), sum(not is_test(g) for g in clause.rule.body))
            for number, (_, clause) in enumerate(found)
        }
        program = Program(tuple([clause for _, clause in found]))
        return ActiveProgram(
            program, derived, tuple([origin for origin, _ in found]), index=self.index
        )

    def _activate_on_axioms(self, problem: Problem) -> ActiveProgram:
        axioms = problem.axioms, problem.signature
        for known, active in self._known:
            if known == axioms:
                return active
        active = self._derive_clauses(replace(problem, goals=()))
        self._known = [(axioms, active), *self._known[:_MAX_CACHED_THEORIES]]
        return active

    def _can_depend_on_goal(self, number: int, heads: set[Key]) -> bool:
        """Whether a clause of the conjecture could be what this clause follows from."""
        clause = self.program.clauses[number]
        head = self.program.unfold_helper(clause.rule.head)
        return clause.derivation is not None or head.key in heads or (True, "=", 2) in heads

    def _derive_clauses(self, problem: Problem) -> ActiveProgram:
        program, axioms = self.program, AxiomIndex(problem, self.program.lemmas)
        found = {}
        for number, clause in enumerate(program.clauses):
            for index, rule in enumerate(() if clause.refusal else list_paths(clause.rule)):
                path = clause if rule is clause.rule else replace(clause, rule=rule)
                if derivation := axioms.derive_clause(program, path):
                    claim = program.unfold_rule(rule)
                    step = Derived(derivation, len(claim.body), claim, f"clause {number + 1}")
                    found[number + index * len(program)] = step
        symbols = frozenset(axioms.theory.introduced_symbols)
        return ActiveProgram(program, found, None, tuple(axioms.lemmas), symbols, self.index)
