"""From a problem's negated conjecture to goals with variables, and from those to a verdict.

Its Skolem constants become variables again, so that induction applies to them. A clause that still
has variables, from an existential conjecture, becomes a quantified hypothesis.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Connective
from ilp_tactics.logic.many_sorted.sorts import infer_ranks
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.proofs.traces import IntroducedFormula
from ilp_tactics.search.induction.definitions import Rule, is_admissible, make_goal_rule
from ilp_tactics.search.induction.evaluation import Tester
from ilp_tactics.search.induction.prover import InductiveProver
from ilp_tactics.search.induction.schemes import Property, create_property_symbol
from ilp_tactics.search.induction.simplification import Goal
from ilp_tactics.search.induction.terms import list_applications, replace_in_literal
from ilp_tactics.search.induction.theorems import (
    DEFINITION,
    Theorem,
    assume_clause,
    instantiate_theorem,
    refute_cases,
    refute_propositionally,
)

_FIRST_STEPS = 30_000
_JOINT_STEPS = 100_000
_MAX_JOINT_CLAUSES = 8
_COUNTEREXAMPLE_SIZES = (2, 3, 4, 6, 10, 30)
_TESTS_PER_SIZE = 500
_STEPS_PER_SIZE = 12_000


@dataclass(frozen=True)
class Verdict:
    """`counterexample` has values for the problem's constants that satisfy all its clauses."""

    refutation: Theorem | None = None
    counterexample: dict[str, App] | None = None


class NegatedConjecture:
    def __init__(self, problem: Problem, prover: InductiveProver) -> None:
        self._problem, self._prover, self._theory = problem, prover, prover.theory
        self._clauses = [*map(self._theory.import_clause, problem.goals), *self._theory.hypotheses]
        literals = [*clause.literals for clause in self._clauses]
        taken = set(list_variables([literal.atom for literal in literals]))
        variables = {
            term: self._theory.create_variable(self._theory.get_sort(term), taken)
            for term in list_applications(literals)
            if term.symbol in self._theory.parameters
        }
        self._variables = dict[Term, Term](variables.items())
        self._constants = {variable: constant for constant, variable in variables.items()}
        self._is_ground = all(literal.atom.ground for literal in literals)

    def decide_problem(self) -> Verdict:
        if not self._is_ground:
            self._clauses = [self._abbreviate_clause(clause) for clause in self._clauses]
        prover, counter = self._prover, self._prover.counter
        branches: list[Goal] = []
        if self._is_ground:
            self._collect_branches((), branches)
        if verdict := self._test_branches(branches, prover.tester):
            return verdict
        if refutation := counter.run_limited(_FIRST_STEPS, partial(self._refute_branch, ())):
            return Verdict(refutation)
        for size in _COUNTEREXAMPLE_SIZES:
            tester = Tester(prover.evaluator, {size: _TESTS_PER_SIZE}, seed=size)
            test = partial(self._test_branches, branches, tester)
            if verdict := counter.run_limited(_STEPS_PER_SIZE, test):
                return verdict
        is_joint = len(branches) > 1 and len(self._clauses) <= _MAX_JOINT_CLAUSES
        joint = counter.run_limited(_JOINT_STEPS, self._refute_jointly) if is_joint else None
        return Verdict(joint or self._refute_branch(()))

    def _refute_jointly(self) -> Theorem | None:
        """Refute all branches by one induction, as an equivalence may need both of its directions.

        A new predicate states that the variables satisfy every clause.
        """
        rules: list[Rule] = []
        names = [
            self._define_predicate(Connective.OR, literals, rules)
            for clause in self._clauses
            for literals in [[replace_in_literal(x, self._variables) for x in clause.literals]]
        ]
        holds = self._define_predicate(Connective.AND, names, rules)
        if (refutation := self._prover.refute_goal((holds,))) is None:
            return None
        values = dict[int, Term](enumerate(self._constants.values()))
        instances = [instantiate_theorem(rule.theorem, values) for rule in rules]
        ground = instantiate_theorem(refutation, self._constants)
        return refute_propositionally([ground, *self._clauses, *instances], frozenset())

    def _define_predicate(
        self, connective: Connective, parts: Sequence[Literal], rules: list[Rule]
    ) -> Literal:
        """Return a new atom of all the variables, defined by `parts`. Add its rules to `rules`."""
        variables = tuple(self._constants)
        symbol = create_property_symbol([Literal(True, App(connective)), *parts], variables)
        atom = Literal(True, App(symbol, variables))
        meaning = Compound(Connective.IFF, [atom, Compound(connective, parts)])
        definition = IntroducedFormula(meaning, DEFINITION)
        own = [make_goal_rule(assume_clause(c, definition), 0) for c in definition.clauses]
        self._theory.definitions[symbol] = own
        self._theory.call_graph.add_node(symbol)
        self._theory.call_graph.add_edges_from((symbol, c.symbol) for r in own for c in r.calls)
        for rule in own:
            self._prover.waterfall.rules.expansions[rule.positive, symbol].append(rule)
        rules += own
        return atom

    def _test_branches(self, branches: Iterable[Goal], tester: Tester) -> Verdict | None:
        for goal in branches:
            if tests := tester.find_satisfying(goal):
                return self._report_counterexample(tester, tests)
        return None

    def _abbreviate_clause(self, clause: Theorem) -> Theorem:
        """Return a ground unit clause that stands for `clause`, if that has variables."""
        if all(literal.atom.ground for literal in clause.literals):
            return clause
        theory, waterfall = self._theory, self._prover.waterfall
        constants = [t for t in list_applications(clause.literals) if t in self._variables]
        literals = [replace_in_literal(literal, self._variables) for literal in clause.literals]
        claim = Property(literals, list_variables(self._variables[c] for c in constants))
        introductions = claim.list_introductions()
        stated = [t.stated for t in (claim.elimination, *introductions) if t.stated]
        ranks = {(symbol, len(rank.arguments)): rank for symbol, rank in theory.ranks.items()}
        introduced = infer_ranks(ranks, stated, theory.sorts[0])
        theory.ranks |= {symbol: rank for (symbol, _), rank in introduced.items()}
        symbols = [term.symbol for term in list_applications(literals)]
        self._prover.evaluator.constrained |= {
            *(s for s, _ in introduced),
            *filter(is_skolem, symbols),
        }
        waterfall.properties[claim.symbol] = claim
        waterfall.rules.expansions[True, claim.symbol] = [
            make_goal_rule(t, 0) for t in introductions
        ]
        return claim.introduce_property(clause, *constants)

    def _find_open_clause(self, branch: Goal) -> tuple[Theorem, list[Literal]] | None:
        """Return the clause with the fewest literals left that `branch` does not satisfy."""
        self._prover.counter.add_steps(len(self._clauses))
        unsatisfied = (
            (clause, [literal for literal in clause.literals if ~literal not in branch])
            for clause in self._clauses
            if not any(literal in branch for literal in clause.literals)
        )
        return min(unsatisfied, key=lambda pair: len(pair[1]), default=None)

    def _collect_branches(self, branch: Goal, branches: list[Goal]) -> None:
        if (found := self._find_open_clause(branch)) is None:
            branches.append(self._abstract_branch(branch))
        for literal in found[1] if found else ():
            self._collect_branches((*branch, literal), branches)

    def _abstract_branch(self, branch: Goal) -> Goal:
        """Replace the constants by variables, and drop the names of subformulas."""
        return tuple(
            replace_in_literal(literal, self._variables)
            for literal in branch
            if literal.atom.args
            or not is_skolem(literal.atom.symbol)
            or literal.atom.symbol in self._prover.waterfall.properties
        )

    def _refute_branch(self, branch: Goal) -> Theorem | None:
        if (found := self._find_open_clause(branch)) is not None:
            clause, literals = found
            return refute_cases(
                clause, clause.literals, literals, lambda x: self._refute_branch((*branch, x))
            )
        refutation = self._prover.refute_goal(self._abstract_branch(branch))
        return refutation and instantiate_theorem(refutation, self._constants)

    def _report_counterexample(self, tester: Tester, tests: int) -> Verdict:
        """The tested interpretation is a model only if the axioms are admissible definitions."""
        theory = self._theory
        if theory.other_axioms or not theory.signature.is_complete or self._compares_functions():
            return Verdict()
        if not is_admissible(theory.definitions):
            return Verdict()
        choices = tester.list_values(self._constants, tests)
        smallest = min(choices, key=lambda values: sum(value.size for value in values.values()))
        return Verdict(None, {self._constants[v].symbol: value for v, value in smallest.items()})

    def _compares_functions(self) -> bool:
        """Whether an equation compares function values, which evaluation tells apart by name."""
        theory = self._theory
        rules = [*rules for rules in theory.definitions.values()]
        tested = [*(*rule.conditions for rule in rules), *(*c.literals for c in self._clauses)]
        return any(
            theory.can_contain(theory.get_sort(literal.atom.args[0]), sort)
            for sort in theory.signature.function_sorts
            for literal in tested
            if literal.is_equality
        )
