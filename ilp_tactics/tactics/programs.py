"""Tactic programs: ordered rules, each with its provenance and, if need be, its derivation.

A program may invent helper predicates. Each abbreviates a literal of the problem's language, as
`nf(A,B)` abbreviates `A = B`, and a rule is sound if it is sound with its helpers unfolded.
A body may also hold `given(L)`, which closes L by one of the problem's own unit clauses, and the
control goals of `tactics.controls`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, Functor, Term, get_functor
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.notebooks import Displayable
from ilp_tactics.proofs.traces import ProofEntry
from ilp_tactics.tactics.controls import CUT as CUT
from ilp_tactics.tactics.controls import Binding, get_binding, get_test, is_control, make_test
from ilp_tactics.tactics.derivations import Derivation
from ilp_tactics.tactics.strategies import Cases, Strategy
lazy from ilp_tactics.tactics.listing import format_listing

HELPER_MARK = "@"  # starts a helper's symbol, so that it is no symbol of any problem
GIVEN = "@?given"


def make_variable_test(term: Term) -> Literal:
    return make_test("var", term)


def make_given(literal: Literal) -> Literal:
    return Literal(literal.positive, App(GIVEN, (literal.atom,)))


def get_given_literal(literal: Literal) -> Literal | None:
    """Return L if `literal` is `given(L)`, and otherwise None."""
    if literal.atom.symbol == GIVEN and isinstance(atom := literal.atom.args[0], App):
        return Literal(literal.positive, atom)
    return None


def is_test(literal: Literal) -> bool:
    """Return whether `literal` is a control goal, which contributes no proof step."""
    return is_control(literal)


def is_helper(literal: Literal) -> bool:
    symbol = literal.atom.symbol
    return symbol[0] == HELPER_MARK and symbol != GIVEN and not is_test(literal)


@dataclass(frozen=True)
class Helper:
    """The predicate `symbol` of the variables 0 to `arity` - 1 abbreviates `meaning`."""

    symbol: str
    arity: int
    meaning: Literal

    def __call__(self, *args: Term) -> Literal:
        return Literal(True, App(self.symbol, args))


@dataclass(frozen=True)
class ProgramClause:
    """`sources` name the axioms that the rule comes from, and `uses` counts it in the proofs.

    A rule without a derivation must be an instance of an axiom, or a rewrite by one. A clause with
    a `refusal`, which names what it uses that is not supported, never runs.
    """

    rule: Rule
    sources: tuple[str, ...] = ()
    uses: int = 0
    derivation: Derivation | None = None
    line: int | None = field(default=None, compare=False)
    refusal: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Program(Displayable):
    """`measures` claim termination, and `compiled` asks for a run with no regularity check.

    `analysis.guarantees` verifies both. A program with `tactics` is a library,
    whose clauses come from many problems: see `tactics.libraries`. The derivations of the clauses
    may use `lemmas`, which are verified on each theory. With `strategies`, it runs compiled.
    """

    clauses: tuple[ProgramClause, ...]
    helpers: tuple[Helper, ...] = ()
    compiled: bool = False
    measures: tuple[Measure, ...] | None = None
    tactics: tuple[NamedTactic, ...] = ()
    lemmas: tuple[ProofEntry, ...] = ()
    strategies: tuple[Strategy, ...] = ()

    def __hash__(self) -> int:
        return len(self.clauses)  # constant time, for small caches with one lookup per problem

    def __len__(self) -> int:
        return len(self.clauses)

    def __repr__(self) -> str:
        return f"<Program of {len(self)} clauses>"

    def __str__(self) -> str:
        return format_listing(self)

    def replace_clauses(self, clauses: Iterable[ProgramClause]) -> Program:
        """Return the program with `clauses`, and only the helpers that they mention."""
        clauses = tuple(clauses)
        used = {get_functor(literal.atom) for clause in clauses for literal in clause.rule.literals}
        helpers = tuple(h for h in self.helpers if (h.symbol, h.arity) in used)
        strategies = tuple(
            x for x in self.strategies if isinstance(x, Cases) or get_functor(x.goal.atom) in used
        )
        return replace(self, clauses=clauses, helpers=helpers, strategies=strategies)

    def unfold_rule(self, rule: Rule) -> Rule:
        """Return the logical content of a single-path `rule`: no helpers and no control goals."""
        premises = [self.unfold_helper(goal) for goal in rule.body if not is_test(goal)]
        literals = [self.unfold_helper(rule.head), *premises]
        if unifier := _solve_unifications(rule):
            values = [unifier.get(variable, variable) for variable in range(rule.variable_count)]
            literals = [literal.substitute(values) for literal in literals]
        return Rule(literals[0], literals[1:])

    def unfold_helper(self, literal: Literal) -> Literal:
        if (meaning := self._meanings.get(get_functor(literal.atom))) is None:
            return get_given_literal(literal) or literal
        unfolded = meaning.substitute(literal.atom.args)
        return unfolded if literal.positive else ~unfolded

    @cached_property
    def _meanings(self) -> dict[Functor, Literal]:
        return {(helper.symbol, helper.arity): helper.meaning for helper in self.helpers}


def _solve_unifications(rule: Rule) -> dict[int, Term] | None:
    """Return the most general unifier of the body's unifications. Every answer instantiates it."""
    tests = (get_test(goal) for goal in rule.body if get_binding(goal) is Binding.UNIFIES)
    sides = [App("sides", terms) for terms in zip(*(t.args for t in tests if t), strict=True)]
    return unify_terms(*sides) if sides else None


@dataclass(frozen=True)
class NamedTactic:
    """A library's clauses for the goals of one `key`, and the steps that they saved in training."""

    name: str
    key: Key
    saved: int


@dataclass(frozen=True)
class Measure:
    """Recursion through the predicate `key` shrinks the sizes of these arguments."""

    key: Key
    arguments: tuple[int, ...]
