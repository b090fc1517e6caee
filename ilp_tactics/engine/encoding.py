"""Serialization of terms, clauses and actions for `interpreter/bridge.pl`."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Literal, Rule
from ilp_tactics.logic.equality import REFLEXIVITY, SYMMETRY, TRANSITIVITY, make_congruence_axiom
from ilp_tactics.logic.terms import App, Term, decode_node_table, encode_node_table
from ilp_tactics.proofs.traces import (
    Action,
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
    Step,
    Trace,
)
from ilp_tactics.tactics.derivations import Derived
from ilp_tactics.tactics.subproofs import Assumption, Contradiction, Discharge, RunStep, Subproof

_EQUALITY_STEPS = {x.name: Extension(x, 0) for x in (REFLEXIVITY, SYMMETRY, TRANSITIVITY)}


def encode_clauses(clauses: Sequence[Sequence[Literal]]) -> Any:
    """Encode a list of lists of `pos(Atom)` and `neg(Atom)`, with variables renamed apart."""
    table, rows = encode_node_table([literal.atom for clause in clauses for literal in clause])
    row = iter(rows).__next__
    signed = [[row() if literal.positive else -row() for literal in clause] for clause in clauses]
    return "clauses", table, signed


def encode_goals(goals: Sequence[Literal]) -> Any:
    """Encode one list of literals."""
    return "goals", encode_clauses([goals])


def encode_rules(rules: Mapping[int, Rule]) -> Any:
    """Encode a list of `rule(Number, Head, Body)`."""
    return "rules", list(rules), encode_clauses([rule.literals for rule in rules.values()])


def decode_goal(table: list[Any]) -> Literal | None:
    signed = decode_node_table(table)[-1] if table else None
    if isinstance(signed, App) and isinstance(atom := signed.args[0], App):
        return Literal(signed.symbol == "pos", atom)
    return None


def decode_literals(term: Term) -> tuple[Literal, ...]:
    """The arguments of `term`, each of which is `pos(Atom)` or `neg(Atom)`."""
    signed = cast("tuple[App, ...]", cast(App, term).args)
    return tuple(Literal(literal.symbol == "pos", cast(App, literal.args[0])) for literal in signed)


def decode_refutation(name: str, encoded: list[Any], matrix: Sequence[Clause]) -> Trace:
    """Decode the lemmas of `refutation.pl`, whose negative clause numbers index from the end."""
    clauses = [
        Clause(decode_literals(decode_node_table(table)[-1]), f"lemma_{number}")
        for number, (table, _) in enumerate(iterate_with_time_checks(encoded), 1)
    ]
    numbered = [*matrix, *reversed(clauses), TRANSITIVITY, SYMMETRY, REFLEXIVITY]

    def decode_step(action: list[Any]) -> Step:
        return Premise(action[1]) if action[0] == "premise" else _decode_action(action, numbered, 0)

    *lemmas, last = [
        DerivedClause(clause, tuple(map(decode_step, actions)))
        for clause, (_, actions) in zip(clauses, encoded, strict=True)
    ]
    return Trace(name, last.steps, lemmas=tuple(lemmas))


def decode_actions(
    actions: list[Any], matrix: Sequence[Clause], rules: Mapping[int, Derived], first: int = 0
) -> list[RunStep]:
    """A number is a rule of the program. `first` is the step number of the first action."""
    subproofs: dict[int, Subproof] = {}

    def decode_steps(encoded: list[Any]) -> list[RunStep]:
        return [
            rules[action] if isinstance(action, int) else decode_step(action)
            for action in iterate_with_time_checks(encoded)
        ]

    def decode_step(action: list[Any]) -> RunStep:
        match action:
            case ["subproof", key]:
                return subproofs[key]
            case ["subproof", key, definitions]:
                for defined, steps in definitions:
                    subproofs[defined] = Subproof(decode_steps(steps))
                return subproofs[key]
            case ["assumption", depth, sign]:
                return Assumption(depth, sign == "pos")
            case ["discharge", depth, sign, symbol, arity]:
                return Discharge(depth, (sign == "pos", symbol, arity))
            case ["contradiction"]:
                return Contradiction()
        return _decode_action(action, matrix, first)

    return decode_steps(actions)


def _decode_action(action: list[Any], matrix: Sequence[Clause], first: int) -> Action:
    match action:
        case ["extension", clause, literal]:
            return Extension(matrix[clause], literal)
        case ["rewrite", clause, literal, backward, position]:
            return Rewrite(matrix[clause], literal, bool(backward), tuple(position))
        case ["reduction", step]:
            return Reduction(first + step)
        case ["lemma", step]:
            return Lemma(first + step)
        case ["start", clause]:
            return Start(matrix[clause])
        case ["congruence", symbol, arity]:
            return Extension(make_congruence_axiom(symbol, arity), 0)
        case [name] if name in _EQUALITY_STEPS:
            return _EQUALITY_STEPS[name]
    raise ValueError(f"not an action: {action}")


def list_rule_numbers(actions: list[Any]) -> list[int]:
    """Return the rules that `actions` apply. Those of a shared subproof are listed once."""
    numbers = []
    for action in actions:
        match action:
            case int():
                numbers.append(action)
            case ["subproof", _, definitions]:
                numbers += [x for _, steps in definitions for x in steps if isinstance(x, int)]
    return numbers
