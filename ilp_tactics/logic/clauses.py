"""Literals, clauses, and the contrapositives of clauses.

A clause is a disjunction. Each of its literals can be the head of a rule whose body is the
negations of the others: `p | ~q` gives `p :- q` and `~q :- ~p`. A goal is a literal to prove.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, final

from ilp_tactics.logic.terms import App, Term, instantiate_app, list_functors, list_variables
from ilp_tactics.logic.text import abbreviate_term, format_term

type Key = tuple[bool, str, int]
"""The sign, predicate and arity of a literal."""

EQUALS = "="


class Literal(NamedTuple):
    positive: bool
    atom: App

    def __invert__(self) -> Literal:
        return Literal(not self.positive, self.atom)

    @property
    def is_equality(self) -> bool:
        """True of both `s = t` and `s != t`."""
        return self.atom.symbol == EQUALS and len(self.atom.args) == 2

    @property
    def key(self) -> Key:
        """The sign, predicate and arity, which unifiable literals share."""
        return self.positive, self.atom.symbol, len(self.atom.args)

    def flip(self) -> Literal:
        """Return this equality with its sides swapped."""
        return Literal(self.positive, App(EQUALS, self.atom.args[::-1]))

    def substitute(self, values: Sequence[Term] | Mapping[int, Term]) -> Literal:
        return Literal(self.positive, instantiate_app(self.atom, values))

    def format(self, write: Callable[[Term], str] = format_term) -> str:
        """Format the literal in TPTP syntax."""
        if self.is_equality:
            return (" = " if self.positive else " != ").join(map(write, self.atom.args))
        return ("" if self.positive else "~") + write(self.atom)

    def __str__(self) -> str:
        return self.format(abbreviate_term)


def make_equation(left: Term, right: Term, positive: bool = True) -> Literal:
    return Literal(positive, App(EQUALS, (left, right)))


def rename_variables(literals: Iterable[Literal]) -> tuple[tuple[Literal, ...], int]:
    """Return `literals` with variables numbered from 0 by first occurrence, and their count."""
    literals = tuple(literals)
    old = list_variables([literal.atom for literal in literals])
    if old != list(range(len(old))):
        new = {variable: number for number, variable in enumerate(old)}
        literals = tuple([literal.substitute(new) for literal in literals])
    return literals, len(old)


def collect_symbols(clauses: Iterable[Clause]) -> set[str]:
    """Return the predicate and function symbols of `clauses`."""
    atoms = (literal.atom for clause in clauses for literal in clause.literals)
    return {symbol for symbol, _ in list_functors(atoms)}


class Role(StrEnum):
    AXIOM = "axiom"
    GOAL = "negated_conjecture"
    EQUALITY = "equality"


@dataclass(frozen=True, init=False)
class Clause:
    """Clauses are equal when their literals are, in order and up to renaming of variables."""

    literals: tuple[Literal, ...]
    name: str = field(compare=False)
    role: Role = field(compare=False)
    variable_count: int = field(compare=False, repr=False)

    def __init__(
        self, literals: Iterable[Literal], name: str = "", role: Role = Role.AXIOM
    ) -> None:
        numbered, count = rename_variables(literals)
        object.__setattr__(self, "literals", numbered)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "role", role)
        object.__setattr__(self, "variable_count", count)

    def get_body(self, head: int | None) -> list[Literal]:
        """Return the negation of each literal but the one at index `head`; of all if it is None."""
        return [~literal for index, literal in enumerate(self.literals) if index != head]

    def get_contrapositive(self, head: int) -> Rule:
        return Rule(self.literals[head], self.get_body(head))

    def format(self, write: Callable[[Term], str] = format_term) -> str:
        return " | ".join(literal.format(write) for literal in self.literals) or "$false"

    def __str__(self) -> str:
        return self.format(abbreviate_term)


@final
@dataclass(frozen=True, init=False)
class Rule:
    """`head :- body`. Rules are equal up to renaming of variables."""

    head: Literal
    body: tuple[Literal, ...]
    variable_count: int = field(compare=False, repr=False)

    def __init__(self, head: Literal, body: Iterable[Literal] = ()) -> None:
        numbered, count = rename_variables([head, *body])
        object.__setattr__(self, "head", numbered[0])
        object.__setattr__(self, "body", numbered[1:])
        object.__setattr__(self, "variable_count", count)

    @property
    def literals(self) -> tuple[Literal, ...]:
        return (self.head, *self.body)

    def to_term(self) -> App:
        """Encode the rule as one term, for positional matching and anti-unification."""
        parts = (App("+" if part.positive else "-", (part.atom,)) for part in self.literals)
        return App(":-", tuple(parts))

    def to_clause(self, name: str = "", role: Role = Role.AXIOM) -> Clause:
        """Return the clause whose first literal is the head."""
        return Clause([self.head, *(~goal for goal in self.body)], name, role)

    def substitute(self, values: Sequence[Term] | Mapping[int, Term]) -> Rule:
        return Rule(self.head.substitute(values), [goal.substitute(values) for goal in self.body])

    def __str__(self) -> str:
        return f"{self.head} :- {', '.join(map(str, self.body))}" if self.body else str(self.head)
