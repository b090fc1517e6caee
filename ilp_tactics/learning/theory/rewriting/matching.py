"""Program clauses that match patterns modulo equations.

The value of an associative and commutative (AC) symbol `f` is a sorted nest of operands. Three
helpers abbreviate `f(A,B) = V` with V known: `f_select` enumerates the operands A, `f_subtract`
removes all operands of a known A, and `f_solve` finds B by running the rules of any `f` backwards.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ilp_tactics.learning.theory.candidates import CandidateClause, get_left_side, to_step
from ilp_tactics.learning.theory.rewriting.clause_body import ClauseBody
from ilp_tactics.learning.theory.rewriting.equational_steps import (
    IDENTICAL,
    Steps,
    apply_congruence,
    apply_symmetry,
    apply_transitivity,
)
from ilp_tactics.learning.theory.rewriting.ordering import flatten_term
from ilp_tactics.learning.theory.rewriting.permutations import (
    AcRules,
    derive_ac_equation,
    nest_terms,
)
from ilp_tactics.logic.clauses import Literal, Rule, make_equation
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    iter_subterms,
    list_functors,
    list_variables,
)
from ilp_tactics.tactics.analysis.modes import count_occurrences
from ilp_tactics.tactics.controls import make_test
from ilp_tactics.tactics.derivations import compose_derivation
from ilp_tactics.tactics.programs import CUT, Helper
lazy from ilp_tactics.learning.theory.rewriting.evaluator import ProgramBuilder


@dataclass
class _MatchState:
    """`operands` maps each variable that is bound to a single operand to its AC symbol."""

    body: ClauseBody
    occurrences: Counter[int]
    bound: set[int] = field(default_factory=set)
    operands: dict[Term, Functor] = field(default_factory=dict)

    def is_linear(self, term: Term) -> bool:
        return isinstance(term, int) and self.occurrences[term] == 1


class Matcher:
    """Adds the clauses that need matching to `builder`."""

    def __init__(self, builder: ProgramBuilder, ac_rules: dict[Functor, AcRules]) -> None:
        self.builder, self.ac_rules = builder, ac_rules

    def add_ac_function(self, symbol: Functor, rewrites: Sequence[CandidateClause]) -> None:
        """Merge two values, reduce by the other `rewrites`, and insert an irreducible operand."""
        builder, rules = self.builder, self.ac_rules[symbol]
        function, swap = builder.get_function_helper(symbol), rules.left_commutativity
        pair, other_pair = nest_terms(symbol, [0, 3]), nest_terms(symbol, [1, 2])
        body = ClauseBody(6, [*swap.rule.body, CUT])
        below = apply_congruence(get_left_side(swap), [IDENTICAL, body.add(function(pair, 2, 4))])
        steps = apply_transitivity(below, body.add(function(1, 4, 5)))
        builder.emit(
            function(pair, other_pair, 5),
            body.goals,
            apply_transitivity([to_step(swap)], steps),
            swap,
        )
        builder.add_rewrite(rules.associativity)
        for candidate in rewrites:
            if candidate not in rules:
                self.add_rewrite(candidate)
        insert = builder.invent_function_helper(symbol, "insert")
        body = ClauseBody(3)
        builder.emit(function(0, 1, 2), body.goals, body.add(insert(0, 1, 2)))
        body = ClauseBody(4, [*swap.rule.body, CUT])
        below = apply_congruence(get_left_side(swap), [IDENTICAL, body.add(insert(0, 2, 3))])
        head = insert(0, other_pair, nest_terms(symbol, [1, 3]))
        builder.emit(head, body.goals, apply_transitivity([to_step(swap)], below), swap)
        builder.emit(insert(0, other_pair, nest_terms(symbol, [0, 1, 2])), [CUT], IDENTICAL)
        last = rules.commutativity
        head = insert(0, 1, nest_terms(symbol, [1, 0]))
        builder.emit(head, [*last.rule.body, CUT], [to_step(last)], last)
        builder.emit(insert(0, 1, nest_terms(symbol, [0, 1])), [], IDENTICAL)

    def has_ac_symbol(self, term: Term) -> bool:
        return not self.ac_rules.keys().isdisjoint(list_functors([term]))

    def add_rewrite(self, candidate: CandidateClause) -> None:
        """Add a clause for each way in which the left side of `candidate` matches modulo AC."""
        left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
        symbol, rest = get_functor(left), candidate.rule.variable_count
        for arguments, has_rest in self._iter_arrangements(left, rest):
            body = ClauseBody(rest + 1)
            state = _MatchState(body, count_occurrences(App("", arguments)))
            matches = self._match_arguments(arguments, symbol, state)
            proof = [to_step(candidate), *self.builder.add_conditions(candidate, body)]
            source: Term = left
            target = right
            if has_rest:
                source, target = nest_terms(symbol, [left, rest]), nest_terms(symbol, [right, rest])
                proof = apply_congruence(left, [proof, IDENTICAL])
            body.goals.append(CUT)
            value, evaluation = self.builder.evaluate_term(target, body)
            arranged = App(left.symbol, tuple(pattern for _, pattern, _ in matches))
            matched = apply_symmetry(apply_congruence(left, [steps for _, _, steps in matches]))
            permuted = derive_ac_equation(arranged, source, self.ac_rules)
            steps = apply_transitivity(permuted, apply_transitivity(proof, evaluation))
            head = self.builder.get_function_helper(symbol)(
                *(term for term, _, _ in matches), value
            )
            self.builder.emit(head, body.goals, apply_transitivity(matched, steps), candidate)

    def match_head(self, head: App, body: ClauseBody) -> dict[int, tuple[Term, Steps]]:
        """Match each argument of `head` modulo AC, and commit to the first match."""
        state = _MatchState(body, count_occurrences(head))
        matches = self._match_arguments(head.args, get_functor(head), state)
        body.goals.append(CUT)
        return {
            index: (
                term,
                apply_transitivity(
                    derive_ac_equation(head.args[index], permuted, self.ac_rules), steps
                ),
            )
            for index, (term, permuted, steps) in enumerate(matches)
        }

    def solve_pattern(
        self, pattern: Term, known: set[int], body: ClauseBody
    ) -> tuple[Term, Steps] | None:
        """A term for the value of `pattern`, and a proof that they are equal, or None.

        Each call in `pattern` must have the form `f(A,B)` with the variables of A `known`.
        """
        builder = self.builder
        if isinstance(pattern, int) or not builder.has_call(pattern):
            known.update(list_variables([pattern]))
            return pattern, IDENTICAL
        symbol = get_functor(pattern)
        if symbol not in builder.rewrites:
            results = [self.solve_pattern(argument, known, body) for argument in pattern.args]
            if len(solved := [result for result in results if result]) < len(results):
                return None
            value = App(pattern.symbol, tuple(term for term, _ in solved))
            return value, apply_congruence(pattern, [steps for _, steps in solved])
        if symbol[1] != 2:
            return None
        first, second = pattern.args
        if symbol in self.ac_rules:
            operands = flatten_term(pattern, symbol)
            operands.sort(key=lambda operand: not known.issuperset(list_variables([operand])))
            first, second = nest_terms(symbol, operands[:-1]), operands[-1]
        if not known.issuperset(list_variables([first])) or builder.has_call(second):
            return None
        known.update(list_variables([second]))
        (first_value, evaluation), whole = (
            builder.evaluate_term(first, body),
            body.allocate_variable(),
        )
        call = body.add(self._get_solve_helper(symbol)(first_value, second, whole))
        permuted = derive_ac_equation(pattern, App(symbol[0], (first, second)), self.ac_rules)
        evaluated = apply_congruence(pattern, [evaluation, IDENTICAL])
        return whole, apply_transitivity(permuted, apply_transitivity(evaluated, call))

    def _iter_arrangements(self, left: App, rest: int) -> Iterator[tuple[tuple[Term, ...], bool]]:
        """The argument patterns of a call. The first argument of an AC symbol is one operand."""
        symbol = get_functor(left)
        if symbol not in self.ac_rules:
            yield left.args, False
            return
        operands, counts = flatten_term(left, symbol), count_occurrences(left)
        absorbs_rest = any(isinstance(x, int) and counts[x] == 1 for x in operands)
        for first in dict.fromkeys(operands):
            others = list(operands)
            others.remove(first)
            yield (first, nest_terms(symbol, others)), False
            if not absorbs_rest:
                yield (first, nest_terms(symbol, [*others, rest])), True

    def _match_arguments(
        self, patterns: Sequence[Term], symbol: Functor, state: _MatchState
    ) -> list[tuple[Term, Term, Steps]]:
        """Patterns without AC symbols bind first, and then the others from right to left."""
        if symbol in self.ac_rules:
            state.operands[patterns[0]] = symbol
        state.bound.update(list_variables(x for x in patterns if not self.has_ac_symbol(x)))
        return [self._match_pattern(pattern, state) for pattern in reversed(patterns)][::-1]

    def _match_pattern(self, pattern: Term, state: _MatchState) -> tuple[Term, Term, Steps]:
        """The term to unify with the value, `pattern` permuted, and a proof of their equality."""
        if isinstance(pattern, int) or not self.has_ac_symbol(pattern):
            state.bound.update(list_variables([pattern]))
            return pattern, pattern, IDENTICAL
        symbol = get_functor(pattern)
        if symbol in self.ac_rules and not all(map(state.is_linear, pattern.args)):
            return self._match_operands(flatten_term(pattern, symbol), symbol, state)
        terms, permuted, proofs = zip(
            *(self._match_pattern(x, state) for x in pattern.args), strict=True
        )
        return (
            App(pattern.symbol, terms),
            App(pattern.symbol, permuted),
            apply_congruence(pattern, proofs),
        )

    def _match_operands(
        self, operands: list[Term], symbol: Functor, state: _MatchState
    ) -> tuple[Term, Term, Steps]:
        """Remove each operand but the last from the value. The last matches what remains."""
        body, bound = state.body, state.bound
        operands.sort(
            key=lambda x: (
                state.is_linear(x),
                not bound.issuperset(list_variables([x])),
                self.has_ac_symbol(x),
            )
        )
        if len(operands) == 1:
            return self._match_pattern(operands[0], state)
        first, *others = operands
        is_multiset = first in bound and state.operands.get(first) != symbol
        helper = (
            self._get_subtract_helper(symbol) if is_multiset else self._get_select_helper(symbol)
        )
        whole, index = body.allocate_variable(), len(body.goals)
        # The call comes before the goals of its operands, but needs the terms that they return.
        call = body.add(helper(0, 0, 0))
        if first not in bound:
            state.operands[first] = symbol
        term, permuted, proof = self._match_pattern(first, state)
        rest, rest_permuted, rest_proof = self._match_operands(others, symbol, state)
        body.goals[index] = helper(term, rest, whole)
        arranged = App(symbol[0], (permuted, rest_permuted))
        return (
            whole,
            arranged,
            apply_transitivity(apply_congruence(arranged, [proof, rest_proof]), call),
        )

    def _get_select_helper(self, symbol: Functor) -> Helper:
        select, rules = self.builder.invent_function_helper(symbol, "select"), self.ac_rules[symbol]
        if select(0, 1, 2).key not in self.builder.clauses:
            self.builder.emit(select(0, 1, nest_terms(symbol, [0, 1])), [], IDENTICAL)
            self._add_reversed_rule(select, rules.left_commutativity, False)
            # A is the last operand, and not a nest of several.
            last = rules.commutativity
            head = select(0, 1, nest_terms(symbol, [1, 0]))
            self.builder.emit(head, [_make_operand_test(symbol, 0)], [to_step(last)], last)
        return select

    def _get_subtract_helper(self, symbol: Functor) -> Helper:
        subtract = self.builder.invent_function_helper(symbol, "subtract")
        if subtract(0, 1, 2).key not in self.builder.clauses:
            self._add_reversed_rule(subtract, self.ac_rules[symbol].associativity, True)
            body = ClauseBody(3)
            proof = body.add(self._get_select_helper(symbol)(0, 1, 2))
            self.builder.emit(subtract(0, 1, 2), [*body.goals, CUT], proof)
        return subtract

    def _get_solve_helper(self, symbol: Functor) -> Helper:
        """Clauses that decompose the known argument come first."""
        solve = self.builder.invent_function_helper(symbol, "solve")
        if solve(0, 1, 2).key not in self.builder.clauses:
            rewrites = list(filter(self._is_reversible, self._iter_commuted_rules(symbol)))
            decomposing = [x for x in rewrites if isinstance(get_left_side(x).args[0], App)]
            for candidate in decomposing:
                self._add_reversed_rule(solve, candidate, True)
            self.builder.emit(solve(0, 1, nest_terms(symbol, [0, 1])), [CUT], IDENTICAL)
            for candidate in rewrites:
                if candidate not in decomposing:
                    self._add_reversed_rule(solve, candidate, True)
        return solve

    def _iter_commuted_rules(self, symbol: Functor) -> Iterator[CandidateClause]:
        """The rules of `symbol`. If it is AC, with either argument first, on both sides."""
        rules = self.ac_rules.get(symbol)

        def move_first(term: Term, variables: set[int]) -> Term:
            if isinstance(term, int):
                return term
            arguments = [move_first(argument, variables) for argument in term.args]
            if get_functor(term) == symbol:
                arguments.sort(key=lambda x: not variables.issuperset(list_variables([x])))
            return App(term.symbol, tuple(arguments))

        for candidate in self.builder.rewrites[symbol]:
            if rules is None or candidate in rules or candidate.rule.body:
                yield candidate
                continue
            left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
            for arguments in (left.args, left.args[::-1]):
                source = App(left.symbol, arguments)
                target = move_first(right, set(list_variables(arguments[:1])))
                steps = apply_transitivity(
                    [to_step(candidate)], derive_ac_equation(right, target, self.ac_rules)
                )
                steps = apply_transitivity(derive_ac_equation(source, left, self.ac_rules), steps)
                yield replace(
                    candidate,
                    rule=Rule(make_equation(source, target)),
                    derivation=compose_derivation(steps),
                )

    def _is_reversible(self, candidate: CandidateClause) -> bool:
        """Whether the rule calls only its own symbol, and loses none of its variables."""
        left, right = get_left_side(candidate), candidate.rule.head.atom.args[1]
        symbols = set(list_functors([*left.args, right])) - {get_functor(left)}
        return (
            not to_step(candidate).premises
            and symbols.isdisjoint(self.builder.rewrites)
            and set(list_variables([left.args[1]])) <= set(list_variables([left.args[0], right]))
            and left not in iter_subterms([right])
        )

    def _add_reversed_rule(self, helper: Helper, candidate: CandidateClause, commits: bool) -> None:
        """From `f(A,B) = R`, a clause that matches R, and recurses on calls with a known A."""
        left, body = get_left_side(candidate), ClauseBody(candidate.rule.variable_count)
        known = set(list_variables([left.args[0]]))

        def match_result(term: Term) -> tuple[Term, Steps]:
            if isinstance(term, int):
                return term, IDENTICAL
            if get_functor(term) == get_functor(left) and known.issuperset(
                list_variables([term.args[0]])
            ):
                whole, index = body.allocate_variable(), len(body.goals)
                call = body.add(helper(0, 0, 0))
                rest, proof = match_result(term.args[1])
                body.goals[index] = helper(term.args[0], rest, whole)
                return whole, apply_transitivity(apply_congruence(term, [IDENTICAL, proof]), call)
            pairs = [match_result(argument) for argument in term.args]
            matched = App(term.symbol, tuple(value for value, _ in pairs))
            return matched, apply_congruence(term, [steps for _, steps in pairs])

        value, proof = match_result(candidate.rule.head.atom.args[1])
        cut = [CUT] if commits else []
        goals = [*cut, *body.goals] if isinstance(left.args[0], App) else [*body.goals, *cut]
        steps = apply_transitivity([to_step(candidate)], proof)
        self.builder.emit(helper(*left.args, value), goals, steps, candidate)


def _make_operand_test(symbol: Functor, variable: int) -> Literal:
    """A test that `variable` is not itself a nest of `symbol`."""
    return make_test("\\=", variable, nest_terms(symbol, [variable + 2, variable + 3]))
