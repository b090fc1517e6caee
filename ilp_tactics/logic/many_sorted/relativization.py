"""From sorted formulas to a problem whose clauses may be searched without their sorts.

Erasing sorts is unsound if an axiom bounds the size of a sort, as `![X:s]: (X = a | X = b)` does.
Such a variable gets a guard, `is_s(X)`, and axioms say that the guard holds for every term of its
sort. This is the featherweight guard encoding of Blanchette, Böhme, Popescu and Smallbone (2013).
It only spares the provers ill-sorted proofs: the kernel checks sorts in any case.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ilp_tactics.logic.clauses import Literal, Role
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    standardize_formula,
)
from ilp_tactics.logic.many_sorted.sorts import (
    PREDICATE,
    Rank,
    Signature,
    Sort,
    SortError,
    infer_ranks,
)
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, Problem, build_problem
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, list_variables, make_most_general
from ilp_tactics.logic.text import quote_name, unquote_symbol


class SortedFormula(NamedTuple):
    """A closed formula with the sorts of its variables."""

    name: str
    role: str
    formula: Formula
    variable_sorts: Mapping[int, Sort]
    distinct_terms: list[App] | None = None
    variable_names: tuple[str, ...] = ()

    def to_named_formula(self, formula: Formula) -> NamedFormula:
        standard = standardize_formula(formula)
        return NamedFormula(
            self.name, self.role, standard, self.distinct_terms, self.variable_names
        )


def build_sorted_problem(
    name: str, formulas: Sequence[SortedFormula], signature: Signature, digest: str | None = None
) -> Problem:
    """Clausify `formulas`, with guards where a sort is bounded or the clauses would lose a sort.

    Datatypes bound sorts by themselves, so a problem with datatypes gets only the second kind.
    """
    named = [stated.to_named_formula(stated.formula) for stated in formulas]
    problem = replace(build_problem(name, named, signature), digest=digest)
    if len(signature.sort_names) < 2:
        return problem
    guarded = [set() if signature.datatypes else _find_naked_variables(f) for f in formulas]
    try:
        problem.ranks  # noqa: B018  (raises SortError)
    except SortError:
        for variables, original, plain in zip(guarded, formulas, named, strict=True):
            try:
                infer_ranks(signature.ranks, plain.clauses)
            except SortError:
                variables |= {*part.bound for part, _ in _iter_parts(original)}
    if not any(guarded):
        return problem
    sorts = {f.variable_sorts[v] for f, some in zip(formulas, guarded, strict=True) for v in some}
    guards = _create_guards(sorted(sorts), signature)
    named = [_guard_formula(f, some, guards) for f, some in zip(formulas, guarded, strict=True)]
    functions = [(guard, Rank((sort,), PREDICATE)) for sort, guard in guards.items()]
    extended = replace(signature, functions=(*signature.functions, *functions))
    problem = build_problem(name, [*named, *_iter_typing_axioms(signature, guards)], extended)
    return replace(problem, digest=digest)


def _iter_parts(stated: SortedFormula) -> Iterator[tuple[Compound, bool | None]]:
    """Yield each compound subformula with its polarity in a refutation; None is both."""
    root = Compound(Connective.AND, [stated.formula])
    stack: list[tuple[Compound, bool | None]] = [(root, stated.role != CONJECTURE)]
    while stack:
        yield (entry := stack.pop())
        polarity = _get_operand_polarity(*entry)
        stack += [(part, polarity) for part in entry[0].parts if isinstance(part, Compound)]


def _get_operand_polarity(formula: Compound, polarity: bool | None) -> bool | None:
    if polarity is None or formula.connective is Connective.IFF:
        return None
    return polarity != (formula.connective is Connective.NOT)


def _collect_variables(stated: SortedFormula, quantifier: Connective) -> set[int]:
    """Return the variables that `quantifier` binds once negations are pushed inward."""
    return {
        *part.bound
        for part, polarity in _iter_parts(stated)
        if polarity is None or polarity == (part.connective is quantifier)
    }


def _find_naked_variables(stated: SortedFormula) -> set[int]:
    """Return the universal variables that are one side of a positive equation."""
    naked = {
        side
        for part, polarity in _iter_parts(stated)
        for literal in part.parts
        if isinstance(literal, Literal) and literal.is_equality
        if _get_operand_polarity(part, polarity) in (None, literal.positive)
        for side, other in (literal.atom.args, literal.atom.args[::-1])
        if isinstance(side, int) and side not in list_variables([other])
    }
    return naked and naked & _collect_variables(stated, Connective.FORALL)


def _create_guards(sorts: Sequence[Sort], signature: Signature) -> dict[Sort, str]:
    taken = {symbol for symbol, _ in signature.ranks}
    guards = {}
    for sort in sorts:
        name = f"is_{unquote_symbol(sort).removeprefix('$')}"
        while quote_name(name) in taken:
            name += "_"
        guards[sort] = quote_name(name)
        taken.add(guards[sort])
    return guards


def _guard_formula(
    stated: SortedFormula, variables: Collection[int], guards: Mapping[Sort, str]
) -> NamedFormula:
    """Guard `variables`, and the existential ones, whose Skolem terms have no typing axiom."""
    sorts = stated.variable_sorts
    existential = _collect_variables(stated, Connective.EXISTS)
    guarded = {*variables, *(variable for variable in existential if sorts[variable] in guards)}

    def visit_formula(formula: Formula) -> Recursion[Formula]:
        if isinstance(formula, Literal):
            return formula
        parts: list[Formula] = []
        for part in formula.parts:
            parts.append((yield visit_formula(part)))
        exists = formula.connective is Connective.EXISTS
        if bound := [variable for variable in formula.bound if variable in guarded]:
            tests = [Literal(exists, App(guards[sorts[v]], (v,))) for v in bound]
            parts = [Compound(Connective.AND if exists else Connective.OR, [*tests, *parts])]
        return Compound(formula.connective, parts, formula.bound)

    return stated.to_named_formula(run_recursion(visit_formula(stated.formula)))


def _iter_typing_axioms(signature: Signature, guards: Mapping[Sort, str]) -> Iterator[NamedFormula]:
    inhabited = set()
    for functor, rank in signature.ranks.items():
        if rank.result in guards:
            typing = Literal(True, App(guards[rank.result], (make_most_general(*functor),)))
            name = f"sort of {unquote_symbol(functor[0])}"
            yield NamedFormula(name, Role.AXIOM, standardize_formula(typing))
            inhabited.add(rank.result)
    for sort, guard in guards.items():
        if sort not in inhabited:
            witness = Compound(Connective.EXISTS, [Literal(True, App(guard, (0,)))], [0])
            yield NamedFormula(f"{unquote_symbol(sort)} is not empty", Role.AXIOM, witness)
