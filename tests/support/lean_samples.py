"""Traces that exercise the Lean export."""

from corpora import make_problem

from ilp_tactics import Trace
from ilp_tactics.proofs.traces import DerivedClause, Extension, Lemma, Premise, Start


def restate_clause(clause):
    return DerivedClause(clause, (Start(clause), *map(Premise, range(len(clause.literals)))))


def derive_every_clause(*axioms, introductions=()):
    """Return a trace with a lemma for each clause of the matrix and of `introductions`."""
    problem = make_problem("$false", *axioms, goal="$false")
    clauses = [*problem.matrix, *(*entry.clauses for entry in introductions)]
    lemmas = [restate_clause(clause) for clause in clauses if clause.literals]
    steps = (Start(problem.axioms[0]),)
    return Trace("problem.p", steps, lemmas=(*introductions, *lemmas), statement=problem)


def build_chain_trace(depth):
    """Return a proof of `depth` steps about a numeral of that depth."""
    goal = f"p({'s(' * depth}o{')' * depth})"
    problem = make_problem("p(o)", "![X]: (p(X) => p(s(X)))", goal=goal)
    base, step = problem.axioms
    steps = (Start(*problem.goals), *[Extension(step, 1)] * depth, Extension(base, 0))
    return Trace("problem.p", steps, statement=problem)


def build_doubling_trace(depth):
    """Return a proof with `Lemma` steps whose last goal has 2 ** `depth` symbols."""
    axioms = [
        "![T]: p(o,T)",
        "![N,T,V]: ((p(N,f(T,T)) & p(N,V)) => p(s(N),T))",
    ]
    problem = make_problem(*axioms, goal=f"?[T]: p({'s(' * depth}o{')' * depth},T)")
    base, step = problem.axioms
    steps = [Start(*problem.goals), *[Extension(step, 2)] * depth, Extension(base, 0)]
    steps += map(Lemma, range(depth + 1, 1, -1))
    return Trace("problem.p", tuple(steps), statement=problem)
