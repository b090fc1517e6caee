"""Innermost rewriting to normal form, for chains of demodulation that are too long to search.

The prover's term ordering is unknown, so the orientations of its equations are enumerated. A
permutative equation, such as commutativity, is applied where it decreases a fixed total order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.subsumption import CLOSE_BY_REFLEXIVITY
from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Term, list_variables, substitute_term
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.traces import DerivedClause, Rewrite


class Rule(NamedTuple):
    clause: Clause
    backward: bool = False
    is_ordered: bool = False

    @property
    def sides(self) -> tuple[Term, ...]:
        return self.clause.literals[0].atom.args[:: -1 if self.backward else 1]

    @property
    def is_valid(self) -> bool:
        left, right = self.sides
        return isinstance(left, App) and set(list_variables([right])) <= set(list_variables([left]))


@dataclass(frozen=True)
class RewriteSystem:
    rules: tuple[Rule, ...]
    max_steps: int

    def normalize_literal(
        self, literal: Literal, limit: WorkLimit
    ) -> tuple[list[Rewrite], Literal] | None:
        """Return the steps to the normal form, and that form; None after `max_steps` steps."""
        steps: list[Rewrite] = []
        irreducible: set[Term] = set()
        path: list[int] = []

        def normalize_term(term: App) -> Recursion[Term]:
            while True:
                limit.consume(len(term.args) + 1)
                args = list(term.args)
                for index, arg in enumerate(args):
                    if isinstance(arg, App) and arg not in irreducible:
                        path.append(index)
                        args[index] = yield normalize_term(arg)
                        path.pop()
                term = App(term.symbol, tuple(args))
                if not path or not (found := self._rewrite_root(term)):
                    irreducible.add(term)
                    return term
                if len(steps) == self.max_steps:
                    raise OverflowError
                rule, result = found
                steps.append(Rewrite(rule.clause, 0, rule.backward, tuple(path)))
                if isinstance(result, int) or result in irreducible:
                    return result
                term = result

        try:
            atom = run_recursion(normalize_term(literal.atom))
        except OverflowError:
            return None
        assert isinstance(atom, App)
        return steps, Literal(literal.positive, atom)

    def _rewrite_root(self, term: App) -> tuple[Rule, Term] | None:
        for rule in self.rules:
            left, right = rule.sides
            if (values := match_term(left, term)) is not None:
                result = substitute_term(right, values)
                if not rule.is_ordered or _is_smaller(result, term):
                    return rule, result
        return None


def _is_smaller(left: Term, right: Term) -> bool:
    """Compare by size, then symbol, then the first arguments that differ."""
    while left != right:
        if isinstance(left, int) or isinstance(right, int):
            return isinstance(left, int) and (isinstance(right, App) or left < right)
        keys = [(term.size, term.symbol, len(term.args)) for term in (left, right)]
        if keys[0] != keys[1]:
            return keys[0] < keys[1]
        left, right = next(p for p in zip(left.args, right.args, strict=True) if p[0] != p[1])
    return False


def find_permutative_rules(equations: Sequence[Clause]) -> tuple[list[Rule], list[DerivedClause]]:
    """Return the rules that sort arguments, and lemmas for those that are not in `equations`.

    An associative and commutative symbol gets left commutativity, for ground confluence.
    """
    rules = [Rule(clause, is_ordered=True) for clause in equations if _is_permutative(clause)]
    lemmas = []
    for commutativity in [rule.clause for rule in rules]:
        match commutativity.literals[0].atom.args:
            case [App(symbol=symbol, args=(0, 1)), App(args=(1, 0))]:
                nested = App(symbol, (0, App(symbol, (1, 2))))
            case _:
                continue
        sides = App(symbol, (App(symbol, (0, 1)), 2)), nested
        for backward in (False, True):
            associativity = Clause([make_equation(sides[backward], sides[not backward])])
            for clause in filter(associativity.__eq__, equations):
                swapped = App(symbol, (1, App(symbol, (0, 2))))
                swap = Clause([make_equation(nested, swapped)], f"left commutativity of {symbol}")
                steps = (
                    Rewrite(clause, 0, not backward, (0,)),
                    Rewrite(commutativity, 0, False, (0, 0)),
                    Rewrite(clause, 0, backward, (0,)),
                    CLOSE_BY_REFLEXIVITY,
                )
                lemmas.append(DerivedClause(swap, steps))
                rules = [Rule(clause, backward), *rules, Rule(swap, is_ordered=True)]
    return rules, lemmas


def _is_permutative(equation: Clause) -> bool:
    left, right = equation.literals[0].atom.args
    are_variants = match_term(left, right) is not None and match_term(right, left) is not None
    return are_variants and Rule(equation).is_valid


def iter_orientations(equations: Sequence[Clause]) -> Iterator[tuple[Rule, ...]]:
    """Yield the ways to orient `equations`, those that differ least from the written one first."""
    choices = [[r for r in (Rule(e), Rule(e, True)) if r.is_valid] for e in equations]
    choices = [rules for rules in choices if rules]
    reversible = [index for index, rules in enumerate(choices) if len(rules) > 1]
    for count in range(len(reversible) + 1):
        for reversed_indices in combinations(reversible, count):
            yield tuple([rules[index in reversed_indices] for index, rules in enumerate(choices)])
