"""Conservative extensions: the formulas that a proof may introduce without deriving them.

- A definition, `![Xs]: (p(Xs) <=> F)`.
- A Skolem axiom, `![Xs]: ((?[Ys]: F) => F[Ys := f(Xs)])`.
- An instance of structural induction over a declared datatype; see `proofs.induction`.

Every model of the earlier clauses extends to such a formula, provided that its new symbols are
fresh. This module checks the form, and the kernel checks the freshness.
"""

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.logic.clauses import Literal, collect_symbols
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    collect_formula_symbols,
    get_free_variables,
    iter_subformulas,
    strip_quantifiers,
)
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.traces import IntroducedFormula
lazy from ilp_tactics.logic.many_sorted.sorts import Signature
lazy from ilp_tactics.proofs.induction import parse_induction, verify_induction


def verify_introduction(entry: IntroducedFormula, signature: Signature | None = None) -> set[str]:
    """Return the symbols that must be fresh, those from the clausification of `entry` included."""
    generated = collect_symbols(entry.clauses) - collect_formula_symbols(entry.formula)
    if induction := parse_induction(entry.formula):
        verify_induction(induction, signature)
        return generated
    universal, body = strip_quantifiers(entry.formula, Connective.FORALL)
    match body:
        case Compound(connective=Connective.IFF, parts=[Literal(True, atom), meaning]):
            defined: list[Term] = [atom]
        case Compound(
            connective=Connective.OR,
            parts=[Compound(connective=Connective.NOT, parts=[meaning]), instance],
        ):
            defined = list(find_skolem_terms(meaning, instance).values())
        case _:
            defined = []
    if not defined or not all(_is_generic_term(term, universal, meaning) for term in defined):
        raise InvalidProofError(
            "the formula is neither a definition, a Skolem axiom nor an induction"
        )
    symbols = {term.symbol for term in defined if isinstance(term, App)}
    if len(symbols) < len(defined) or symbols & collect_formula_symbols(meaning):
        raise InvalidProofError("an introduced symbol is defined twice, or in terms of itself")
    return symbols | generated


def _is_generic_term(term: Term, universal: list[int], meaning: Formula) -> bool:
    """Whether the arguments are distinct variables: of `universal`, all free in `meaning`."""
    if isinstance(term, int):
        return False
    arguments = set(term.args)
    return (
        len(arguments) == len(term.args)
        and arguments.issubset(universal)
        and arguments.issuperset(get_free_variables(meaning))
    )


def find_skolem_terms(existential: Formula, instance: Formula) -> dict[int, Term]:
    """Return the terms that `instance` has for the variables of `existential`, if it is one."""
    witnesses, body = strip_quantifiers(existential, Connective.EXISTS)
    # Quantifiers that `instance` still has are not Skolemized by this axiom.
    kept, instance = strip_quantifiers(instance, Connective.EXISTS)
    if len(kept) > len(witnesses):
        return {}
    skolemized = witnesses[: len(witnesses) - len(kept)]
    values: dict[int, Term] = {variable: variable for variable in get_free_variables(existential)}
    values.update(zip(witnesses[len(skolemized) :], kept, strict=True))
    patterns: list[Term] = []
    targets: list[Term] = []
    for left, right in zip(iter_subformulas(body), iter_subformulas(instance), strict=False):
        if _get_shape(left) != _get_shape(right):
            return {}
        if isinstance(left, Compound) and isinstance(right, Compound):
            values.update(zip(left.bound, right.bound, strict=True))
        elif isinstance(left, Literal) and isinstance(right, Literal):
            patterns.append(left.atom)
            targets.append(right.atom)
    matched = match_term(App("", tuple(patterns)), App("", tuple(targets)), values)
    return {} if matched is None else {v: matched[v] for v in skolemized if v in matched}


def _get_shape(formula: Formula) -> object:
    if isinstance(formula, Literal):
        return formula.positive
    return formula.connective, len(formula.parts), len(formula.bound)
