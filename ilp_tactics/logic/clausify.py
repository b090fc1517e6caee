"""Clausification with Skolemization and formula renaming: an equisatisfiable, polynomial CNF.

One traversal pushes negation inward, Skolemizes and distributes. A subformula is replaced by a
fresh predicate where distribution or nested equivalences would exceed the limits below.
New symbols carry a digest of their formula: two problems share one only if they share the formula.
"""

import hashlib
from collections.abc import Iterable
from functools import cached_property

from ilp_tactics.limits import check_time
from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    close_universally,
    get_free_variables,
    negate_formula,
)
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.logic.text import format_term

type Disjunctions = list[tuple[Literal, ...]]

_MAX_DISTRIBUTED_CLAUSES = 24
_MAX_COPIED_LITERALS = 1000
_MAX_NESTED_EQUIVALENCES = 2


def clausify_formula(formula: Formula, name: str = "", role: Role = Role.AXIOM) -> list[Clause]:
    """Return the clauses of `formula`, without tautologies. Free variables are universal."""
    if isinstance(formula, Literal):
        return [Clause([formula], name, role)]
    return [clause for clause, _ in _iter_clauses(formula, name, role)]


def clausify_with_variables(formula: Formula) -> dict[Clause, list[int]]:
    """Map each clause of `formula` to the variables of `formula` that its own ones stand for."""
    clauses = _iter_clauses(formula, "", Role.AXIOM)
    return {clause: list_variables(x.atom for x in literals) for clause, literals in clauses}


def _iter_clauses(
    formula: Formula, name: str, role: Role
) -> Iterable[tuple[Clause, Iterable[Literal]]]:
    """Return each distinct clause with its literals, before their variables are renamed."""
    clauses: dict[Clause, Iterable[Literal]] = {}
    for disjunction in Clausifier(close_universally(formula)).run():
        literals = dict.fromkeys(disjunction)
        if not any(~literal in literals for literal in literals):
            clauses[Clause(literals, name, role)] = literals
    return clauses.items()


class Clausifier:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.pending = [formula]
        self.values: dict[int, Term] = {}
        self.definitions: Disjunctions = []
        self.names: dict[Compound, Literal] = {}
        self.symbol_counts = {"sk": 0, "def": 0}
        self.previous_scope: tuple[list[Term], tuple[Term, ...]] = [], ()

    def run(self) -> Disjunctions:
        clauses: Disjunctions = []
        while self.pending:
            clauses += run_recursion(self.clausify(self.pending.pop(), True))
        return clauses + self.definitions

    def clausify(self, formula: Formula, positive: bool) -> Recursion[Disjunctions]:
        if isinstance(formula, Literal):
            return [((formula if positive else ~formula).substitute(self.values),)]
        connective, parts = formula.connective, formula.parts
        if connective is Connective.NOT:
            return (yield self.clausify(parts[0], not positive))  # type: ignore[no-any-return]
        if connective is Connective.IFF:
            return (yield self.clausify(self.expand_equivalence(formula, positive), True))  # type: ignore[no-any-return]
        if formula.bound:
            self.bind(formula, universal=(connective is Connective.FORALL) == positive)
            return (yield self.clausify(parts[0], positive))  # type: ignore[no-any-return]
        operands: list[Disjunctions] = []
        for part in parts:
            operands.append((yield self.clausify(part, positive)))
        if (connective is Connective.AND) == positive:
            return [*operand for operand in operands]
        return self.distribute(parts, operands)

    def bind(self, quantified: Compound, universal: bool) -> None:
        scope = () if universal else self.get_scope(quantified)
        for variable in quantified.bound:
            self.values[variable] = variable if universal else App(self.create_symbol("sk"), scope)

    def expand_equivalence(self, equivalence: Compound, positive: bool) -> Formula:
        left, right = map(self.abbreviate_nested_equivalences, equivalence.parts)
        if not positive:
            right = negate_formula(right)
        forward = Compound(Connective.OR, [negate_formula(left), right])
        backward = Compound(Connective.OR, [left, negate_formula(right)])
        return Compound(Connective.AND, [forward, backward])

    def abbreviate_nested_equivalences(self, formula: Formula) -> Formula:
        """Return `formula`, or a fresh atom defined as it if its equivalences nest too deep."""
        if isinstance(formula, Literal) or formula.equivalences < _MAX_NESTED_EQUIVALENCES:
            return formula
        if formula not in self.names:
            name = Literal(True, App(self.create_symbol("def"), tuple(sorted(formula.free))))
            self.names[formula] = name
            for sign, part in ((~name, formula), (name, negate_formula(formula))):
                self.pending.append(close_universally(Compound(Connective.OR, [sign, part])))
        return self.names[formula]

    def distribute(self, parts: tuple[Formula, ...], operands: list[Disjunctions]) -> Disjunctions:
        if not all(operands):
            return []
        sizes = [sum(map(len, operand)) for operand in operands]
        total = sum(sizes)
        product: list[list[Literal]] = [[]]
        for part, operand, size in zip(parts, operands, sizes, strict=True):
            count = len(product) * len(operand)
            too_many = len(product) > 1 and count > _MAX_DISTRIBUTED_CLAUSES
            if len(operand) > 1 and (too_many or count * (total - size) > _MAX_COPIED_LITERALS):
                operand = [(self.define_operand(part, operand),)]
            if len(operand) == 1:
                for clause in product:
                    clause += operand[0]
            else:
                product = [[*left, *right] for left in product for right in operand]
        return list(map(tuple, product))

    def define_operand(self, part: Formula, operand: Disjunctions) -> Literal:
        """Return a fresh atom that implies `operand`, the clauses of `part`."""
        name = Literal(True, App(self.create_symbol("def"), self.get_scope(part)))
        self.definitions += [(~name, *clause) for clause in operand]
        return name

    def get_scope(self, formula: Formula) -> tuple[Term, ...]:
        """Return the universal variables that `formula` depends on."""
        check_time()
        terms = [self.values[v] for v in sorted(get_free_variables(formula))]
        # Nested quantifiers extend the previous terms; walking those again would take cubic time.
        previous_terms, previous_scope = self.previous_scope
        is_extension = terms[: len(previous_terms)] == previous_terms
        unvisited = [*previous_scope, *terms[len(previous_terms) :]] if is_extension else terms
        scope = tuple(list_variables(unvisited))
        self.previous_scope = terms, scope
        return scope

    def create_symbol(self, kind: str) -> str:
        self.symbol_counts[kind] += 1
        return f"${kind}{self.symbol_counts[kind]}_{self.digest}"

    @cached_property
    def digest(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        stack = [self.formula]
        while stack:
            formula = stack.pop()
            if isinstance(formula, Literal):
                digest.update(f"{formula.positive} {format_term(formula.atom)}\n".encode())
            else:
                digest.update(f"{formula.connective}{len(formula.parts)}{formula.bound}".encode())
                stack += formula.parts
        return digest.hexdigest()
