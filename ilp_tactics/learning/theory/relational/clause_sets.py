"""Clause sets for which termination is left to a strategy, and not shown by a certificate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations

from ilp_tactics.learning.specialize import get_source_name
from ilp_tactics.learning.theory.axioms.facts import FROM_FACTS, add_fact_lookups
from ilp_tactics.learning.theory.axioms.goal_order import order_goals
from ilp_tactics.learning.theory.axioms.orientation import orient_equations
from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    CandidateClause,
    count_recursive_goals,
    get_body_only_variables,
    is_rewrite,
    list_candidates,
    make_general_literal,
)
from ilp_tactics.learning.theory.relational.moded_order import ModedOrder
from ilp_tactics.learning.theory.state import LearningState
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Clause, Key, Literal
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import Functor, get_functor, list_functors, list_variables
from ilp_tactics.proofs.traces import Extension
from ilp_tactics.tactics.analysis.modes import Mode, Modes, analyze_modes, get_mode
from ilp_tactics.tactics.derivations import make_premises
from ilp_tactics.tactics.programs import GIVEN

type ClauseSet = tuple[CandidateClause, ...]

_COSTS_OF_LEAVING_OUT = (3.0, 100.0)
_MAX_MODE_ITERATIONS = 6


def iter_rewrite_sets(state: LearningState) -> Iterator[ClauseSet]:
    """Yield the likeliest orientations of the axioms, then the rules of the best hypothesis."""
    data, seen = state.data, []
    options = [
        [x for x in list_candidates(axiom, data.uses) if is_rewrite(x) and _is_applicable(x)]
        for axiom in data.axioms
    ]
    for cost in (*_COSTS_OF_LEAVING_OUT, None):
        if cost is None:
            rules = [x for x in state.best.clauses if is_rewrite(x) and FROM_FACTS not in x.sources]
        else:
            oriented = orient_equations(list(filter(None, options)), data, cost)
            rules = order_goals(oriented, oriented, {})
        if (heads := {x.rule.head for x in rules}) not in seen and (rules or cost):
            seen.append(heads)
            yield tuple(rules)


def select_reachable_clauses(data: TrainingData, rewrites: ClauseSet) -> ClauseSet:
    """Return each contrapositive that a goal can reach and whose body can succeed.

    Where the theory is Horn after renaming its predicates, this is that Horn program.
    """
    candidates = [x for axiom in data.axioms for x in list_candidates(axiom, data.uses)]
    candidates = add_fact_lookups([x for x in candidates if not is_rewrite(x)], data.facts)
    provable = {EQUATION}

    def can_succeed(candidate: CandidateClause) -> bool:
        return all(x.key in provable or x.atom.symbol == GIVEN for x in candidate.rule.body)

    while heads := {x.rule.head.key for x in candidates if can_succeed(x)} - provable:
        provable |= heads
    live = sorted(filter(can_succeed, candidates), key=count_recursive_goals)
    return order_by_modes(data, _select_called(data, (*rewrites, *live)))


def list_equality_clauses(data: TrainingData) -> ClauseSet:
    """Return the Horn axioms that conclude `X = Y` from other predicates, such as antisymmetry."""
    return tuple(
        _make_candidate(data, axiom, index)
        for axiom in data.axioms
        for index, literal in enumerate(axiom.literals)
        if literal.key == EQUATION
        and EQUATION in data.entries
        and not list_functors(literal.atom.args)
        and not any(x.positive or x.is_equality for x in axiom.literals if x is not literal)
    )


def select_decomposing_clauses(data: TrainingData, rewrites: ClauseSet) -> ClauseSet:
    """Return the contrapositives whose head is strictly maximal and has every variable.

    They unfold definitions, with goals of either sign. Literals are ordered by their predicates,
    a defined one above those that define it, and then by size.
    """
    levels = _compute_predicate_levels(data)
    selected = []
    for axiom in data.axioms:
        ranks = [(levels[get_functor(x.atom)], x.atom.size) for x in axiom.literals]
        if not ranks or ranks.count(max(ranks)) > 1:
            continue
        rule = (candidate := _make_candidate(data, axiom, ranks.index(max(ranks)))).rule
        is_rewrite_rule = is_rewrite(candidate) and list_functors(rule.head.atom.args)
        if not (get_body_only_variables(rule) or is_rewrite_rule):
            selected.append(candidate)
    return (*rewrites, *selected)


def add_all_fact_lookups(data: TrainingData, clause_set: ClauseSet) -> ClauseSet:
    """Let each predicate look up facts of both signs, as the cases of a split require.

    The lookups come last, so that the first atom at which a run is stuck is an innermost one.
    """
    literals = [*data.goals, *data.facts, *(*axiom.literals for axiom in data.axioms)]
    general = dict.fromkeys(make_general_literal(literal.key) for literal in literals)
    rules = [x for x in clause_set if FROM_FACTS not in x.sources]
    extended = add_fact_lookups(rules, [*general, *(~literal for literal in general)])
    return tuple(sorted(extended, key=lambda candidate: FROM_FACTS in candidate.sources))


def list_unused_axioms(data: TrainingData, clause_set: ClauseSet) -> list[Clause]:
    """Return the axioms with variables and several literals that give no clause of `clause_set`."""
    steps = (*(candidate.derivation or ()) for candidate in clause_set)
    used = {step.clause for step in steps if isinstance(step, Extension)}
    return [x for x in data.axioms if x.variable_count and len(x.literals) > 1 and x not in used]


def analyze_calls(data: TrainingData, clause_set: Iterable[CandidateClause]) -> Modes:
    """Return the calls that the training goals lead to, without regard to rewrite rules."""
    entries = dict.fromkeys((goal.key, get_mode(goal, set())) for goal in data.goals)
    rules = (x.rule for x in clause_set if not is_rewrite(x) or is_equality_clause(x))
    return analyze_modes(rules, entries)


def is_equality_clause(candidate: CandidateClause) -> bool:
    """Whether the head is an equation that no rewrite rule can have, as that of extensionality."""
    return is_rewrite(candidate) and isinstance(candidate.rule.head.atom.args[0], int)


def order_by_modes(data: TrainingData, clause_set: ClauseSet) -> ClauseSet:
    """Order each body for the weakest mode in which the ordered clauses call its predicate."""
    modes: dict[Key, Mode] = {}
    for goal in data.goals:
        mode = get_mode(goal, set())
        modes[goal.key] = tuple(map(min, mode, modes.get(goal.key, mode), strict=True))
    # Only the clauses of predicates with a known mode are analyzed, so none is in a default order.
    equality_clauses = list(filter(is_equality_clause, clause_set))
    rules = [candidate for candidate in clause_set if not is_equality_clause(candidate)]
    ordered, moded = clause_set, ModedOrder(clause_set)
    for _ in range(_MAX_MODE_ITERATIONS + len({x.rule.head.key for x in clause_set})):
        ordered = tuple(
            x
            if is_rewrite(x) or x.rule.head.key not in modes
            else moded.order_body(x, modes[x.rule.head.key])
            for x in (*order_goals(rules, rules, modes), *equality_clauses)
        )
        known = (x for x in ordered if x.rule.head.key in modes)
        previous, modes = modes, analyze_calls(data, known).find_ground_arguments()
        if modes == previous:
            break
    return ordered


def _make_candidate(data: TrainingData, axiom: Clause, index: int) -> CandidateClause:
    rule = axiom.get_contrapositive(index)
    derivation = (Extension(axiom, index), *make_premises(len(rule.body)))
    return CandidateClause(rule, (get_source_name(axiom),), data.uses[rule], derivation)


def _is_applicable(candidate: CandidateClause) -> bool:
    """Whether goals can match the left side, and no disequation constrains an unknown."""
    if any(is_skolem(symbol) for symbol, _ in list_functors(candidate.rule.head.atom.args[:1])):
        return False
    known = set(list_variables(candidate.rule.head.atom.args[:1]))
    negated = (goal.atom for goal in candidate.rule.body if goal.is_equality and not goal.positive)
    return known.issuperset(list_variables(negated))


def _select_called(data: TrainingData, clause_set: ClauseSet) -> ClauseSet:
    called = {EQUATION, *data.entries}
    while True:
        live = tuple(x for x in clause_set if x.rule.head.key in called)
        if not (new := {goal.key for x in live for goal in x.rule.body} - called):
            return live
        called |= new


def _compute_predicate_levels(data: TrainingData) -> dict[Functor, tuple[int, bool]]:
    """A predicate is above another that shares a clause and occurs twice or with a Skolem term."""
    below: dict[Functor, set[Functor]] = defaultdict(set)
    for axiom in data.axioms:
        groups: dict[Functor, list[Literal]] = defaultdict(list)
        for literal in axiom.literals:
            groups[get_functor(literal.atom)].append(literal)
        is_defining = {
            key: len(group) > 1 or any(is_skolem(s) for s, _ in list_functors([group[0].atom]))
            for key, group in groups.items()
        }
        for upper, lower in permutations(groups, 2):
            if is_defining[lower] and not is_defining[upper]:
                below[upper].add(lower)
    for reachable in list(below.values()):
        while new := {*below.get(key, ()) for key in reachable} - reachable:
            reachable |= new
    in_goals = {get_functor(goal.atom) for goal in data.goals}
    keys = (get_functor(x.atom) for axiom in data.axioms for x in axiom.literals)
    return {key: (len(below[key]), key in in_goals) for key in keys}
