"""The first-order axioms of datatypes: distinctness, injectivity, selection and exhaustiveness.

No axiom gives the value of a selector on another constructor. Induction is in `proofs.induction`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from ilp_tactics.logic.clauses import Clause, make_equation
from ilp_tactics.logic.many_sorted.sorts import Constructor, Datatype, Rank, Signature, Sort
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, make_most_general

_MAX_LISTED_CONSTRUCTORS = 100  # distinctness takes a quadratic number of clauses


def make_distinctness_axiom(first: Functor, second: Functor) -> Clause:
    """`c(X...) != d(Y...)`"""
    sides = make_most_general(*first), make_most_general(*second, first[1])
    return Clause([~make_equation(*sides)], f"distinctness of {first[0]} and {second[0]}")


def make_injectivity_axiom(constructor: Functor, index: int) -> Clause:
    """`Xi = Yi :- c(X...) = c(Y...)`"""
    symbol, arity = constructor
    sides = make_most_general(symbol, arity), make_most_general(symbol, arity, arity)
    literals = [make_equation(index, arity + index), ~make_equation(*sides)]
    return Clause(literals, f"injectivity of {symbol}")


def make_selector_axiom(constructor: Constructor, index: int) -> Clause:
    """`selector(c(X...)) = Xi`"""
    selector = constructor.selectors[index]
    value = make_most_general(constructor.symbol, len(constructor.arguments))
    return Clause([make_equation(App(selector, (value,)), index)], f"definition of {selector}")


def make_exhaustiveness_axiom(datatype: Datatype, term: Term = 0) -> Clause:
    """`term = c(selector(term), ...) | ...`, with a literal for each constructor."""
    cases = [
        App(symbol, tuple([App(selector, (term,)) for selector in selectors]))
        for symbol, _, selectors in datatype.constructors
    ]
    return Clause([make_equation(term, c) for c in cases], f"exhaustiveness of {datatype.sort}")


def is_datatype_axiom(clause: Clause, signature: Signature) -> bool:
    """Whether one of the functions above makes `clause` for a datatype of `signature`."""
    if not (clause.literals and clause.literals[-1].is_equality):
        return False
    sorts = signature.constructor_sorts
    left, right = clause.literals[-1].atom.args
    if isinstance(right, int):
        inner = left.args[0] if isinstance(left, App) and left.args else None
        if not isinstance(inner, App) or (sort := sorts.get(get_functor(inner))) is None:
            return False
        return any(
            clause == make_selector_axiom(constructor, right)
            for constructor in signature.constructors[sort]
            if constructor.symbol == inner.symbol and right < len(constructor.selectors)
        )
    if (sort := sorts.get(second := get_functor(right))) is None:
        return False
    if clause.literals[-1].positive:
        return clause == make_exhaustiveness_axiom(
            Datatype(sort, signature.constructors[sort]), left
        )
    if isinstance(left, int) or sorts.get(first := get_functor(left)) != sort:
        return False
    if first != second:
        return clause == make_distinctness_axiom(first, second)
    return any(clause == make_injectivity_axiom(first, index) for index in range(first[1]))


def iter_datatype_axioms(
    signature: Signature, ranks: Mapping[Functor, Rank], occurring: Collection[Functor]
) -> Iterator[Clause]:
    """Yield the axioms that a first-order search needs for the symbols in `occurring`.

    Exhaustiveness is stated for the terms of each function and not for a variable, so it cannot
    unify with an equation of another sort.
    """
    functions: dict[Sort, list[Functor]] = defaultdict(list)
    for functor in occurring:
        if functor in ranks and functor not in signature.constructor_sorts:
            functions[ranks[functor].result].append(functor)
    for datatype in signature.datatypes:
        functors = [(c.symbol, len(c.arguments)) for c in datatype.constructors]
        selectors = [*constructor.selectors for constructor in datatype.constructors]
        if not selectors or any((selector, 1) in occurring for selector in selectors):
            for functor in functions[datatype.sort]:
                if functor[0] not in selectors:
                    yield make_exhaustiveness_axiom(datatype, make_most_general(*functor))
            for constructor in datatype.constructors:
                for index in range(len(constructor.selectors)):
                    yield make_selector_axiom(constructor, index)
        if len(functors) > _MAX_LISTED_CONSTRUCTORS:
            functors = [f for f in functors if f in occurring][:_MAX_LISTED_CONSTRUCTORS]
        yield from (make_distinctness_axiom(*pair) for pair in combinations(functors, 2))
        for functor in functors:
            if functor in occurring and functor[1] <= _MAX_LISTED_CONSTRUCTORS:
                yield from (make_injectivity_axiom(functor, index) for index in range(functor[1]))


def find_base_constructors(datatypes: Sequence[Datatype]) -> dict[Sort, Constructor]:
    """Return for each datatype the constructor of a value of least depth, if it has a value."""
    sorts = {datatype.sort for datatype in datatypes}
    waiting: dict[Sort, list[tuple[Sort, Constructor, set[Sort]]]] = defaultdict(list)
    ready: list[tuple[Sort, Constructor]] = []
    for sort, constructors in datatypes:
        for constructor in constructors:
            missing = sorts.intersection(constructor.arguments)
            for argument in missing:
                waiting[argument].append((sort, constructor, missing))
            if not missing:
                ready.append((sort, constructor))
    bases: dict[Sort, Constructor] = {}
    for sort, constructor in ready:  # breadth first: the loop appends to `ready`
        if sort not in bases:
            bases[sort] = constructor
            for user, candidate, missing in waiting[sort]:
                missing.remove(sort)
                if not missing:
                    ready.append((user, candidate))
    return bases
