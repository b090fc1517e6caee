"""Small problems for the tests of the provers."""

import samples

from ilp_tactics import prove
from ilp_tactics.cli.demo_problems import format_numeral

ARITHMETIC = """
fof(plus_zero, axiom, ![X]: plus(X,o) = X).
fof(plus_step, axiom, ![X,Y]: plus(X,s(Y)) = s(plus(X,Y))).
fof(mul_zero, axiom, ![X]: mul(X,o) = o).
fof(mul_step, axiom, ![X,Y]: mul(X,s(Y)) = plus(mul(X,Y),X)).
"""
SETS = """
fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(union, axiom, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(meet, axiom, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(extensionality, axiom, ![A,B]: ((subset(A,B) & subset(B,A)) => A = B)).
"""
PARITY = """
fof(zero, axiom, even(o)).
fof(step, axiom, ![X]: (even(X) => even(s(s(X))))).
"""
PARITY_TACTIC = "even(o).\neven(s(s(X))) :- even(X).\n"
# Only `left` leads down the chain. `right` fits each goal too, and opens an endless tree.
MAZE = """
fof(base, axiom, p(o)).
fof(right, axiom, ![X]: (q(X) => p(s(X)))).
fof(left, axiom, ![X]: ((p(X) & r & r2 & r3 & r4 & r5 & r6) => p(s(X)))).
fof(side, axiom, r & r2 & r3 & r4 & r5 & r6).
fof(down, axiom, ![X]: (q(f(X)) => q(X))).
fof(up, axiom, ![X]: (q(g(X)) => q(X))).
"""


def format_maze_goal(depth):
    return f"p({format_numeral(depth)})"


def format_problem(claim, axioms=""):
    return f"{axioms}fof(goal, conjecture, {claim}).\n"


def make_problem(claim, axioms=""):
    return samples.parse_problem(format_problem(claim, axioms))


def try_proving(claim, axioms="", **options):
    (result,) = prove(make_problem(claim, axioms), **options)
    assert result.message is None
    return result
