"""The operators of SMT-LIB's core theory, testers, and the application of function values.

An expression of sort `Bool` is a formula. Where it is an argument, it becomes a term of a datatype
with the constructors `false` and `true`. A function value is a term of an uninterpreted sort, with
one symbol that applies it (defunctionalization).
"""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from ilp_tactics.formats.smtlib.declarations import (
    ARROW,
    BOOL,
    FALSE_TERM,
    TRUE_TERM,
    format_sort,
)
from ilp_tactics.formats.smtlib.definitions import (
    Definitions,
    Expression,
    Value,
    make_equivalence,
)
from ilp_tactics.formats.smtlib.syntax import Node, ScriptError
from ilp_tactics.limits import MAX_DISTINCT_TERMS
from ilp_tactics.logic.clauses import Literal, make_equation
from ilp_tactics.logic.formulas import FALSE, TRUE, Compound, Connective, Formula, negate_formula
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Rank, Sort
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import unquote_symbol

MIN_OPERAND_COUNTS = {
    "not": 1,
    "and": 0,
    "or": 0,
    "=>": 2,
    "xor": 2,
    "=": 2,
    "distinct": 2,
    "ite": 3,
    "@": 2,
}
_MAX_EXPANDED_CONSTRUCTORS = 8


class Typed(NamedTuple):
    """An expression with its sort, and the node that it was read from."""

    expression: Expression
    sort: Term
    node: Node


def require_sort(operand: Typed, expected: Term, context: str) -> None:
    if operand.sort != expected:
        sorts = f"{format_sort(expected)}, and this expression has the sort"
        cause = f"sort error: {context} needs the sort {sorts} {format_sort(operand.sort)}"
        raise ScriptError(cause, operand.node)


class Operators:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.declarations = definitions, definitions.declarations
        self.testers: dict[str, tuple[Sort, str]] = {}
        self._symbols: dict[object, str] = {}

    def get_result(self, operand: Typed) -> Sort:
        return self.declarations.instantiate_result(operand.sort, operand.node)

    def to_value(self, operand: Typed) -> Value:
        if isinstance(operand.expression, App | int | Literal | Compound):
            return operand.expression
        return self.definitions.flatten_expression(operand.expression, self.get_result(operand))

    def to_formula(self, operand: Typed, context: str) -> Formula:
        require_sort(operand, BOOL, context)
        formula = self.to_value(operand)
        assert isinstance(formula, Literal | Compound)
        return formula

    def to_term(self, operand: Typed) -> Term:
        value = self.to_value(operand)
        if isinstance(value, App | int):
            return value
        sort = self.declarations.instantiate_sort(BOOL, operand.node)
        if value is TRUE or value is FALSE:
            return TRUE_TERM if value is TRUE else FALSE_TERM
        if (term := _find_boolean_term(value)) is None:
            tree = self.definitions.make_conditional(value, TRUE_TERM, FALSE_TERM, sort)
            term = self.to_term(
                operand._replace(expression=self.definitions.lift_expression(tree, sort))
            )
        return term

    def apply_operator(self, name: str, operands: Sequence[Typed], node: Node) -> Typed:
        count = MIN_OPERAND_COUNTS[name]
        if len(operands) < count or (len(operands) > count and name in ("not", "ite")):
            raise ScriptError(f"{name} cannot take {len(operands)} arguments", node)
        if name == "ite":
            return self._apply_conditional(operands[0], operands[1], operands[2], node)
        if name == "@":
            return self.apply_function_value(operands[0], operands[1:], node)
        if name in ("=", "distinct"):
            return Typed(self._compare_operands(name, operands, node), BOOL, node)
        *others, formula = parts = [self.to_formula(o, name) for o in operands] or [TRUE]
        if name == "not":
            formula = negate_formula(formula)
        elif name == "xor":
            for other in others:
                shared = self.definitions.share_formula(formula)
                formula = negate_formula(make_equivalence(other, shared))
        elif name == "=>":
            formula = Compound(Connective.OR, [*map(negate_formula, others), formula])
        else:
            connective = Connective.AND if name == "and" else Connective.OR
            formula = Compound(connective, parts[: len(operands)])
        return Typed(formula, BOOL, node)

    def apply_tester(self, constructor: str, operand: Typed, node: Node) -> Typed:
        """The tester's definition is added only if a formula keeps it; see `define_tester`."""
        sort = self.declarations.instantiate_sort(operand.sort, node)
        name = f"is-{unquote_symbol(constructor)}"
        symbol = self._declare_once(constructor, name, Rank((sort,), PREDICATE))
        self.testers[symbol] = sort, constructor
        return Typed(Literal(True, App(symbol, (self.to_term(operand),))), BOOL, node)

    def define_tester(self, symbol: str) -> None:
        sort, tested = self.testers[symbol]
        for constructor in self.declarations.datatypes[sort]:
            head = App(symbol, (self.definitions.create_pattern(constructor),))
            value = TRUE if constructor.symbol == tested else FALSE
            self.definitions.define_function(head, value, PREDICATE)

    def apply_function_value(self, function: Typed, operands: Sequence[Typed], node: Node) -> Typed:
        sort = function.sort
        if isinstance(sort, int) or sort.symbol != ARROW or len(sort.args) != len(operands) + 1:
            cause = f"a value of sort {format_sort(sort)} cannot take {len(operands)} arguments"
            raise ScriptError(f"sort error: {cause}", function.node)
        for operand, expected in zip(operands, sort.args[:-1], strict=True):
            require_sort(operand, expected, "@")
        names = [self.declarations.instantiate_sort(s, node) for s in (sort, *sort.args[:-1])]
        rank = Rank(tuple(names), self.declarations.instantiate_result(sort.args[-1], node))
        symbol = self._declare_once(sort, "apply" + unquote_symbol(names[0])[3:], rank)
        term = App(symbol, tuple(map(self.to_term, (function, *operands))))
        return Typed(Literal(True, term) if rank.result == PREDICATE else term, sort.args[-1], node)

    def _declare_once(self, key: object, name: str, rank: Rank) -> str:
        if key not in self._symbols:
            self._symbols[key] = self.declarations.create_symbol(name)
            self.declarations.ranks[self._symbols[key]] = rank
        return self._symbols[key]

    def _compare_operands(self, name: str, operands: Sequence[Typed], node: Node) -> Formula:
        for operand in operands[1:]:
            require_sort(operand, operands[0].sort, name)
        if name == "distinct" and len(operands) > MAX_DISTINCT_TERMS:
            cause = f"distinct has more arguments than the limit of {MAX_DISTINCT_TERMS}"
            raise ScriptError(cause, node)
        values = [self.to_value(operand) for operand in operands]
        if len(values) > 2:
            values = [self.definitions.share_value(v, self.get_result(operands[0])) for v in values]
        if name == "=":
            parts = [_equate_operands(*pair) for pair in pairwise(values)]
        else:
            parts = [negate_formula(_equate_operands(*pair)) for pair in combinations(values, 2)]
        return Compound(Connective.AND, parts) if parts[1:] else parts[0]

    def _apply_conditional(self, test: Typed, first: Typed, second: Typed, node: Node) -> Typed:
        """A test of a variable's constructor becomes a `match`, and so a pattern."""
        require_sort(second, first.sort, "ite")
        condition, result = self.to_formula(test, "ite"), self.get_result(first)
        definitions = self.definitions
        tree: Expression
        if isinstance(condition, Literal) and (found := self._find_constructor_test(condition)):
            subject, sort, tested = found
            branches = (second, first) if condition.positive else (first, second)
            bodies = [definitions.limit_leaves(branch.expression, result) for branch in branches]
            cases = [
                (definitions.create_pattern(constructor), bodies[constructor.symbol == tested])
                for constructor in self.declarations.datatypes[sort]
            ]
            tree = definitions.make_match(subject, sort, cases, result)
        else:
            tree = definitions.make_conditional(
                condition, first.expression, second.expression, result
            )
        return Typed(tree, first.sort, node)

    def _find_constructor_test(self, test: Literal) -> tuple[Term, Sort, str] | None:
        """Recognize `is-c(t)` and `t = c`, where `t` is a variable under selectors."""
        if not test.is_equality and test.atom.symbol not in self.testers:
            return None
        for subject, other in (test.atom.args * 2)[:2], (test.atom.args * 2)[:-3:-1]:
            variable = subject
            while isinstance(variable, App) and variable.symbol in self.declarations.selectors:
                variable = variable.args[0]
            if isinstance(variable, App):
                continue
            if not test.is_equality:
                sort, tested = self.testers[test.atom.symbol]
            elif isinstance(other, App) and not other.args:
                tested = other.symbol
                sort = self.declarations.constructor_sorts.get(tested, PREDICATE)
            else:
                continue
            if 0 < len(self.declarations.datatypes.get(sort, ())) <= _MAX_EXPANDED_CONSTRUCTORS:
                return subject, sort, tested
        return None


def wrap_term(term: Term, sort: Term, node: Node) -> Typed:
    """Return `term` as an expression: a term of sort `Bool` is compared with `true`."""
    return Typed(make_equation(term, TRUE_TERM) if sort is BOOL else term, sort, node)


def _find_boolean_term(formula: Formula) -> Term | None:
    match formula:
        case Literal(True, App(symbol="=", args=[term, right])) if right is TRUE_TERM:
            return term
    return None


def _equate_operands(left: Value, right: Value) -> Formula:
    if isinstance(left, App | int) and isinstance(right, App | int):
        return make_equation(left, right)
    assert isinstance(left, Literal | Compound) and isinstance(right, Literal | Compound)
    return make_equivalence(left, right)
