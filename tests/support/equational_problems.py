"""Small problems for the tests of the equational provers."""

from pathlib import Path

from examples.equational.generate import GROUP, generate_problem_text
from ilp_tactics import read_problems
from ilp_tactics.formats.sources import Source
from ilp_tactics.search.equational.portfolio import METHODS, EquationalPortfolio
from ilp_tactics.search.matrix import Matrix

LOOP_FILE = Path(__file__).parents[2] / "examples" / "equational" / "loop.aim"
UNARY = ["plus(X,o) = X", "plus(X,s(Y)) = s(plus(X,Y))", "mul(X,o) = o"]
UNARY.append("mul(X,s(Y)) = plus(mul(X,Y),X)")
LOOP = ["m(e,X) = X", "m(X,e) = X", "l(X,m(X,Y)) = Y", "m(X,l(X,Y)) = Y", "r(m(X,Y),Y) = X"]
LOOP += ["m(r(X,Y),Y) = X", "t(U,X) = l(X,m(U,X))", "t(t(U,X),Y) = t(t(U,Y),X)"]
BOOLEAN_GROUP = [*GROUP, "mult(X,X) = one"]


def search_equationally(problem, step_limit, model=None, methods=METHODS):
    return EquationalPortfolio(model, tuple(methods)).search(Matrix(problem), step_limit)


def format_problem(axioms, goal):
    lines = [f"cnf(a{number}, axiom, {axiom})." for number, axiom in enumerate(axioms)]
    return "\n".join([*lines, f"fof(goal, conjecture, {goal})."])


def parse_problem(text, name="problem"):
    return read_problems(Source(name, text))[0]


def make_problem(axioms, goal):
    return parse_problem(format_problem(axioms, goal), goal[:60])


def generate_problem(theory, size, seed, true=True):
    return parse_problem(generate_problem_text(theory, size, seed, true), f"{theory} {seed}")


def format_numeral(value):
    return "s(" * value + "o" + ")" * value
