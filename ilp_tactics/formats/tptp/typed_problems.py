"""The sort check of a TFF problem. An undeclared symbol has arguments and a result of sort `$i`."""

from collections.abc import Callable, Mapping

from ilp_tactics.errors import InputError
from ilp_tactics.formats.tptp.typed_parser import INDIVIDUAL, Declaration
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, close_universally, iter_subformulas
from ilp_tactics.logic.many_sorted.relativization import SortedFormula, build_sorted_problem
from ilp_tactics.logic.many_sorted.sorts import (
    PREDICATE,
    Rank,
    Signature,
    Sort,
    SortError,
    SortInference,
)
from ilp_tactics.logic.problems import NamedFormula, Problem
from ilp_tactics.logic.terms import Functor, get_functor, list_functors

type ErrorFactory = Callable[[str, str], InputError]
"""Makes the error for a cause, at the line of a symbol within the current statement."""


class TypedProblemBuilder:
    def __init__(self) -> None:
        self._sorts: dict[Sort, None] = {}
        self._ranks: dict[Functor, Rank] = {}
        self._declared: dict[str, Rank] = {}
        self._formulas: list[SortedFormula] = []

    def add_declaration(self, declaration: Declaration, make_error: ErrorFactory) -> None:
        symbol, rank = declaration.symbol, declaration.rank
        if rank is None:
            self._sorts[symbol] = None
            return
        for sort in (*rank.arguments, rank.result):
            self._use_sort(sort, make_error)
        functor = symbol, len(rank.arguments)
        if rank != self._declared.setdefault(symbol, rank) or rank != self._ranks.get(
            functor, rank
        ):
            raise make_error(f"sort error: {symbol} has another type above", symbol)
        self._ranks[functor] = rank

    def add_formula(
        self, stated: NamedFormula, declared: Mapping[int, Sort] | None, make_error: ErrorFactory
    ) -> None:
        """`declared` has the sorts of the variables. It is None for FOF and CNF."""
        formula = close_universally(stated.formula)
        parts = list(iter_subformulas(formula))
        atoms = [part.atom for part in parts if isinstance(part, Literal)]
        variables = [*part.bound for part in parts if isinstance(part, Compound)]
        predicates = [get_functor(atom) for atom in atoms if atom.symbol != "="]
        for functor in predicates:
            self._use_symbol(functor, PREDICATE, make_error)
        for functor in list_functors([*atom.args for atom in atoms]):
            self._use_symbol(functor, INDIVIDUAL, make_error)
        inference = SortInference(self._ranks)
        for variable, sort in (
            dict.fromkeys(variables, INDIVIDUAL) if declared is None else declared
        ).items():
            self._use_sort(sort, make_error)
            inference.assign_sort(variable, sort)
        try:
            inference.add_atoms(atoms)
        except SortError as error:
            raise make_error(f"sort error: {error}", error.symbol) from None
        sorts = {variable: str(inference.find_sort((0, variable))) for variable in variables}
        self._formulas.append(
            SortedFormula(
                stated.name,
                stated.role,
                formula,
                sorts,
                stated.distinct_terms,
                stated.variable_names,
            )
        )

    def build_problem(self, name: str, digest: str) -> Problem:
        functions = tuple([(symbol, rank) for (symbol, _), rank in self._ranks.items()])
        signature = Signature(tuple(self._sorts) or (INDIVIDUAL,), (), functions)
        return build_sorted_problem(name, self._formulas, signature, digest)

    def _use_sort(self, sort: Sort, make_error: ErrorFactory) -> None:
        if sort == INDIVIDUAL:
            self._sorts[sort] = None
        elif sort != PREDICATE and sort not in self._sorts:
            raise make_error(f"sort error: the type {sort} is not declared", sort)

    def _use_symbol(self, functor: Functor, result: Sort, make_error: ErrorFactory) -> None:
        symbol, arity = functor
        if functor in self._ranks:
            return
        if symbol in self._declared:
            count = len(self._declared[symbol].arguments)
            raise make_error(f"sort error: {symbol} takes {count} arguments, not {arity}", symbol)
        self._ranks[functor] = Rank((INDIVIDUAL,) * arity, result)
        if arity or result == INDIVIDUAL:
            self._sorts[INDIVIDUAL] = None
