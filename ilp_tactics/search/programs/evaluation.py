"""Loading what a program's evaluation strategies need: their modules, and a problem's hypotheses.

The caller holds `prolog.exclusive` from the load to the end of the run.
"""

from collections.abc import Sequence
from functools import lru_cache

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import encode_goals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.tactics.justification import AxiomIndex
from ilp_tactics.tactics.programs import Program
from ilp_tactics.tactics.strategies import BestFirst, Cases, Congruence, Split, Table
from ilp_tactics.tactics.strategies.rules import list_decomposed_literals

STRATEGY_MODULES = {
    Table: "strategies/tabled_resolution",
    BestFirst: "strategies/best_first",
    Split: "strategies/case_splitting",
    Cases: "strategies/case_splitting",
    Congruence: "strategies/ground_equations",
}


def load_strategy_modules(program: Program) -> None:
    prolog.start_engine(
        *{STRATEGY_MODULES[type(strategy)]: None for strategy in program.strategies}
    )


def needs_hypotheses(program: Program) -> bool:
    return any(isinstance(strategy, Split | Congruence) for strategy in program.strategies)


def has_case_splits(program: Program) -> bool:
    return any(isinstance(strategy, Split) for strategy in program.strategies)


def select_case_clauses(program: Program, problem: Problem) -> list[Clause]:
    """Return the clauses of `problem` that split or close a branch.

    They are those of the conjecture, the ground axioms other than positive units, and the axioms
    that a `Cases` names.
    """
    if not has_case_splits(program):
        return []
    named = [strategy.clause for strategy in program.strategies if isinstance(strategy, Cases)]

    def is_selected(axiom: Clause) -> bool:
        if axiom.variable_count:
            return any(_subsumes(axiom, clause) for clause in named)
        return [literal.positive for literal in axiom.literals] != [True]

    return [x for x in (*problem.goals, *filter(is_selected, problem.axioms)) if x.literals]


def load_case_clauses(
    programs: Sequence[Program], problem: Problem, matrix: Sequence[Clause]
) -> None:
    """Tell `case_splitting.pl` the indices of the case clauses in the loaded `matrix`."""
    if splitting := list(filter(has_case_splits, programs)):
        selected = dict.fromkeys([*select_case_clauses(x, problem) for x in splitting])
        indices = {clause: index for index, clause in enumerate(matrix)}
        numbers = [indices[clause] for clause in selected if clause in indices]
        prolog.call_predicate(STRATEGY_MODULES[Split], "load_case_clauses", numbers)
        heads = encode_goals([*list_decomposed_literals(program) for program in splitting])
        prolog.call_predicate("strategies/hypotheses", "load_interpreted_atoms", heads)


@lru_cache(maxsize=4096)
def _subsumes(axiom: Clause, clause: Clause) -> bool:
    if len(axiom.literals) != len(clause.literals):
        return False
    index = AxiomIndex(Problem("", (axiom,), ()))
    return index.derive_instance(clause.get_contrapositive(0)) is not None
