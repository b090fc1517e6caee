"""First-order formulas. Within one formula, each quantifier binds variables of its own."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import count
from typing import Any

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, list_functors, list_variables


class Connective(StrEnum):
    NOT = "~"
    AND = "&"
    OR = "|"
    IFF = "<=>"
    FORALL = "!"
    EXISTS = "?"


class Compound:
    """A connective with its parts. `bound` are the variables of a quantifier.

    `free` are the free variables, and `equivalences` is how deeply `<=>` nests inside.
    """

    __slots__ = ("bound", "connective", "equivalences", "free", "parts")

    def __init__(
        self, connective: Connective, parts: Iterable[Formula], bound: Sequence[int] = ()
    ) -> None:
        self.connective, self.parts, self.bound = connective, tuple(parts), tuple(bound)
        free: set[int] = set()
        nested = 0
        for part in self.parts:
            free.update(get_free_variables(part))
            if isinstance(part, Compound):
                nested = max(nested, part.equivalences)
        free.difference_update(bound)
        self.free: tuple[int, ...] = tuple(free)  # a set takes up to ten times the memory
        self.equivalences: int = nested + (connective is Connective.IFF)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a flat list, since formulas nest deeper than pickle can recurse."""
        nodes = [
            node if isinstance(node, Literal) else (node.connective, len(node.parts), node.bound)
            for node in iter_subformulas(self)
        ]
        return _build_from_preorder, (nodes,)


type Formula = Compound | Literal


def get_free_variables(formula: Formula) -> Iterable[int]:
    if isinstance(formula, Compound):
        return formula.free
    return () if formula.atom.ground else list_variables(formula.atom.args)


def negate_formula(formula: Formula) -> Formula:
    return ~formula if isinstance(formula, Literal) else Compound(Connective.NOT, [formula])


def close_universally(formula: Formula) -> Formula:
    free = sorted(get_free_variables(formula))
    return Compound(Connective.FORALL, [formula], free) if free else formula


def iter_subformulas(formula: Formula) -> Iterator[Formula]:
    """Yield each occurrence of a subformula, in preorder."""
    stack = [formula]
    while stack:
        yield (formula := stack.pop())
        if isinstance(formula, Compound):
            stack += formula.parts[::-1]


def list_atoms(formula: Formula) -> list[App]:
    return [part.atom for part in iter_subformulas(formula) if isinstance(part, Literal)]


def collect_formula_symbols(formula: Formula) -> set[str]:
    return {symbol for symbol, _ in list_functors(list_atoms(formula))}


def strip_quantifiers(formula: Formula, quantifier: Connective) -> tuple[list[int], Formula]:
    """Return the variables of the leading quantifiers of one kind, and the formula below them."""
    bound: list[int] = []
    while isinstance(formula, Compound) and formula.connective is quantifier:
        bound += formula.bound
        formula = formula.parts[0]
    return bound, formula


def standardize_formula(formula: Formula) -> Formula:
    """Return the universal closure of `formula`, in the form that reading its text would give.

    Each quantifier binds new variables, numbered from 0 in preorder. The clausifier needs that,
    and names its symbols by a digest of this form.
    """
    numbers = count()
    renaming: dict[int, int] = {}

    def visit_formula(part: Formula) -> Recursion[Formula]:
        if isinstance(part, Literal):
            return part.substitute(renaming)
        shadowed = {variable: renaming[variable] for variable in part.bound if variable in renaming}
        bound = {variable: next(numbers) for variable in dict.fromkeys(part.bound)}
        renaming.update(bound)
        parts: list[Formula] = []
        for operand in part.parts:
            parts.append((yield visit_formula(operand)))
        renaming.update(shadowed)
        if part.connective is Connective.NOT:
            return negate_formula(parts[0])
        if len(parts) == 1 and not bound:
            return parts[0]
        return Compound(part.connective, parts, list(bound.values()))

    return run_recursion(visit_formula(close_universally(formula)))


def _build_from_preorder(nodes: list[Any]) -> Formula:
    stack: list[Formula] = []
    for node in reversed(nodes):
        if not isinstance(node, Literal):
            connective, part_count, bound = node
            node = Compound(connective, [stack.pop() for _ in range(part_count)], bound)
        stack.append(node)
    return stack[0]


TRUE = Compound(Connective.AND, [])
FALSE = Compound(Connective.OR, [])
