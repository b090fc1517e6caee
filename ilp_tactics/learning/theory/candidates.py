"""Candidate clauses: rules in the theory's own language, each with its derivation.

One whose head is an equation is a rewrite rule, from left to right. Any other is a predicate
clause. `rewriting.evaluator` turns a sequence of them into a program.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ilp_tactics.learning.specialize import get_source_name
from ilp_tactics.logic.clauses import EQUALS, Clause, Key, Literal, Rule
from ilp_tactics.logic.terms import App, iter_subterms, list_variables, make_most_general
from ilp_tactics.logic.unification import is_generalization, unify_terms
from ilp_tactics.proofs.traces import Extension, Premise
from ilp_tactics.tactics.derivations import Derived, compose_derivation, make_premises
from ilp_tactics.tactics.justification import make_symmetry_step
from ilp_tactics.tactics.programs import ProgramClause, is_test

CandidateClause = ProgramClause
EQUATION: Key = (True, EQUALS, 2)


def is_rewrite(candidate: CandidateClause) -> bool:
    return candidate.rule.head.key == EQUATION


def count_recursive_goals(candidate: CandidateClause) -> int:
    return sum(goal.key == candidate.rule.head.key for goal in candidate.rule.body)


def get_left_side(candidate: CandidateClause) -> App:
    left = candidate.rule.head.atom.args[0]
    assert isinstance(left, App)
    return left


def to_step(candidate: CandidateClause) -> Derived:
    assert candidate.derivation is not None
    return Derived(candidate.derivation, sum(not is_test(goal) for goal in candidate.rule.body))


def list_candidates(clause: Clause, uses: Counter[Rule]) -> list[CandidateClause]:
    """Each contrapositive, with an equality at its head in both orientations."""
    candidates: dict[Rule, CandidateClause] = {}
    for index in range(len(clause.literals)):
        rule = clause.get_contrapositive(index)
        derivation = (Extension(clause, index), *make_premises(len(rule.body)))
        candidate = CandidateClause(rule, (get_source_name(clause),), uses[rule], derivation)
        candidates |= {
            orientation.rule: orientation
            for orientation in _iter_orientations(candidate)
            if _is_usable(orientation)
        }
    return list(candidates.values())


def make_general_literal(key: Key) -> Literal:
    return Literal(key[0], make_most_general(key[1], key[2]))


def iter_compositions(candidates: Sequence[CandidateClause]) -> Iterator[CandidateClause]:
    """Resolve a recursive goal that has a body-only variable with a non-recursive clause.

    Transitivity then loses its middle term: `X < s(Y) :- X < Y`, by `Y < s(Y)`.
    """
    for candidate in candidates:
        head, body = candidate.rule.head, candidate.rule.body
        recursive = [index for index, goal in enumerate(body) if goal.key == head.key]
        is_general = head == make_general_literal(head.key) and not is_rewrite(candidate)
        if not (is_general and len(recursive) > 1 and get_body_only_variables(candidate.rule)):
            continue
        for base in candidates:
            if base.rule.head.key == head.key and all(g.key != head.key for g in base.rule.body):
                yield from filter(
                    None, (resolve_goal(candidate, index, base) for index in recursive)
                )


def get_body_only_variables(rule: Rule) -> range:
    """Those that occur in the body only."""
    return range(len(list_variables([rule.head.atom])), rule.variable_count)


def reorder_body(candidate: CandidateClause, order: Iterable[int]) -> CandidateClause:
    """The candidate with the goals of its body in another order."""
    order = list(order)
    moved = [Premise(order.index(old)) for old in range(len(order))]
    rule = Rule(candidate.rule.head, [candidate.rule.body[old] for old in order])
    return replace(
        candidate, rule=rule, derivation=compose_derivation([to_step(candidate), *moved])
    )


def _iter_orientations(candidate: CandidateClause) -> Iterator[CandidateClause]:
    yield candidate
    if (head := candidate.rule.head).is_equality:
        derivation = (make_symmetry_step(head), *to_step(candidate).derivation)
        yield replace(candidate, rule=Rule(head.flip(), candidate.rule.body), derivation=derivation)


def _is_usable(candidate: CandidateClause) -> bool:
    """A rewrite rule must have something to match, know its result, and not repeat itself."""
    if not is_rewrite(candidate):
        return True
    left, right = candidate.rule.head.atom.args
    known = list_variables([left, *(goal.atom for goal in candidate.rule.body)])
    if isinstance(left, int) or not set(list_variables([right])) <= set(known):
        return False
    # A condition, or a branch of something like `if`, may stop the repetition.
    guarded = bool(candidate.rule.body) or (isinstance(right, App) and len(right.args) > 2)
    repeated = [part for part in iter_subterms([right]) if is_generalization(left, part)]
    return not repeated or (guarded and (bool(candidate.rule.body) or right not in repeated))


def resolve_goal(
    candidate: CandidateClause, index: int, base: CandidateClause
) -> CandidateClause | None:
    first = candidate.rule.variable_count
    apart = range(first, first + base.rule.variable_count)
    head, *inner = (literal.substitute(apart) for literal in base.rule.literals)
    if (values := unify_terms(candidate.rule.body[index].atom, head.atom)) is None:
        return None
    body = [*candidate.rule.body[:index], *inner, *candidate.rule.body[index + 1 :]]
    all_values = [values.get(variable, variable) for variable in range(apart.stop)]
    rule = Rule(
        candidate.rule.head.substitute(all_values), [g.substitute(all_values) for g in body]
    )
    if rule.head in rule.body:
        return None
    goals = make_premises(len(body))
    derivation = compose_derivation(
        [to_step(candidate), *goals[:index], to_step(base), *goals[index:]]
    )
    sources = tuple(dict.fromkeys(chain(candidate.sources, base.sources)))
    return CandidateClause(rule, sources, candidate.uses, derivation)
