"""Case splitting on a domain closure axiom, such as `X = a | X = b`.

Superposition from a variable applies at every position. Here the axiom is instantiated with the
conjecture's ground terms instead, and in each case saturation has a unit equation to rewrite with.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, iter_subterms
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Premise,
    Rewrite,
    Start,
    Step,
    Trace,
    count_subgoals,
)
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.strategy import SearchResult, StopReason

_MAX_SPLIT_TERMS = 12


@dataclass(frozen=True, slots=True)
class CaseSplitting:
    """A case is split further if `saturation` does not refute it within `steps_per_case`."""

    saturation: Saturation
    steps_per_case: int = 1500

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        problem = matrix.problem
        closure = next(filter(_is_domain_closure, problem.axioms + problem.goals), None)
        if closure is None:
            return SearchResult(StopReason.EXHAUSTED)
        goals = tuple(clause for clause in problem.goals if clause != closure)
        axioms = tuple(clause for clause in problem.axioms if clause != closure)
        elements = {side for literal in closure.literals for side in literal.atom.args}
        subterms = iter_subterms(*x.atom.args for goal in goals for x in goal.literals)
        terms = [t for t in subterms if isinstance(t, App) and t.ground and t not in elements]
        terms.sort(key=lambda term: term.size)
        rest = Problem(problem.name, axioms, goals)
        return self._refute_case(rest, closure, terms[:_MAX_SPLIT_TERMS], step_limit)

    def _refute_case(
        self, problem: Problem, closure: Clause, terms: Sequence[App], step_limit: int | None
    ) -> SearchResult:
        own_limit = (
            self.steps_per_case if step_limit is None else min(self.steps_per_case, step_limit)
        )
        result = self.saturation.search(Matrix(problem), own_limit)
        steps, lemmas, cases = result.steps, list[DerivedClause](), list[Step]()
        if result.trace:
            return result
        if not terms or steps == step_limit:
            reason = StopReason.OUT_OF_BUDGET if terms else StopReason.EXHAUSTED
            return SearchResult(reason, steps)
        for literal in closure.literals:
            assumption = Clause([literal.substitute([terms[0]])], "case", Role.GOAL)
            case = replace(problem, goals=(*problem.goals, assumption))
            remaining = None if step_limit is None else step_limit - steps
            result = self._refute_case(case, closure, terms[1:], remaining)
            steps += result.steps
            if result.trace is None or assumption not in result.trace.clauses:
                return replace(result, steps=steps)
            lemmas += _discharge_assumption(result.trace, assumption.literals[0])
            cases.append(Extension(lemmas[-1].clause, 0))
        trace = Trace(problem.name, (Start(closure), *cases), lemmas=tuple(lemmas))
        return SearchResult(StopReason.PROVED, steps, trace)


def _is_domain_closure(clause: Clause) -> bool:
    """Whether each literal equates the one variable, numbered 0, with a ground term."""
    return (
        len(clause.literals) > 1
        and all(
            literal.positive
            and literal.is_equality
            and 0 in literal.atom.args
            and any(isinstance(side, App) and side.ground for side in literal.atom.args)
            for literal in clause.literals
        )
        and clause.variable_count == 1
    )


def _discharge_assumption(trace: Trace, literal: Literal) -> list[DerivedClause]:
    """Append `~literal` to each clause of `trace` that depends on it; the last is `~literal`."""
    tautology = Clause([literal, ~literal], "case")
    weakened = {Clause([literal]): tautology}
    lemmas = [DerivedClause(tautology, (Premise(0),))]
    for entry in trace.entries:
        assert isinstance(entry, DerivedClause)
        if any(parent in weakened for parent in entry.parents):
            clause = Clause([*entry.clause.literals, ~literal], entry.name or "case")
            steps = _weaken_steps(entry.steps, weakened, Premise(len(entry.clause.literals)))
            weakened[entry.clause], entry = clause, DerivedClause(clause, steps)
        lemmas.append(entry)
    return lemmas


def _weaken_steps(
    steps: Sequence[Step], weakened: dict[Clause, Clause], premise: Premise
) -> tuple[Step, ...]:
    """Use the `weakened` clauses, and close the additional last subgoal of each by `premise`."""
    result: list[Step] = []
    is_additional = [False]  # for each open goal, the next one last
    for step in steps:
        is_additional.pop()
        subgoal_count = count_subgoals(step)
        if isinstance(step, Start | Extension | Rewrite) and step.clause in weakened:
            is_additional.append(True)
            step = replace(step, clause=weakened[step.clause])
        is_additional += [False] * subgoal_count
        result.append(step)
        while is_additional and is_additional[-1]:
            is_additional.pop()
            result.append(premise)
    return tuple(result)
