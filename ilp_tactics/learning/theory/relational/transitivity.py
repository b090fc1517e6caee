"""Transitive rules whose middle term is taken from a hypothesis.

Tabling makes `p(X,Z) :- p(X,Y), p(Y,Z)` terminate, in cubic time. With `p_step(X,Y)` as the first
goal, a helper that proves `p` without the transitive rules, the time is linear.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from ilp_tactics.learning.theory.candidates import (
    get_body_only_variables,
    iter_compositions,
    make_general_literal,
    reorder_body,
    resolve_goal,
)
from ilp_tactics.learning.theory.rewriting.evaluator import make_helper_symbol
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import list_functors
from ilp_tactics.proofs.traces import Premise
from ilp_tactics.tactics.programs import Helper, Program, ProgramClause

type Components = Mapping[Key, frozenset[Key]]
"""The strongly connected component of each recursive predicate."""

_MAX_ALIGNMENTS = 256


def is_transitive(clause: ProgramClause, components: Components) -> bool:
    """Whether `clause` joins two recursive goals by a variable that its head lacks."""
    component = components.get(clause.rule.head.key, frozenset())
    recursive = [goal for goal in clause.rule.body if goal.key in component]
    has_pattern = list_functors(*goal.atom.args for goal in recursive)
    is_uniform = len({goal.key for goal in recursive}) == 1 or not has_pattern
    return len(recursive) > 1 and is_uniform and bool(get_body_only_variables(clause.rule))


def resolve_projections(
    clause_set: Sequence[ProgramClause], components: Components
) -> list[ProgramClause]:
    """Resolve each clause like `le(Z,X) :- le(Z,meet(X,Y))` with the units of its predicate.

    Its goal grows without bound. Under transitivity it follows from `le(meet(X,Y),X)`, which is its
    resolvent with reflexivity.
    """
    chained = {x.rule.head.key for x in clause_set if is_transitive(x, components)}
    units = [x for x in clause_set if not x.rule.body and not list_functors(x.rule.head.atom.args)]
    resolved: list[ProgramClause] = []
    for clause in clause_set:
        head, *body = clause.rule.literals
        is_growing = [x.key for x in body] == [head.key] and body[0].atom.size > head.atom.size
        own = [unit for unit in units if unit.rule.head.key == head.key]
        if is_growing and head.key in chained and own:
            resolved += filter(None, (resolve_goal(clause, 0, unit) for unit in own))
        else:
            resolved.append(clause)
    return resolved


def add_step_helpers(program: Program, components: Components, builds_terms: bool) -> Program:
    """Return `program` with a step helper in the first recursive goal of each transitive rule.

    If `builds_terms`, the helpers also get the clauses whose heads have function symbols. Otherwise
    those stay with the predicate, and a unit such as `le(meet(X,Y),X)` is composed with the rule.
    """
    transitive = [clause for clause in program.clauses if is_transitive(clause, components)]
    aligned = _align_clauses(transitive, components)
    chained = {clause.rule.head.key for clause in transitive}
    keys = {*components[key] for key in chained}
    helpers = {
        x.rule.head.key: _make_step_helper(program, x.rule.head.key)
        for x in program.clauses
        if x.rule.head.key in keys
    }

    def make_step(literal: Literal) -> Literal:
        return helpers[literal.key](*literal.atom.args) if literal.key in keys else literal

    def take_step_first(clause: ProgramClause) -> ProgramClause:
        head, *body = clause.rule.literals
        first = next(index for index, goal in enumerate(body) if goal.key in keys)
        return replace(
            clause, rule=Rule(head, [*body[:first], make_step(body[first]), *body[first + 1 :]])
        )

    clauses = [
        ProgramClause(
            Rule(make_general_literal(key), [helper(*range(key[2]))]), derivation=(Premise(0),)
        )
        for key, helper in helpers.items()
    ]
    contrapositives = set()
    for clause in program.clauses:
        head, *body = clause.rule.literals
        has_pattern = list_functors(head.atom.args) and not head.atom.ground
        if clause in aligned:
            clauses.append(take_step_first(aligned[clause]))
        elif head.key not in keys and _extends_chain(clause, keys):
            # Each end of the chain gives such a contrapositive, and one of them is enough.
            if (head.key, clause.sources) not in contrapositives:
                contrapositives.add((head.key, clause.sources))
                clauses.append(
                    take_step_first(_move_last(clause, [x.key not in keys for x in body]))
                )
        elif head.key not in keys or (has_pattern and not builds_terms):
            clauses.append(clause)
        elif has_pattern or get_body_only_variables(clause.rule):
            clauses.append(replace(clause, rule=Rule(make_step(head), body)))
        else:
            clauses.append(replace(clause, rule=Rule(make_step(head), map(make_step, body))))
            if head.key not in chained and any(goal.key in keys for goal in body):
                clauses.append(clause)
    if not builds_terms:
        units = [
            x for x in program.clauses if not x.rule.body and list_functors(x.rule.head.atom.args)
        ]
        clauses += filter(_shrinks_goal, iter_compositions([*transitive, *units]))
    by_key: dict[Key, list[ProgramClause]] = {x.rule.head.key: [] for x in program.clauses}
    for clause in clauses:
        by_key.setdefault(clause.rule.head.key, []).append(clause)
    ordered = tuple(*group for group in by_key.values())
    return replace(program, clauses=ordered, helpers=(*program.helpers, *helpers.values()))


def _make_step_helper(program: Program, key: Key) -> Helper:
    meaning = program.unfold_helper(make_general_literal(key))
    suffix = "step" if meaning.positive else "negative_step"
    return Helper(make_helper_symbol(meaning.atom.symbol, suffix), key[2], meaning)


def _extends_chain(clause: ProgramClause, keys: Collection[Key]) -> bool:
    """Whether `clause` recurses on a witness that a goal with one of `keys` binds."""
    called = {goal.key for goal in clause.rule.body}
    is_recursive = clause.rule.head.key in called
    return (
        is_recursive and not called.isdisjoint(keys) and bool(get_body_only_variables(clause.rule))
    )


def _shrinks_goal(clause: ProgramClause) -> bool:
    head, *body = clause.rule.literals
    is_smaller = all(goal.atom.size < head.atom.size for goal in body)
    return is_smaller and not get_body_only_variables(clause.rule)


def _move_last(clause: ProgramClause, is_last: list[bool]) -> ProgramClause:
    return reorder_body(clause, sorted(range(len(is_last)), key=is_last.__getitem__))


def _align_clauses(
    clauses: list[ProgramClause], components: Components
) -> dict[ProgramClause, ProgramClause]:
    """Reorder the bodies so that all of `clauses` pass the same end of a chain to their last goal.

    The number of tables is then linear in the number of facts, and otherwise quadratic.
    """
    literals = (*clause.rule.literals for clause in clauses)
    keys = list(dict.fromkeys(x.key for x in literals if x.key in components))
    for choice in islice(product(*(range(key[2] - 1, -1, -1) for key in keys)), _MAX_ALIGNMENTS):
        fixed, aligned = dict(zip(keys, choice, strict=True)), {}
        for clause in clauses:
            head, *body = clause.rule.literals
            end = head.atom.args[fixed[head.key]]
            is_last = [x.key in fixed and x.atom.args[fixed[x.key]] == end for x in body]
            if sum(is_last) == 1:
                aligned[clause] = _move_last(clause, is_last)
        if len(aligned) == len(clauses):
            return aligned
    return {clause: clause for clause in clauses}
