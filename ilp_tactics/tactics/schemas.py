"""Schemas: clauses of a library that stand for the axioms it has no clause of its own for.

`p(A,B) :- $axiom(specific,closed)` applies the problem's contrapositives of that form whose head
is `p`. The form is a matter of syntax alone:

- `ground`, `general` or `specific`: the head has no variable, or only distinct variables as its
  arguments, or anything else;
- `closed` or `open`: the head has all variables of the body, or lacks some.

No schema stands for an axiom of equality.
"""

from functools import lru_cache
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause, Key, Literal, Rule
from ilp_tactics.logic.equality import make_equality_axioms
from ilp_tactics.logic.fingerprints import compute_fingerprint
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import App, list_variables, make_most_general

DEFINED = "$def1"
"""In a schema's head, any name that a clausifier gives to a subformula."""

_AXIOM = "$axiom"


class Form(NamedTuple):
    key: Key
    head: str
    body: str

    def to_schema(self) -> Rule:
        form = App(_AXIOM, (App(self.head), App(self.body)))
        return Rule(make_most_general_goal(self.key), [Literal(True, form)])


def get_goal_key(goal: Literal) -> Key:
    """Return the key of the tactic for `goal`. All Skolem predicates of one sign share a key."""
    return (goal.positive, DEFINED, 0) if is_skolem(goal.atom.symbol) else goal.key


def make_most_general_goal(key: Key) -> Literal:
    return Literal(key[0], make_most_general(*key[1:]))


def classify_contrapositive(clause: Clause, head: int) -> Form:
    literal = clause.literals[head]
    count, args = len(list_variables([literal.atom])), literal.atom.args
    general = count == len(args) and all(isinstance(arg, int) for arg in args)
    return Form(
        get_goal_key(literal),
        "ground" if not count else "general" if general else "specific",
        "closed" if count == clause.variable_count else "open",
    )


def get_schema_form(rule: Rule) -> Form | None:
    """Return the form that `rule` stands for, or None if it is not a schema."""
    match rule.body:
        case [Literal(True, App(symbol="$axiom", args=[App() as head, App() as body]))]:
            return Form(get_goal_key(rule.head), head.symbol, body.symbol)
    return None


@lru_cache(maxsize=50_000)
def is_equality_axiom(clause: Clause) -> bool:
    """Return whether `clause` is an axiom of equality, up to the order of its literals."""
    if sum(literal.atom.size > len(literal.atom.args) + 1 for literal in clause.literals) > 1:
        return False
    size = len(clause.literals)
    axioms = [a for a in make_equality_axioms(clause.literals) if len(a.literals) == size]
    return any(compute_fingerprint(a).text == compute_fingerprint(clause).text for a in axioms)
