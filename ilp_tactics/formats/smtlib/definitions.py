"""From `match` and `ite` to conditional equations on constructor patterns.

An expression is a decision tree. In a definition each leaf gives one equation. Anywhere else the
tree becomes the definition of an auxiliary function of its free variables (lambda lifting).
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ilp_tactics.formats.smtlib.declarations import Declarations
from ilp_tactics.logic.clauses import Literal, Role, make_equation
from ilp_tactics.logic.formulas import (
    FALSE,
    TRUE,
    Compound,
    Connective,
    Formula,
    close_universally,
    get_free_variables,
    iter_subformulas,
    negate_formula,
)
from ilp_tactics.logic.many_sorted.relativization import SortedFormula
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Constructor, Rank, Sort
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables
from ilp_tactics.logic.text import unquote_symbol

# An expression that is larger than these gets a name instead of being copied.
_MAX_COPIED_LEAVES = 16
_MAX_COPIED_SUBFORMULAS = 24
_MAX_COPIED_TERM_SIZE = 200


class Conditional(NamedTuple):
    condition: Formula
    consequent: Expression
    alternative: Expression
    leaf_count: int


class Match(NamedTuple):
    """`cases` has one pattern, a constructor on new variables, for each constructor of `sort`."""

    subject: Term
    sort: Sort
    cases: Sequence[tuple[App, Expression]]
    leaf_count: int


type Value = Term | Formula
type Expression = Value | Conditional | Match


class Definitions:
    """The variables of a script, and the formulas that define its functions.

    `owner` names the definition or assertion that is being read. A `result` is the sort of an
    expression, or `PREDICATE` for a formula.
    """

    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.formulas: list[SortedFormula] = []
        self.variable_sorts: dict[int, Sort] = {}
        self.variable_names: dict[int, str] = {}
        self.owner = ""
        self._counts: Counter[str] = Counter()

    def create_variable(self, sort: Sort) -> int:
        self.variable_sorts[variable := len(self.variable_sorts)] = sort
        return variable

    def create_pattern(self, constructor: Constructor) -> App:
        return App(constructor.symbol, tuple(map(self.create_variable, constructor.arguments)))

    def create_function(self, variables: Iterable[int], result: Sort) -> App:
        """Declare an auxiliary function, and return its application to `variables`."""
        self._counts[self.owner] += 1
        symbol = self.declarations.create_symbol(f"{self.owner}#{self._counts[self.owner]}")
        arguments = tuple(sorted(variables))
        sorts = tuple([self.variable_sorts[variable] for variable in arguments])
        self.declarations.ranks[symbol] = Rank(sorts, result)
        return App(symbol, arguments)

    def make_conditional(
        self, condition: Formula, consequent: Expression, alternative: Expression, result: Sort
    ) -> Conditional:
        shared = self.share_formula(condition)
        branches = [self.limit_leaves(branch, result) for branch in (consequent, alternative)]
        return Conditional(shared, branches[0], branches[1], sum(map(_count_leaves, branches)))

    def make_match(
        self, subject: Term, sort: Sort, cases: Sequence[tuple[App, Expression]], result: Sort
    ) -> Match:
        cases = [(pattern, self.limit_leaves(body, result)) for pattern, body in cases]
        return Match(subject, sort, cases, 1 + sum(_count_leaves(body) for _, body in cases))

    def limit_leaves(self, expression: Expression, result: Sort) -> Expression:
        """Lift a large tree. So trees are shallow, and the recursion over them is bounded."""
        if _count_leaves(expression) > _MAX_COPIED_LEAVES:
            return self.lift_expression(expression, result)
        return expression

    def share_value(self, value: Value, result: Sort) -> Value:
        """Return `value`, or a name for it if it is too large to be copied."""
        if isinstance(value, Compound):
            is_large = any(islice(iter_subformulas(value), _MAX_COPIED_SUBFORMULAS, None))
        else:
            term = value.atom if isinstance(value, Literal) else value
            is_large = isinstance(term, App) and term.size > _MAX_COPIED_TERM_SIZE
        return self.lift_expression(value, result) if is_large else value

    def share_formula(self, formula: Formula) -> Formula:
        shared = self.share_value(formula, PREDICATE)
        assert isinstance(shared, Literal | Compound)
        return shared

    def flatten_expression(self, expression: Expression, result: Sort) -> Value:
        if not isinstance(expression, Conditional | Match):
            return expression
        if isinstance(expression, Match) or result != PREDICATE:
            return self.lift_expression(expression, result)
        guards = negate_formula(expression.condition), expression.condition
        implications = []
        for guard, branch in zip(guards, expression[1:3], strict=True):
            flattened = self.flatten_expression(branch, result)
            assert isinstance(flattened, Literal | Compound)
            implications.append(Compound(Connective.OR, [guard, flattened]))
        return Compound(Connective.AND, implications)

    def lift_expression(self, expression: Expression, result: Sort) -> Value:
        head = self.create_function(collect_free_variables(expression), result)
        self.define_function(head, expression, result)
        return Literal(True, head) if result == PREDICATE else head

    def define_function(self, head: App, body: Expression, result: Sort) -> None:
        """Add the formulas which state that `head` equals `body`."""
        stack: list[tuple[Expression, dict[int, Term], tuple[Formula, ...]]] = [(body, {}, ())]
        while stack:
            body, values, disjuncts = stack.pop()
            if isinstance(body, Conditional):
                stack.append((body.alternative, values, (*disjuncts, body.condition)))
                stack.append(
                    (body.consequent, values, (*disjuncts, negate_formula(body.condition)))
                )
            elif isinstance(body, Match):
                cases = self._split_match(body, values, result)
                stack += [(case, extended, disjuncts) for case, extended in reversed(cases)]
            else:
                claim = Compound(Connective.OR, [_equate_values(head, body), *disjuncts])
                formula = close_universally(run_recursion(self._substitute_formula(claim, values)))
                self._counts[head.symbol + "_"] += 1
                name = f"{unquote_symbol(head.symbol)}_{self._counts[head.symbol + '_']}"
                self.formulas.append(SortedFormula(name, Role.AXIOM, formula, self.variable_sorts))

    def _split_match(
        self, tree: Match, values: dict[int, Term], result: Sort
    ) -> list[tuple[Expression, dict[int, Term]]]:
        subject = self._substitute_term(tree.subject, values)
        if isinstance(subject, int):
            return [
                (body, {v: self._substitute_term(t, split) for v, t in values.items()} | split)
                for pattern, body in tree.cases
                for split in [dict[int, Term]({subject: pattern})]
            ]
        for pattern, body in tree.cases:
            if pattern.symbol == subject.symbol:
                fields = zip(list_variables([pattern]), subject.args, strict=True)
                return [(body, values | dict(fields))]
        variable = self.create_variable(tree.sort)
        lifted = self.lift_expression(tree._replace(subject=variable), result)
        return [(lifted, values | {variable: subject})]

    def _substitute_term(self, term: Term, values: Mapping[int, Term]) -> Term:
        """Apply `values`, and reduce each selector that is applied to its own constructor."""
        done: dict[Term, Term] = {}
        for node in iter_subterms([term]):
            if isinstance(node, int):
                done[node] = values.get(node, node)
                continue
            arguments = tuple([done[argument] for argument in node.args])
            done[node] = App(node.symbol, arguments)
            if node.symbol in self.declarations.selectors and isinstance(arguments[0], App):
                constructor, index = self.declarations.selectors[node.symbol]
                if arguments[0].symbol == constructor:
                    done[node] = arguments[0].args[index]
        return done[term]

    def _substitute_formula(
        self, formula: Formula, values: Mapping[int, Term]
    ) -> Recursion[Formula]:
        if isinstance(formula, Literal):
            atom = self._substitute_term(formula.atom, values)
            assert isinstance(atom, App)
            return Literal(formula.positive, atom)
        parts: list[Formula] = []
        for part in formula.parts:
            parts.append((yield self._substitute_formula(part, values)))
        return Compound(formula.connective, parts, formula.bound)


def collect_free_variables(expression: Expression) -> set[int]:
    if isinstance(expression, Conditional):
        return {*collect_free_variables(part) for part in expression[:3]}
    if isinstance(expression, Match):
        free = {*collect_free_variables(b).difference(p.args) for p, b in expression.cases}
        return free | collect_free_variables(expression.subject)
    if isinstance(expression, Literal | Compound):
        return set(get_free_variables(expression))
    return set(list_variables([expression]))


def make_equivalence(left: Formula, right: Formula) -> Formula:
    for constant, other in ((right, left), (left, right)):
        if constant is TRUE or constant is FALSE:
            return other if constant is TRUE else negate_formula(other)
    return Compound(Connective.IFF, [left, right])


def _equate_values(head: App, value: Value) -> Formula:
    if isinstance(value, Literal | Compound):
        return make_equivalence(Literal(True, head), value)
    return make_equation(head, value)


def _count_leaves(expression: Expression) -> int:
    return expression.leaf_count if isinstance(expression, Conditional | Match) else 1
