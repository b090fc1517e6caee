"""Traces: proofs as data. A trace is a sequence of lemmas, of which the last is the empty clause.

A lemma is proved by a connection tableau, listed as steps in depth-first order. Each step closes
the leftmost open goal and may open new ones. Steps and literals are numbered from 0.
"""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import final

from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.clausify import clausify_formula
from ilp_tactics.logic.formulas import Formula, standardize_formula
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Position
from ilp_tactics.notebooks import Displayable


@final
@dataclass(frozen=True)
class Start:
    """Open the negation of each literal of the clause."""

    clause: Clause


@final
@dataclass(frozen=True)
class Extension:
    """The goal is this literal of the clause. Open the negation of each other one."""

    clause: Clause
    literal: int


@final
@dataclass(frozen=True)
class Rewrite:
    """Paramodulation with an equation of the clause, right to left if `backward`.

    Open the goal as rewritten at `position` of its atom, then the clause's conditions.
    """

    clause: Clause
    literal: int
    backward: bool
    position: Position


@final
@dataclass(frozen=True)
class Reduction:
    """The goal is the negation of the goal of `step`, one of its ancestors."""

    step: int


@final
@dataclass(frozen=True)
class Lemma:
    """The goal is that of `step`, an earlier sibling of itself or of an ancestor."""

    step: int


@final
@dataclass(frozen=True)
class Premise:
    """The goal is the negation of the literal at `index` in the clause that is being proved."""

    index: int


type Action = Start | Extension | Rewrite | Reduction | Lemma
type Step = Action | Premise

EMPTY_CLAUSE = Clause([])


def count_subgoals(step: Step) -> int:
    if isinstance(step, Reduction | Lemma | Premise):
        return 0
    return len(step.clause.literals) - isinstance(step, Extension)


@final
@dataclass(frozen=True)
class DerivedClause:
    """A lemma and its tableau. Unless a `Start` comes first, the first goal is the last literal."""

    clause: Clause
    steps: tuple[Step, ...]

    def __hash__(self) -> int:
        return hash(self.clause)

    @property
    def name(self) -> str:
        return self.clause.name

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return (self.clause,)

    @cached_property
    def distinct_steps(self) -> tuple[Step, ...]:
        """Each step object once. Long proofs repeat a few, and hashing a step is not free."""
        return tuple(dict(zip(map(id, self.steps), self.steps, strict=True)).values())

    @cached_property
    def parents(self) -> tuple[Clause, ...]:
        """The clauses that the steps use, in order of first use."""
        used = (s.clause for s in self.distinct_steps if isinstance(s, Start | Extension | Rewrite))
        return tuple(dict.fromkeys(used))


@final
@dataclass(frozen=True)
class IntroducedFormula:
    """A conservative extension; see `proofs.introduction`. Two are equal if their clauses are."""

    formula: Formula = field(compare=False)
    name: str = field(default="", compare=False)
    clauses: tuple[Clause, ...] = field(init=False)

    def __post_init__(self) -> None:
        formula = standardize_formula(self.formula)
        object.__setattr__(self, "formula", formula)
        object.__setattr__(self, "clauses", tuple(clausify_formula(formula, self.name)))


type ProofEntry = DerivedClause | IntroducedFormula


@dataclass(frozen=True)
class Trace(Displayable):
    """A claim that `lemmas` and then `steps` refute a problem. `verify_proof` checks it.

    `statement` is that problem. A format that does not state it claims that the clauses used are
    contradictory; `unused` are then the other clauses that its file lists. `digest` is that of the
    problem file that was proved, and `problem_path` is its stored absolute path.
    """

    name: str
    steps: tuple[Step, ...]
    unused: tuple[Clause, ...] = field(default=(), compare=False)
    digest: str | None = field(default=None, compare=False)
    problem_path: str | None = field(default=None, compare=False)
    lemmas: tuple[ProofEntry, ...] = field(default=(), kw_only=True)
    statement: Problem | None = field(default=None, compare=False, kw_only=True)

    @cached_property
    def entries(self) -> tuple[ProofEntry, ...]:
        """The lemmas, and last the derivation of the empty clause."""
        return (*self.lemmas, DerivedClause(EMPTY_CLAUSE, self.steps))

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """The clauses that are used and are not earlier lemmas, in order of first use."""
        inputs: dict[Clause, None] = {}
        derived: set[Clause] = set()
        for entry in self.entries:
            if isinstance(entry, DerivedClause):
                inputs.update((parent, None) for parent in entry.parents if parent not in derived)
            derived.update(entry.clauses)
        return tuple(inputs)

    @property
    def step_count(self) -> int:
        """The number of steps, those of the lemmas included."""
        return sum(len(entry.steps) for entry in self.entries if isinstance(entry, DerivedClause))

    def problem(self) -> Problem:
        """Return the statement, or else the start clause as a goal against the other known ones."""
        if self.statement is not None:
            return self.statement
        known = list(dict.fromkeys(self.clauses + self.unused))
        start = self.steps[0].clause if self.steps and isinstance(self.steps[0], Start) else None
        goals = [clause for clause in known if clause.role is Role.GOAL and clause != start]
        axioms = [clause for clause in known if clause.role is Role.AXIOM and clause != start]
        return Problem(self.name, tuple(axioms), (*goals, *(c for c in known if c == start)))

    def get_problem_path(self) -> str | None:
        """Return the absolute path of the file that has `digest`; None if no file was read."""
        path = self.problem_path or os.path.abspath(self.name)
        is_stream = self.name == "-" or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/"))
        return None if self.digest is None or is_stream else path

    def __repr__(self) -> str:
        return f"<Trace of {self.name}: {self.step_count} steps>"
