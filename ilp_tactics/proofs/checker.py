"""The tableau checker: a statement of the connection calculus that is independent of the search.

It is given a clause, steps, and a substitution for each step. It compares instances of literals,
and never unifies. So the variables of the proved clause are rigid: they equal only themselves, and
no constant has to stand for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import assert_type

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import (
    App,
    Term,
    get_subterm,
    instantiate_app,
    list_disagreements,
    make_most_general,
    replace_at,
    substitute_term,
)
from ilp_tactics.proofs.traces import Extension, Lemma, Premise, Reduction, Rewrite, Start, Step

type _Instance = tuple[bool, App, Sequence[Term]]
"""A literal that is not built: its sign, an atom, and the values of that atom's variables."""
type _Disagreements = dict[tuple[App, App], list[tuple[Term, Term]]]


@dataclass(frozen=True, repr=False)
class Tableau:
    """Steps that `verify_tableau` has accepted as a proof of `clause`.

    For each step, `goals` has its goal under the final substitution, and `parents` the step that
    opened that goal. A start step has the goal None, and the first step has the parent -1.
    """

    clause: Clause
    steps: Sequence[Step]
    substitutions: Sequence[tuple[Term, ...]]
    parents: Sequence[int]
    _goals: Sequence[_Instance | None]

    @cached_property
    def goals(self) -> Sequence[Literal | None]:
        return [_build_literal(goal) for goal in iterate_with_time_checks(self._goals)]


def verify_tableau(
    clause: Clause, steps: Sequence[Step], substitutions: Sequence[tuple[Term, ...]]
) -> Tableau:
    """Accept a closed tableau, which shows that `clause` follows from the clauses in `steps`."""
    if not steps:
        raise InvalidProofError("there is no step")
    has_start = type(steps[0]) is Start or not clause.literals
    identity = range(clause.variable_count)
    open_goals: list[tuple[_Instance | None, int]] = [
        (None if has_start else (*clause.literals[-1], identity), -1)
    ]
    goals: list[_Instance | None] = []
    parents: list[int] = []
    path: list[int] = []
    is_on_path = [False] * len(steps)
    known: _Disagreements = {}
    for number, step in enumerate(iterate_with_time_checks(steps)):
        if not open_goals:
            raise InvalidProofError(f"step {number}: no goal is left open")
        goal, parent = open_goals.pop()
        while path and path[-1] != parent:
            is_on_path[path.pop()] = False
        values, head, rewritten = substitutions[number], -1, None
        literals: Sequence[Literal] = ()
        if type(step) is Start:
            holds, literals = goal is None, step.clause.literals
        elif goal is None:
            holds = False
        elif type(step) is Extension:
            literals, head = step.clause.literals, step.literal
            holds = 0 <= head < len(literals) and _is_equal(goal, literals[head], values, known)
        elif type(step) is Rewrite:
            literals, head = step.clause.literals, step.literal
            rewritten = _rewrite_goal(goal, step, values)
            holds = rewritten is not None
        elif type(step) is Premise:
            holds = 0 <= step.index < len(clause.literals)
            holds = holds and _is_equal(goal, ~clause.literals[step.index], identity, known)
        elif not 0 <= step.step < number or (earlier := goals[step.step]) is None:
            holds = False
        elif type(step) is Reduction:
            holds = is_on_path[step.step] and _is_equal(
                goal, (not earlier[0], earlier[1]), earlier[2], known
            )
        else:
            assert_type(step, Lemma)
            is_sibling = parents[step.step] >= 0 and is_on_path[parents[step.step]]
            holds = (
                is_sibling
                and not is_on_path[step.step]
                and _is_equal(goal, earlier[:2], earlier[2], known)
            )
        if not holds:
            kind, literal = type(step).__name__.lower(), _build_literal(goal)
            raise InvalidProofError(f"step {number}: the {kind} does not close the goal {literal}")
        goals.append(goal)
        parents.append(parent)
        path.append(number)
        is_on_path[number] = True
        index = len(literals)
        while (index := index - 1) >= 0:
            if index != head:
                subgoal = not literals[index].positive, literals[index].atom, values
                open_goals.append((subgoal, number))
        if rewritten:
            open_goals.append((rewritten, number))
    if open_goals:
        raise InvalidProofError(f"the goal {_build_literal(open_goals[-1][0])} is left open")
    return Tableau(clause, steps, substitutions, parents, goals)


def _build_literal(goal: _Instance | None) -> Literal | None:
    return goal and Literal(goal[0], instantiate_app(goal[1], goal[2]))


def _is_equal(
    goal: _Instance, literal: tuple[bool, App], values: Sequence[Term], known: _Disagreements
) -> bool:
    """Whether two instances are the same literal. Only the subterms that disagree are built."""
    goal_positive, goal_atom, goal_values = goal
    atom = literal[1]
    if (pairs := known.get((goal_atom, atom))) is None:
        pairs = known[goal_atom, atom] = [*zip(*list_disagreements(goal_atom, atom), strict=True)]
    for left, right in pairs:
        left = instantiate_app(left, goal_values) if type(left) is App else goal_values[left]
        right = instantiate_app(right, values) if type(right) is App else values[right]
        if left != right:
            return False
    return goal_positive == literal[0]


def _rewrite_goal(goal: _Instance, step: Rewrite, values: Sequence[Term]) -> _Instance | None:
    """Return `goal` as `step` rewrites it, or None if the equation does not apply."""
    if not 0 <= step.literal < len(step.clause.literals):
        return None
    equation = step.clause.literals[step.literal]
    if not (equation.positive and equation.is_equality and step.position):
        return None
    source, target = equation.atom.args[::-1] if step.backward else equation.atom.args
    atom = instantiate_app(goal[1], goal[2])
    if get_subterm(atom, step.position) != substitute_term(source, values):
        return None
    atom = replace_at(atom, step.position, substitute_term(target, values))
    return goal[0], make_most_general(atom.symbol, len(atom.args)), atom.args
