"""Translation of a program's heads and bodies from Prolog terms to literals.

A built-in's name means the problem's predicate if the file defines it, so that a theory may have
its own `integer/1`, and `=` means `eq/2` in a program that has clauses for equality.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ilp_tactics.errors import InputError
from ilp_tactics.formats.prolog.builtins import UNSUPPORTED_PREDICATES
from ilp_tactics.formats.prolog.parser import LIST, PARTIAL_LIST, list_conjuncts, quote_symbol
from ilp_tactics.logic.clauses import Literal, make_equation
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, iter_subterms
from ilp_tactics.tactics.controls import (
    CUT,
    TESTS,
    Branch,
    make_disjunction,
    make_negation,
    make_test,
)
from ilp_tactics.tactics.listing import CONS, NIL, RESERVED, UNIFICATION
from ilp_tactics.tactics.programs import Helper, is_helper, make_given

MAX_CONTROL_DEPTH = 64


@dataclass
class GoalReader:
    """`unsupported` collects the built-ins that were called and that a tactic cannot run."""

    defined: Collection[Functor]
    helpers: Mapping[Functor, Helper]
    unsupported: list[str] = field(default_factory=list)

    def read_body(self, term: Term, depth: int = 0) -> tuple[Literal, ...]:
        if depth > MAX_CONTROL_DEPTH:
            raise InputError(
                f"control constructs nest deeper than the limit of {MAX_CONTROL_DEPTH}"
            )
        goals = (goal for goal in list_conjuncts(term) if goal is not App("true"))
        return tuple(self.read_goal(goal, depth + 1) for goal in goals)

    def read_goal(self, term: Term, depth: int) -> Literal:
        if isinstance(term, int):
            raise InputError("a variable as a goal, call/1, is not supported")
        key = get_functor(term)
        if key in self.defined and key not in RESERVED:
            return self.read_literal(term)
        match term.symbol, term.args:
            case "!", []:
                return CUT
            case "given", [fact]:
                return make_given(self.read_problem_literal(fact))
            case "\\+" | "not", [negated]:
                return make_negation(self.read_body(negated, depth))
            case "forall", [condition, action]:
                counterexample = make_negation(self.read_body(action, depth + 1))
                return make_negation([*self.read_body(condition, depth + 1), counterexample])
            case "once", [goal]:
                return make_disjunction([Branch((), self.read_body(goal, depth))])
            case "ignore", [goal]:
                return make_disjunction([Branch((), self.read_body(goal, depth)), Branch(())])
            case ";" | "|" | "->", [_, _]:
                return make_disjunction(self.read_branches(term, depth))
        if key in TESTS or key == UNIFICATION:
            name = "=" if key == UNIFICATION else term.symbol
            return make_test(name, *convert_term(term).args)
        is_operator = not term.symbol[0].isalpha() and quote_symbol(term.symbol) != term.symbol
        if is_operator or key in UNSUPPORTED_PREDICATES:
            self.unsupported.append(f"{term.symbol}/{len(term.args)}")
        return self.read_literal(term)

    def read_branches(self, term: Term, depth: int) -> list[Branch]:
        alternatives = []
        while isinstance(term, App) and get_functor(term) in ((";", 2), ("|", 2)):
            alternatives.append(term.args[0])
            term = term.args[1]
        return [
            Branch(self.read_body(x.args[1], depth), self.read_body(x.args[0], depth))
            if isinstance(x, App) and get_functor(x) == ("->", 2)
            else Branch(self.read_body(x, depth))
            for x in (*alternatives, term)
        ]

    def read_problem_literal(self, term: Term) -> Literal:
        if is_helper(literal := self.read_literal(term)):
            raise InputError(f"the helper {term!r} cannot stand here")
        return literal

    def read_literal(self, term: Term) -> Literal:
        positive, term = strip_negations(term)
        match term:
            case App(symbol="eq" | "=", args=[_, _]):
                left, right = convert_term(term).args
                return make_equation(left, right, positive)
            case App(symbol="user", args=[App() as atom]):
                return Literal(positive, convert_term(atom))
            case App() if get_functor(term) in RESERVED:
                raise InputError(
                    f"{term.symbol} is reserved: write a predicate of yours in user(...)"
                )
            case App() if get_functor(term) not in self.helpers:
                return Literal(positive, convert_term(term))
            case App() if positive:
                return self.helpers[get_functor(term)](*convert_term(term).args)
        raise InputError("a variable or a negated helper cannot be a goal")


def strip_negations(term: Term) -> tuple[bool, Term]:
    """Return the sign of a literal, and the term inside its `neg/1` wrappers."""
    positive = True
    while isinstance(term, App) and get_functor(term) == ("neg", 1):
        positive, term = not positive, term.args[0]
    return positive, term


def convert_term(term: App) -> App:
    """Return `term` in TPTP syntax: bare atoms quoted, and lists as `'[|]'` and `'[]'`."""
    converted: dict[Term, Term] = {}
    for node in iter_subterms([term]):
        if isinstance(node, int):
            converted[node] = node
            continue
        args = [converted[arg] for arg in node.args]
        if node.symbol in (LIST, PARTIAL_LIST):
            tail = NIL if node.symbol == LIST else args.pop()
            for item in reversed(args):
                tail = App(CONS, (item, tail))
            converted[node] = tail
        else:
            converted[node] = App(quote_symbol(node.symbol), tuple(args))
    result = converted[term]
    assert isinstance(result, App)
    return result
