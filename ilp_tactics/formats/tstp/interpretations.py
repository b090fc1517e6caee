"""Substitution for function and predicate symbols, to translate between a prover's and ours."""

from collections import Counter
from collections.abc import Sequence

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Formula
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    instantiate_app,
    iter_subterms,
    list_variables,
)

type Interpretation = dict[Functor, App]
"""The value of each function or predicate, in which variable `i` stands for argument `i`."""


def interpret_literals(
    literals: Sequence[Literal], interpretation: Interpretation
) -> list[Literal]:
    if not interpretation:
        return list(literals)
    done: dict[Term, Term] = {}
    atoms: dict[Term, App] = {}
    for term in iter_subterms(literal.atom for literal in literals):
        if isinstance(term, App):
            args = tuple([done.get(arg, arg) for arg in term.args])
            value = interpretation.get((term.symbol, len(args)))
            done[term] = atoms[term] = (
                instantiate_app(value, args) if value else App(term.symbol, args)
            )
    return [Literal(positive, atoms[atom]) for positive, atom in literals]


def interpret_formula(formula: Formula, interpretation: Interpretation) -> Formula:
    def interpret_part(part: Formula) -> Recursion[Formula]:
        if isinstance(part, Literal):
            return interpret_literals([part], interpretation)[0]
        operands: list[Formula] = []
        for operand in part.parts:
            operands.append((yield interpret_part(operand)))
        return Compound(part.connective, operands, part.bound)

    return run_recursion(interpret_part(formula))


def find_lossy_functors(interpretation: Interpretation) -> set[Functor]:
    """Return the functors whose value ignores an argument, or shares its symbol with another."""
    counts = Counter(value.symbol for value in interpretation.values())
    return {
        functor
        for functor, value in interpretation.items()
        if counts[value.symbol] > 1 or len(list_variables([value])) < functor[1]
    }
