"""Recognizing the axioms that define functions and predicates by cases on constructor patterns.

Evaluation gives a model only if the definitions are admissible: their cases agree, and their
recursion terminates by the size-change principle or is tail recursion (Manolios and Moore).
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import networkx

from ilp_tactics.limits import check_time
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables, substitute_term
from ilp_tactics.logic.unification import can_unify_apart, is_generalization, unify_terms
from ilp_tactics.search.induction.theorems import Theorem

type _SizeChange = tuple[str, str, frozenset[tuple[int, int, bool]]]
"""A caller, a callee, and for each argument that bounds another, whether it does so strictly."""


class Rule(NamedTuple):
    """Literal `index` of `theorem` as a rule: `head` rewrites to `value`, or else is a goal.

    `positive` is the sign of that goal, and `backward` means that `head` is a right side.
    """

    head: App
    value: Term | None
    positive: bool
    conditions: tuple[Literal, ...]
    theorem: Theorem
    literal: int
    backward: bool = False

    @property
    def calls(self) -> list[App]:
        """The applications in the value and in the conditions."""
        roots = [condition.atom for condition in self.conditions]
        terms = iter_subterms(roots if self.value is None else [self.value, *roots])
        return [term for term in terms if isinstance(term, App)]


type Definitions = Mapping[str, Sequence[Rule]]


def make_goal_rule(theorem: Theorem, index: int) -> Rule:
    positive, atom = theorem.literals[index]
    conditions = [~other for number, other in enumerate(theorem.literals) if number != index]
    return Rule(atom, None, positive, tuple(conditions), theorem, index)


def iter_rewrite_rules(theorem: Theorem, index: int) -> Iterator[Rule]:
    """Yield each direction of the equation at `index` whose left side has every variable."""
    literal = theorem.literals[index]
    if literal.positive and literal.is_equality:
        rule, count = make_goal_rule(theorem, index), _count_variables(theorem)
        for backward, (left, right) in enumerate([literal.atom.args, literal.atom.args[::-1]]):
            if isinstance(left, App) and len(list_variables([left])) == count:
                yield rule._replace(head=left, value=right, backward=bool(backward))


def find_definitions(
    axioms: Iterable[Theorem], constructors: Collection[str], declared: Sequence[str]
) -> tuple[dict[str, list[Rule]], list[Theorem]]:
    """Return the defining rules of each symbol, and the `axioms` that define nothing.

    Where a clause could define either of two symbols, it defines the one that has no rule for
    that case yet, and else the one that comes later in `declared`.
    """
    definitions: dict[str, list[Rule]] = defaultdict(list)
    others, ambiguous = [], []
    for axiom in axioms:
        check_time()
        match list(_iter_candidate_rules(axiom, constructors)):
            case []:
                others.append(axiom)
            case [rule]:
                definitions[rule.head.symbol].append(rule)
            case rules:
                ambiguous.append(rules)
    order = {symbol: index for index, symbol in enumerate(declared)}
    heads = {symbol: [rule.head for rule in rules] for symbol, rules in definitions.items()}

    def rank_rule(rule: Rule) -> tuple[bool, int, int]:
        check_time()
        is_new = not any(can_unify_apart(rule.head, h) for h in heads.get(rule.head.symbol, ()))
        return is_new, order.get(rule.head.symbol, -1), rule.head.size

    for rules in ambiguous:
        rule = max(rules, key=rank_rule)
        definitions[rule.head.symbol].append(rule)
    return dict(definitions), others


def _count_variables(theorem: Theorem) -> int:
    return len(list_variables([literal.atom for literal in theorem.literals]))


def _iter_candidate_rules(axiom: Theorem, constructors: Collection[str]) -> Iterator[Rule]:
    rules: list[Rule] = []
    for index, literal in enumerate(axiom.literals):
        if literal.is_equality:
            rules += iter_rewrite_rules(axiom, index)
        elif len(list_variables([literal.atom])) == _count_variables(axiom):
            rules.append(make_goal_rule(axiom, index))
    for rule in rules:
        inner = (term for term in iter_subterms(rule.head.args) if isinstance(term, App))
        if rule.head.symbol in constructors or any(t.symbol not in constructors for t in inner):
            continue
        # An instance of the head would be rewritten again, unless a condition stops it.
        is_guarded = len(rule.conditions) > (rule.value is None)
        if is_guarded or not any(is_generalization(rule.head, call) for call in rule.calls):
            yield rule


def build_call_graph(definitions: Definitions) -> networkx.DiGraph[str]:
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for symbol, rules in definitions.items():
        graph.add_node(symbol)
        graph.add_edges_from((symbol, call.symbol) for rule in rules for call in rule.calls)
    return graph


def is_admissible(definitions: Definitions) -> bool:
    """Whether some interpretation satisfies every rule, whatever the values that none gives."""
    for rules in definitions.values():
        if not all(_are_compatible(*pair) for pair in combinations(rules, 2)):
            return False
    for component in networkx.strongly_connected_components(build_call_graph(definitions)):
        rules = [*definitions.get(symbol, ()) for symbol in component]
        calls = [(rule, call) for rule in rules for call in rule.calls if call.symbol in component]
        if not all(_is_tail_call(*pair) for pair in calls) and not _is_terminating(calls):
            return False
    return True


def _are_compatible(first: Rule, second: Rule) -> bool:
    """Whether the rules agree, or have contradictory conditions, wherever both heads match."""
    check_time()
    offset = max(list_variables([first.head]), default=-1) + 1
    renaming = {variable: variable + offset for variable in list_variables([second.head])}
    unifier = unify_terms(first.head, substitute_term(second.head, renaming))
    if unifier is None:
        return True
    shifted = {variable: unifier[new] for variable, new in renaming.items()}
    conditions = {condition.substitute(unifier) for condition in first.conditions}
    conditions |= {condition.substitute(shifted) for condition in second.conditions}
    for condition in conditions:
        if condition.is_equality and not condition.positive and len({*condition.atom.args}) == 1:
            return True
        if ~condition in conditions or (condition.is_equality and ~condition.flip() in conditions):
            return True
    if first.value is None or second.value is None:
        return first.positive == second.positive
    return substitute_term(first.value, unifier) == substitute_term(second.value, shifted)


def _is_tail_call(rule: Rule, call: App) -> bool:
    return call is rule.value and call not in iter_subterms(c.atom for c in rule.conditions)


def _is_terminating(calls: Iterable[tuple[Rule, App]]) -> bool:
    """The size-change principle of Lee, Jones and Ben-Amram, for the subterm order."""
    steps: set[_SizeChange] = set()
    for rule, call in calls:
        arcs = {
            (source, target, argument != pattern)
            for source, pattern in enumerate(rule.head.args)
            for target, argument in enumerate(call.args)
            if argument in iter_subterms([pattern])
        }
        steps.add((rule.head.symbol, call.symbol, frozenset(arcs)))
    paths, pending = set(steps), list(steps)
    while pending:
        check_time()
        caller, callee, path_arcs = path = pending.pop()
        decreases = any(source == target and is_strict for source, target, is_strict in path_arcs)
        if caller == callee and not decreases and _compose_changes(path, path) == path:
            return False
        longer = {_compose_changes(path, step) for step in steps if step[0] == callee} - paths
        paths |= longer
        pending += longer
    return True


def _compose_changes(first: _SizeChange, second: _SizeChange) -> _SizeChange:
    arcs = {(a, d, x or y) for a, b, x in first[2] for c, d, y in second[2] if b == c}
    return first[0], second[1], frozenset(a for a in arcs if a[2] or (*a[:2], True) not in arcs)
