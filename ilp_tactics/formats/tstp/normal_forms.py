"""Negation normal form and miniscoping. Equivalences are kept, so that sizes stay linear."""

from collections import defaultdict
from collections.abc import Iterable

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    get_free_variables,
    iter_subformulas,
    standardize_formula,
)
from ilp_tactics.logic.recursion import Recursion, run_recursion

_DUALS = {
    Connective.AND: Connective.OR,
    Connective.OR: Connective.AND,
    Connective.FORALL: Connective.EXISTS,
    Connective.EXISTS: Connective.FORALL,
}
_DISTRIBUTES_OVER = {Connective.FORALL: Connective.AND, Connective.EXISTS: Connective.OR}


def convert_to_nnf(formula: Formula, miniscope: bool = False) -> Formula:
    """Return an equivalent formula without `~`, and with nested `&` and `|` flattened."""

    def convert_part(part: Formula, positive: bool) -> Recursion[Formula]:
        if isinstance(part, Literal):
            return part if positive else ~part
        if part.connective is Connective.NOT:
            return (yield convert_part(part.parts[0], not positive))  # type: ignore[no-any-return]
        if part.connective is Connective.IFF:
            left = yield convert_part(part.parts[0], True)
            return Compound(Connective.IFF, [left, (yield convert_part(part.parts[1], positive))])
        connective = part.connective if positive else _DUALS[part.connective]
        operands: list[Formula] = []
        for operand in part.parts:
            operands.append((yield convert_part(operand, positive)))
        if not part.bound:
            return _join_formulas(connective, operands)
        if not miniscope:
            return Compound(connective, operands, part.bound)
        body = operands[0]
        for variable in reversed(part.bound):
            body = yield _push_quantifier(connective, variable, body)
        return body

    converted = run_recursion(convert_part(formula, True))
    return standardize_formula(converted) if miniscope else converted


def list_disjuncts(nnf: Formula) -> list[Literal] | None:
    """Return the literals of a formula in negation normal form, or None if it is no clause."""
    literals = []
    for part in iter_subformulas(nnf):
        if isinstance(part, Literal):
            literals.append(part)
        elif part.connective not in (Connective.OR, Connective.FORALL):
            return None
    return literals


def _join_formulas(connective: Connective, operands: Iterable[Formula]) -> Formula:
    parts: list[Formula] = []
    for operand in operands:
        is_nested = isinstance(operand, Compound) and operand.connective is connective
        parts += operand.parts if is_nested else [operand]  # type: ignore[union-attr]
    return parts[0] if len(parts) == 1 else Compound(connective, parts)


def _push_quantifier(quantifier: Connective, variable: int, body: Formula) -> Recursion[Formula]:
    """Give the quantifier the scope in which its Skolem function has the fewest arguments."""
    if variable not in get_free_variables(body):
        return body
    if isinstance(body, Literal) or body.connective not in (Connective.AND, Connective.OR):
        return Compound(quantifier, [body], [variable])
    parts: list[Formula] = []
    groups: dict[frozenset[int], list[Formula]] = defaultdict(list)
    distributes = body.connective is _DISTRIBUTES_OVER[quantifier]
    for part in body.parts:
        free = frozenset(get_free_variables(part))
        (groups[free if distributes else frozenset()] if variable in free else parts).append(part)
    for group in groups.values():
        if len(group) == 1:
            parts.append((yield _push_quantifier(quantifier, variable, group[0])))
        else:
            parts.append(Compound(quantifier, [Compound(body.connective, group)], [variable]))
    return _join_formulas(body.connective, parts)
