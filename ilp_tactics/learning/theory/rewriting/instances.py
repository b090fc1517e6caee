"""Random well-sorted instances of equations, and their shrinking, as in QuickCheck.

Innermost evaluation is compositional. So if it joins every instance of every axiom, the normal
forms are a model, and the program proves every ground equation that follows.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from networkx.utils import UnionFind

from ilp_tactics.learning.theory.rewriting.ordering import flatten_term, get_size
from ilp_tactics.learning.theory.rewriting.permutations import nest_terms
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    iter_subterms,
    list_functors,
    list_variables,
    substitute_term,
)
from ilp_tactics.logic.unification import unify_terms

_GENERATOR_COUNT = 4
_REPETITION_PROBABILITY = 0.2
_VALUE_SIZES = (1, 1, 1, 2, 2, 3, 3, 4, 5, 7)

type Sort = Hashable


class Instance(NamedTuple):
    """The unit `clause` with ground `values` for its variables."""

    clause: Clause
    values: tuple[Term, ...]

    @property
    def literal(self) -> Literal:
        return self.clause.literals[0].substitute(self.values)

    @property
    def size(self) -> int:
        return self.literal.atom.size


def make_generator(index: int) -> App:
    """A constant that no axiom mentions. Generators with a lower `index` are less in `@<`."""
    return App(f"$any{index:02}")


def make_generic_instance(clause: Clause) -> Instance:
    return Instance(clause, tuple(map(make_generator, range(clause.variable_count))))


class InstanceSampler:
    """Infers sorts from `axioms` and `goals`. A free constant in a goal adds generators."""

    def __init__(self, axioms: Sequence[Clause], goals: Sequence[Literal]) -> None:
        self._rng = Random(0)
        self._sorts = UnionFind()
        self._recent: dict[Sort, list[Term]] = defaultdict(list)
        for clause in (*axioms, *(Clause([goal]) for goal in goals)):
            self._unify_sorts(clause)
        constrained = list_functors(
            *literal.atom.args for clause in axioms for literal in clause.literals
        )
        self._symbols: dict[Sort, list[Functor]] = defaultdict(list)
        for symbol in constrained:
            self._symbols[self._sorts[symbol]].append(symbol)
        free = set(list_functors(*goal.atom.args for goal in goals)).difference(constrained)
        self._generated_sorts = {self._sorts[symbol] for symbol in free}

    def sample_instances(self, clause: Clause, count: int, scale: int = 1) -> list[Instance]:
        """At most `count` distinct instances. `scale` multiplies the sizes of the values."""
        sorts = [self._sorts[clause, variable] for variable in range(clause.variable_count)]
        rows = (self._sample_values(sorts, scale) for _ in range(count))
        return [Instance(clause, values) for values in dict.fromkeys(rows)]

    def _sample_values(self, sorts: Sequence[Sort], scale: int) -> tuple[Term, ...]:
        self._recent.clear()
        return tuple(self._sample_term(x, scale * self._rng.choice(_VALUE_SIZES)) for x in sorts)

    def _sample_term(self, sort: Sort, size: int) -> Term:
        """Some subterms are repeated within an instance, as non-linear rules need."""
        recent = self._recent[sort]
        if recent and self._rng.random() < _REPETITION_PROBABILITY:
            return self._rng.choice(recent)
        recent.append(term := self._sample_new_term(sort, size))
        return term

    def _sample_new_term(self, sort: Sort, size: int) -> Term:
        rng, symbols = self._rng, self._symbols[sort]
        functions = [symbol for symbol in symbols if 0 < symbol[1] < size]
        if functions:
            symbol = rng.choice(functions)
            cuts = [0, *sorted(rng.sample(range(1, size - 1), symbol[1] - 1)), size - 1]
            arguments = (
                self._sample_term(self._sorts[symbol, index], cuts[index + 1] - cuts[index])
                for index in range(symbol[1])
            )
            return App(symbol[0], tuple(arguments))
        constants = [name for name, arity in symbols if not arity]
        if not constants or (sort in self._generated_sorts and rng.random() < 0.8):
            # The minimum of two draws repeats generators, which non-linear rules need.
            return make_generator(min(rng.randrange(_GENERATOR_COUNT) for _ in range(2)))
        return App(rng.choice(constants))

    def _unify_sorts(self, clause: Clause) -> None:
        def get_sort(term: Term) -> Sort:
            return (clause, term) if isinstance(term, int) else get_functor(term)

        for literal in clause.literals:
            if literal.is_equality:
                self._sorts.union(*map(get_sort, literal.atom.args))
            for term in iter_subterms(literal.atom.args if literal.is_equality else [literal.atom]):
                if isinstance(term, App):
                    for index, argument in enumerate(term.args):
                        self._sorts.union((get_functor(term), index), get_sort(argument))


def iter_overlaps(clause: Clause, side: int, pattern: Term) -> Iterator[Instance]:
    """The instances of the equation `clause` in whose `side` a subterm is an instance of `pattern`.

    For the left sides of two rules these are the critical pairs, which random values seldom hit.
    """
    renamed = _shift_variables(pattern, clause.variable_count)
    for term in iter_subterms([clause.literals[0].atom.args[side]]):
        if isinstance(term, App) and (unifier := unify_terms(term, renamed)) is not None:
            yield _make_instance(clause, range(clause.variable_count), unifier)


def iter_operand_overlaps(associativity: Clause, first: App, second: App) -> Iterator[Instance]:
    """The critical pairs of two left sides with one AC root that share an operand.

    In `(P+S)+Q = P+(S+Q)`, `P+S` is an instance of `first`, and `S+Q` is one of `second`.
    """
    symbol = get_functor(first)
    shifted = _shift_variables(second, len(list_variables([first])))
    lefts, rights = flatten_term(first, symbol), flatten_term(shifted, symbol)
    for (i, left), (j, right) in product(enumerate(lefts), enumerate(rights)):
        if (unifier := unify_terms(left, right)) is not None:
            before, after = lefts[:i] + lefts[i + 1 :], rights[:j] + rights[j + 1 :]
            terms = [nest_terms(symbol, before), left, nest_terms(symbol, after)]
            yield _make_instance(associativity, terms, unifier)


def _shift_variables(term: Term, offset: int) -> Term:
    return substitute_term(term, {x: x + offset for x in list_variables([term])})


def _make_instance(clause: Clause, terms: Iterable[Term], unifier: dict[int, Term]) -> Instance:
    """The values are `terms` under `unifier`, with generators for the remaining variables."""
    values = [
        substitute_term(x, {v: unifier.get(v, v) for v in list_variables([x])}) for x in terms
    ]
    generators = {x: make_generator(index) for index, x in enumerate(list_variables(values))}
    return Instance(clause, tuple(substitute_term(value, generators) for value in values))


def list_shrunk_instances(instance: Instance) -> list[Instance]:
    """Smaller instances: one subterm is replaced, at one occurrence or at all of them."""
    holder = App("values", instance.values)
    unused = make_generator(_GENERATOR_COUNT + get_size(holder))
    smaller = [
        _replace_subterm(holder, old, new)
        for old in iter_subterms(instance.values)
        if isinstance(old, App) and old.args
        for new in (*old.args, unused)
    ]
    rows = (term.args for term in (*smaller, *_iter_single_replacements(holder)))
    shrunk = (Instance(instance.clause, values) for values in dict.fromkeys(rows))
    return sorted((other for other in shrunk if other.size < instance.size), key=lambda x: x.size)


def _replace_subterm(term: App, old: App, new: Term) -> App:
    arguments = (
        new
        if argument is old
        else _replace_subterm(argument, old, new)
        if isinstance(argument, App)
        else argument
        for argument in term.args
    )
    return App(term.symbol, tuple(arguments))


def _iter_single_replacements(term: App) -> Iterator[App]:
    for index, argument in enumerate(term.args):
        if isinstance(argument, App):
            for new in (*argument.args, *_iter_single_replacements(argument)):
                yield App(term.symbol, (*term.args[:index], new, *term.args[index + 1 :]))
