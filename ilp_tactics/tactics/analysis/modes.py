"""Mode analysis: abstract interpretation of argument groundness, starting from ground goals.

Rules are well moded if every success leaves its goal ground, and no head repeats a variable that
the call leaves unbound. Such rules never need the occurs check (Apt and Pellegrini).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables
from ilp_tactics.tactics.controls import (
    Binding,
    get_binding,
    get_branches,
    get_guard_goals,
    get_negated_goals,
    get_test,
)
from ilp_tactics.tactics.programs import GIVEN, is_helper, is_test

type Mode = tuple[bool, ...]
type Call = tuple[Key, Mode]

_MAX_CALLS = 2000


@dataclass(frozen=True)
class Edge:
    """A rule's head, called as `caller`, calls one of its goals as `callee`."""

    caller: Call
    callee: Call
    head: App
    goal: App


@dataclass
class Modes:
    calls: dict[Call, None] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    ill_moded: set[Key] = field(default_factory=set)

    def find_ground_arguments(self) -> dict[Key, Mode]:
        """Return, for each predicate, the arguments that are ground in every call."""
        weakest: dict[Key, Mode] = {}
        for key, mode in self.calls:
            weakest[key] = tuple(map(min, mode, weakest.get(key, mode), strict=True))
        return weakest


def analyze_modes(rules: Iterable[Rule], entries: Iterable[Call] | None = None) -> Modes:
    """Build the moded call graph. `entries` default to ground calls of non-helper predicates."""
    by_key: dict[Key, list[Rule]] = defaultdict(list)
    for rule in (rules := list(rules)):
        by_key[rule.head.key].append(rule)
    modes = Modes(dict.fromkeys(list_ground_calls(rules) if entries is None else entries))
    pending = list(modes.calls)
    while pending and len(modes.calls) < _MAX_CALLS:
        caller = pending.pop()
        for rule in by_key[caller[0]]:
            for edge in _list_call_edges(rule, caller, modes.ill_moded):
                modes.edges.append(edge)
                if edge.callee not in modes.calls:
                    modes.calls[edge.callee] = None
                    pending.append(edge.callee)
    modes.ill_moded.update(key for key, _ in pending)
    return modes


def list_ground_calls(rules: Iterable[Rule]) -> list[Call]:
    keys = dict.fromkeys(rule.head.key for rule in rules if not is_helper(rule.head))
    return [(key, (True,) * key[2]) for key in keys]


def get_mode(goal: Literal, ground: set[int]) -> Mode:
    return tuple(ground.issuperset(list_variables([arg])) for arg in goal.atom.args)


def get_input_variables(head: Literal, mode: Mode) -> set[int]:
    return set(list_variables(compress(head.atom.args, mode)))


def count_occurrences(term: Term) -> Counter[int]:
    """Return the number of occurrences of each variable in `term`."""
    counts: dict[Term, int] = Counter({term: 1})
    for node in reversed(list(iter_subterms([term], skip_ground=True))):
        for arg in () if isinstance(node, int) else node.args:
            counts[arg] += counts[node]
    return Counter({node: count for node, count in counts.items() if isinstance(node, int)})


def _list_call_edges(rule: Rule, caller: Call, ill_moded: set[Key]) -> list[Edge]:
    ground = get_input_variables(rule.head, caller[1])
    outputs = {v: n for v, n in count_occurrences(rule.head.atom).items() if v not in ground}
    if any(count > 1 for count in outputs.values()):
        ill_moded.add(caller[0])
    calls: list[tuple[Call, App]] = []
    on_success = _propagate_groundness(rule.body, ground, calls)
    if on_success is not None and not on_success.issuperset(outputs):
        ill_moded.add(caller[0])
    return [Edge(caller, callee, rule.head.atom, atom) for callee, atom in calls]


def _propagate_groundness(
    goals: Sequence[Literal], on_entry: set[int], calls: list[tuple[Call, App]]
) -> set[int] | None:
    """Return the variables that are ground once `goals` succeed, or None if they cannot succeed.

    Appends the calls that they may make to `calls`, those under a negation included.
    """
    ground = set(on_entry)
    for goal in goals:
        if not is_test(goal):
            if goal.atom.symbol != GIVEN:
                calls.append(((goal.key, get_mode(goal, ground)), goal.atom))
            ground.update(list_variables(goal.atom.args))
        elif test := get_test(goal):
            mode, binding = get_mode(Literal(True, test), ground), get_binding(goal)
            if test.symbol in ("fail", "false") or (test.symbol == "var" and all(mode)):
                return None
            if binding is Binding.GROUNDS_FIRST or (binding is Binding.UNIFIES and any(mode)):
                ground.update(list_variables(test.args))
        elif branches := get_branches(goal):
            results = [_propagate_groundness(branch.goals, ground, calls) for branch in branches]
            if not (successes := [result for result in results if result is not None]):
                return None
            ground = set.intersection(*successes)
        elif negated := get_negated_goals(goal):
            _propagate_groundness(negated, ground, calls)
        else:
            ground = _propagate_groundness(get_guard_goals(goal), ground, calls) or ground
    return ground
