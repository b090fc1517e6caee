"""Seeded random small problems in first-order logic with equality, and E's verdict on them."""

import re
import subprocess
from random import Random

PREDICATES = [("r", 0), ("p", 1), ("s", 1), ("q", 2)]
FUNCTIONS = [("f", 1), ("f", 1), ("g", 2)]
VERDICTS = {
    **dict.fromkeys(["Theorem", "Unsatisfiable", "ContradictoryAxioms"], True),
    **dict.fromkeys(["CounterSatisfiable", "Satisfiable"], False),
}
"""Whether the clauses are contradictory, for each SZS status that decides a problem."""


def generate_problem(seed):
    """In turn: formulas with a conjecture, a set of clauses, and unit equalities."""
    rng = Random(seed)
    equality_rate = rng.choice([0, 0.3, 0.6])
    if seed % 3 == 0:
        formulas = [generate_formula(rng, [], 4, equality_rate) for _ in range(rng.randint(1, 4))]
        roles = ["axiom"] * (len(formulas) - 1) + ["conjecture"]
        return "".join(f"fof(f{n},{roles[n]},{text}).\n" for n, text in enumerate(formulas))
    if seed % 3 == 1:
        clauses = [generate_clause(rng, equality_rate) for _ in range(rng.randint(3, 10))]
    else:
        clauses = [generate_atom(rng, ["X", "Y"], 1) for _ in range(rng.randint(1, 3))]
        clauses.append(generate_atom(rng, rng.choice([[], ["X"]]), 1).replace("=", "!="))
    return "".join(f"cnf(c{n},axiom,{text}).\n" for n, text in enumerate(clauses))


def generate_clause(rng, equality_rate):
    atoms = [generate_atom(rng, ["X", "Y"], equality_rate) for _ in range(rng.randint(1, 3))]
    negations = [a.replace("=", "!=") if "=" in a else f"~{a}" for a in atoms]
    return " | ".join(map(rng.choice, zip(atoms, negations, strict=True)))


def generate_formula(rng, variables, depth, equality_rate):
    choice = rng.random()
    if depth == 0 or choice < 0.1:
        return f"{rng.choice(['', '~'])}({generate_atom(rng, variables, equality_rate)})"
    if choice < 0.55:
        variable = f"X{len(variables)}"
        body = generate_formula(rng, [*variables, variable], depth - 1, equality_rate)
        return f"({rng.choice('!?')}[{variable}]: {body})"
    left, right = (generate_formula(rng, variables, depth - 1, equality_rate) for _ in range(2))
    return f"({left} {rng.choice(['&', '|', '=>', '<=>'])} {right})"


def generate_atom(rng, variables, equality_rate):
    if rng.random() < equality_rate:
        return f"{generate_term(rng, variables, 2)} = {generate_term(rng, variables, 2)}"
    return generate_application(rng, PREDICATES, variables, 1)


def generate_term(rng, variables, depth):
    if depth == 0 or rng.random() < 0.45:
        return rng.choice([*variables, *variables, "a", "b", "c"])
    return generate_application(rng, FUNCTIONS, variables, depth - 1)


def generate_application(rng, symbols, variables, depth):
    name, arity = rng.choice(symbols)
    arguments = ",".join(generate_term(rng, variables, depth) for _ in range(arity))
    return f"{name}({arguments})" if arity else name


def get_verdict_of_e(text):
    """True or False as in `VERDICTS`; None if E does not decide the problem in 1 s of CPU time."""
    command = ["eprover", "--auto", "--silent", "--cpu-limit=1"]
    output = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    return VERDICTS.get(re.search(r"SZS status (\w+)", output)[1])
