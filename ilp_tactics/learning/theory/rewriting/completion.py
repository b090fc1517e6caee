"""Completion driven by stuck goals: rewrite rules are added until the program joins every test.

The tests are the equations of the training proofs, critical pairs and random instances of the
axioms. Where the sides of a test get different normal forms, the two runs and the test's own proof
are composed into a lemma, which becomes a rule. An equation that permutes variables gets a guard.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import batched

from ilp_tactics.learning.specialize import get_source_name
from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause, get_left_side, to_step
from ilp_tactics.learning.theory.guards import guard_permutation
from ilp_tactics.learning.theory.lemmas.generalization import compose_steps
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.rewriting.equational_steps import (
    IDENTICAL,
    Steps,
    apply_congruence,
    apply_symmetry,
    apply_transitivity,
)
from ilp_tactics.learning.theory.rewriting.evaluator import NORMAL_FORM, ProgramBuilder
from ilp_tactics.learning.theory.rewriting.instances import (
    Instance,
    iter_operand_overlaps,
    iter_overlaps,
    list_shrunk_instances,
    make_generic_instance,
)
from ilp_tactics.learning.theory.rewriting.ordering import TermOrdering, get_size
from ilp_tactics.learning.theory.rewriting.permutations import make_ac_equations
from ilp_tactics.learning.theory.state import Hypothesis, InducedGuard, LearningState
from ilp_tactics.learning.theory.tester import Run
from ilp_tactics.logic.clauses import Clause, Literal, Rule, make_equation
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, list_functors
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.traces import DerivedClause, Extension
from ilp_tactics.tactics.analysis.guarantees import certify_program
from ilp_tactics.tactics.derivations import compose_derivation

_MAX_LEMMAS = 60
_MAX_UNORIENTED = 12
_MAX_LEMMA_SIZE = 25
_BATCH_SIZE = 100
_STEP_LIMIT = 50_000
_EFFORT_PER_OVERLAP = 1_000
_EFFORT_PER_BUILT_CLAUSE = 4_000


class DivergenceError(Exception):
    """The rules loop, or no finite set of them is in sight."""


class Completion:
    """`fixed` are the clauses other than unit equations, which the program also contains."""

    def __init__(
        self, state: LearningState, ordering: TermOrdering, fixed: Sequence[CandidateClause]
    ) -> None:
        self.state, self.ordering, self.fixed = state, ordering, fixed
        self.rules: dict[Clause, CandidateClause] = {}
        self.guards: dict[Clause, InducedGuard] = {}
        self._unoriented: set[Clause] = set()
        self._pending: list[Instance] = []
        self._overlapped: set[Clause] = set()
        self._lemma_count = 0
        self._rebuild_program()

    def get_hypothesis(self) -> Hypothesis:
        guards = tuple(self.guards[clause] for clause in self.rules if clause in self.guards)
        return Hypothesis(certify_program(self.program), self.clauses, True, None, guards)

    def add_axioms(self, axioms: Sequence[Clause]) -> None:
        for axiom in axioms:
            self._add_rule(axiom)
        self._detect_ac_symbols()
        self._rebuild_program()

    def complete(self, tests: Sequence[Instance]) -> bool:
        """Add lemmas until all `tests` join, which are sorted by size. False if some cannot."""
        start = 0
        postponed: list[Instance] = []
        while True:
            self._remove_reducible_rules()
            self._add_overlaps()
            batch = [*self._pending[:_BATCH_SIZE], *tests[start : start + _BATCH_SIZE]]
            stuck = self._sort_by_normal_forms(self.list_stuck(batch))
            taken, remaining = self._pending[:_BATCH_SIZE], self._pending[_BATCH_SIZE:]
            self._pending = [*(instance for instance in taken if instance in stuck), *remaining]
            if any(self._add_lemma(instance) for instance in stuck):
                continue
            postponed += stuck
            start, self._pending = start + _BATCH_SIZE, remaining
            if start >= len(tests) and not remaining:
                # A new rule can change the normal forms of tests that have already passed.
                stuck = self.list_stuck([*postponed, *tests])
                if not any(self._add_lemma(instance) for instance in stuck):
                    return not stuck

    def list_stuck(self, tests: Sequence[Instance]) -> list[Instance]:
        runs = self._solve_goals([test.literal for test in tests], with_rules=False)
        return [test for test, run in zip(tests, runs, strict=True) if not run.proved]

    def remove_unused_rules(self, goals: Sequence[Literal], axioms: Sequence[Clause]) -> None:
        used = {*self._list_used_rules(run) for run in self._solve_goals(goals, with_rules=True)}
        self.rules = {
            clause: rule
            for clause, rule in self.rules.items()
            if rule in used or clause in axioms or self._is_ac_axiom(clause)
        }
        self._rebuild_program()

    def _add_overlaps(self) -> None:
        """Queue the critical pairs of each new rule."""
        sides = {x: int(rule.rule.head != x.literals[0]) for x, rule in self.rules.items()}
        by_root: dict[Functor, list[Clause]] = defaultdict(list)
        for clause, rule in self.rules.items():
            by_root[get_functor(get_left_side(rule))].append(clause)
        associativities = {
            get_functor(get_left_side(rule)): clause
            for clause, rule in self.rules.items()
            if clause not in self.guards and self._is_ac_axiom(clause)
        }
        for outer, rule in self.rules.items():
            left = get_left_side(rule)
            for inner in (*by_root[symbol] for symbol in list_functors([left])):
                if self._overlapped.issuperset((outer, inner)):
                    continue
                self.state.tester.spend_effort(_EFFORT_PER_OVERLAP)
                other = get_left_side(self.rules[inner])
                self._pending += iter_overlaps(outer, sides[outer], other)
                associativity = associativities.get(get_functor(left))
                is_ac_pair = self._is_ac_axiom(outer) or self._is_ac_axiom(inner)
                if associativity and get_functor(other) == get_functor(left) and not is_ac_pair:
                    self._pending += iter_operand_overlaps(associativity, left, other)
        self._overlapped.update(self.rules)
        self._pending = sorted(dict.fromkeys(self._pending), key=lambda instance: instance.size)

    def _sort_by_normal_forms(self, stuck: Sequence[Instance]) -> list[Instance]:
        """The instances that give the smallest lemmas first."""
        goals = [NORMAL_FORM(side, 0) for instance in stuck for side in instance.literal.atom.args]
        sizes = [
            get_size(x.answer.atom.args[1]) for x in self._solve_goals(goals, True) if x.answer
        ]
        ranks = dict(zip(stuck, map(sum, batched(sizes, 2, strict=True)), strict=True))
        return sorted(stuck, key=ranks.__getitem__)

    def _add_lemma(self, stuck: Instance) -> bool:
        while smaller := self.list_stuck(list_shrunk_instances(stuck)):
            stuck = smaller[0]
        lemma = self._derive_lemma(stuck)
        if lemma is None or lemma in self._unoriented:
            return False
        self._lemma_count += 1
        if self._lemma_count > _MAX_LEMMAS or len(self._unoriented) > _MAX_UNORIENTED:
            raise DivergenceError
        if lemma in self.rules or lemma.literals[0].atom.size > _MAX_LEMMA_SIZE:
            self._unoriented.add(lemma)
            return False
        if not self._add_rule(lemma):
            return False
        self._detect_ac_symbols()
        self._rebuild_program()
        return True

    def _derive_lemma(self, stuck: Instance) -> Clause | None:
        """The equation between the normal forms of the sides, as general as its proof allows."""
        (left, left_proof), (right, right_proof) = map(self._normalize, stuck.literal.atom.args)
        if left_proof == right_proof == IDENTICAL and stuck == make_generic_instance(stuck.clause):
            return stuck.clause
        middle = apply_transitivity([Extension(stuck.clause, 0)], right_proof)
        steps, goal = (
            apply_transitivity(apply_symmetry(left_proof), middle),
            make_equation(left, right),
        )
        derived = compose_steps([goal], compose_derivation(steps))
        if derived is None or derived.clause in self._unoriented:
            return None
        (literal,) = derived.clause.literals
        if self.ordering.orient_equation(*literal.atom.args) == literal.atom.args[::-1]:
            derived = DerivedClause(
                Clause([literal.flip()]), compose_derivation(apply_symmetry(steps))
            )
        return self.state.lemmas.add_lemma(
            derived, LemmaOrigin(LemmaSource.STUCK_GOAL, stuck_goal=goal.format())
        )

    def _add_rule(self, clause: Clause) -> bool:
        """Orient `clause`, or guard it if it is a permutation. False if neither is possible."""
        literal, ac_symbols = clause.literals[0], self.ordering.ac_symbols
        left, right = literal.atom.args
        if is_permutation(left, right):
            is_ac_consequence = not ac_symbols.isdisjoint(list_functors([left]))
            if is_ac_consequence and not self._is_ac_axiom(clause):
                self._pending.append(make_generic_instance(clause))
            elif guarded := guard_permutation(make_rewrite(clause, False), self.state):
                self.rules[clause], self.guards[clause] = guarded
        elif self._is_ac_axiom(clause):
            is_forward = any(literal in make_ac_equations(symbol) for symbol in ac_symbols)
            self.rules[clause] = make_rewrite(clause, not is_forward)
        elif oriented := self.ordering.orient_equation(left, right):
            self.rules[clause] = make_rewrite(clause, oriented[0] is not left)
        if clause not in self.rules:
            self._unoriented.add(clause)
        return clause in self.rules

    def _detect_ac_symbols(self) -> None:
        """Once a symbol is associative and commutative, its rules are matched modulo these laws."""
        known = {
            Rule(literal).head: make_rewrite(clause, backward)
            for clause in self.rules
            for backward, literal in (
                (True, clause.literals[0].flip()),
                (False, clause.literals[0]),
            )
        }
        swaps = {
            symbol: self._prove_left_commutativity(
                symbol, *map(known.__getitem__, make_ac_equations(symbol)[:2])
            )
            for symbol in sorted(find_ac_symbols(known) - self.ordering.ac_symbols)
        }
        if proved := {symbol: swap for symbol, swap in swaps.items() if swap}:
            ac_symbols = self.ordering.ac_symbols.union(proved)
            self.ordering = replace(self.ordering, ac_symbols=ac_symbols)
            clauses, self.rules = [*proved.values(), *self.rules], {}
            self._unoriented.clear()
            for clause in clauses:
                self._add_rule(clause)

    def _is_ac_axiom(self, clause: Clause) -> bool:
        return clause in _list_ac_axioms(self.ordering.ac_symbols)

    def _prove_left_commutativity(
        self, symbol: Functor, associativity: CandidateClause, commutativity: CandidateClause
    ) -> Clause | None:
        """`X(YZ) = (XY)Z = (YX)Z = Y(XZ)`"""
        goal, regroup = make_ac_equations(symbol)[2], [to_step(associativity)]
        swap = apply_congruence(App(symbol[0], (0, 1)), [[to_step(commutativity)], IDENTICAL])
        steps = apply_transitivity(apply_symmetry([*regroup]), apply_transitivity(swap, [*regroup]))
        origin = LemmaOrigin(LemmaSource.STUCK_GOAL, stuck_goal=goal.format())
        return self.state.lemmas.add_lemma(
            DerivedClause(Clause([goal]), compose_derivation(steps)), origin
        )

    def _remove_reducible_rules(self) -> None:
        """Displace each rule whose own left side is rewritten without it."""
        clauses = [x for x in self.rules if x not in self.guards and not self._is_ac_axiom(x)]
        goals = [
            NORMAL_FORM(
                make_generic_instance(Clause([self.rules[x].rule.head])).literal.atom.args[0], 0
            )
            for x in clauses
        ]
        runs = self._solve_goals(goals, with_rules=True)
        reducible = [
            clause
            for clause, run in zip(clauses, runs, strict=True)
            if self.rules[clause] not in self._list_used_rules(run)
        ]
        if reducible:
            self.rules = {x: rule for x, rule in self.rules.items() if x not in reducible}
            self._pending += map(make_generic_instance, reducible)
            self._rebuild_program()

    def _normalize(self, term: Term) -> tuple[Term, Steps]:
        (run,) = self._solve_goals([NORMAL_FORM(term, 0)], with_rules=True)
        assert run.answer is not None
        value = run.answer.atom.args[1]
        steps: Steps = [to_step(self.program.clauses[index]) for index in run.rules]
        return value, IDENTICAL if value is term else steps

    def _list_used_rules(self, run: Run) -> set[CandidateClause]:
        return {self._origins[index] for index in set(run.rules)}

    def _solve_goals(self, goals: Sequence[Literal], with_rules: bool) -> list[Run]:
        runs = self.state.tester.solve_goals(self.program, goals, _STEP_LIMIT, with_rules)
        if not all(run.proved or run.failed for run in runs):
            raise DivergenceError
        return runs

    def _rebuild_program(self) -> None:
        """Small left sides come first, and guarded permutations last, the most specific first."""

        def rank_rule(rule: CandidateClause) -> tuple[bool, int]:
            size = get_size(rule.rule.head.atom.args[0])
            return bool(rule.rule.body), -size if rule.rule.body else size

        data = self.state.data
        self.clauses = (*sorted(self.rules.values(), key=rank_rule), *self.fixed)
        builder = ProgramBuilder(self.clauses)
        program = builder.build_program([*dict.fromkeys([*data.entries, EQUATION])], data.symbols)
        self.program = replace(program, compiled=True)
        self._origins = [builder.origins[clause.rule] for clause in program.clauses]
        self.state.tester.spend_effort(_EFFORT_PER_BUILT_CLAUSE * len(program))


def find_ac_symbols(equations: Iterable[Literal]) -> set[Functor]:
    heads = {Rule(x).head for equation in equations for x in (equation, equation.flip())}
    symbols = (x for x in list_functors(*head.atom.args for head in heads) if x[1] == 2)
    return {symbol for symbol in symbols if heads.issuperset(make_ac_equations(symbol)[:2])}


@cache
def _list_ac_axioms(symbols: frozenset[Functor]) -> frozenset[Clause]:
    equations = (*make_ac_equations(symbol) for symbol in symbols)
    return frozenset(Clause([x]) for equation in equations for x in (equation, equation.flip()))


def is_permutation(left: Term, right: Term) -> bool:
    return left != right and None not in (match_term(left, right), match_term(right, left))


def make_rewrite(clause: Clause, backward: bool) -> CandidateClause:
    literal, steps = clause.literals[0], [Extension(clause, 0)]
    derivation = compose_derivation(apply_symmetry([*steps]) if backward else steps)
    return CandidateClause(
        Rule(literal.flip() if backward else literal), (get_source_name(clause),), 0, derivation
    )
