"""A problem: the formulas that it states, and the clauses to refute."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.clausify import clausify_formula
from ilp_tactics.logic.distinctness import clausify_distinct
from ilp_tactics.logic.equality import make_distinctness_axioms, make_equality_axioms
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    close_universally,
    negate_formula,
    standardize_formula,
)
from ilp_tactics.logic.terms import App, Functor, list_functors
from ilp_tactics.notebooks import Displayable
lazy from ilp_tactics.logic.many_sorted.datatypes import iter_datatype_axioms
lazy from ilp_tactics.logic.many_sorted.sorts import Rank, Signature, infer_ranks

CONJECTURE = "conjecture"


@dataclass(frozen=True)
class NamedFormula:
    """An input formula. `role` is `axiom`, `negated_conjecture` or `conjecture`.

    `formula` comes from the TPTP parser, or else from `standardize_formula`.
    `distinct_terms` are set if it is a `$distinct` of many ground terms. `variable_names` are
    the names that the input gives to the first variables, if the reader keeps them.
    """

    name: str
    role: str
    formula: Formula
    distinct_terms: list[App] | None = field(default=None, compare=False)
    variable_names: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def clauses(self) -> list[Clause]:
        """The clauses of the formula, or of its negation if it is a conjecture."""
        if self.distinct_terms and self.role != CONJECTURE:
            return clausify_distinct(self.distinct_terms, self.name, Role(self.role))
        if self.role != CONJECTURE:
            return clausify_formula(self.formula, self.name, Role(self.role))
        negated = negate_formula(close_universally(self.formula))
        return clausify_formula(negated, self.name, Role.GOAL)


@dataclass(frozen=True)
class Problem(Displayable):
    """`goals` are the clauses of the negated conjecture.

    `has_conjecture` tells a Theorem from clauses that are merely Unsatisfiable. `digest`
    identifies the text that was read, with its includes; it is None if no file was read.
    """

    name: str
    axioms: tuple[Clause, ...]
    goals: tuple[Clause, ...]
    has_conjecture: bool = True
    formulas: tuple[NamedFormula, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    signature: Signature | None = field(default=None, repr=False, kw_only=True)
    digest: str | None = field(default=None, compare=False)

    @cached_property
    def matrix(self) -> tuple[Clause, ...]:
        """The goals, the axioms, and the axioms that equality brings with it."""
        stated = self.goals + self.axioms + self.datatype_axioms
        literals = _list_literals(stated)
        if not any(literal.is_equality for literal in literals):
            return stated
        symbols = list_functors(literal.atom for literal in literals)
        distinct = tuple(make_distinctness_axioms(symbol for symbol, arity in symbols if not arity))
        return (*stated, *distinct, *make_equality_axioms(literals + _list_literals(distinct)))

    @cached_property
    def ranks(self) -> dict[Functor, Rank]:
        """The rank of each symbol, Skolem symbols included. Raises `SortError` if ill-sorted."""
        declared, sorts = (signature := self.signature or Signature()).ranks, signature.sort_names
        distinct = make_distinctness_axioms(symbol for symbol, arity in declared if not arity)
        clauses = (*self.goals, *self.axioms, *distinct)
        return declared | infer_ranks(declared, clauses, sorts[0] if len(sorts) == 1 else None)

    @property
    def is_many_sorted(self) -> bool:
        return bool(self.signature and self.signature.sort_names[1:])

    @property
    def has_datatypes(self) -> bool:
        return bool(self.signature and self.signature.datatypes)

    @cached_property
    def datatype_axioms(self) -> tuple[Clause, ...]:
        if not (self.signature and self.signature.datatypes):
            return ()
        atoms = [literal.atom for literal in _list_literals(self.goals + self.axioms)]
        occurring = dict.fromkeys(list_functors(atoms))
        return tuple(iter_datatype_axioms(self.signature, self.ranks, occurring))

    def __repr__(self) -> str:
        return f"<Problem {self.name}: {len(self.axioms)} axioms, {len(self.goals)} goal clauses>"

    @property
    def size(self) -> int:
        """The number of symbols in the goals."""
        return sum(literal.atom.size for literal in _list_literals(self.goals))


def build_problem(
    name: str, formulas: Iterable[NamedFormula], signature: Signature | None = None
) -> Problem:
    """Clausify `formulas`. Several conjectures must all hold."""
    formulas = tuple(formulas)
    conjectures = merge_conjectures(formulas)
    axioms = [*formula.clauses for formula in formulas if formula.role == Role.AXIOM]
    negated = [formula for formula in formulas if formula.role == Role.GOAL]
    goals = [*formula.clauses for formula in negated + conjectures]
    return Problem(
        name, tuple(axioms), tuple(goals), bool(conjectures), formulas=formulas, signature=signature
    )


def merge_conjectures(formulas: Iterable[NamedFormula]) -> list[NamedFormula]:
    """Return the conjunction of the conjectures among `formulas`, or nothing if there is none."""
    conjectures = [formula for formula in formulas if formula.role == CONJECTURE]
    if len(conjectures) <= 1:
        return conjectures
    claim = Compound(Connective.AND, [close_universally(c.formula) for c in conjectures])
    return [NamedFormula(conjectures[0].name, CONJECTURE, standardize_formula(claim))]


def _list_literals(clauses: tuple[Clause, ...]) -> list[Literal]:
    return [*clause.literals for clause in clauses]
