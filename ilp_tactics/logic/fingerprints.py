"""Clause fingerprints: canonical labelling by colour refinement, to match axioms across problems.

Two clauses have the same fingerprint if they differ only in the order of literals, the names of
variables, and the names and arguments of Skolem symbols. A fingerprint only finds a clause of the
problem at hand. It never makes two Skolem symbols equal.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.colour_refinement import rank_values, refine_colours
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import Term

type Hole = int | str
"""A variable or a Skolem symbol."""

_MAX_TIES_BROKEN = 50


class Fingerprint(NamedTuple):
    """`order` lists the indices of the clause's literals in the order that `text` has them."""

    text: str
    order: tuple[int, ...]


@lru_cache(maxsize=50_000)
def compute_fingerprint(clause: Clause) -> Fingerprint:
    skeletons = [_compute_skeleton(literal) for literal in clause.literals]
    holes = [holes for _, holes in skeletons]
    colours = rank_values({index: shape for index, (shape, _) in enumerate(skeletons)})
    colours = _refine_literal_colours(_refine_literal_colours(colours, holes), holes)
    numbers: dict[Hole, int] = {}
    order, parts = [], []
    for _, group in groupby(colours, colours.__getitem__):
        tied = list(group)
        while tied:
            index = tied[0]
            if 1 < len(tied) <= _MAX_TIES_BROKEN:
                index = min(tied, key=lambda i: [numbers.get(h, len(numbers)) for h in holes[i]])
            tied.remove(index)
            order.append(index)
            numbered = [numbers.setdefault(hole, len(numbers)) for hole in holes[index]]
            parts.append(f"{skeletons[index][0]}{numbered}")
    return Fingerprint("\n".join(parts), tuple(order))


def collect_predicates(literals: Iterable[Literal]) -> frozenset[tuple[bool, str]]:
    """Return the signed non-Skolem predicates: a cheap invariant of the fingerprint."""
    signed = ((positive, atom.symbol) for positive, atom in literals)
    return frozenset([pair for pair in signed if not is_skolem(pair[1])])


def _compute_skeleton(literal: Literal) -> tuple[str, list[Hole]]:
    """Return `literal` in prefix notation with its holes blank, and those holes."""
    shape = ["+" if literal.positive else "-"]
    holes: list[Hole] = []
    stack: list[Term] = [literal.atom]
    while stack:
        term = stack.pop()
        if isinstance(term, int):
            shape.append("_")
            holes.append(term)
        elif is_skolem(term.symbol):
            shape.append("$")
            holes.append(term.symbol)
        else:
            shape.append(f"{term.symbol}/{len(term.args)}")
            stack += term.args[::-1]
    return " ".join(shape), holes


def _refine_literal_colours(colours: dict[int, int], holes: list[list[Hole]]) -> dict[int, int]:
    """Split the colour classes of literal indices by the other occurrences of their `holes`."""
    if len(set(colours.values())) == len(colours):
        return colours
    edges = [(colours[index], own) for index, own in enumerate(holes)]
    kinds = refine_colours({hole: 0 for own in holes for hole in own}, edges)
    return rank_values({i: (c, *map(kinds.get, own)) for i, (c, own) in enumerate(edges)})
