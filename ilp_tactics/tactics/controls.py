"""The control goals of a rule's body: cut, tests, negation as failure, disjunction.

Each is a literal whose symbol starts with `@`, which no reader produces. A test contributes no
proof. To add one, give it a row in `TESTS` and a clause of `guards:holds/1`.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.terms import App, Functor, Term, get_functor

CUT = Literal(True, App("@!"))
TEST = "@?test"
NEGATION = "@?not"
DISJUNCTION = "@?or"
_GUARD_CALL = "@?call"
_IF_THEN = "@?if"
_CONJUNCTION = "@?and"
_CONTROL_SYMBOLS = frozenset({CUT.atom.symbol, TEST, NEGATION, DISJUNCTION, _GUARD_CALL})


class Binding(Enum):
    """The bindings that a test can make in its arguments."""

    NONE = auto()
    UNIFIES = auto()
    GROUNDS_FIRST = auto()


_UNARY = "var nonvar ground atomic atom number integer float compound callable is_list"
_BINARY = r"== \== \= @< @> @=< @>= < > =< >= =:= =\= subsumes_term free_of_var contains_var"

TESTS: dict[Functor, Binding] = {
    ("fail", 0): Binding.NONE,
    ("false", 0): Binding.NONE,
    **{(name, 1): Binding.NONE for name in _UNARY.split()},
    **{(name, 2): Binding.NONE for name in _BINARY.split()},
    ("=", 2): Binding.UNIFIES,
    ("is", 2): Binding.GROUNDS_FIRST,
    ("enumerate", 2): Binding.GROUNDS_FIRST,
}
"""The built-in tests, by their names in Prolog."""


class Branch(NamedTuple):
    """One alternative of a disjunction: `condition -> body`, or only `body`."""

    body: tuple[Literal, ...]
    condition: tuple[Literal, ...] | None = None

    @property
    def goals(self) -> tuple[Literal, ...]:
        return (*(self.condition or ()), *self.body)


def make_test(name: str, *args: Term) -> Literal:
    """Return the goal `name(args...)` for a row of `TESTS`."""
    if (name, len(args)) not in TESTS:
        raise ValueError(f"{name}/{len(args)} is not in TESTS")
    return Literal(True, App(TEST, (App(name, args),)))


def make_negation(goals: Iterable[Literal]) -> Literal:
    r"""`\+ goals`. They may call every clause of the program, whether or not it follows."""
    return Literal(True, App(NEGATION, (_pack_goals(goals),)))


def make_guard_call(goal: Literal) -> Literal:
    """Return a call of `goal` that binds variables but records no proof. Used by activation."""
    return Literal(True, App(_GUARD_CALL, (_pack_goals([goal]),)))


def make_disjunction(branches: Iterable[Branch]) -> Literal:
    packed = (
        _pack_goals(body)
        if condition is None
        else App(_IF_THEN, (_pack_goals(condition), _pack_goals(body)))
        for body, condition in branches
    )
    return Literal(True, App(DISJUNCTION, tuple(packed)))


def is_control(goal: Literal) -> bool:
    return goal.atom.symbol in _CONTROL_SYMBOLS


def get_test(goal: Literal) -> App | None:
    """Return `name(args...)`, if `goal` is a test."""
    return _get_arguments(goal.atom)[0] if goal.atom.symbol == TEST else None


def get_binding(goal: Literal) -> Binding:
    test = get_test(goal)
    return Binding.NONE if test is None else TESTS[get_functor(test)]


def get_negated_goals(goal: Literal) -> tuple[Literal, ...] | None:
    return _unpack_goals(_get_arguments(goal.atom)[0]) if goal.atom.symbol == NEGATION else None


def get_guard_goals(goal: Literal) -> tuple[Literal, ...]:
    """Return the goals inside a negation or a guard call; empty for any other goal."""
    is_guard = goal.atom.symbol in (NEGATION, _GUARD_CALL)
    return _unpack_goals(_get_arguments(goal.atom)[0]) if is_guard else ()


def get_branches(goal: Literal) -> list[Branch]:
    """Return the branches of a disjunction; empty for any other goal."""
    if goal.atom.symbol != DISJUNCTION:
        return []
    return [
        Branch(*map(_unpack_goals, _get_arguments(branch)[::-1]))
        if branch.symbol == _IF_THEN
        else Branch(_unpack_goals(branch))
        for branch in _get_arguments(goal.atom)
    ]


def walk_goals(goals: Sequence[Literal], enter_guards: bool = True) -> Iterator[Literal]:
    """Yield `goals` and the goals nested in them, in preorder."""
    for goal in goals:
        yield goal
        if goal.atom.symbol == DISJUNCTION:
            for branch in get_branches(goal):
                yield from walk_goals(branch.goals, enter_guards)
        elif enter_guards:
            yield from walk_goals(get_guard_goals(goal))


def _pack_goals(goals: Iterable[Literal]) -> App:
    signed = (App("pos" if positive else "neg", (atom,)) for positive, atom in goals)
    return App(_CONJUNCTION, tuple(signed))


def _unpack_goals(conjunction: App) -> tuple[Literal, ...]:
    signed = _get_arguments(conjunction)
    return tuple(Literal(goal.symbol == "pos", _get_arguments(goal)[0]) for goal in signed)


def _get_arguments(term: App) -> list[App]:
    return [arg for arg in term.args if isinstance(arg, App)]
