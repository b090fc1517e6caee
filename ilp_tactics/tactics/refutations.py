"""Each lemma of a proof as a refutation of its own, for code that works on one closed tableau.

The lemma's variables become constants, and the negations of its literals become unit clauses.
"""

from collections.abc import Sequence

from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    Reduction,
    Start,
    Step,
    Trace,
)


def convert_to_refutation(tableau: Tableau) -> Tableau:
    """Return the tableau that refutes the negation of `tableau.clause`."""
    if not tableau.clause.literals:
        return tableau
    units = negate_clause(tableau.clause)
    steps: list[Step] = [
        Extension(units[s.index], 0) if isinstance(s, Premise) else s for s in tableau.steps
    ]
    if not isinstance(steps[0], Start):
        steps = [Start(units[-1]), *_shift_references(steps, 1)]
    return verify_proof(Trace(tableau.clause.name, tuple(steps))).refutation


def convert_to_lemma(clause: Clause, steps: Sequence[Step]) -> DerivedClause:
    """The inverse of `convert_to_refutation`, for `steps` that refute the negation of `clause`."""
    units = negate_clause(clause)
    if units and steps[0] == Start(units[-1]):
        steps = _shift_references(steps[1:], -1)
    premises = {Extension(unit, 0): Premise(index) for index, unit in enumerate(units)}
    return DerivedClause(
        clause, tuple(premises.get(s, s) if isinstance(s, Extension) else s for s in steps)
    )


def list_fixed_constants(clause: Clause) -> list[App]:
    """Return the constants that stand for the variables of `clause` in its negation."""
    return [App(f"$fixed{variable}") for variable in range(clause.variable_count)]


def negate_clause(clause: Clause) -> list[Clause]:
    constants = list_fixed_constants(clause)
    return [
        Clause([~literal.substitute(constants)], f"negation of {clause.name}", Role.GOAL)
        for literal in clause.literals
    ]


def _shift_references(steps: Sequence[Step], offset: int) -> list[Step]:
    return [type(s)(s.step + offset) if isinstance(s, Reduction | Lemma) else s for s in steps]
