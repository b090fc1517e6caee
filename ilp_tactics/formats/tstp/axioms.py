"""Lemmas for the clauses that a prover uses without deriving them."""

from collections.abc import Iterable

from ilp_tactics.formats.tstp.subsumption import CLOSE_BY_REFLEXIVITY
from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.equality import make_substitutivity_axiom
from ilp_tactics.logic.formulas import Compound, Connective, negate_formula
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Premise,
    ProofEntry,
    Start,
)


def derive_tautology(clause: Clause) -> list[DerivedClause]:
    """Return lemmas that end in `clause` if it has complementary literals, and else none."""
    literals = set(clause.literals)
    for literal in clause.literals:
        if ~literal in literals:
            axiom = DerivedClause(Clause([~literal, literal], clause.name), (Premise(0),))
            premises = [Premise(clause.literals.index(x)) for x in (~literal, literal)]
            return [axiom, DerivedClause(clause, (Start(axiom.clause), *premises))]
    return []


def define_function(equation: Clause, symbol: str) -> list[ProofEntry]:
    """Derive `symbol(Xs) = t`, or its mirror image, from the Skolem axiom of `?[Y]: Y = t`."""
    (literal,) = equation.literals
    witness = equation.variable_count
    left, right = (
        witness if isinstance(side, App) and side.symbol == symbol else side
        for side in literal.atom.args
    )
    existence = Compound(Connective.EXISTS, [make_equation(left, right)], [witness])
    axiom = IntroducedFormula(
        Compound(Connective.OR, [negate_formula(existence), literal]), equation.name
    )
    return [axiom, DerivedClause(equation, (Extension(axiom.clauses[0], 1), CLOSE_BY_REFLEXIVITY))]


def derive_inequation(left: App, right: App, clauses: Iterable[Clause]) -> DerivedClause | None:
    """Derive that two constants differ from unit `clauses` `p(left)` and `~p(right)`."""
    units = {clause.literals[0]: clause for clause in clauses if len(clause.literals) == 1}
    for (positive, atom), fact in units.items():
        for first, second in ((left, right), (right, left)):
            denial = units.get(Literal(False, App(atom.symbol, (second,))))
            if positive and atom.args == (first,) and denial:
                axiom = make_substitutivity_axiom(atom.symbol, 1)
                steps = (Start(axiom), Extension(denial, 0), Premise(0), Extension(fact, 0))
                return DerivedClause(Clause([~make_equation(first, second)], "distinct"), steps)
    return None
