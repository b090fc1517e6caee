"""Formulas as TPTP text. Reading the text of a standardized formula gives the same formula."""

from collections.abc import Callable

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Connective, Formula
from ilp_tactics.logic.problems import NamedFormula
from ilp_tactics.logic.terms import Term
from ilp_tactics.logic.text import format_term, format_variable


def format_named_formula(stated: NamedFormula) -> str:
    if stated.distinct_terms:
        return f"$distinct({','.join(map(format_term, stated.distinct_terms))})"
    return format_formula(stated.formula)


def format_formula(
    formula: Formula,
    write: Callable[[Term], str] = format_term,
    write_variable: Callable[[int], str] = format_variable,
) -> str:
    pieces: list[str] = []
    stack: list[Formula | str] = [formula]
    while stack:
        item = stack.pop()
        if isinstance(item, Compound):
            stack += reversed(_split_formula(item, write_variable))
        else:
            pieces.append(item.format(write) if isinstance(item, Literal) else item)
    return "".join(pieces)


def _split_formula(formula: Compound, write_variable: Callable[[int], str]) -> list[Formula | str]:
    """Return the text of the outermost connective, with the operands in their positions."""
    connective, parts = str(formula.connective), formula.parts
    if formula.bound:
        return [f"{connective}[{','.join(map(write_variable, formula.bound))}]: ", parts[0]]
    if formula.connective is Connective.NOT:
        return ["~", parts[0]]
    if not parts:
        return ["$true" if formula.connective is Connective.AND else "$false"]
    match formula:
        case Compound(
            connective=Connective.OR,
            parts=[Compound(connective=Connective.NOT, parts=[condition]), conclusion],
        ):
            connective, parts = "=>", (condition, conclusion)
    return ["(", parts[0], *(*(f" {connective} ", part) for part in parts[1:]), ")"]
