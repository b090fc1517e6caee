"""Many-sorted signatures with algebraic datatypes, and sort inference by union-find.

Terms and clauses carry no sorts. A variable has the sort that its positions require, and so have
the arguments and the result of a symbol that a clausification or a proof introduces.
"""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ilp_tactics.errors import IlpTacticsError
from ilp_tactics.logic.clauses import EQUALS, Clause
from ilp_tactics.logic.terms import App, Functor, Term, iter_subterms
from ilp_tactics.logic.text import abbreviate_term

type Sort = str
"""The name of a sort, spelled like a symbol."""

PREDICATE: Sort = "$o"
"""The result in the rank of a predicate. No term has this sort."""


class SortError(IlpTacticsError):
    """A term is ill-sorted, or its sort is not determined. `symbol` is where it shows."""

    def __init__(self, cause: str, symbol: str = "") -> None:
        super().__init__(cause)
        self.symbol = symbol


class Rank(NamedTuple):
    """The sorts of a symbol's arguments and of its result."""

    arguments: tuple[Sort, ...]
    result: Sort


class Constructor(NamedTuple):
    """`selectors[i]` returns argument `i`, which has the sort `arguments[i]`."""

    symbol: str
    arguments: tuple[Sort, ...] = ()
    selectors: tuple[str, ...] = ()


class Datatype(NamedTuple):
    """A sort whose values are the finite terms of its constructors."""

    sort: Sort
    constructors: tuple[Constructor, ...]


@dataclass(frozen=True)
class Signature:
    """The declarations of a problem. Every sort has a value.

    `sorts` are the uninterpreted sorts, and `functions` the symbols that no datatype declares.
    The other fields say where an input means more than its formulas do, so that a model of them
    may be no countermodel: `function_sorts` stand for function spaces, whose values `closures`
    construct, and `is_complete` is false if polymorphic axioms have further instances.
    """

    sorts: tuple[Sort, ...] = ()
    datatypes: tuple[Datatype, ...] = ()
    functions: tuple[tuple[str, Rank], ...] = ()
    function_sorts: tuple[Sort, ...] = field(default=(), compare=False)
    closures: tuple[str, ...] = field(default=(), compare=False)
    is_complete: bool = field(default=True, compare=False)

    @property
    def sort_names(self) -> tuple[Sort, ...]:
        return (*self.sorts, *(datatype.sort for datatype in self.datatypes))

    @property
    def is_first_order(self) -> bool:
        """Whether every model of a problem's clauses gives a model of the problem."""
        return self.is_complete and not self.datatypes and not self.function_sorts

    @cached_property
    def constructors(self) -> dict[Sort, tuple[Constructor, ...]]:
        return dict(self.datatypes)

    @cached_property
    def constructor_sorts(self) -> dict[Functor, Sort]:
        return {
            (constructor.symbol, len(constructor.arguments)): sort
            for sort, constructors in self.datatypes
            for constructor in constructors
        }

    @cached_property
    def ranks(self) -> dict[Functor, Rank]:
        """The rank of every symbol. Raises `SortError` if a sort or a symbol is declared twice."""
        declared = list(self.functions)
        for sort, constructors in self.datatypes:
            for symbol, arguments, selectors in constructors:
                declared.append((symbol, Rank(arguments, sort)))
                for selector, result in zip(selectors, arguments, strict=True):
                    declared.append((selector, Rank((sort,), result)))
        ranks = {(symbol, len(rank.arguments)): rank for symbol, rank in declared}
        sorts = {PREDICATE, *self.sort_names}
        if len(ranks) < len(declared) or len(sorts) <= len(self.sort_names):
            raise SortError("a sort or a symbol is declared twice")
        for symbol, (arguments, result) in declared:
            if PREDICATE in arguments or not sorts.issuperset((*arguments, result)):
                raise SortError(f"the rank of {symbol} has a sort that is not declared")
        return ranks


def merge_signatures(signatures: Iterable[Signature]) -> Signature | None:
    """Return the union of `signatures`, without those that contradict the ones before them."""
    merged: Signature | None = None
    for other in dict.fromkeys(signatures):
        known = merged or other
        union = Signature(
            **{
                name: tuple(dict.fromkeys(getattr(known, name) + getattr(other, name)))
                for name in ("sorts", "datatypes", "functions", "function_sorts", "closures")
            },
            is_complete=False,
        )
        with suppress(SortError):
            merged = union if union.ranks or not merged else merged
    return merged


class SortInference:
    """The most general assignment of sorts under which the atoms added so far are well-sorted.

    A sort that is not known yet is a key that is no string: `(scope, variable)`, or
    `(functor, index)` for a symbol without a rank, whose result has the last index.
    """

    def __init__(self, ranks: Mapping[Functor, Rank]) -> None:
        self._ranks = ranks
        self._parents: dict[Hashable, Hashable] = {}
        self.unranked: dict[Functor, tuple[tuple[Hashable, ...], Hashable]] = {}

    def assign_sort(self, variable: int, sort: Sort) -> None:
        """Fix the sort of a `variable` of scope 0 that no atom has mentioned yet."""
        self._parents[0, variable] = sort

    def add_atoms(self, atoms: Iterable[App], scope: int = 0) -> None:
        """Raise `SortError` if `atoms` are ill-sorted. Atoms of one `scope` share variables."""
        arguments: list[Term] = []
        sorts: dict[Term, Hashable] = {}
        atoms = list(dict.fromkeys(atoms))
        for atom in atoms:
            arguments += atom.args
        for term in iter_subterms(arguments):
            sorts[term] = (scope, term) if isinstance(term, int) else self._apply_rank(term, sorts)
        for atom in atoms:
            if atom.symbol == EQUALS and len(atom.args) == 2:
                self._merge_sorts(sorts[atom.args[0]], sorts[atom.args[1]], atom)
            else:
                self._merge_sorts(self._apply_rank(atom, sorts), PREDICATE, atom)
        for term, sort in sorts.items():
            if self.find_sort(sort) == PREDICATE:
                cause = f"the formula {abbreviate_term(term)} is used as a term"
                raise SortError(cause, getattr(term, "symbol", ""))

    def find_sort(self, key: Hashable) -> Hashable:
        """Return the sort of `key`, or else the representative of the keys that share its sort."""
        parents = self._parents
        while (parent := parents.get(key)) is not None:
            grandparent = parents.get(parent, parent)
            parents[key] = grandparent
            key = grandparent
        return key

    def _apply_rank(self, term: App, sorts: Mapping[Term, Hashable]) -> Hashable:
        functor = term.symbol, len(term.args)
        rank = self._ranks.get(functor) or self.unranked.get(functor)
        if rank is None:
            *arguments, result = [(functor, index) for index in range(len(term.args) + 1)]
            rank = self.unranked[functor] = tuple(arguments), result
        for argument, expected in zip(term.args, rank[0], strict=True):
            if sorts[argument] != expected:
                self._merge_sorts(sorts[argument], expected, term)
        return rank[1]

    def _merge_sorts(self, first: Hashable, second: Hashable, context: App) -> None:
        first, second = self.find_sort(first), self.find_sort(second)
        if first == second:
            return
        if not isinstance(first, str):
            self._parents[first] = second
        elif not isinstance(second, str):
            self._parents[second] = first
        else:
            cause = f"{abbreviate_term(context)} has the sort {first} where {second} is expected"
            raise SortError(cause, context.symbol)


def infer_ranks(
    ranks: Mapping[Functor, Rank], clauses: Iterable[Clause], default: Sort | None = None
) -> dict[Functor, Rank]:
    """Return the ranks of the symbols of `clauses` that `ranks` lacks.

    Raises `SortError` unless `clauses` are well-sorted and determine the sort of every variable.
    If `default` is given, it is the sort of whatever they do not determine.
    """
    inference = SortInference(ranks)
    clauses = list(clauses)
    for scope, clause in enumerate(clauses):
        inference.add_atoms([literal.atom for literal in clause.literals], scope)

    def get_sort(key: Hashable, owner: object) -> Sort:
        if isinstance(sort := inference.find_sort(key), str):
            return sort
        if default is None:
            raise SortError(f"the sorts in {owner} are not determined")
        return default

    for scope, clause in enumerate(clauses):
        for variable in range(clause.variable_count):
            get_sort((scope, variable), clause)
    return {
        functor: Rank(
            tuple([get_sort(key, functor[0]) for key in arguments]), get_sort(result, functor[0])
        )
        for functor, (arguments, result) in inference.unranked.items()
    }


def infer_variable_sorts(ranks: Mapping[Functor, Rank], atoms: Iterable[App]) -> dict[int, Sort]:
    """Return the sort of each variable of `atoms` whose sort they determine."""
    inference = SortInference(ranks)
    inference.add_atoms(atoms := list(atoms))
    variables = (term for term in iter_subterms(atoms, skip_ground=True) if isinstance(term, int))
    return {v: sort for v in variables if isinstance(sort := inference.find_sort((0, v)), str)}
