"""Colour refinement: an order of symbols and equations independent of names, order and sides.

Symbols are coloured by arity, and then repeatedly by the positions at which they occur in
equations written with the colours so far. Symbols that keep one colour are, in all but contrived
cases, interchangeable, and then it does not matter which comes first.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ilp_tactics.limits import check_time
from ilp_tactics.logic.colour_refinement import rank_values, refine_colours
from ilp_tactics.logic.terms import Functor, Term

type Sides = tuple[Term, Term]
type FlatTerm = tuple[Functor | int, ...]
type Colours = dict[Functor, int]

# Each refinement reads all the equations. Past these many, ties fall to the order of the file.
_MAX_REFINEMENTS = 4
_MAX_TIES_BROKEN = 4


def flatten_terms(terms: Sequence[Term]) -> FlatTerm:
    """The symbols in preorder, with variables numbered as they come."""
    numbers: dict[int, int] = {}
    tokens: list[Functor | int] = []
    stack = list(terms)[::-1]
    while stack:
        term = stack.pop()
        if isinstance(term, int):
            tokens.append(numbers.setdefault(term, len(numbers)))
        else:
            tokens.append((term.symbol, len(term.args)))
            stack += term.args[::-1]
    return tuple(tokens)


def apply_colours(tokens: FlatTerm, colours: Mapping[Functor, int]) -> tuple[int, ...]:
    """The flat term in numbers. A symbol with no colour is known by where it first occurs."""
    uncoloured: dict[Functor, int] = {}
    return tuple(
        -1 - token
        if isinstance(token, int)
        else colours[token]
        if token in colours
        else uncoloured.setdefault(token, len(colours) + len(uncoloured) + (token[1] << 32))
        for token in tokens
    )


def is_swapped(sides: Sides, colours: Mapping[Functor, int]) -> bool:
    """Whether the canonical direction is from right to left."""
    return apply_colours(flatten_terms(sides[::-1]), colours) > apply_colours(
        flatten_terms(sides), colours
    )


def compute_symbol_colours(equations: Iterable[Sides]) -> Colours:
    """Symbols that occur differently in the equations get different colours."""
    flat_terms = _flatten_both_directions(equations)
    arities = {x: x[1] for tokens in flat_terms for x in tokens if not isinstance(x, int)}
    return _refine_until_stable(rank_values(arities), flat_terms)


def compute_symbol_order(
    colours: Colours, equations: Iterable[Sides], goals: Iterable[Sides]
) -> Colours:
    """A different number for each symbol. The goals decide between interchangeable ones."""
    if len(set(colours.values())) == len(colours):
        return colours
    flat_terms = _flatten_both_directions(equations)
    colours = _refine_once(colours, _flatten_both_directions(goals))
    for _ in range(_MAX_TIES_BROKEN):
        colours = _refine_until_stable(colours, flat_terms)
        counts = Counter(colours.values())
        tied = [symbol for symbol, colour in colours.items() if counts[colour] > 1]
        if not tied:
            break
        chosen = min(tied, key=colours.__getitem__)
        colours = rank_values({x: (colour, x != chosen) for x, colour in colours.items()})
    return {symbol: n for n, symbol in enumerate(sorted(colours, key=colours.__getitem__))}


def _flatten_both_directions(equations: Iterable[Sides]) -> list[FlatTerm]:
    return [
        flatten_terms(orientation) for sides in equations for orientation in (sides, sides[::-1])
    ]


def _refine_until_stable(colours: Colours, flat_terms: list[FlatTerm]) -> Colours:
    for _ in range(_MAX_REFINEMENTS):
        if len(set(colours.values())) == len(colours):
            break
        check_time()
        previous, colours = colours, _refine_once(colours, flat_terms)
        if colours == previous:
            break
    return colours


def _refine_once(colours: Colours, flat_terms: list[FlatTerm]) -> Colours:
    # The hash of a tuple of integers is the same in every process.
    shapes = [hash(tuple(n + len(t) for n in apply_colours(t, colours))) for t in flat_terms]
    return refine_colours(colours, zip(shapes, flat_terms, strict=True))
