"""The search for one conjecture, after Boyer and Moore's waterfall, with backtracking.

A goal is simplified and split on undecided conditions. Then its induction hypotheses are used, and
its variables split. If it is still open, its generalizations are proved as lemmas, by induction.
`depth` bounds how many inductions nest, and it is deepened iteratively.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.many_sorted.datatypes import make_exhaustiveness_axiom
from ilp_tactics.logic.many_sorted.sorts import Datatype
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.logic.unification import match_term
from ilp_tactics.search.induction.budgets import StepCounter
from ilp_tactics.search.induction.evaluation import Tester
from ilp_tactics.search.induction.generalization import Generalizer, normalize_goal, pack_goal
from ilp_tactics.search.induction.hypotheses import list_instances
from ilp_tactics.search.induction.rewriting import Context, DivergenceError
from ilp_tactics.search.induction.rules import RuleBase
from ilp_tactics.search.induction.schemes import (
    Property,
    conclude_induction,
    iter_schemes,
    list_split_variables,
    make_case_assumptions,
)
from ilp_tactics.search.induction.simplification import Goal, Simplified, simplify_goal
from ilp_tactics.search.induction.terms import list_applications, replace_in_literal
from ilp_tactics.search.induction.theorems import (
    Derivation,
    Theorem,
    Trail,
    Use,
    assume_clause,
    conclude_theorem,
    discharge_trail,
    instantiate_theorem,
    refute_cases,
    resolve_cases,
)
from ilp_tactics.search.induction.theory import InductiveTheory

_MAX_INDUCTION_VARIABLES = 3
_MAX_CONJECTURES = 5
_MAX_SPLIT_CHOICES = 2
_MAX_VARIABLE_SPLITS = 3
_SPLIT_STEPS = 5_000


class BranchLimits(NamedTuple):
    """What may still be done on one branch."""

    depth: int
    variable_splits: int = _MAX_VARIABLE_SPLITS
    condition_splits: int = 14
    hypothesis_rounds: int = 2


class FalseGoalError(Exception):
    """A test satisfies the assumptions of a goal, so the conjecture that led to it is false."""


class Waterfall:
    """`lemmas` are the conjectures proved so far, and `stuck_terms` those of open goals."""

    def __init__(self, theory: InductiveTheory, tester: Tester, counter: StepCounter) -> None:
        self._theory, self._tester, self._counter = theory, tester, counter
        self._generalizer = Generalizer(theory, tester)
        self.rules = RuleBase(theory)
        self.lemmas: dict[Goal, Theorem] = {}
        self.stuck_terms: dict[App, None] = {}
        self.properties: dict[str, Property] = {}
        self._hypothesis_symbols: set[str] = set()
        self._false: set[Goal] = set()
        self._active: set[Goal] = set()
        self._failed_depths: dict[Goal, int] = {}
        self._failed_goals: set[tuple[Goal, BranchLimits]] = set()
        self._simplified: dict[Goal, Simplified | None] = {}
        self._conjectures: dict[Goal, list[tuple[Goal, Goal, Trail]]] = {}

    def clear_failure_caches(self) -> None:
        """Let the goals that have failed be tried again, with the lemmas proved since."""
        self._failed_depths.clear()
        self._failed_goals.clear()
        self._conjectures.clear()

    def is_redundant(self, goal: Goal) -> bool:
        """Whether the rules refute `goal` already, so that its lemma would add nothing.

        Ordered rewriting can join the sides of associativity, but not those of all its instances.
        """
        simplified = self.simplify_goal(goal)
        if not (simplified and simplified.refutation):
            return False
        return len(goal) > 1 or not self.rules.lacks_associativity(~goal[0])

    def is_false(self, goal: Goal) -> bool:
        """Whether a test has falsified a case of `goal`."""
        return normalize_goal(self._theory, goal)[0] in self._false

    def simplify_goal(self, goal: Goal) -> Simplified | None:
        if goal not in self._simplified:
            try:
                self._simplified[goal] = simplify_goal(goal, self.rules, self._counter)
            except DivergenceError:
                self._simplified[goal] = None
        return self._simplified[goal]

    def prove_conjecture(self, goal: Goal, depth: int, generalizes: bool = False) -> Theorem | None:
        """Refute `goal`, and keep the refutation as a lemma. If `generalizes`, try that first."""
        normal, renaming = normalize_goal(self._theory, goal)
        if normal not in self.lemmas:
            if normal in self._false or normal in self._active:
                return None
            if self._failed_depths.get(normal, -1) >= depth:
                return None
            try:
                refutation = self._refute_conjecture(normal, depth, generalizes)
            except FalseGoalError:
                self._false.add(normal)
                return None
            if refutation is None:
                self._failed_depths[normal] = depth
                return None
            self._add_lemma(normal, refutation)
        lemma = self.lemmas[normal]
        context = Context(self.rules, self._counter, goal)
        derivation: Derivation = [Use(lemma, None)]
        for literal in lemma.literals:
            derivation += context.find_assumption(~literal.substitute(renaming)) or []
        return conclude_theorem(derivation)

    def _refute_conjecture(self, goal: Goal, depth: int, generalizes: bool) -> Theorem | None:
        if (refutation := self._refute_goal(goal, BranchLimits(0))) is not None or not depth:
            return refutation
        simplified = self.simplify_goal(goal)
        is_simple = not simplified or (simplified.assumptions == goal and not simplified.undecided)
        self._active.add(goal)
        try:
            if generalizes or not is_simple:
                refutation = self._refute_goal(goal, BranchLimits(depth, variable_splits=0))
            return refutation or self._apply_induction(goal, depth)
        finally:
            self._active.remove(goal)

    def _apply_induction(self, goal: Goal, depth: int) -> Theorem | None:
        literals = [~assumption for assumption in goal]
        for variable, cases in iter_schemes(self._theory, literals, _MAX_INDUCTION_VARIABLES):
            claim = Property(literals, [variable])
            claim = self.properties.setdefault(claim.symbol, claim)
            self._hypothesis_symbols.add(claim.symbol)
            refutations = []
            for pattern, hypotheses in cases:
                instance = [replace_in_literal(literal, {variable: pattern}) for literal in goal]
                subgoal = (*map(claim.apply_to, hypotheses), *instance)
                if (refutation := self._refute_goal(subgoal, BranchLimits(depth - 1))) is None:
                    break
                refutations.append(refutation)
            else:
                return conclude_induction(claim, cases, refutations)
        return None

    def _add_lemma(self, goal: Goal, lemma: Theorem) -> None:
        self.lemmas[goal] = lemma
        if any(literal.atom.symbol in self.properties for literal in lemma.literals):
            return
        if self.is_redundant(goal):
            return
        lemma.name = lemma.name or f"lemma_{len(self.lemmas)}"
        instances = list(self._iter_base_instances(lemma))
        self.add_rule(lemma)
        for instance in instances:
            if not self.is_redundant((~instance.literals[0],)):
                self.add_rule(instance)

    def add_rule(self, theorem: Theorem) -> None:
        self.rules.add_lemma(theorem)
        self._simplified.clear()

    def _iter_base_instances(self, lemma: Theorem) -> Iterator[Theorem]:
        """Yield simplified instances at a constant, which `lemma` itself would no longer match."""
        variables = list_variables([lemma.literals[0].atom]) if len(lemma.literals) == 1 else []
        identity: dict[int, Term] = {variable: variable for variable in variables}
        for variable in variables:
            sort = self._theory.get_sort(variable)
            constructors = self._theory.signature.constructors.get(sort, ())
            for constant in [App(c.symbol) for c in constructors if not c.arguments][:1]:
                instance = instantiate_theorem(lemma, identity | {variable: constant})
                match self.simplify_goal(instance.literals):
                    case Simplified(assumptions=[literal], trail=[_, *_] as trail):
                        step = discharge_trail(Theorem([~literal, literal], [literal]), trail)
                        yield resolve_cases(
                            instance, instance.literals, {instance.literals[0]: step}
                        )

    def _refute_goal(self, goal: Goal, limits: BranchLimits) -> Theorem | None:
        if (goal, limits) in self._failed_goals or not (simplified := self.simplify_goal(goal)):
            return None
        if simplified.refutation is not None:
            return simplified.refutation
        self._counter.add_steps(10)
        if simplified.undecided and limits.condition_splits:
            remaining = limits._replace(condition_splits=limits.condition_splits - 1)
            refutation = self._split_condition(
                simplified.assumptions, simplified.undecided[0], remaining
            )
        else:
            refutation = self._refute_simple_goal(simplified.assumptions, limits)
        if refutation is None:
            self._failed_goals.add((goal, limits))
            return None
        return discharge_trail(refutation, simplified.trail)

    def _split_condition(
        self, goal: Goal, condition: Literal, limits: BranchLimits
    ) -> Theorem | None:
        first = self._refute_goal((condition, *goal), limits)
        if first is None or ~condition not in first.literals:
            return first
        return refute_cases(
            first, first.literals, [~condition], lambda x: self._refute_goal((x, *goal), limits)
        )

    def _refute_simple_goal(self, goal: Goal, limits: BranchLimits) -> Theorem | None:
        facts = tuple([x for x in goal if x.atom.symbol not in self._hypothesis_symbols])
        if self._tester.find_satisfying(facts):
            raise FalseGoalError
        if limits.hypothesis_rounds and (instances := self._list_instances(goal)):
            remaining = limits._replace(hypothesis_rounds=limits.hypothesis_rounds - 1)
            return self._assume_instances(goal, instances, remaining)
        if limits.depth and (found := self._refute_goal(goal, limits._replace(depth=0))):
            return found
        self.stuck_terms.update(dict.fromkeys(list_applications(facts)))
        variables = list_split_variables(self._theory, facts) if limits.variable_splits else []
        is_first_split = limits.variable_splits == _MAX_VARIABLE_SPLITS
        remaining = BranchLimits(0, limits.variable_splits - 1, limits.condition_splits)
        if not limits.depth:
            splits = (
                partial(self._split_variable, goal, variable, remaining)
                for variable in variables[: _MAX_SPLIT_CHOICES if is_first_split else 1]
            )
            return next(
                filter(None, (self._counter.run_limited(_SPLIT_STEPS, s) for s in splits)), None
            )
        for depth in range(1, limits.depth + 1):
            found = self._apply_conjectures(facts, depth)
            if not found and variables:
                found = self._split_variable(goal, variables[0], remaining._replace(depth=depth))
            if not found and is_first_split and len(facts) < len(goal):
                found = self.prove_conjecture(goal, 1)  # an inner induction keeps the hypotheses
            if found:
                return found
        return None

    def _list_instances(self, goal: Goal) -> list[Theorem]:
        """Return the instances of the hypotheses in `goal` that do not hold there already."""
        hypotheses = [x for x in goal if x.positive and x.atom.symbol in self.properties]
        if not hypotheses:
            return []
        context = Context(self.rules, self._counter, goal)
        try:
            return [
                instance
                for hypothesis in hypotheses
                for claim in [self.properties[hypothesis.atom.symbol]]
                for instance in list_instances(self._theory, context, claim, hypothesis, goal)
                if not any(context.prove_literal(literal) for literal in instance.literals)
            ]
        except DivergenceError:
            return []

    def _assume_instances(
        self, goal: Goal, instances: Sequence[Theorem], limits: BranchLimits
    ) -> Theorem | None:
        """Refute `goal` with each way of satisfying `instances`."""
        if not instances:
            return self._refute_goal(goal, limits)
        first, *rest = instances

        def refute_case(literal: Literal) -> Theorem | None:
            if rest and (quick := self.simplify_goal((literal, *goal))) and quick.refutation:
                return quick.refutation
            return self._assume_instances((literal, *goal), rest, limits)

        if any(literal in goal for literal in first.literals):
            return self._assume_instances(goal, rest, limits)
        open_literals = [literal for literal in first.literals if ~literal not in goal]
        return refute_cases(first, first.literals, open_literals, refute_case)

    def _split_variable(self, goal: Goal, variable: int, limits: BranchLimits) -> Theorem | None:
        sort = self._theory.get_sort(variable)
        axiom = make_exhaustiveness_axiom(Datatype(sort, self._theory.signature.constructors[sort]))
        cases = make_case_assumptions(self._theory, variable, goal)
        return refute_cases(
            assume_clause(axiom), cases, cases, lambda x: self._refute_goal((x, *goal), limits)
        )

    def _apply_conjectures(self, goal: Goal, depth: int) -> Theorem | None:
        if goal not in self._conjectures:
            self._conjectures[goal] = self._generalizer.list_conjectures(goal)[:_MAX_CONJECTURES]
        for conjecture, instance, trail in self._conjectures[goal]:
            if (lemma := self.prove_conjecture(conjecture, depth)) is not None:
                values = match_term(pack_goal(conjecture), pack_goal(instance))
                assert values is not None
                return discharge_trail(instantiate_theorem(lemma, values), trail)
        return None
