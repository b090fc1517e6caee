"""A closed tableau as a Lean proof term: each step applies a contrapositive to its subproofs.

`Hn` is the complement of the goal of step `n`, where a reduction uses it, and `Ln` is that goal,
where a later step uses it as a lemma. A subtree of many steps becomes a theorem of its own, so
the nesting depth is bounded.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ilp_tactics.formats.lean.statement import GenericSort
from ilp_tactics.formats.lean.syntax import (
    HOLE,
    format_application,
    format_by_contradiction,
    format_contradiction,
    format_variable,
)
from ilp_tactics.formats.lean.theorems import Theorems
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import Term, replace_at
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.traces import Extension, Lemma, Premise, Reduction, Start

_MAX_STEPS_PER_THEOREM = 24
_HYPOTHESIS_PREFIXES = {Reduction: "H", Lemma: "L", Premise: "P"}


@dataclass
class _Fragment:
    """A proof term, as an argument, with the hypotheses and the variables that are free in it."""

    text: str
    step_count: int = 0
    hypotheses: dict[str, Literal] = field(default_factory=dict)
    variables: set[int] = field(default_factory=set)


class TableauWriter:
    """`cite_clause` returns the theorem of a clause that the tableau uses."""

    def __init__(
        self, theorems: Theorems, tableau: Tableau, cite_clause: Callable[[Clause], str]
    ) -> None:
        self._theorems, self._printer = theorems, theorems.definitions
        self._tableau, self._cite_clause = tableau, cite_clause
        literals = (*tableau.clause.literals, *filter(None, tableau.goals))
        self._sorts = theorems.statement.infer_generic_sorts([x.atom for x in literals])
        self._lemma_steps = {step.step for step in tableau.steps if isinstance(step, Lemma)}

    def prove_clause(self) -> str:
        """Declare the tableau's clause, and return its theorem."""
        tableau, clause = self._tableau, self._tableau.clause
        children: dict[int, list[tuple[int, _Fragment]]] = {}
        for number in reversed(range(len(tableau.steps))):
            fragment = self._translate_step(number, children.pop(number, [])[::-1])
            if number and fragment.step_count > _MAX_STEPS_PER_THEOREM:
                fragment = self._extract_theorem(self._get_goal(number), fragment)
            children.setdefault(tableau.parents[number], []).append((number, fragment))
        proof = fragment.text
        if goal := tableau.goals[0]:
            proof = format_contradiction(goal, proof, f"P{len(clause.literals) - 1}")
        values = self._bind_local_variables(fragment, set(range(clause.variable_count)))
        return self._theorems.add_clause(clause.literals, self._sorts, values + proof, clause.name)

    def _translate_step(self, number: int, children: list[tuple[int, _Fragment]]) -> _Fragment:
        step = self._tableau.steps[number]
        if isinstance(step, Reduction | Lemma | Premise):
            index = step.index if isinstance(step, Premise) else step.step
            name = f"{_HYPOTHESIS_PREFIXES[type(step)]}{index}"
            return _Fragment(name, hypotheses={name: self._get_goal(number)})
        values = self._tableau.substitutions[number]
        fragment = _Fragment("", 1)
        bindings, subproofs = "", []
        for index, child in children:
            fragment.step_count += child.step_count
            fragment.hypotheses |= child.hypotheses
            fragment.variables |= child.variables
            subproofs.append(f"L{index}" if index in self._lemma_steps else child.text)
            if index in self._lemma_steps:
                claim = self._format_literal(self._get_goal(index), fragment)
                bindings += f"have L{index} : ({claim}) := ({child.text}); "
        for index, _ in children:
            fragment.hypotheses.pop(f"L{index}", None)
        theorem = self._cite_clause(step.clause)
        if isinstance(step, Start):
            arguments = self._format_terms(values, fragment)
            fragment.text = bindings + " ".join([theorem, *arguments, *subproofs])
            return fragment
        rule, explicit = self._theorems.cite_contrapositive(step.clause, step.literal, theorem)
        rule = " ".join([rule, *self._format_terms([values[v] for v in explicit], fragment)])
        goal = self._get_goal(number)
        if isinstance(step, Extension):
            proof = " ".join([rule, *subproofs])
        else:
            rewritten, *conditions = subproofs
            sides = step.clause.literals[step.literal].substitute(values).atom.args
            context = Literal(goal.positive, replace_at(goal.atom, step.position, HOLE))
            motive = f"(fun {format_variable(HOLE)} => {self._format_literal(context, fragment)})"
            words = [
                *self._format_terms(sides, fragment),
                motive,
                format_application(rule, *conditions),
            ]
            proof = " ".join([f"Logic.rewrite{'_backward' * step.backward}", *words, rewritten])
        if fragment.hypotheses.pop(complement := f"H{number}", None):
            proof = format_by_contradiction(
                goal, complement, bindings + format_contradiction(goal, f"({proof})", complement)
            )
        else:
            proof = bindings + proof
        fragment.text = f"(\n  {proof})"
        return fragment

    def _format_terms(self, terms: Sequence[Term], fragment: _Fragment) -> list[str]:
        fragment.variables |= self._printer.get_variables(terms)
        return list(map(self._printer.format_term, terms))

    def _format_literal(self, literal: Literal, fragment: _Fragment) -> str:
        fragment.variables |= self._printer.get_variables(literal.atom.args) - {HOLE}
        return self._printer.format_literal(literal)

    def _extract_theorem(self, goal: Literal, fragment: _Fragment) -> _Fragment:
        hypotheses = fragment.hypotheses
        parameters = self._printer.get_variables(
            [*x.atom.args for x in (goal, *hypotheses.values())]
        )
        variables = sorted(parameters)
        binders = self._theorems.format_context(variables, self._sorts, hypotheses.items())
        proof = self._bind_local_variables(fragment, parameters) + fragment.text
        name = self._theorems.add_theorem(
            "Goal", binders, self._printer.format_literal(goal), proof
        )
        text = format_application(name, *map(format_variable, variables), *hypotheses)
        return _Fragment(text, 1, hypotheses, parameters)

    def _bind_local_variables(self, fragment: _Fragment, parameters: set[int]) -> str:
        """A generic sort that no parameter has is not in scope, and any sort can replace it."""
        in_scope = {self._sorts[v] for v in parameters if isinstance(self._sorts[v], GenericSort)}
        sorts = {variable: self._sorts[variable] for variable in fragment.variables - parameters}
        for variable, sort in sorts.items():
            if isinstance(sort, GenericSort) and sort not in in_scope:
                sorts[variable] = self._theorems.statement.default_sort
        return self._printer.format_arbitrary_values(sorts, sorts)

    def _get_goal(self, number: int) -> Literal:
        goal = self._tableau.goals[number]
        assert goal is not None
        return goal
