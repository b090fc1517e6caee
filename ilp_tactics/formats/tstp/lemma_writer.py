"""From a chain of inferences to one lemma, whose tableau has the steps of them all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.tstp.subsumption import (
    CLOSE_BY_REFLEXIVITY,
    is_false_inequation,
)
from ilp_tactics.formats.tstp.superposition import (
    Inference,
    PartialTableau,
)
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import Term, list_variables
from ilp_tactics.proofs.replay import compute_substitutions
from ilp_tactics.proofs.traces import DerivedClause, Extension, Premise, Rewrite, Start, Step
from ilp_tactics.tactics.justification import make_symmetry_step


class SearchState(NamedTuple):
    """A clause, and the inference with the side premise `parent` that gave it."""

    literals: tuple[Literal, ...]
    variable_count: int
    inference: Inference | None = None
    parent: Clause | None = None
    previous: SearchState | None = None


def can_replay(clause: Clause, steps: Sequence[Step]) -> bool:
    """Return whether the position of each rewrite exists when replay reaches it."""
    try:
        if any(isinstance(step, Rewrite) for step in steps):
            compute_substitutions(clause, steps)
    except InvalidProofError:
        return False
    return True


class LemmaWriter:
    """The tableau of a successful search. `values` map its open literals into `conclusion`."""

    def __init__(
        self, conclusion: Clause, main: Clause, history: list[SearchState], values: dict[int, Term]
    ) -> None:
        self._conclusion, self._main, self._history = conclusion, main, history
        self._values = values
        self._premises = {x: Premise(index) for index, x in enumerate(conclusion.literals)}

    def write_lemmas(self) -> list[DerivedClause] | None:
        """Return one lemma, preceded by instances of its parents if replay needs them.

        Replay goes from left to right, so a rewrite may come before the step that instantiates a
        variable above its position.
        """
        for instance_count in (0, 1, len(self._history) + 1):
            instances = [self._instantiate_parent(index) for index in range(instance_count)]
            steps = self._write_steps(instances)
            if can_replay(self._conclusion, steps):
                return [*filter(None, instances), DerivedClause(self._conclusion, steps)]
        return None

    def _write_steps(self, instances: Sequence[DerivedClause | None]) -> tuple[Step, ...]:
        clauses = {index: lemma.clause for index, lemma in enumerate(instances) if lemma}
        tableau: PartialTableau = [Start(clauses.get(0, self._main)), *self._main.literals]
        for index, state in enumerate(self._history, 1):
            assert state.inference
            inference = state.inference
            if index in clauses:
                replacements = {
                    literal: [
                        replace(step, clause=clauses[index])
                        if isinstance(step, Extension | Rewrite) and step.clause is state.parent
                        else step
                        for step in steps
                    ]
                    for literal, steps in inference.replacements.items()
                }
                inference = inference._replace(replacements=replacements)
            tableau = [
                CLOSE_BY_REFLEXIVITY
                if type(item) is Literal and is_false_inequation(item)
                else item
                for item in inference.apply(tableau)
            ]
        return tuple(
            [*(self._close_literal(x) if isinstance(x, Literal) else [x]) for x in tableau]
        )

    def _close_literal(self, literal: Literal) -> list[Step]:
        if is_false_inequation(literal):
            return [CLOSE_BY_REFLEXIVITY]
        literal = literal.substitute(self._values)
        if premise := self._premises.get(literal):
            return [premise]
        return [make_symmetry_step(~literal), self._premises[literal.flip()]]

    def _instantiate_parent(self, index: int) -> DerivedClause | None:
        """Return the lemma that is the instance used of the main premise (0) or a side premise."""
        parent = self._history[index - 1].parent if index else self._main
        if parent is None:
            return None
        inferences = [state.inference for state in self._history if state.inference]
        literals = inferences[index - 1].side if index else parent.literals
        for inference in inferences[max(index - 1, 0) :]:
            literals = [literal.substitute(inference.unifier) for literal in literals]
        offset = self._conclusion.variable_count
        values = {v: v + offset for v in list_variables(x.atom for x in literals)} | self._values
        clause = Clause([x.substitute(values) for x in literals], self._conclusion.name)
        steps: tuple[Step, ...] = (Start(parent), *map(Premise, range(len(literals))))
        return None if clause == parent else DerivedClause(clause, steps)
