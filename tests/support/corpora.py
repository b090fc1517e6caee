"""Problems and proofs for the tests of proof libraries."""

import random
from dataclasses import replace
from itertools import pairwise

from ilp_tactics import prove, read_problems, read_program, read_traces
from ilp_tactics.formats.sources import Source


def make_problem(*axioms, goal, name="problem.p"):
    lines = [f"fof(a{number}, axiom, {axiom})." for number, axiom in enumerate(axioms)]
    (read,) = read_problems(Source(name, "\n".join([*lines, f"fof(c, conjecture, {goal})."])))
    return read


def find_proof(stated):
    (result,) = prove(stated, prover="connection", step_limit=100_000)
    assert result.ok, stated
    return replace(result.trace, unused=stated.axioms + stated.goals)


def parse_program(text):
    return read_program(Source("program.pl", text))


def format_connect_proof(clauses, steps, name="proof.out"):
    """A file in leanCoP's connect layout. A step is its label, its instance and its reason."""
    lines = [
        f"{name} is a Theorem",
        f"Start of proof for {name}",
        "Proof for the following clauses:",
        *(f" ({number})  {clause}" for number, clause in enumerate(clauses, 1)),
        "Connection Proof:",
        *(f"{label}  {instance}   ({justification})" for label, instance, justification in steps),
        f"End of proof for {name}",
    ]
    return Source(name, "\n".join(lines) + "\n")


def read_connect_trace(clauses, steps):
    (trace,) = read_traces(format_connect_proof(clauses, steps))
    return trace


def make_taxonomy_problem(number):
    """A theorem with a step of its own, whose conditions follow from a shared hierarchy."""
    rng = random.Random(number)
    kinds = ["rose", "shrub", "plant", "organism", "thing"]
    own = f"hybrid{number}"
    axioms = [
        *(f"![X]: ({low}(X) => {high}(X))" for low, high in pairwise(kinds)),
        f"![X]: (shrub(X) => rose({own}(X)))",
        f"![X,Y]: (({rng.choice(kinds[2:])}(X) & thing(Y)) => beside{number}(X,Y))",
    ]
    rng.shuffle(axioms)
    goal = f"![X]: (rose(X) => beside{number}({own}(X),X))"
    return make_problem(*axioms, goal=goal, name=f"garden{number}.p")
