"""Static guarantees of a program: well-modedness and termination. Its annotations are verified."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ilp_tactics.logic.clauses import Key
from ilp_tactics.tactics.analysis.modes import Call, analyze_modes, list_ground_calls
from ilp_tactics.tactics.analysis.termination import find_measures, find_nonterminating
from ilp_tactics.tactics.programs import Program
from ilp_tactics.tactics.strategies import Congruence


@dataclass(frozen=True)
class Guarantees:
    """Properties of runs on ground goals. They also hold for every subset of the clauses.

    `tests` are the predicates that are only ever called ground, and so commit to one answer.
    """

    compiled: bool = False
    terminates: bool = False
    well_moded: bool = False
    tests: frozenset[Key] = frozenset()


@lru_cache(maxsize=8)
def compute_guarantees(program: Program, calls: tuple[Call, ...] | None = None) -> Guarantees:
    """Return the guarantees for ground goals, and for goals with the modes of `calls`."""
    compiled = program.compiled or bool(program.strategies)
    if program.measures is None and not compiled:
        return Guarantees()
    rules = [clause.rule for clause in program.clauses]
    # A case split calls any predicate of the problem, and congruence closure calls its helper.
    entries = [*list_ground_calls(rules), *(calls or ())]
    entries += [
        (x.goal.key, (True, False)) for x in program.strategies if isinstance(x, Congruence)
    ]
    modes = analyze_modes(rules, entries)
    if modes.ill_moded:
        return Guarantees(compiled=compiled)
    measures = None if program.strategies or calls else program.measures
    terminates = measures is not None and not find_nonterminating(modes, measures)
    tests = frozenset(key for key, mode in modes.find_ground_arguments().items() if all(mode))
    return Guarantees(compiled or terminates, terminates, True, tests)


def certify_program(program: Program) -> Program:
    """Return `program` with the measures that prove its termination, if there are any."""
    if program.strategies:
        return program
    measures = find_measures(analyze_modes(clause.rule for clause in program.clauses))
    return replace(program, measures=measures, compiled=program.compiled and measures is None)


def describe_guarantee(program: Program) -> str:
    guarantees = compute_guarantees(program)
    if guarantees.terminates:
        return "Certified to terminate on ground goals; runs as compiled Prolog."
    execution = "as compiled Prolog" if guarantees.compiled else "with the regularity check"
    if names := dict.fromkeys(strategy.description for strategy in program.strategies):
        execution += f" with {' and '.join(names)}"
    claim = "Not certified" if program.measures is None else "Its measures do not show it"
    return f"{claim} to terminate; runs under a budget, {execution}."
