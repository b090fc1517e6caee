"""Instances of structural induction, for a unary predicate `p` over a declared datatype:

    (![Vs]: (p(H1) & ... => p(Pattern))) & ...  =>  ![X]: p(X)

The patterns are linear constructor terms that cover the datatype, and each hypothesis is a strict
subterm of its pattern. Values are finite terms, so the subterm order is well-founded. Any other
property is first given a name by a definition.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.limits import check_time
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    close_universally,
    negate_formula,
    strip_quantifiers,
)
from ilp_tactics.logic.many_sorted.sorts import Signature
from ilp_tactics.logic.terms import App, Term, get_functor, iter_subterms


class InductionCase(NamedTuple):
    """The property of `pattern` follows from that of each of `hypotheses`."""

    pattern: Term
    hypotheses: tuple[Term, ...]


class InductionInstance(NamedTuple):
    predicate: str
    cases: tuple[InductionCase, ...]

    def apply_predicate(self, term: Term) -> Literal:
        return Literal(True, App(self.predicate, (term,)))

    def to_formula(self) -> Formula:
        cases = [
            Compound(
                Connective.OR,
                [*(~self.apply_predicate(h) for h in hypotheses), self.apply_predicate(pattern)],
            )
            for pattern, hypotheses in self.cases
        ]
        premise = Compound(Connective.AND, map(close_universally, cases))
        conclusion = close_universally(self.apply_predicate(0))
        return Compound(Connective.OR, [negate_formula(premise), conclusion])


def parse_induction(formula: Formula) -> InductionInstance | None:
    """Return the instance whose `to_formula` gives `formula`, if there is one. It is unverified."""
    match formula:
        case Compound(
            connective=Connective.OR,
            parts=[
                negated,
                Compound(
                    connective=Connective.FORALL,
                    parts=[Literal(True, App(symbol=predicate, args=[int()]))],
                ),
            ],
        ) if not formula.free:
            pass
        case _:
            return None
    if isinstance(negated, Compound) and negated.connective is not Connective.NOT:
        return None
    premise = ~negated if isinstance(negated, Literal) else negated.parts[0]
    cases = []
    for case in list_operands(premise, Connective.AND):
        literals = list_operands(strip_quantifiers(case, Connective.FORALL)[1], Connective.OR)
        terms = [
            literal.atom.args[0]
            for index, literal in enumerate(literals, 1)
            if isinstance(literal, Literal)
            and literal.key == (index == len(literals), predicate, 1)
        ]
        if not terms or len(terms) < len(literals):
            return None
        cases.append(InductionCase(terms[-1], tuple(terms[:-1])))
    return InductionInstance(predicate, tuple(cases))


def verify_induction(instance: InductionInstance, signature: Signature | None) -> None:
    """Raise `InvalidProofError` unless `instance` is valid. The caller checks its sorts."""
    if signature is None or not signature.datatypes:
        raise InvalidProofError("induction needs a declared datatype, and the problem has none")
    for pattern, hypotheses in instance.cases:
        subterms = set(iter_subterms([pattern]))
        compound = [term for term in subterms if isinstance(term, App)]
        if any(get_functor(term) not in signature.constructor_sorts for term in compound):
            raise InvalidProofError(f"the pattern {pattern} is not a constructor term")
        occurrences = [
            argument
            for term in compound
            for argument in term.args
            if isinstance(argument, int) or not argument.ground
        ]
        if len(set(occurrences)) < len(occurrences):
            raise InvalidProofError(f"the pattern {pattern} repeats a variable")
        if pattern in hypotheses or not subterms.issuperset(hypotheses):
            raise InvalidProofError(f"a hypothesis is not a strict subterm of {pattern}")
    if not _is_exhaustive([case.pattern for case in instance.cases], signature):
        raise InvalidProofError("the patterns of the induction do not cover the datatype")


def list_operands(formula: Formula, connective: Connective) -> Sequence[Formula]:
    if isinstance(formula, Compound) and formula.connective is connective:
        return formula.parts
    return [formula]


def _is_exhaustive(patterns: Sequence[Term], signature: Signature) -> bool:
    """Maranget's test: split the first column of a matrix of patterns by its constructors."""
    matrices: list[list[tuple[Term, ...]]] = [[(pattern,) for pattern in patterns]]
    while matrices:
        check_time()
        if not (rows := matrices.pop()):
            return False
        if not rows[0]:
            continue
        head = next((row[0] for row in rows if isinstance(row[0], App)), None)
        if head is None:
            matrices.append([row[1:] for row in rows])
            continue
        sort = signature.constructor_sorts[get_functor(head)]
        for symbol, arguments, _ in signature.constructors[sort]:
            matrices.append(
                [
                    (*((0,) * len(arguments) if isinstance(first, int) else first.args), *rest)
                    for first, *rest in rows
                    if isinstance(first, int) or get_functor(first) == (symbol, len(arguments))
                ]
            )
    return True
