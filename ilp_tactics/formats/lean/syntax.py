"""Terms and formulas in Lean's syntax, written in full."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Connective, Formula
from ilp_tactics.logic.many_sorted.sorts import Sort
from ilp_tactics.logic.terms import Functor, Term, get_functor

type VariableSorts = Mapping[int, Sort]

HOLE = -1
"""The variable that marks the position of a rewrite."""

_MAX_CHAINED_OPERANDS = 8
_OPERATORS = {Connective.AND: " ∧ ", Connective.OR: " ∨ ", Connective.IFF: " ↔ "}  # noqa: RUF001


class Printer:
    """`format_symbol` takes a functor, and whether it is a predicate."""

    def __init__(
        self, format_sort: Callable[[Sort], str], format_symbol: Callable[[Functor, bool], str]
    ) -> None:
        self.format_sort, self.format_symbol = format_sort, format_symbol

    def format_term(self, term: Term) -> str:
        """Return `term` as an argument: in parentheses unless it is one token."""
        pieces: list[str] = []
        stack: list[Term | str] = [term]
        while stack:
            item = stack.pop()
            if isinstance(item, str | int):
                pieces.append(item if isinstance(item, str) else format_variable(item))
            elif item.args:
                pieces.append(f"({self.format_symbol(get_functor(item), False)}")
                stack += (")", *(*(arg, " ") for arg in reversed(item.args)))
            else:
                pieces.append(format_application(self.format_symbol(get_functor(item), False)))
        return "".join(pieces)

    def format_literal(self, literal: Literal) -> str:
        args = list(map(self.format_term, literal.atom.args))
        if literal.is_equality:
            return (" = " if literal.positive else " ≠ ").join(map(strip_parentheses, args))
        atom = " ".join([self.format_symbol(get_functor(literal.atom), True), *args])
        return atom if literal.positive else f"¬{atom}"

    def format_list(self, terms: Iterable[Term]) -> str:
        return f"[{', '.join(strip_parentheses(self.format_term(term)) for term in terms)}]"

    def format_binders(self, variables: Iterable[int], sorts: VariableSorts) -> str:
        """Return a binder for each of `variables`, each after a space."""
        return "".join(f" ({format_variable(v)} : {self.format_sort(sorts[v])})" for v in variables)

    def format_formula(
        self, formula: Formula, sorts: VariableSorts, values: Mapping[int, Term] | None = None
    ) -> str:
        """Return `formula`, with `values` in place of some of its free variables."""
        substitution = _Substitution(values or {})
        pieces: list[str] = []
        stack: list[Formula | str] = [formula]
        body: Formula | str | None = formula  # extends to the right, so it needs no parentheses
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif isinstance(item, Literal):
                pieces.append(
                    self.format_literal(item.substitute(substitution) if values else item)
                )
            else:
                split = self._split_formula(item, sorts, substitution)
                stack += reversed(split if item is body or len(split) == 1 else ["(", *split, ")"])
                body = split[-1] if item.bound else None
        return "".join(pieces)

    def _split_formula(
        self, formula: Compound, sorts: VariableSorts, values: Mapping[int, Term]
    ) -> list[Formula | str]:
        """Return the text of the outermost connective, with the operands in their positions."""
        connective, parts = formula.connective, formula.parts
        if formula.bound:
            quantifier = "∀" if connective is Connective.FORALL else "∃"
            return [f"{quantifier}{self.format_binders(formula.bound, sorts)}, ", parts[0]]
        if connective is Connective.NOT:
            return ["¬", parts[0]]
        if not parts:
            return ["True" if connective is Connective.AND else "False"]
        if condition := get_condition(formula):
            return [condition, " → ", parts[1]]

        def join_operands(
            left: list[Formula | str], right: list[Formula | str]
        ) -> list[Formula | str]:
            return [*(["(", *left, ")"] if left[1:] else left), _OPERATORS[connective], *right]

        return nest_operands([[part] for part in parts], join_operands)


class _Substitution(dict[int, Term]):
    def __missing__(self, variable: int) -> Term:
        return variable


def format_variable(variable: int) -> str:
    return "Hole1" if variable == HOLE else f"X{variable}"


def format_application(*words: str) -> str:
    """Return a function with its arguments, in parentheses unless it is one token."""
    text = " ".join(words)
    return f"({text})" if " " in text else text


def format_contradiction(literal: Literal, proof: str, complement: str) -> str:
    """Return a proof of `False` from `proof` of `literal` and a proof of its `complement`."""
    return f"{complement} {proof}" if literal.positive else f"Logic.refute {complement} {proof}"


def format_by_contradiction(literal: Literal, complement: str, refutation: str) -> str:
    """Return a proof of `literal` from a `refutation` of the hypothesis named `complement`."""
    return f"{'Logic.by_contra ' * literal.positive}fun {complement} => {refutation}"


def strip_parentheses(argument: str) -> str:
    return argument[1:-1] if argument[0] == "(" else argument


def get_condition(formula: Compound) -> Formula | None:
    """Return `A` if `formula` is `~A | B`, which is written as an implication."""
    if formula.connective is not Connective.OR or len(formula.parts) != 2:
        return None
    first = formula.parts[0]
    if isinstance(first, Literal):
        return None if first.positive else ~first
    return first.parts[0] if first.connective is Connective.NOT else None


def nest_operands[T](operands: Sequence[T], combine: Callable[[T, T], T]) -> T:
    """Combine `operands` in pairs: to the right if they are few, else in a balanced tree."""
    if len(operands) == 1:
        return operands[0]
    split = count_left_operands(len(operands))
    return combine(
        nest_operands(operands[:split], combine), nest_operands(operands[split:], combine)
    )


def compute_operand_path(count: int, index: int) -> list[int]:
    """Return the branches, 1 for left and 2 for right, to an operand of `nest_operands`."""
    path = []
    while count > 1:
        split = count_left_operands(count)
        path.append(1 if index < split else 2)
        count, index = (split, index) if index < split else (count - split, index - split)
    return path


def format_projection(count: int, index: int) -> str:
    """Return the suffix, such as `.2.1`, that selects one of `count` nested components."""
    return "".join(f".{branch}" for branch in compute_operand_path(count, index))


def count_left_operands(count: int) -> int:
    return 1 if count <= _MAX_CHAINED_OPERANDS else count // 2
