"""A problem and its proof by one lemma."""

from samples import parse_problem

from ilp_tactics import Trace
from ilp_tactics.formats.tptp.parser import parse_formula_text, parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Premise,
    Start,
)


def parse_clause(text, name=""):
    return Clause(parse_literals(text), name)


def make_introduction(text):
    return IntroducedFormula(parse_formula_text(text), "new")


PROBLEM = parse_problem("""
fof(base, axiom, p(a)).
fof(step, axiom, ![X]: (p(X) => p(f(X)))).
fof(goal, conjecture, p(f(f(f(f(a)))))).
""")
(BASE, STEP), (GOAL,) = PROBLEM.axioms, PROBLEM.goals
TWICE = DerivedClause(
    parse_clause("~p(X) | p(f(f(X)))", "twice"),
    (Extension(STEP, 1), Extension(STEP, 1), Premise(0)),
)
STEPS = (Start(GOAL), Extension(TWICE.clause, 1), Extension(TWICE.clause, 1), Extension(BASE, 0))
TRACE = Trace("test.p", STEPS, lemmas=(TWICE,), statement=PROBLEM)
