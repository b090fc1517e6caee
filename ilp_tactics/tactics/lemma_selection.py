"""What a program knows beyond its axioms: the lemmas that are worth giving to a prover."""

from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.proofs.traces import EMPTY_CLAUSE, DerivedClause, Extension, Rewrite
from ilp_tactics.tactics.activation import ActiveProgram
from ilp_tactics.tactics.derivations import make_lemma_clause
from ilp_tactics.tactics.programs import Program


def list_applied_lemmas(active: ActiveProgram) -> list[Clause]:
    """Return the lemmas that the clauses of the program use, without the steps that prove them."""
    steps = (*call.derivation for call in active.derived.values())
    used = {step.clause for step in steps if isinstance(step, Extension | Rewrite)}
    return [x.clause for x in active.lemmas if isinstance(x, DerivedClause) and x.clause in used]


def list_composed_clauses(active: ActiveProgram) -> list[Clause]:
    """Return the program's clauses that compose several axioms or lemmas.

    Clauses with equational premises are left out: they restate axioms under congruence.
    """
    composed = []
    for call in active.derived.values():
        parents = (step.clause for step in call.derivation if isinstance(step, Extension | Rewrite))
        count = sum(not find_equality_axiom(parent) for parent in parents)
        if call.rule and count > 1 and not any(goal.is_equality for goal in call.rule.body):
            composed.append(make_lemma_clause(call.rule))
    return composed


def list_recorded_axioms(program: Program) -> tuple[Clause, ...]:
    """Return the clauses that the derivations of `program` use and that it does not derive."""
    derivations = [
        *(lemma for lemma in program.lemmas if isinstance(lemma, DerivedClause)),
        *(DerivedClause(EMPTY_CLAUSE, clause.derivation or ()) for clause in program.clauses),
    ]
    derived = {*lemma.clauses for lemma in program.lemmas}
    parents = dict.fromkeys([*derivation.parents for derivation in derivations])
    return tuple(x for x in parents if x not in derived and not find_equality_axiom(x))
