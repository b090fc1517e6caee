"""Clause ordering: more specific heads first, and otherwise more frequent clauses first.

That rule is not transitive, so it cannot be a comparator. The graph of strict specificity is
sorted topologically, with frequency as the tie-breaker.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations, product

import networkx

from ilp_tactics.logic.clauses import Key
from ilp_tactics.logic.terms import App, list_functors
from ilp_tactics.logic.unification import is_generalization
from ilp_tactics.tactics.listing import format_rule
from ilp_tactics.tactics.programs import ProgramClause


def order(clauses: Iterable[ProgramClause]) -> list[ProgramClause]:
    """Sort `clauses`. The result is independent of the input order."""
    ranked = sorted(
        clauses, key=lambda c: (-c.uses, len(c.rule.body), format_rule(c.rule), c.sources)
    )
    graph = build_specificity_graph(ranked)
    return [ranked[index] for index in networkx.lexicographical_topological_sort(graph)]


def build_specificity_graph(clauses: Sequence[ProgramClause]) -> networkx.DiGraph[int]:
    """Return a graph with an edge from each index to those with a strictly more general head."""
    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(range(len(clauses)))
    # Rules number their variables alike, so heads that are variants are one object.
    by_predicate: dict[Key, dict[App, list[int]]] = defaultdict(dict)
    for index, clause in enumerate(clauses):
        by_predicate[clause.rule.head.key].setdefault(clause.rule.head.atom, []).append(index)
    for indices in by_predicate.values():
        functors = {head: frozenset(list_functors([head])) for head in indices}
        for specific, general in permutations(indices, 2):
            if functors[general] <= functors[specific] and is_generalization(general, specific):
                graph.add_edges_from(product(indices[specific], indices[general]))
    return graph
