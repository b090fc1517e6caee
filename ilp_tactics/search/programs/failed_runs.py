"""Debugging: the derivation that leads a failed run of a program to its stuck goal."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from ilp_tactics.engine import prolog
from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.limits import limit_time
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.differences import MarkedTerm, find_difference, mark_subterm
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.terms import App, Term, decode_node_table, get_functor, list_variables
from ilp_tactics.logic.text import abbreviate_term, format_variable, truncate_text
from ilp_tactics.logic.unification import can_unify_apart
from ilp_tactics.logic.variable_names import find_skolem_names
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.programs.coverage import list_start_clauses, load_interpreted_run
from ilp_tactics.tactics.activation import ActiveProgram
from ilp_tactics.tactics.guard_rules import restore_predicate
from ilp_tactics.tactics.programs import HELPER_MARK

MAX_SHOWN_STEPS = 40
_MAX_GOAL_LENGTH = 200
_ARGUMENTS_LENGTH = 120
_MAX_FAILING_STEPS = 300_000
_MAX_UNFINISHED_STEPS = 10_000
_ACTIONS = {"reduction": "reduction", "extension": "a unit clause of the problem"}


@dataclass(frozen=True)
class DerivationStep:
    """`goal` has the bindings of the derivation's end. `clause` is an index in the program."""

    number: int
    depth: int
    goal: str
    state: str
    clause: int | None = None


@dataclass(frozen=True)
class FailedRun:
    """`steps` end at the stuck goal. `sides` are its two sides, marked where they first differ."""

    note: str
    steps: tuple[DerivationStep, ...] = ()
    cause: str = ""
    sides: tuple[MarkedTerm, ...] = ()


def trace_failed_run(
    active: ActiveProgram, problem: Problem, status: Status, step_count: int, seconds: float | None
) -> FailedRun:
    """Repeat in the meta-interpreter a run that ended with `status` after `step_count` steps.

    Each of the two passes has `seconds`.
    """
    if not (starts := list_start_clauses(active, problem)):
        return FailedRun("The problem has no conjecture and no negative clause to start from.")
    limit = _MAX_FAILING_STEPS if status is Status.FAILED else step_count
    if status is not Status.FAILED or active.program.strategies:
        limit = min(limit or _MAX_UNFINISHED_STEPS, _MAX_UNFINISHED_STEPS)
    with prolog.exclusive, suppress(OutOfTimeError):
        with limit_time(seconds):
            arguments = load_interpreted_run(active, problem)
            search = prolog.run_search(
                "tactics/meta_interpreter", "find_stuck_call", *arguments, steps=limit
            )
        if search.status == "done" and search.data[0] == "proved":
            return FailedRun("The run has no stuck goal: interpreted, it finds a derivation.")
        if search.status == "done":
            ending, call = search.data
            with limit_time(seconds):
                reply = prolog.run_search(
                    "tactics/meta_interpreter",
                    "record_derivation",
                    *arguments,
                    call,
                    MAX_SHOWN_STEPS,
                    steps=None,
                )
            if reply.status == "done":
                note = _describe_run(active, ending == "failed", search.steps, len(starts))
                return _decode_run(active, problem, reply.data, ending == "failed", note)
    return FailedRun("The time limit was reached while the run was repeated to record its steps.")


def format_failed_run(run: FailedRun) -> str:
    """Format `run` for a terminal, with carets under the subterms that differ."""
    lines, previous = [run.note], 0
    depths = sorted({step.depth for step in run.steps})
    width = len(str(run.steps[-1].number)) if run.steps else 0
    for step in run.steps:
        if omitted := step.number - previous - 1:
            lines.append(f"{'':{width}}  ({omitted:,} step{'s' * (omitted > 1)} left out)")
        indentation = " " * min(depths.index(step.depth), 20)
        lines.append(f"{step.number:{width}}  {indentation}{step.goal}   [{step.state}]")
        previous = step.number
    lines += [run.cause] * bool(run.cause)
    lines += ["The two sides first differ here:"] * bool(run.sides)
    for side in run.sides:
        lines += [f"  {''.join(side)}", f"  {' ' * len(side.before)}{'^' * len(side.subterm)}"]
    return "\n".join(lines)


def _describe_run(active: ActiveProgram, failed: bool, step_count: int, start_count: int) -> str:
    notes = [
        "The derivation up to the stuck goal, without the branches that were abandoned."
        if failed
        else f"The derivation after {step_count:,} steps of search, where this repeat was stopped."
    ]
    if start_count > 1:
        notes.append(f"It begins with the first of {start_count} start clauses.")
    if names := dict.fromkeys(strategy.description for strategy in active.program.strategies):
        notes.append(
            f"The program runs with {' and '.join(names)}, which has no single derivation. These"
            " steps are depth-first search with its clauses, which may stop at another goal."
        )
    return " ".join(notes)


def _decode_run(
    active: ActiveProgram, problem: Problem, rows: list[Any], failed: bool, note: str
) -> FailedRun:
    goals = [cast(App, decode_node_table(row[-1])[-1]) for row in rows]
    # A name that a free variable of `goals` is displayed with would be ambiguous.
    free_names = set(map(format_variable, list_variables(goals)))
    names = find_skolem_names(problem).items()
    abbreviate = make_skolem_abbreviator(
        {key: name for key, name in names if name not in free_names}
    )
    steps = []
    for (number, depth, exited, action, _), goal in zip(rows, goals, strict=True):
        clause = None
        if isinstance(action, int):
            clause = active.get_library_index(action - active.first_number)
        method = _ACTIONS.get(action) if clause is None else f"clause {clause + 1}"
        state = f"proved by {method}" if exited else f"open, in {method}" if method else "open"
        text = truncate_text(_format_goal(goal, abbreviate), _MAX_GOAL_LENGTH)
        steps.append(DerivationStep(number, depth, text, state, clause))
    steps[-1] = replace(steps[-1], state="stuck" if failed else "next", clause=None)
    if not failed:
        return FailedRun(note, tuple(steps))
    # A test such as var/1 has no sides, so those of the goal whose clause it is in are compared.
    is_in_previous = goals[-1].symbol not in ("pos", "neg") and len(rows) > 1 and not rows[-2][2]
    sides = _mark_sides(active, goals[-1], abbreviate) or (
        _mark_sides(active, goals[-2], abbreviate) if is_in_previous else ()
    )
    return FailedRun(note, tuple(steps), _describe_cause(active, goals[-1]), sides)


def _decode_literal(goal: App) -> Literal:
    return restore_predicate(Literal(goal.symbol == "pos", cast(App, goal.args[0])))


def _format_goal(goal: App, abbreviate: Callable[[str], str]) -> str:
    """`goal` is a term of `encode_goal/2` in `derivation_log.pl`."""
    match goal.symbol:
        case "pos" | "neg":
            literal = _decode_literal(goal)
            texts = _format_arguments(literal.atom, abbreviate)
            if literal.is_equality:
                return (" = " if literal.positive else " != ").join(texts)
            name = abbreviate(literal.atom.symbol.removeprefix(HELPER_MARK))
            return f"{'' if literal.positive else '~'}{_format_call(name, texts)}"
        case "test":
            test = cast(App, goal.args[0])
            name, texts = test.symbol, _format_arguments(test, abbreviate)
            is_prefix = name.isidentifier() and name != "is"
            return _format_call(name, texts) if is_prefix else f" {name} ".join(texts)
        case "given" | "not":
            texts = [_format_goal(cast(App, inner), abbreviate) for inner in goal.args]
            return _format_call("given" if goal.symbol == "given" else "\\+ ", texts)
    return "(end of the clause)" if goal.symbol == "path" else "..."


def _format_call(name: str, arguments: list[str]) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


def _format_arguments(atom: App, abbreviate: Callable[[str], str]) -> list[str]:
    """Truncate each argument by itself, so that a long input does not hide the output."""
    max_length = max(_ARGUMENTS_LENGTH // max(len(atom.args), 1), 20)
    return [truncate_text(abbreviate(abbreviate_term(x)), max_length) for x in atom.args]


def _describe_cause(active: ActiveProgram, goal: App) -> str:
    match goal.symbol:
        case "test" | "not":
            return "This test fails."
        case "given":
            return "No unit clause of the problem unifies with this goal."
        case "path":
            return "This path through the clause does not follow from the problem."
    literal = _decode_literal(goal)
    matching = [
        number
        for number, clause in enumerate(active.program.clauses)
        if clause.rule.head.key == literal.key
        and can_unify_apart(clause.rule.head.atom, literal.atom)
    ]
    if unused := [number for number in matching if number in active.unused]:
        return f"Clause {unused[0] + 1} unifies with this goal, but is not used on this problem."
    if matching:
        return "This goal repeats an open goal, or is a guard that fails."
    return "No clause's head unifies with this goal."


def _mark_sides(
    active: ActiveProgram, goal: App, abbreviate: Callable[[str], str]
) -> tuple[MarkedTerm, ...]:
    sides: tuple[Term, ...] = ()
    if goal.symbol == "test" and get_functor(cast(App, goal.args[0])) in (("=", 2), ("==", 2)):
        sides = cast(App, goal.args[0]).args
    elif goal.symbol in ("pos", "neg"):
        literal = active.program.unfold_helper(_decode_literal(goal))
        sides = literal.atom.args if literal.positive and literal.is_equality else ()
    if not sides or (position := find_difference(*sides)) is None:
        return ()
    return tuple(mark_subterm(side, position, abbreviate) for side in sides)
