"""Candidate clauses that look up a problem's own facts with `given`."""

from collections import defaultdict
from collections.abc import Sequence

from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause, make_general_literal
from ilp_tactics.logic.clauses import Clause, Literal, Rule, make_equation
from ilp_tactics.logic.terms import App, Functor, get_functor, list_functors, make_most_general
from ilp_tactics.proofs.traces import Premise
from ilp_tactics.tactics.justification import iter_orientations
from ilp_tactics.tactics.programs import make_given

FROM_FACTS = "given facts"


def add_fact_lookups(
    predicate_clauses: Sequence[CandidateClause], facts: Sequence[Literal]
) -> list[CandidateClause]:
    """Replace the ground facts of each extensional predicate by a call of `given`."""
    by_key = defaultdict(list)
    for candidate in predicate_clauses:
        by_key[candidate.rule.head.key].append(candidate)
    tables = dict.fromkeys(fact.key for fact in facts if fact.key != EQUATION)
    tables |= {key: None for key, candidates in by_key.items() if _is_table(candidates)}
    kept = [
        candidate
        for candidate in predicate_clauses
        if candidate.rule.head.key not in tables or not _is_fact(candidate)
    ]
    return [
        candidate
        for key in tables
        for candidate in _make_fact_candidates(make_general_literal(key))
    ] + kept


def find_tabulated_functions(facts: Sequence[Literal], axioms: Sequence[Clause]) -> list[Functor]:
    """Those that each problem defines by ground equations. They are no part of any value."""
    equations = [fact.atom.args for fact in facts if fact.key == EQUATION]
    sides = [side for pair in equations for side in pair if isinstance(side, App)]
    candidates = [x.atom for clause in axioms if clause.variable_count for x in clause.literals]
    in_values = set(list_functors(*side.args for side in sides))
    in_values.update(symbol for symbol in list_functors(candidates) if not symbol[1])
    return list(dict.fromkeys(get_functor(s) for s in sides if get_functor(s) not in in_values))


def make_fact_rewrites(tabled: Sequence[Functor]) -> list[CandidateClause]:
    patterns = [make_equation(make_most_general(*symbol), symbol[1]) for symbol in tabled]
    return [candidate for pattern in patterns for candidate in _make_fact_candidates(pattern)]


def is_entry_of(tabled: Sequence[Functor], clause: Clause) -> bool:
    """Whether the clause is a ground equation that a look-up of these functions will find."""
    if clause.variable_count or [literal.key for literal in clause.literals] != [EQUATION]:
        return False
    return any(
        isinstance(s, App) and get_functor(s) in tabled for s in clause.literals[0].atom.args
    )


def _is_fact(candidate: CandidateClause) -> bool:
    return not candidate.rule.body and candidate.rule.head.atom.ground


def _is_table(candidates: Sequence[CandidateClause]) -> bool:
    """Nothing but facts, or several facts about constants; one alone is a base case."""
    facts = [candidate.rule.head.atom for candidate in candidates if _is_fact(candidate)]
    return (
        len(facts) == len(candidates) or sum(atom.size == len(atom.args) + 1 for atom in facts) > 1
    )


def _make_fact_candidates(pattern: Literal) -> list[CandidateClause]:
    """Close goals of this shape by the problem's own unit clauses, with equalities either way."""
    return [
        CandidateClause(Rule(pattern, [make_given(fact)]), (FROM_FACTS,), 0, (*before, Premise(0)))
        for fact, before in iter_orientations(pattern)
    ]
