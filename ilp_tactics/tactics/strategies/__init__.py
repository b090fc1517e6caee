"""Evaluation strategies: how a predicate's clauses are run, where depth-first search will not do.

A strategy is control, so it adds no claim to a program. `goal` is a most general literal.
"""

from dataclasses import dataclass
from typing import ClassVar

from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import Term


@dataclass(frozen=True)
class Table:
    """Solve each variant of `goal` once, and share its answers."""

    annotation: ClassVar[str] = "table"
    description: ClassVar[str] = "tabling"
    goal: Literal


@dataclass(frozen=True)
class BestFirst:
    """Expand each `state` of a tail recursion once, in order of the `distance` of two terms."""

    annotation: ClassVar[str] = "best_first"
    description: ClassVar[str] = "best-first search"
    goal: Literal
    state: tuple[Term, ...]
    distance: tuple[Term, Term]


@dataclass(frozen=True)
class Split:
    """Prove a ground `goal` by cases: on hypotheses, on the clauses of `Cases`, on stuck atoms."""

    annotation: ClassVar[str] = "split"
    description: ClassVar[str] = "case splits"
    goal: Literal


@dataclass(frozen=True)
class Cases:
    """Let `Split` use ground instances of `clause`, in a problem that has it as an axiom."""

    description: ClassVar[str] = Split.description
    clause: Clause


@dataclass(frozen=True)
class Congruence:
    """Evaluate `goal`, a helper that means `A = B`, modulo the problem's ground equations."""

    annotation: ClassVar[str] = "congruence"
    description: ClassVar[str] = "congruence closure"
    goal: Literal


type Strategy = Table | BestFirst | Split | Cases | Congruence
