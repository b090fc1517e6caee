"""Size-change termination analysis (Lee, Jones and Ben-Amram).

The size of a ground term is its number of symbols. Rules terminate if every infinite call sequence
implies an infinite descent in the size of some argument.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ilp_tactics.logic.clauses import Key
from ilp_tactics.logic.terms import Term
from ilp_tactics.tactics.analysis.modes import Call, Edge, Modes, count_occurrences
from ilp_tactics.tactics.programs import Measure

type Arcs = frozenset[tuple[int, int, bool]]
"""From an argument of the caller to one of the callee that is no larger; True if it is smaller."""
type Graph = tuple[Call, Call, Arcs]

_MAX_GRAPHS = 5000
_MAX_ARC_PAIRS = 1_000_000


def find_nonterminating(modes: Modes, measures: Sequence[Measure] | None = None) -> set[Key]:
    """Return the predicates not proved to terminate, using only `measures` if it is given."""
    allowed = None if measures is None else {m.key: m.arguments for m in measures}
    steps: dict[Call, set[Graph]] = defaultdict(set)
    for edge in find_recursive_edges(modes):
        steps[edge.caller].add((edge.caller, edge.callee, _compute_arcs(edge, allowed)))
    closure = {*graphs for graphs in steps.values()}
    pending, pair_count = list(closure), 0
    while pending:
        if len(closure) > _MAX_GRAPHS or pair_count > _MAX_ARC_PAIRS:
            return {key for key, _ in steps}
        source, middle, arcs = pending.pop()
        for _, target, following in steps[middle]:
            pair_count += len(arcs) * len(following)
            if (graph := (source, target, _compose_arcs(arcs, following))) not in closure:
                closure.add(graph)
                pending.append(graph)
    return {
        source[0]
        for source, target, arcs in closure
        if source == target
        and _compose_arcs(arcs, arcs) == arcs
        and not any(old == new and smaller for old, new, smaller in arcs)
    }


def find_measures(modes: Modes) -> tuple[Measure, ...] | None:
    """Return a minimal set of arguments that proves termination, or None if there is none."""
    if modes.ill_moded or find_nonterminating(modes):
        return None
    # Predicates that share no cycle are minimized apart, so that the time stays linear in them.
    edges = find_recursive_edges(modes)
    groups = {edge.caller[0]: [edge.caller[0]] for edge in edges}
    for edge in edges:
        if (first := groups[edge.caller[0]]) is not (second := groups[edge.callee[0]]):
            first += second
            groups.update(dict.fromkeys(second, first))
    components: dict[Key, Modes] = defaultdict(Modes)
    for edge in edges:
        component = components[groups[edge.caller[0]][0]]
        component.calls[edge.caller] = None
        component.edges.append(edge)
    measures = {key: Measure(key, tuple(range(key[2]))) for key in groups}
    for key, group in groups.items():
        for argument in reversed(range(key[2])):
            reduced = Measure(key, tuple(a for a in measures[key].arguments if a != argument))
            trial = [reduced if other == key else measures[other] for other in group]
            if not find_nonterminating(components[group[0]], trial):
                measures[key] = reduced
    return tuple(measures.values())


def find_recursive_edges(modes: Modes) -> list[Edge]:
    """Return the edges on cycles. Every certified run calls this, so it avoids slow imports."""
    callees: dict[Call, set[Call]] = defaultdict(set)
    for edge in modes.edges:
        callees[edge.caller].add(edge.callee)
    reachable: dict[Call, set[Call]] = {}
    for call in modes.calls:
        seen = reachable[call] = {call}
        frontier = seen
        while frontier := {callee for caller in frontier for callee in callees[caller]} - seen:
            seen |= frontier
    return [edge for edge in modes.edges if edge.caller in reachable[edge.callee]]


def _compute_arcs(edge: Edge, allowed: Mapping[Key, tuple[int, ...]] | None) -> Arcs:
    def list_measured_arguments(call: Call) -> list[int]:
        key, mode = call
        usable = range(len(mode)) if allowed is None else allowed.get(key, ())
        return [index for index, ground in enumerate(mode) if ground and index in usable]

    return frozenset(
        (old, new, shrinkage > 0)
        for old in list_measured_arguments(edge.caller)
        for new in list_measured_arguments(edge.callee)
        if (shrinkage := _compute_min_decrease(edge.head.args[old], edge.goal.args[new])) >= 0
    )


@lru_cache(maxsize=4096)
def _compute_min_decrease(before: Term, after: Term) -> int:
    """Return the least size decrease over all ground instances; negative if size may increase."""
    if count_occurrences(after) - count_occurrences(before):
        return -1
    return getattr(before, "size", 1) - getattr(after, "size", 1)


def _compose_arcs(first: Arcs, second: Arcs) -> Arcs:
    arcs = {(a, d, down or later) for a, b, down in first for c, d, later in second if b == c}
    return frozenset(arc for arc in arcs if arc[2] or (*arc[:2], True) not in arcs)
