"""Reduction orderings for completion: the recursive path ordering, alone or after term size.

An associative and commutative (AC) symbol is flattened and has multiset status. Every other
symbol compares its arguments from left to right.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, permutations
from random import Random

from ilp_tactics.logic.clauses import Rule, make_equation
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, list_functors, list_variables
from ilp_tactics.tactics.analysis.modes import count_occurrences

type Equation = tuple[Term, Term]

MAX_TERM_SIZE = 60
"""The comparison recurses, so larger terms are left unordered."""

_MAX_PRECEDENCES = 120


@dataclass(frozen=True)
class TermOrdering:
    """`precedence` lists symbols from the greatest. With `by_size`, it only breaks ties of size."""

    precedence: tuple[Functor, ...]
    by_size: bool = False
    ac_symbols: frozenset[Functor] = frozenset()

    def orient_equation(self, left: Term, right: Term) -> Equation | None:
        """The sides with the greater first, or None if they are incomparable."""
        if max(get_size(left), get_size(right)) > MAX_TERM_SIZE:
            return None
        for greater, lesser in ((left, right), (right, left)):
            if self.by_size and get_size(greater) != get_size(lesser):
                is_duplicating = count_occurrences(lesser) - count_occurrences(greater)
                if get_size(greater) > get_size(lesser) and not is_duplicating:
                    return greater, lesser
            elif _is_path_greater(self, greater, lesser):
                return greater, lesser
        return None

    @cached_property
    def ranks(self) -> dict[Functor, int]:
        return {symbol: -index for index, symbol in enumerate(self.precedence)}


def get_size(term: Term) -> int:
    return 1 if isinstance(term, int) else term.size


def flatten_term(term: Term, symbol: Functor) -> list[Term]:
    """The operands of a nest of `symbol`, from left to right."""
    if isinstance(term, int) or get_functor(term) != symbol:
        return [term]
    return [*flatten_term(argument, symbol) for argument in term.args]


def rank_orderings(
    equations: Sequence[Equation], ac_symbols: Collection[Functor], preferred: Sequence[Equation]
) -> list[TermOrdering]:
    """Orderings by the `equations` left unoriented, then by the size of the left sides.

    `preferred` are rewrite rules that break ties, and suggest a precedence for many symbols.
    """
    groups: dict[tuple[tuple[Equation | None, ...], bool], list[TermOrdering]] = defaultdict(list)
    for precedence in _iter_precedences(equations, preferred):
        for by_size in (False, True):
            ordering = TermOrdering(precedence, by_size, frozenset(ac_symbols))
            groups[tuple(ordering.orient_equation(*x) for x in equations), by_size].append(ordering)
    costs: dict[TermOrdering, tuple[int, int, int, int]] = {}
    rules = set(preferred)
    roots = ([get_functor(side) for side in sides if isinstance(side, App)] for sides in equations)
    nesting = {pair[0] for pair in roots if pair[1:] and pair[0] == pair[1]}
    for (oriented, by_size), group in groups.items():
        lefts = [sides[0] for sides in oriented if sides and isinstance(sides[0], App)]
        weight = 2 * sum(map(get_size, lefts)) + len(set(map(get_functor, lefts)))
        agreement = sum(_rename_sides(sides) in rules for sides in oriented if sides)
        for rank, ordering in enumerate(
            _select_diverse(group, nesting)[: 1 if by_size else None], 2 * by_size
        ):
            costs[ordering] = oriented.count(None), weight, -agreement, rank
    return sorted(costs, key=costs.__getitem__)


def _select_diverse(group: Sequence[TermOrdering], nesting: set[Functor]) -> list[TermOrdering]:
    """Orderings that agree on the axioms can differ on lemmas, the first and the last the most.

    A `nesting` symbol, such as an associative one, gives the best normal forms if it is least.
    """
    heights = [min(map(ordering.ranks.__getitem__, nesting), default=0) for ordering in group]
    lowest = [x for x, height in zip(group, heights, strict=True) if height == min(heights)]
    return list(dict.fromkeys([lowest[0], lowest[-1], lowest[len(lowest) // 2], group[-1]]))


def _rename_sides(sides: Equation) -> tuple[Term, ...]:
    return Rule(make_equation(*sides)).head.atom.args


def _iter_precedences(
    equations: Sequence[Equation], preferred: Sequence[Equation]
) -> Iterator[tuple[Functor, ...]]:
    """Constants are least. Low arity is greatest in the first, as an inverse must be in a group."""
    symbols = list_functors(*sides for sides in equations)
    constants = [symbol for symbol in symbols if not symbol[1]]
    functions = sorted((symbol for symbol in symbols if symbol[1]), key=lambda symbol: symbol[1])
    count = max(2, min(_MAX_PRECEDENCES, 2000 // max(1, len(equations))))
    orders: list[Sequence[Functor]] = list(islice(permutations(functions), count + 1))
    if len(orders) > count:
        levels = _compute_call_levels(preferred)
        rng = Random(0)
        orders = [sorted(functions, key=lambda symbol: -levels[symbol])]
        orders += [rng.sample(functions, len(functions)) for _ in range(count - 1)]
    return ((*order, *constants) for order in orders)


def _compute_call_levels(rules: Sequence[Equation]) -> Counter[Functor]:
    """A level for each defined symbol that is above those of the symbols that its rules call."""
    levels: Counter[Functor] = Counter()
    calls = [
        (get_functor(left), list_functors([right]))
        for left, right in rules
        if isinstance(left, App)
    ]
    for _ in range(min(len(calls), 20)):
        for symbol, callees in calls:
            others = (levels[callee] for callee in callees if callee != symbol)
            levels[symbol] = max(levels[symbol], 1 + max(others, default=0))
    return levels


@lru_cache(maxsize=100_000)
def _is_path_greater(ordering: TermOrdering, left: Term, right: Term) -> bool:
    if isinstance(left, int) or left is right:
        return False
    if isinstance(right, int):
        return right in list_variables([left])
    lefts, rights = _list_operands(ordering, left), _list_operands(ordering, right)
    if any(operand == right or _is_path_greater(ordering, operand, right) for operand in lefts):
        return True
    symbol, other = get_functor(left), get_functor(right)
    if symbol == other and symbol in ordering.ac_symbols:
        only_left, only_right = Counter(lefts) - Counter(rights), Counter(rights) - Counter(lefts)
        return bool(only_left) and all(
            any(_is_path_greater(ordering, a, b) for a in only_left) for b in only_right
        )
    if symbol == other:
        first_difference = next((a, b) for a, b in zip(lefts, rights, strict=True) if a != b)
        is_greater = _is_path_greater(ordering, *first_difference)
    else:
        lowest = -len(ordering.precedence)
        is_greater = ordering.ranks.get(symbol, lowest) > ordering.ranks.get(other, lowest)
    return is_greater and all(_is_path_greater(ordering, left, operand) for operand in rights)


def _list_operands(ordering: TermOrdering, term: App) -> Sequence[Term]:
    symbol = get_functor(term)
    return flatten_term(term, symbol) if symbol in ordering.ac_symbols else term.args
