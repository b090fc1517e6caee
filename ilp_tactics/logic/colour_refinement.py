"""Colour refinement (one-dimensional Weisfeiler-Leman) on hypergraphs with ordered edges."""

from collections.abc import Iterable, Mapping
from typing import Any


def rank_values[Key](values: Mapping[Key, Any]) -> dict[Key, int]:
    """Map each key to the dense rank of its value. The result is ordered by rank."""
    ranks: dict[Key, int] = {}
    rank, previous = -1, None
    for key in sorted(values, key=values.__getitem__):
        rank += values[key] != previous
        ranks[key], previous = rank, values[key]
    return ranks


def refine_colours[Vertex](
    colours: Mapping[Vertex, int], edges: Iterable[tuple[int, Iterable[Any]]]
) -> dict[Vertex, int]:
    """Run one round. An edge is its colour and its vertices; uncoloured vertices are ignored."""
    occurrences: dict[Vertex, list[tuple[int, int]]] = {vertex: [] for vertex in colours}
    for edge_colour, vertices in edges:
        for index, vertex in enumerate(vertices):
            if vertex in occurrences:
                occurrences[vertex].append((edge_colour, index))
    return rank_values({v: (colour, sorted(occurrences[v])) for v, colour in colours.items()})
