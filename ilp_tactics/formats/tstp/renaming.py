"""A problem's clauses as input for another prover, with symbols that every prover can read.

Provers reject our own symbols, a symbol with two arities, and one that is both a predicate and a
function. They also give numbers a type.
"""

from collections.abc import Iterable

from ilp_tactics.formats.tstp.interpretations import Interpretation, interpret_literals
from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Functor, get_functor, list_functors, make_most_general


def format_renamed_clauses(problem: Problem) -> tuple[str, Interpretation]:
    """Return the clauses in CNF, and the meaning of each symbol in that text."""
    clauses = [(Role.AXIOM, clause) for clause in problem.axioms]
    clauses += [(Role.GOAL, clause) for clause in problem.goals]
    literals = [*clause.literals for _, clause in clauses]
    functions = _number_functors("f", list_functors([*x.atom.args for x in literals]))
    predicates = _number_functors("p", (get_functor(x.atom) for x in literals if not x.is_equality))
    lines = []
    for number, (role, clause) in enumerate(clauses):
        arguments = [Literal(x.positive, App("", x.atom.args)) for x in clause.literals]
        renamed = [
            Literal(
                positive, App(predicates.get(get_functor(old.atom), old.atom).symbol, atom.args)
            )
            for old, (positive, atom) in zip(
                clause.literals, interpret_literals(arguments, functions), strict=True
            )
        ]
        lines.append(f"cnf(input{number},{role},{Clause(renamed).format()}).\n")
    meanings = [*functions.items(), *predicates.items()]
    return "".join(lines), {get_functor(new): make_most_general(*old) for old, new in meanings}


def _number_functors(prefix: str, functors: Iterable[Functor]) -> Interpretation:
    return {
        functor: make_most_general(f"{prefix}{number}", functor[1])
        for number, functor in enumerate(dict.fromkeys(functors))
    }
