"""Witnesses by narrowing: rewrite rules run backwards, from a known value to their arguments.

`f_inverse(A1..An,V)` abbreviates `f(A1..An) = V` and has a clause for each rule of `f`, with the
calls of the right side outermost first. `solve(T,V)` binds the unknowns of `T` so that it equals
the value `V`. A function is partial if its own rules match on it, so that values may contain it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    CandidateClause,
    get_left_side,
    is_rewrite,
    make_general_literal,
    to_step,
)
from ilp_tactics.learning.theory.rewriting.clause_body import ClauseBody
from ilp_tactics.learning.theory.rewriting.equational_steps import (
    IDENTICAL,
    Steps,
    apply_congruence,
    apply_substitutivity,
    apply_symmetry,
    apply_transitivity,
    concatenate_steps,
)
from ilp_tactics.learning.theory.rewriting.evaluator import (
    FROM_EQUALITY,
    NORMAL_FORM,
    ProgramBuilder,
)
from ilp_tactics.logic.clauses import Key, Literal, Rule, make_equation
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    list_functors,
    list_variables,
    make_most_general,
)
from ilp_tactics.tactics.controls import make_negation, make_test
from ilp_tactics.tactics.programs import CUT, Helper, Program, make_variable_test

SOLVE = Helper("@solve", 2, make_equation(0, 1))
_HAS_UNKNOWN = Helper("@has_unknown", 1, make_equation(0, 0))


@dataclass(frozen=True)
class WitnessOptions:
    """How a program binds the unknowns of a goal.

    It `narrows` calls with one unknown argument, or with several if `narrows_jointly`, and then
    `enumerates` values by size. If goals have Skolem terms, the unknowns in them do not count.
    """

    narrows: bool = True
    narrows_jointly: bool = True
    enumerates: bool = False
    has_skolem_terms: bool = False


type GuardInducer = Callable[[Functor, Literal, Sequence[Literal]], Sequence[Literal]]
"""Returns the tests for the clause of an inverse helper that has this head and body."""


class NarrowingBuilder(ProgramBuilder):
    """`open_keys` are the kinds of goal that have unknowns."""

    def __init__(
        self,
        candidates: Sequence[CandidateClause],
        open_keys: Sequence[Key],
        options: WitnessOptions,
        induce_guard: GuardInducer,
    ) -> None:
        super().__init__(candidates)
        self.open_keys, self.options, self.induce_guard = open_keys, options, induce_guard
        self.partial = {
            symbol
            for symbol, rules in self.rewrites.items()
            if symbol in list_functors(*get_left_side(rule).args for rule in rules)
        }
        self.inverted: list[Functor] = []
        self.symbols: list[Functor] = []

    def build_program(self, entries: list[Key], symbols: list[Functor]) -> Program:
        self.symbols = list(dict.fromkeys([*symbols, *self.rewrites]))
        return super().build_program(entries, symbols)

    def add_entry(self, key: Key) -> None:
        if key == EQUATION and key in self.open_keys and self.options.narrows:
            self._add_solving_entries()
            self._add_solve_clauses()
        if key in self.open_keys and self.options.enumerates:
            self._add_enumerating_entry(key)
        super().add_entry(key)

    def add_rewrite(self, candidate: CandidateClause) -> None:
        """No value contains a total function, so such a call in a pattern is solved for."""
        left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
        if not any(map(self._has_total_call, left.args)):
            return super().add_rewrite(candidate)
        body = ClauseBody(candidate.rule.variable_count)
        patterns, proofs = self._match_terms(left.args, body)
        conditions = self.add_conditions(candidate, body)
        body.goals.append(CUT)
        value, proof = self.evaluate_term(right, body)
        rewriting = apply_transitivity([to_step(candidate), *conditions], proof)
        steps = apply_transitivity(apply_symmetry(apply_congruence(left, proofs)), rewriting)
        helper = self.get_function_helper(get_functor(left))
        return self.emit(helper(*patterns, value), body.goals, steps, candidate)

    def solve_head_arguments(self, rule: Rule, body: ClauseBody) -> dict[int, tuple[Term, Steps]]:
        arguments = rule.head.atom.args
        known = set(list_variables(arg for arg in arguments if not self.has_call(arg)))
        known.update(list_variables(goal.atom for goal in rule.body))
        indices = [i for i, arg in enumerate(arguments) if set(list_variables([arg])) - known]
        patterns, proofs = self._match_terms([arguments[index] for index in indices], body)
        return dict(zip(indices, zip(patterns, proofs, strict=True), strict=True))

    def add_conditions(self, candidate: CandidateClause, body: ClauseBody) -> Steps:
        """An equation with a body-only variable on one side is solved for it."""
        head, proofs = candidate.rule.head.atom, []
        known = set(list_variables(head.args[:1] if is_rewrite(candidate) else head.args))
        for goal in candidate.rule.body:
            is_open = [bool(set(list_variables([arg])) - known) for arg in goal.atom.args]
            if goal.key == EQUATION and sum(is_open) == 1:
                term, other = goal.atom.args if is_open[0] else goal.atom.args[::-1]
                value, evaluation = self.evaluate_term(other, body)
                proof = apply_transitivity(
                    self._solve_term(term, value, body), apply_symmetry(evaluation)
                )
                proofs.append(proof if is_open[0] else apply_symmetry(proof))
            else:
                proofs.append(self.add_goal(goal, body))
            known.update(list_variables([goal.atom]))
        return concatenate_steps(proofs)

    def _has_total_call(self, term: Term) -> bool:
        return any(x in self.rewrites and x not in self.partial for x in list_functors([term]))

    def _make_known_test(self, term: Term) -> Literal:
        if not self.options.has_skolem_terms:
            return make_test("ground", term)
        if _HAS_UNKNOWN not in self.helpers:
            self.helpers[_HAS_UNKNOWN] = None
            self.emit(_HAS_UNKNOWN(0), [make_variable_test(0), CUT], IDENTICAL)
            for call in (make_most_general(*symbol) for symbol in self.symbols):
                for argument in call.args:
                    self.emit(_HAS_UNKNOWN(call), [_HAS_UNKNOWN(argument)], IDENTICAL)
        return make_negation([_HAS_UNKNOWN(term)])

    def _add_solving_entries(self) -> None:
        for unknown, known in ((0, 1), (1, 0)):
            is_open = make_negation([self._make_known_test(unknown)])
            body = ClauseBody(3, [is_open, self._make_known_test(known)])
            body.goals += [] if self.options.enumerates else [CUT]
            evaluation = body.add(NORMAL_FORM(known, 2))
            proof = apply_transitivity(body.add(SOLVE(unknown, 2)), apply_symmetry(evaluation))
            self.emit(make_equation(0, 1), body.goals, apply_symmetry(proof) if unknown else proof)

    def _add_enumerating_entry(self, key: Key) -> None:
        head = make_general_literal(key)
        values = [x for x in self.symbols if x not in self.rewrites or x in self.partial]
        constructors = App("constructors", tuple(App(s, (App("term"),) * n) for s, n in values))
        goal = App("goal", head.atom.args)
        is_open = make_negation([make_test("ground", goal)])
        body = ClauseBody(key[2], [is_open, make_test("enumerate", goal, constructors)])
        evaluated, proofs = self.normalize_arguments(head.atom, body)
        inner = self.make_predicate_goal(Literal(head.positive, App(head.atom.symbol, evaluated)))
        steps = apply_substitutivity(head, proofs, body.add(inner))
        self.emit(head, body.goals, steps)

    def _add_solve_clauses(self) -> None:
        self.helpers[SOLVE] = None
        for side in (0, 1):
            body = [make_variable_test(side), CUT, make_test("=", 0, 1)]
            self.emit(SOLVE(0, 1), body, IDENTICAL)
        for symbol, arity in self.symbols:
            if arity and (symbol, arity) not in self.rewrites:
                term, value = (make_most_general(symbol, arity, first) for first in (0, arity))
                goals = ClauseBody(2 * arity, [CUT])
                proofs = [
                    goals.add(SOLVE(*pair)) for pair in zip(term.args, value.args, strict=True)
                ]
                self.emit(SOLVE(term, value), goals.goals, apply_congruence(term, proofs))
        known = ClauseBody(3, [self._make_known_test(0), CUT])
        evaluation = known.add(NORMAL_FORM(0, 2))
        self.emit(SOLVE(0, 1), [*known.goals, make_test("=", 1, 2)], evaluation)
        for symbol, arity in self.rewrites:
            for index in range(arity):
                self._add_narrowing_clause(make_most_general(symbol, arity), [index])
            if arity > 1 and self.options.narrows_jointly:
                self._add_narrowing_clause(make_most_general(symbol, arity), range(arity))

    def _add_narrowing_clause(self, call: App, unknown: Sequence[int]) -> None:
        """Solve `call`, whose arguments are known but for those at the indices `unknown`."""
        arity = len(call.args)
        known = [index for index in range(arity) if index not in unknown]
        body = ClauseBody(2 * arity + 1, [*map(self._make_known_test, known), CUT])
        proofs = {index: body.add(NORMAL_FORM(index, arity + index)) for index in known}
        inverse = body.add(self._get_inverse(get_functor(call))(*range(arity, 2 * arity + 1)))
        proofs |= {index: body.add(SOLVE(index, arity + index)) for index in unknown}
        congruence = apply_congruence(call, [proofs[index] for index in range(arity)])
        self.emit(SOLVE(call, 2 * arity), body.goals, apply_transitivity(congruence, inverse))

    def _get_inverse(self, symbol: Functor) -> Helper:
        """Return the inverse helper of `symbol`, and add its clauses on first use."""
        helper = self.invent_function_helper(symbol, "inverse")
        if symbol not in self.inverted:
            self.inverted.append(symbol)
            clauses = [self._invert_rule(helper, rule) for rule in self.rewrites[symbol]]
            if symbol in self.partial:
                call = make_most_general(*symbol)
                clauses.append((helper(*call.args, call), [], IDENTICAL, FROM_EQUALITY))
            for head, goals, steps, origin in sorted(clauses, key=lambda clause: len(clause[1])):
                self.emit(head, [*self.induce_guard(symbol, head, goals), *goals], steps, origin)
        return helper

    def _invert_rule(
        self, helper: Helper, candidate: CandidateClause
    ) -> tuple[Literal, list[Literal], Steps, CandidateClause]:
        left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
        body = ClauseBody(candidate.rule.variable_count)
        value: Term
        if isinstance(right, App) and get_functor(right) in self.partial:
            patterns, proofs = self._match_terms(right.args, body)
            value, proof = App(right.symbol, patterns), apply_congruence(right, proofs)
        else:
            (value,), (proof,) = self._match_terms([right], body)
        conditions = ProgramBuilder.add_conditions(self, candidate, body)
        steps = apply_transitivity([to_step(candidate), *conditions], proof)
        return helper(*left.args, value), body.goals, steps, candidate

    def _solve_term(self, term: Term, value: Term, body: ClauseBody) -> Steps:
        """Add the goals that bind the variables of `term` so that it equals `value`."""
        if isinstance(term, App) and get_functor(term) in self.rewrites:
            patterns = tuple(self._replace_calls(arg, body) for arg in term.args)
            inverse = body.add(self._get_inverse(get_functor(term))(*patterns, value))
            proofs = self._solve_calls(term.args, patterns, body)
            return apply_transitivity(apply_congruence(term, proofs), inverse)
        pattern = self._replace_calls(term, body)
        body.add(make_test("=", pattern, value))
        return self._solve_calls([term], [pattern], body)[0]

    def _match_terms(
        self, terms: Sequence[Term], body: ClauseBody
    ) -> tuple[tuple[Term, ...], list[Steps]]:
        """Return a pattern for the value of each of `terms`, with a proof of their equality."""
        patterns = tuple(self._replace_calls(term, body) for term in terms)
        return patterns, self._solve_calls(terms, patterns, body)

    def _replace_calls(self, term: Term, body: ClauseBody) -> Term:
        if isinstance(term, int) or not self.has_call(term):
            return term
        if get_functor(term) not in self.rewrites:
            return App(term.symbol, tuple(self._replace_calls(x, body) for x in term.args))
        return body.allocate_variable()

    def _solve_calls(
        self, terms: Sequence[Term], patterns: Sequence[Term], body: ClauseBody
    ) -> list[Steps]:
        proofs = []
        for term, pattern in zip(terms, patterns, strict=True):
            if term == pattern:
                proofs.append(IDENTICAL)
            elif isinstance(pattern, int):
                proofs.append(self._solve_term(term, pattern, body))
            else:
                assert isinstance(term, App)
                proofs.append(
                    apply_congruence(term, self._solve_calls(term.args, pattern.args, body))
                )
        return proofs
