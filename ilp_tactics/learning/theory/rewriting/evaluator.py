"""From candidate clauses to a program, by inventing helpers that generalize over position.

`nf(T,V)` evaluates a term from the inside out. `f_nf(V1..Vn,V)` applies the rewrite rules of `f`
to values, and commits to the first that fits. Both abbreviate an equation, so each clause has a
derivation from its candidate and the equality axioms. Without rewrite rules there is no helper.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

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
from ilp_tactics.learning.theory.rewriting.matching import Matcher
from ilp_tactics.learning.theory.rewriting.permutations import find_ac_rules
from ilp_tactics.logic.clauses import EQUALS, Key, Literal, Rule, make_equation
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    list_functors,
    list_variables,
    make_most_general,
    substitute_term,
)
from ilp_tactics.logic.text import quote_name, unquote_symbol
from ilp_tactics.tactics.analysis.modes import count_occurrences
from ilp_tactics.tactics.controls import get_negated_goals, make_negation
from ilp_tactics.tactics.derivations import compose_derivation
from ilp_tactics.tactics.programs import (
    CUT,
    HELPER_MARK,
    Helper,
    Program,
    ProgramClause,
    get_given_literal,
    is_test,
    make_variable_test,
)

NORMAL_FORM = Helper("@nf", 2, make_equation(0, 1))
FROM_EQUALITY = CandidateClause(Rule(make_equation(0, 0)), ("equality",))


def build_program(
    candidates: Sequence[CandidateClause], entries: Iterable[Key], symbols: Iterable[Functor]
) -> Program:
    """A program for goals with the keys `entries`, whose terms are made of `symbols`."""
    return ProgramBuilder(candidates).build_program(list(entries), list(symbols))


def make_helper_symbol(symbol: str, suffix: str) -> str:
    return HELPER_MARK + quote_name(f"{unquote_symbol(symbol)}_{suffix}")


class ProgramBuilder:
    """`origins` maps each rule of the program to the candidate clause that it implements."""

    def __init__(self, candidates: Sequence[CandidateClause]) -> None:
        self.rewrites: dict[Functor, list[CandidateClause]] = {}
        self.predicate_clauses: dict[Key, list[CandidateClause]] = {}
        for candidate in candidates:
            if is_rewrite(candidate):
                self.rewrites.setdefault(get_functor(get_left_side(candidate)), []).append(
                    candidate
                )
            else:
                self.predicate_clauses.setdefault(candidate.rule.head.key, []).append(candidate)
        self.has_helpers = bool(self.rewrites)
        self.helpers: dict[Helper, None] = {}
        self.clauses: dict[Key, list[ProgramClause]] = {}
        self.called: list[Key] = []
        self.entries: set[Key] = set()
        self.origins: dict[Rule, CandidateClause] = {}
        self.matcher = Matcher(self, find_ac_rules(*group for group in self.rewrites.values()))

    def build_program(self, entries: list[Key], symbols: list[Functor]) -> Program:
        self.called += entries
        self.entries = set(entries)
        if self.has_helpers:
            for key in entries:
                self.add_entry(key)
            self.add_normal_form(symbols)
        for symbol, candidates in self.rewrites.items():
            self.add_function(symbol, candidates)
        for key in self.called:  # grows as we go
            if key == EQUATION:
                self.emit(self.make_predicate_goal(make_equation(0, 0)), [], IDENTICAL)
            for candidate in self.predicate_clauses.get(key, ()):
                self.add_predicate_clause(candidate)
        clauses = tuple(*group for group in self.clauses.values())
        return Program(clauses, tuple(self.helpers))

    def add_function(self, symbol: Functor, rewrites: Sequence[CandidateClause]) -> None:
        if symbol in self.matcher.ac_rules:
            self.matcher.add_ac_function(symbol, rewrites)
            return
        for candidate in rewrites:
            if self.matcher.has_ac_symbol(get_left_side(candidate)):
                self.matcher.add_rewrite(candidate)
            else:
                self.add_rewrite(candidate)
        stuck = make_most_general(*symbol)
        self.emit(self.get_function_helper(symbol)(*stuck.args, stuck), [], IDENTICAL)

    def add_rewrite(self, candidate: CandidateClause) -> None:
        left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
        helper = self.get_function_helper(get_functor(left))
        self.add_case(helper, left.args, right, candidate, candidate.rule.variable_count)

    def emit(
        self,
        head: Literal,
        body: list[Literal],
        proof: Steps,
        candidate: CandidateClause = FROM_EQUALITY,
    ) -> None:
        clause = replace(candidate, rule=Rule(head, body), derivation=compose_derivation(proof))
        if clause.rule not in self.origins:
            self.clauses.setdefault(head.key, []).append(clause)
            self.origins[clause.rule] = candidate

    def invent(self, symbol: str, arity: int, meaning: Literal) -> Helper:
        self.helpers[helper := Helper(symbol, arity, meaning)] = None
        return helper

    def get_function_helper(self, symbol: Functor) -> Helper:
        return self.invent_function_helper(symbol, "nf")

    def invent_function_helper(self, symbol: Functor, suffix: str) -> Helper:
        """A helper that abbreviates the equation between a call of `symbol` and its value."""
        name, arity = symbol
        meaning = make_equation(make_most_general(name, arity), arity)
        return self.invent(make_helper_symbol(name, suffix), arity + 1, meaning)

    def make_predicate_goal(self, literal: Literal) -> Literal:
        """The goal that proves a literal whose arguments are values."""
        if literal.key not in self.called:
            self.called.append(literal.key)
        if not self.has_helpers:
            return literal
        positive, name, arity = literal.key
        symbol = make_helper_symbol(name, "holds" if positive else "fails")
        if name == EQUALS:
            symbol = "@same" if positive else "@differ"
        return self.invent(symbol, arity, make_general_literal(literal.key))(*literal.atom.args)

    def add_entry(self, key: Key) -> None:
        head = make_general_literal(key)
        body = ClauseBody(key[2])
        values, proofs = self.normalize_arguments(head.atom, body)
        inner = body.add(
            self.make_predicate_goal(Literal(head.positive, App(head.atom.symbol, values)))
        )
        self.emit(head, body.goals, apply_substitutivity(head, proofs, inner))

    def normalize_arguments(
        self, term: App, body: ClauseBody
    ) -> tuple[tuple[Term, ...], list[Steps]]:
        values = tuple(body.allocate_variable() for _ in term.args)
        return values, [
            body.add(NORMAL_FORM(*pair)) for pair in zip(term.args, values, strict=True)
        ]

    def add_normal_form(self, symbols: list[Functor]) -> None:
        self.helpers = {NORMAL_FORM: None} | self.helpers
        self.emit(NORMAL_FORM(0, 0), [make_variable_test(0), CUT], IDENTICAL)
        for symbol in dict.fromkeys([*symbols, *self.rewrites]):
            if symbol[1] or symbol in self.rewrites:
                term, body = make_most_general(*symbol), ClauseBody(symbol[1], [CUT])
                value, proof = self.apply_function(
                    term, *self.normalize_arguments(term, body), body
                )
                self.emit(NORMAL_FORM(term, value), body.goals, proof)
        self.emit(NORMAL_FORM(0, 0), [], IDENTICAL)

    def add_case(
        self,
        helper: Helper,
        inputs: tuple[Term, ...],
        result: Term,
        candidate: CandidateClause,
        variable_count: int,
    ) -> None:
        body = ClauseBody(variable_count)
        conditions = self.add_conditions(candidate, body)
        body.goals.append(CUT)
        value, proof = self.evaluate_term(result, body)
        steps = apply_transitivity([to_step(candidate), *conditions], proof)
        self.emit(helper(*inputs, value), body.goals, steps, candidate)

    def add_conditions(self, candidate: CandidateClause, body: ClauseBody) -> Steps:
        return concatenate_steps([self.add_goal(goal, body) for goal in candidate.rule.body])

    def add_predicate_clause(self, candidate: CandidateClause) -> None:
        """A call in the head is evaluated last and compared, unless only matching can bind it."""
        body, atom = ClauseBody(candidate.rule.variable_count), candidate.rule.head.atom
        solved = self.solve_head_arguments(candidate.rule, body)
        # A problem's goals have no outputs to compute, so their calls can all be matched.
        if (
            candidate.rule.head.key in self.entries
            and not solved
            and self.matcher.has_ac_symbol(atom)
        ):
            solved = self.matcher.match_head(atom, body)
        proof = [to_step(candidate), *self.add_conditions(candidate, body)]
        args, arguments = [], []
        for index, arg in enumerate(atom.args):
            value, equality = solved.get(index, (arg, IDENTICAL))
            if index not in solved and self.has_call(arg):
                value = body.allocate_variable()
                equality = self.add_goal(make_equation(arg, value), body)
            args.append(value)
            arguments.append(apply_symmetry(equality))
        head = Literal(candidate.rule.head.positive, App(atom.symbol, tuple(args)))
        steps = apply_substitutivity(head, arguments, proof)
        self.emit(self.make_predicate_goal(head), body.goals, steps, candidate)

    def solve_head_arguments(self, rule: Rule, body: ClauseBody) -> dict[int, tuple[Term, Steps]]:
        """Match each argument that has a variable which no other argument and no goal binds."""
        arguments, solved = rule.head.atom.args, {}
        known = set(list_variables(arg for arg in arguments if not self.has_call(arg)))
        in_body = set(list_variables(goal.atom for goal in rule.body))
        for index, arg in enumerate(arguments):
            if set(list_variables([arg])) - known - in_body:
                goal_count, bound = len(body.goals), set(known)
                if result := self.matcher.solve_pattern(arg, bound, body):
                    solved[index], known = result, bound
                else:
                    del body.goals[goal_count:]
        return solved

    def add_goal(self, literal: Literal, body: ClauseBody) -> Steps:
        if negated := get_negated_goals(literal):
            inner_body = ClauseBody(body.unused_variable)
            for goal in negated:
                self.add_goal(goal, inner_body)
            body.unused_variable = inner_body.unused_variable
            return body.add(make_negation(inner_body.goals))
        if is_test(literal) or get_given_literal(literal):
            return body.add(literal)
        values, proofs = self.evaluate_terms(literal.atom.args, body)
        inner = body.add(
            self.make_predicate_goal(Literal(literal.positive, App(literal.atom.symbol, values)))
        )
        return apply_substitutivity(literal, proofs, inner)

    def has_call(self, term: Term) -> bool:
        return any(symbol in self.rewrites for symbol in list_functors([term]))

    def evaluate_terms(
        self, terms: Iterable[Term], body: ClauseBody
    ) -> tuple[tuple[Term, ...], list[Steps]]:
        pairs = [self.evaluate_term(term, body) for term in terms]
        return tuple(value for value, _ in pairs), [proof for _, proof in pairs]

    def evaluate_term(
        self, term: Term, body: ClauseBody, lazily: bool = True
    ) -> tuple[Term, Steps]:
        """Add the goals that evaluate a term. Gives its value, and a proof of their equality."""
        if isinstance(term, int) or not self.has_call(term):
            return term, IDENTICAL
        branches = self.list_branch_arguments(get_functor(term)) if lazily else []
        if any(self.has_call(term.args[index]) for index in branches):
            return self.evaluate_conditional(term, branches, body)
        return self.apply_function(term, *self.evaluate_terms(term.args, body), body)

    def apply_function(
        self, term: App, values: tuple[Term, ...], proofs: list[Steps], body: ClauseBody
    ) -> tuple[Term, Steps]:
        if get_functor(term) not in self.rewrites:
            return App(term.symbol, values), apply_congruence(term, proofs)
        result = body.allocate_variable()
        return result, apply_transitivity(
            apply_congruence(term, proofs),
            body.add(self.get_function_helper(get_functor(term))(*values, result)),
        )

    def list_branch_arguments(self, symbol: Functor) -> list[int]:
        """The arguments that a function like `if` only chooses between."""
        candidates = self.rewrites.get(symbol, [])
        if not candidates or any(
            x.rule.body or not isinstance(x.rule.head.atom.args[1], int) for x in candidates
        ):
            return []
        chosen = [
            i
            for i in range(symbol[1])
            if all(_is_argument_ignored(get_left_side(x), i) for x in candidates)
        ]
        return chosen if len(chosen) > 1 else []

    def evaluate_conditional(
        self, term: App, branches: list[int], body: ClauseBody
    ) -> tuple[Term, Steps]:
        """Compose the rules of an `if` with its branches, so that only one is evaluated."""
        tests = [index for index in range(len(term.args)) if index not in branches]
        carried = list_variables(term.args[index] for index in branches)

        def build_conditional_call(
            args: Sequence[Term], first: int
        ) -> tuple[App, tuple[Term, ...]]:
            """The call with these tests, and the helper's inputs, numbered from `first`."""
            renamed = {old: first + n for n, old in enumerate(carried)}
            call = [
                substitute_term(a, renamed) if i in branches else args[i]
                for i, a in enumerate(term.args)
            ]
            return App(term.symbol, tuple(call)), (*(args[i] for i in tests), *renamed.values())

        general, inputs = build_conditional_call(
            [tests.index(i) if i in tests else 0 for i in range(len(term.args))], len(tests)
        )
        symbol = make_helper_symbol(term.symbol, f"case{len(self.helpers)}")
        helper = self.invent(symbol, len(inputs) + 1, make_equation(general, len(inputs)))
        for candidate in self.rewrites[get_functor(term)]:
            left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
            call, patterns = build_conditional_call(left.args, candidate.rule.variable_count)
            chosen = call.args[left.args.index(right)] if right in left.args else right
            self.add_case(
                helper, patterns, chosen, candidate, candidate.rule.variable_count + len(carried)
            )
        strict = ClauseBody(len(inputs))
        value, proof = self.evaluate_term(general, strict, lazily=False)
        self.emit(helper(*inputs, value), strict.goals, proof)
        values, proofs = self.evaluate_terms(
            [0 if i in branches else a for i, a in enumerate(term.args)], body
        )
        result = body.allocate_variable()
        call_proof = body.add(helper(*(values[i] for i in tests), *carried, result))
        return result, apply_transitivity(apply_congruence(term, proofs), call_proof)


def _is_argument_ignored(pattern: App, index: int) -> bool:
    """Whether the pattern matches whatever stands at this argument."""
    return isinstance(arg := pattern.args[index], int) and count_occurrences(pattern)[arg] == 1
