"""The inductive prover's main loop: attempts at the goal alternate with theory exploration."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence

from ilp_tactics.logic.clauses import EQUALS, Clause, collect_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Functor
from ilp_tactics.proofs.traces import ProofEntry
from ilp_tactics.search.induction.budgets import StepCounter
from ilp_tactics.search.induction.evaluation import Evaluator, Tester
from ilp_tactics.search.induction.exploration import Explorer
from ilp_tactics.search.induction.rewriting import DivergenceError
from ilp_tactics.search.induction.rules import RuleBase
from ilp_tactics.search.induction.simplification import Goal, simplify_goal
from ilp_tactics.search.induction.terms import list_applications, match_arguments
from ilp_tactics.search.induction.theorems import (
    Theorem,
    Use,
    export_theorems,
)
from ilp_tactics.search.induction.theory import InductiveTheory
from ilp_tactics.search.induction.waterfall import Waterfall

# How many test cases have values of at most each size.
_CONJECTURE_TESTS = {1: 60, 2: 100, 3: 60, 5: 20}
_EXPLORATION_TESTS = {1: 12, 2: 24, 3: 28}

_FIRST_ATTEMPT_STEPS = 30_000
_LEMMA_STEPS = 8_000
_EXPLORATION_STEPS = 60_000
_MAX_DEPTH = 6
_MAX_EXPLORED_SIZE = 8
_MAX_UNDIRECTED_SIZE = 3
_MAX_ROUNDS = 12


class InductiveProver:
    """Proves clauses from the axioms of `problem`, and keeps the lemmas that it finds."""

    def __init__(self, problem: Problem, counter: StepCounter | None = None) -> None:
        self.counter = counter or StepCounter()
        self.theory = theory = InductiveTheory(problem)
        self.evaluator = Evaluator(theory, self.counter)
        self.tester = Tester(self.evaluator, _CONJECTURE_TESTS)
        self.waterfall = Waterfall(theory, self.tester, self.counter)
        self._explorers: dict[frozenset[str], tuple[Explorer, dict[Goal, None]]] = {}
        self._exploration_tester = Tester(self.evaluator, _EXPLORATION_TESTS, seed=1)
        for axiom in theory.other_axioms:
            self.evaluator.constrained |= {t.symbol for t in list_applications(axiom.literals)}
            self.waterfall.add_rule(axiom)

    @property
    def steps(self) -> int:
        return self.counter.steps

    def list_definitions(self, symbols: Collection[str]) -> list[tuple[Clause, int, bool]]:
        """Return the clauses that define `symbols` and their callees, with the defining literal."""
        needed = self.theory.collect_dependencies(symbols)
        return [
            (rule.theorem.stated, rule.literal, rule.backward)
            for symbol, rules in self.theory.definitions.items()
            for rule in rules
            if symbol in needed and rule.theorem.stated
        ]

    def list_precedence(self) -> list[Functor]:
        ranks = self.theory.ranks
        return [
            (symbol, len(ranks[symbol].arguments)) for symbol in reversed(self.theory.precedence)
        ]

    def add_lemmas(self, clauses: Iterable[Clause]) -> None:
        """Use `clauses` as lemmas, unless they are redundant. The caller has their proofs."""
        for clause in sorted(
            clauses, key=lambda c: sum(x.atom.size for x in c.literals) - c.variable_count
        ):
            is_in_theory = collect_symbols([clause]) <= {EQUALS, *self.theory.ranks}
            if is_in_theory and not self.waterfall.is_redundant(self._negate_clause(clause)):
                self.waterfall.add_rule(self.theory.import_clause(clause))

    def test_clause(self, clause: Clause) -> bool:
        """Whether `clause` holds on every test case, and many of them could be evaluated."""
        return self.tester.is_unsatisfiable_on_tests(self._negate_clause(clause))

    def prove_clause(self, clause: Clause, steps: int) -> list[ProofEntry] | None:
        """Return lemmas of which the last is `clause`, or None if `steps` do not suffice."""
        goal = self._negate_clause(clause)
        if (refutation := self.counter.run_limited(steps, lambda: self.refute_goal(goal))) is None:
            return None
        weakened = Theorem(
            [~x for x in goal], [Use(refutation, None), *(~x for x in refutation.literals)]
        )
        weakened.name = clause.name or "lemma"
        return export_theorems([weakened])

    def explore_equations(
        self, symbols: Collection[str], max_size: int, steps: int
    ) -> list[ProofEntry]:
        """Prove equations over `symbols`, in `steps` for each size. Return all lemmas so far."""
        explorer, pending = self._get_explorer(symbols)
        while explorer.size < max_size:
            pending |= dict.fromkeys(
                self.counter.run_limited(steps, explorer.explore_next_size) or ()
            )
            equations = [goal for goal in pending if goal[0].is_equality and len(goal) == 1]
            deque(self._prove_conjectures(pending, equations, 2, steps), maxlen=0)
        return export_theorems(lemma for lemma in self.waterfall.lemmas.values() if lemma.name)

    def list_conjectures(self, symbols: Collection[str], max_size: int, steps: int) -> list[Clause]:
        """Return the conjectures about predicates over `symbols` that pass the tests."""
        explorer = Explorer(self.theory, self._exploration_tester, symbols, max_premises=2)
        clauses: list[Clause] = []

        def add_next_size() -> None:
            for goal in explorer.explore_next_size():
                if not goal[0].is_equality and self.tester.is_unsatisfiable_on_tests(goal):
                    clauses.append(Clause([~assumption for assumption in goal]))

        while explorer.size < max_size:
            self.counter.run_limited(steps, add_next_size)
        return clauses

    def refute_goal(self, goal: Goal) -> Theorem | None:
        if self.tester.find_satisfying(goal):
            return None
        explorer, pending = self._get_explorer(t.symbol for t in list_applications(goal))
        for number in range(_MAX_ROUNDS):
            steps, depth = int(_FIRST_ATTEMPT_STEPS * 1.6**number), min(number + 3, _MAX_DEPTH)
            self.waterfall.stuck_terms = dict.fromkeys(list_applications(goal))
            if found := self._attempt_goal(goal, depth, steps):
                return found
            if self.waterfall.is_false(goal):
                return None
            targets: dict[str, list[App]] = defaultdict(list)
            for term in self.waterfall.stuck_terms:
                targets[term.symbol].append(term)
            while explorer.size < min(number + 5, _MAX_EXPLORED_SIZE):
                limit = _EXPLORATION_STEPS << number
                found_goals = self.counter.run_limited(limit, explorer.explore_next_size)
                pending |= dict.fromkeys(found_goals or ())
            relevant = [candidate for candidate in pending if self._is_relevant(candidate, targets)]
            for _ in self._prove_conjectures(pending, relevant, 2 + number // 2, 3 * steps):
                if found := self._attempt_goal(goal, 1, _LEMMA_STEPS):
                    return found
        return None

    def _negate_clause(self, clause: Clause) -> Goal:
        return tuple([~literal for literal in self.theory.number_variables(clause)])

    def _get_explorer(self, symbols: Iterable[str]) -> tuple[Explorer, dict[Goal, None]]:
        """Return the explorer of `symbols` and their callees, and its unsettled conjectures."""
        needed = self.theory.collect_dependencies(symbols) - self.theory.constructors
        key = frozenset(needed.intersection(self.theory.ranks))
        if key not in self._explorers:
            self._explorers[key] = Explorer(self.theory, self._exploration_tester, key), {}
        return self._explorers[key]

    def _attempt_goal(self, goal: Goal, max_depth: int, steps: int) -> Theorem | None:
        def deepen_search() -> Theorem | None:
            attempts = (self.waterfall.prove_conjecture(goal, d, generalizes=True) for d in depths)
            return next(filter(None, attempts), None)

        depths = range(1, max_depth + 1)
        self.waterfall.clear_failure_caches()
        return self.counter.run_limited(steps, deepen_search)

    def _prove_conjectures(
        self, pending: dict[Goal, None], chosen: Sequence[Goal], max_depth: int, steps: int
    ) -> Iterator[None]:
        """Try `chosen`, remove the settled ones from `pending`, and yield after each new rule.

        Every conjecture is tried without lemmas of its own before any is tried with them.
        """
        limit, depth = self.counter.steps + steps, 1
        rules, tried = self.waterfall.rules, set[tuple[Goal, int]]()
        while depth <= max_depth:
            first_count, unproved = rules.lemma_count, _UnprovedConjectures(self.theory)
            self.waterfall.clear_failure_caches()
            for goal in chosen:
                if self.counter.steps > limit:
                    return
                if goal not in pending or unproved.entails(goal, self.counter):
                    continue
                count = rules.lemma_count
                if (goal, depth) not in tried and self._decide_conjecture(goal, depth):
                    del pending[goal]
                else:
                    unproved.add_conjecture(goal)
                    tried |= {(goal, depth)} if depth > 1 else set()
                if rules.lemma_count > count:
                    yield
                    if depth > 1:
                        break
            depth = 1 if rules.lemma_count > first_count else depth + 1

    def _is_relevant(self, goal: Goal, targets: dict[str, list[App]]) -> bool:
        sides = [*(x.atom.args if x.is_equality else [x.atom]) for x in goal]
        patterns = [side for side in sides if isinstance(side, App)]
        if (size := max((side.size for side in patterns), default=0)) <= _MAX_UNDIRECTED_SIZE:
            return True
        self.counter.add_steps()
        return any(
            match_arguments(pattern, target.args, {})
            for pattern in patterns
            if pattern.args
            and (pattern.size == size or pattern.symbol not in self.theory.constructors)
            for target in targets.get(pattern.symbol, ())
        )

    def _decide_conjecture(self, goal: Goal, depth: int) -> bool:
        """Return whether `goal` is now known to be redundant, false or proved."""

        def decide_conjecture() -> bool:
            if self.waterfall.is_redundant(goal) or not self.tester.is_unsatisfiable_on_tests(goal):
                return True
            lemma = self.waterfall.prove_conjecture(goal, depth)
            return lemma is not None or self.waterfall.is_false(goal)

        return bool(self.counter.run_limited(depth * _LEMMA_STEPS, decide_conjecture))


class _UnprovedConjectures:
    """Conjectures that have failed. Their consequences wait until they are proved."""

    def __init__(self, theory: InductiveTheory) -> None:
        self._rules = RuleBase(theory)
        self._atoms: list[App] = []

    def add_conjecture(self, goal: Goal) -> None:
        self._rules.add_lemma(Theorem([~assumption for assumption in goal]))
        if len(goal) == 1 and goal[0].is_equality:
            self._atoms += [goal[0].atom, goal[0].flip().atom]

    def entails(self, goal: Goal, counter: StepCounter) -> bool:
        counter.add_steps(len(self._atoms) // 4)
        if goal[0].is_equality and any(
            match_arguments(a, goal[0].atom.args, {}) for a in self._atoms
        ):
            return True
        try:
            return bool(
                self._rules.lemma_count and simplify_goal(goal, self._rules, counter).refutation
            )
        except DivergenceError:
            return False
