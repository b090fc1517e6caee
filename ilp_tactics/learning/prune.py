"""Pruning by greedy backward elimination: least used clauses first, preserving coverage."""

from collections.abc import Callable, Sequence

from ilp_tactics.logic.problems import Problem
from ilp_tactics.tactics.programs import Program, ProgramClause

type Covers = Callable[[Program, Problem], bool]


def prune(
    program: Program,
    problems: Sequence[Problem],
    covers: Covers,
    needed: Callable[[ProgramClause], bool] = lambda clause: False,
) -> Program:
    """Return a subprogram that covers the same `problems`. Clauses satisfying `needed` stay.

    Removing a clause that loops can gain problems, and those are then kept too.
    """
    covered: list[Problem] = []
    uncovered = list(problems)
    while True:
        results = [covers(program, problem) for problem in uncovered]
        covered += [p for p, result in zip(uncovered, results, strict=True) if result]
        uncovered = [p for p, result in zip(uncovered, results, strict=True) if not result]
        if not covered:
            return program  # no coverage to preserve
        before = program
        for clause in sorted(program.clauses, key=lambda clause: -clause.uses)[::-1]:
            smaller = program.replace_clauses(c for c in program.clauses if c is not clause)
            if not needed(clause) and _is_all_covered(smaller, covered, covers):
                program = smaller
        if program is before:
            return program


def _is_all_covered(program: Program, problems: list[Problem], covers: Covers) -> bool:
    for index, problem in enumerate(problems):
        if not covers(program, problem):
            # Move to front: the next removal is likely to lose the same problem.
            problems.insert(0, problems.pop(index))
            return False
    return True
