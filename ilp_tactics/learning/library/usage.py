"""Usage statistics of contrapositives in one proof, as plain data that workers can return."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause, Key, Literal
from ilp_tactics.logic.fingerprints import compute_fingerprint
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.terms import App
from ilp_tactics.logic.unification import can_unify_apart, is_generalization
from ilp_tactics.proofs.replay import iter_selected_goals
from ilp_tactics.proofs.traces import Extension, Trace
from ilp_tactics.tactics.schemas import Form, classify_contrapositive, is_equality_axiom

_MAX_SAMPLE_SIZE = 60


class Contrapositive(NamedTuple):
    """An axiom's fingerprint, and the index of the head in the fingerprint's order."""

    axiom: str
    head: int


class Usage(NamedTuple):
    """`fits` counts the goals that needed a rule and that the head unifies with.

    `form` is None for an axiom of equality. If the contrapositive was used, `text` is its clause
    with the head first, and `goal` is one that it closed, as it stood when selected.
    """

    contrapositive: Contrapositive
    form: Form | None
    fits: int
    uses: int
    name: str
    text: str
    goal: str


def collect_usage(trace: Trace) -> list[Usage]:
    goals: dict[Key, Counter[App]] = defaultdict(Counter)
    closed: dict[tuple[Clause, int], list[Literal]] = defaultdict(list)
    for goal, action in iter_selected_goals(trace):
        if isinstance(action, Extension) and len(action.clause.literals) > 1:
            goals[goal.key][goal.atom] += 1
            closed[action.clause, action.literal].append(goal)
    usages = []
    for clause in dict.fromkeys(trace.clauses + trace.unused):
        for head, literal in enumerate(clause.literals if len(clause.literals) > 1 else ()):
            if literal.key not in goals:
                continue
            candidates = goals[literal.key].items()
            if fits := sum(count for atom, count in candidates if _can_apply(literal.atom, atom)):
                closed_goals = closed.get((clause, head), ())
                texts = _format_example(clause, head, closed_goals[0]) if closed_goals else ("", "")
                key, form = _classify_contrapositive(clause, head)
                usages.append(Usage(key, form, fits, len(closed_goals), clause.name, *texts))
    return usages


def _can_apply(head: App, goal: App) -> bool:
    return is_generalization(head, goal) or (not goal.ground and can_unify_apart(head, goal))


@lru_cache(maxsize=50_000)
def _classify_contrapositive(clause: Clause, head: int) -> tuple[Contrapositive, Form | None]:
    text, order = compute_fingerprint(clause)
    form = None if is_equality_axiom(clause) else classify_contrapositive(clause, head)
    return Contrapositive(text, order.index(head)), form


def _format_example(clause: Clause, head: int, goal: Literal) -> tuple[str, str]:
    abbreviate = make_skolem_abbreviator()
    text = abbreviate(_format_head_first(clause, head))
    return text, abbreviate(goal.format()) if goal.atom.size <= _MAX_SAMPLE_SIZE else ""


@lru_cache(maxsize=20_000)
def _format_head_first(clause: Clause, head: int) -> str:
    return clause.get_contrapositive(head).to_clause().format()
