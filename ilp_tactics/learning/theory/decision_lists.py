"""Decision lists from proofs: for each predicate, which clause to use on which call.

A call is a positive example for the clause that the proof used, and a negative one for each other
clause whose head it unifies with. This follows Dolphin (Zelle and Mooney, 1993).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp_tactics.learning.theory.axioms.goal_order import order_goals
from ilp_tactics.learning.theory.axioms.space import HypothesisSpace
from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    is_rewrite,
    list_candidates,
    make_general_literal,
)
from ilp_tactics.learning.theory.guards import Call, add_guard, induce_guard
from ilp_tactics.learning.theory.state import Hypothesis, InducedGuard, LearningState
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.learning.theory.training_data import make_clause_key
from ilp_tactics.logic.clauses import Key, Literal, Role, Rule
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, instantiate_app, list_variables
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.proofs.replay import compute_substitutions
from ilp_tactics.proofs.traces import DerivedClause, Extension, Trace
from ilp_tactics.tactics.analysis.modes import Mode, get_input_variables, get_mode
from ilp_tactics.tactics.controls import CUT

type Uses = dict[CandidateClause, list[App]]
"""For each clause of one predicate, the atoms of the calls on which the proofs used it."""

_MAX_PROOF_STEPS = 5000
_MAX_EXAMPLES = 150
_MIN_EXAMPLES = 4
_EFFORT_PER_STEP = 500


def induce_decision_lists(state: LearningState) -> Iterator[Hypothesis]:
    """The clauses that the proofs use, guarded. A guard that decides a choice commits to it."""
    if (state.is_settled and not state.best.terminates) or not state.ablation.guards:
        return
    uses = _collect_uses(state)
    modes = _order_bodies(uses, state.problems[:20])
    if not any(sum(len(x) >= _MIN_EXAMPLES for x in group.values()) > 1 for group in uses.values()):
        return
    background = _list_background_clauses(state)
    lists = {
        key: _induce_list(uses[key], modes[key], state, background) for key in modes if key in uses
    }
    guards = tuple(*guards for _, guards, _ in lists.values())
    if guards:
        others = [x for x in background if x.rule.head.key not in lists]
        clauses = (*others, *(*clauses for clauses, _, _ in lists.values()))
        is_decided = all(is_decided for _, _, is_decided in lists.values()) and not state.data.facts
        program = replace(state.build_program(clauses), compiled=True)
        yield Hypothesis(program, clauses, is_decided, guards=guards)


def _collect_uses(state: LearningState) -> dict[Key, Uses]:
    """Equality is left to the rewrite rules."""
    candidates = {
        make_clause_key(axiom): [
            x for x in list_candidates(axiom, state.data.uses) if not x.rule.head.is_equality
        ]
        for axiom in state.data.axioms
    }
    uses: dict[Key, Uses] = defaultdict(lambda: defaultdict(list))
    for trace in state.traces:
        if trace.step_count <= _MAX_PROOF_STEPS:
            state.tester.spend_effort(_EFFORT_PER_STEP * trace.step_count)
            for goal, step in _iter_instantiated_goals(trace):
                head = Rule(step.clause.literals[step.literal]).head
                for candidate in candidates.get(make_clause_key(step.clause), ()):
                    if candidate.rule.head == head:
                        uses[goal.key][candidate].append(goal.atom)
                        break
    return uses


def _iter_instantiated_goals(trace: Trace) -> Iterator[tuple[Literal, Extension]]:
    for entry in trace.entries:
        if isinstance(entry, DerivedClause):
            values = compute_substitutions(entry.clause, entry.steps)
            for step, substitution in zip(entry.steps, values, strict=True):
                if isinstance(step, Extension) and step.clause.role is Role.AXIOM:
                    yield step.clause.literals[step.literal].substitute(substitution), step


def _order_bodies(uses: dict[Key, Uses], problems: Sequence[Problem]) -> dict[Key, Mode]:
    """Order the goals of the clauses in `uses` for their calls, and return the mode of each."""
    modes: dict[Key, Mode] = {}
    pending: list[tuple[Sequence[Literal], set[int]]] = [
        (problem.goals[-1].get_body(None), set()) for problem in problems if problem.goals
    ]
    candidates = [*group for group in uses.values()]
    while pending:
        goals, ground = pending.pop()
        for goal in goals:
            mode = tuple(
                map(
                    min,
                    get_mode(goal, ground),
                    modes.get(goal.key, get_mode(goal, ground)),
                    strict=True,
                )
            )
            ground.update(list_variables([goal.atom]))
            if mode != modes.get(goal.key):
                modes[goal.key] = mode
                if group := uses.get(goal.key):
                    ordered = order_goals(group, candidates, modes)
                    uses[goal.key] = dict(zip(ordered, group.values(), strict=True))
                    pending += [
                        (x.rule.body, get_input_variables(x.rule.head, mode)) for x in ordered
                    ]
    return modes


def _list_background_clauses(state: LearningState) -> Sequence[CandidateClause]:
    """Clauses that decide ground calls of the theory's predicates, and terminate."""
    heads = (
        x for axiom in state.data.axioms for x in axiom.literals if x.positive and not x.is_equality
    )
    goals = tuple(make_general_literal(key) for key in dict.fromkeys(head.key for head in heads))
    space = HypothesisSpace(replace(state.data, goals=goals), state.tester.spend_effort)
    rewrites = tuple(filter(is_rewrite, state.best.clauses))
    return space.add_terminating_clauses(rewrites, space.predicate_clauses)


def _induce_list(
    uses: Uses, mode: Mode, state: LearningState, background: Sequence[CandidateClause]
) -> tuple[list[CandidateClause], list[InducedGuard], bool]:
    """The ordered clauses, their guards, and whether these decide every choice."""
    remaining = {
        candidate: sample_evenly(
            list(dict.fromkeys(_hide_outputs(x, mode) for x in atoms)), _MAX_EXAMPLES
        )
        for candidate, atoms in sorted(uses.items(), key=lambda item: len(item[0].rule.body))
    }
    clauses, guards = [], []
    while remaining:
        for candidate, atoms in remaining.items():
            others = [*rivals for other, rivals in remaining.items() if other is not candidate]
            positives, negatives = _bind_calls(candidate, atoms), _bind_calls(candidate, others)
            if not negatives:
                clauses.append(candidate)
                break
            if min(len(positives), len(negatives)) >= _MIN_EXAMPLES and (
                tests := induce_guard(
                    [*positives.values()], [*negatives.values()], state, background
                )
            ):
                clauses.append(add_guard(candidate, [*tests, CUT]))
                examples = (
                    min(calls, key=lambda atom: atom.size) for calls in (positives, negatives)
                )
                guards.append(InducedGuard(candidate.rule, tests, *examples))
                break
        else:
            return [*clauses, *remaining], guards, False
        del remaining[candidate]
    known = [x.rule.head for x in uses]
    unseen = (x for x in background if x.rule.head.key == known[0].key and x.rule.head not in known)
    return [*clauses, *unseen], guards, True


def _hide_outputs(atom: App, mode: Mode) -> App:
    """The call as it is made: an argument that is not an input is a variable."""
    first = max(list_variables([atom]), default=-1) + 1
    pairs = enumerate(zip(atom.args, mode, strict=True), first)
    return App(
        atom.symbol, tuple(argument if is_input else index for index, (argument, is_input) in pairs)
    )


def _bind_calls(candidate: CandidateClause, atoms: Sequence[App]) -> dict[App, Call]:
    """The ground values that each of `atoms` gives to the head's variables, if it unifies."""
    calls: dict[App, Call] = {}
    rule = candidate.rule
    for atom in atoms:
        renamed = instantiate_app(
            atom, {x: x + rule.variable_count for x in list_variables([atom])}
        )
        if (values := unify_terms(rule.head.atom, renamed)) is not None:
            calls[atom] = {
                variable: value
                for variable, value in values.items()
                if variable < rule.variable_count and isinstance(value, App) and value.ground
            }
    return calls
