"""Pretty-printing of rules as Prolog, with `eq/2` for equality and `neg/1` for negation.

A problem's predicate whose name clashes with a built-in or a helper, such as its own
`eq/2`, is written inside `user/1`.
"""

from collections.abc import Collection, Sequence

from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.terms import App, Functor, Term, get_functor
from ilp_tactics.logic.text import format_term, format_variable, quote_name
from ilp_tactics.proofs.traces import DerivedClause
from ilp_tactics.tactics.analysis.guarantees import describe_guarantee
from ilp_tactics.tactics.controls import TESTS, Branch, get_branches, get_negated_goals, get_test
from ilp_tactics.tactics.programs import (
    CUT,
    HELPER_MARK,
    Helper,
    Program,
    ProgramClause,
    get_given_literal,
)
from ilp_tactics.tactics.strategies import BestFirst, Cases, Strategy
lazy from ilp_tactics.tactics.proof_builder import STEP_PREFIX
lazy from ilp_tactics.tactics.schemas import get_goal_key, make_most_general_goal

RESERVED = frozenset({("eq", 2), ("neg", 1), ("user", 1), ("true", 0), ("var", 1), ("given", 1)})
NIL = App("'[]'")
CONS = "'[|]'"
UNIFICATION = ("unify_with_occurs_check", 2)
"""The name of the test `=` in a program where `=` means `eq/2`."""
BUILT_IN = frozenset({*TESTS, UNIFICATION, ("not", 1), ("once", 1), ("ignore", 1), ("forall", 2)})


def get_helper_names(helpers: Collection[Helper]) -> frozenset[Functor]:
    return frozenset((helper.symbol.removeprefix(HELPER_MARK), helper.arity) for helper in helpers)


def get_taken_names(program: Program) -> frozenset[Functor]:
    """Return the names of the helpers, and `=` if it means `eq/2` in the program's file."""
    has_equality = program.tactics or any(c.rule.head.is_equality for c in program.clauses)
    return get_helper_names(program.helpers) | ({("=", 2)} if has_equality else set())


def format_literal(literal: Literal, taken: Collection[Functor] = ()) -> str:
    """Format `literal`. A predicate in `taken` is wrapped in `user/1`."""
    atom = literal.atom
    if literal == CUT:
        return "!"
    if fact := get_given_literal(literal):
        return f"given({format_literal(fact, taken)})"
    if test := get_test(literal):
        return _format_test(test, taken)
    if (negated := get_negated_goals(literal)) is not None:
        text = _format_goals(negated, taken)
        return f"\\+ ({text})" if len(negated) > 1 else f"\\+ {text}"
    if branches := get_branches(literal):
        return f"( {' ; '.join(_format_branch(branch, taken) for branch in branches)} )"
    if literal.is_equality:
        atom = App("eq", atom.args)
    elif atom.symbol[0] == HELPER_MARK:
        atom = App(atom.symbol[1:], atom.args)
    elif any(get_functor(atom) in names for names in (RESERVED, BUILT_IN, taken)):
        atom = App("user", (atom,))
    return _format_term(atom) if literal.positive else f"neg({_format_term(atom)})"


def _format_branch(branch: Branch, taken: Collection[Functor]) -> str:
    body = _format_goals(branch.body, taken)
    if branch.condition is not None:
        return f"{_format_goals(branch.condition, taken)} -> {body}"
    # Brackets alone do not keep a nested disjunction apart from the enclosing one.
    return f"{body}, true" if len(branch.body) == 1 and get_branches(branch.body[0]) else body


def _format_goals(goals: Sequence[Literal], taken: Collection[Functor]) -> str:
    return ", ".join(format_literal(goal, taken) for goal in goals) or "true"


def _format_test(test: App, taken: Collection[Functor]) -> str:
    if test.symbol == "=" and get_functor(test) in taken:
        return _format_term(App(UNIFICATION[0], test.args))
    if test.symbol.isidentifier() and test.symbol != "is":
        return _format_term(test)
    return f" {test.symbol} ".join(map(_format_term, test.args))


def _format_term(term: Term) -> str:
    """Like `format_term`, with lists in Prolog's notation."""
    if "'[" not in (text := format_term(term)):
        return text
    tokens: list[str] = []
    stack: list[Term | str] = [term]
    while stack:
        item = stack.pop()
        if not isinstance(item, App):
            tokens.append(item if isinstance(item, str) else format_variable(item))
        elif not item.args:
            tokens.append("[]" if item is NIL else item.symbol)
        elif get_functor(item) != (CONS, 2):
            parts: list[Term | str] = [part for arg in item.args for part in (",", arg)]
            stack += (")", *parts[:0:-1], f"{item.symbol}(")
        else:
            parts = []
            while isinstance(item, App) and get_functor(item) == (CONS, 2):
                parts += (",", item.args[0])
                item = item.args[1]
            stack += ("]", *(() if item is NIL else (item, "|")), *parts[:0:-1], "[")
    return "".join(tokens)


def format_rule(rule: Rule, taken: Collection[Functor] = ()) -> str:
    head, *body = (format_literal(literal, taken) for literal in rule.literals)
    return f"{head} :-\n    {', '.join(body)}." if body else f"{head}."


def format_provenance(clause: ProgramClause) -> str:
    """Return the annotation of `clause.sources` and `clause.uses`; empty if it has neither."""
    if not clause.sources and not clause.uses:
        return ""
    sources = ", ".join(map(quote_name, clause.sources))
    return f"%@ {f'from([{sources}]), ' if sources else ''}used({clause.uses}).\n"


def format_headings(program: Program) -> dict[int, str]:
    """Return the annotation of each tactic of a library, by the index of its first clause."""
    pending = {tactic.key: tactic for tactic in program.tactics}
    found = {}
    for number, clause in enumerate(program.clauses):
        if tactic := pending.pop(get_goal_key(clause.rule.head), None):
            name, goal = quote_name(tactic.name), format_literal(make_most_general_goal(tactic.key))
            found[number] = f"%@ tactic({name}, {goal}, saved({tactic.saved})).\n"
    return found


def format_strategies(program: Program) -> list[str]:
    """The annotation of each strategy, without its `%@` and its full stop."""
    taken = get_taken_names(program)

    def format_strategy(strategy: Strategy) -> str:
        if isinstance(strategy, Cases):
            literals = (format_literal(literal, taken) for literal in strategy.clause.literals)
            return f"cases([{', '.join(literals)}])"
        arguments = [format_literal(strategy.goal, taken)]
        if isinstance(strategy, BestFirst):
            arguments += [
                _format_term(App("state", strategy.state)),
                _format_term(App("distance", strategy.distance)),
            ]
        return f"{strategy.annotation}({', '.join(arguments)})"

    return list(map(format_strategy, program.strategies))


def format_listing(program: Program) -> str:
    """Format the helpers and clauses of `program` for display, without derivations."""
    taken = get_taken_names(program)
    meanings = [
        f"% {format_literal(h(*range(h.arity)))} means {h.meaning}\n" for h in program.helpers
    ]
    headings = {number: "\n%" + text[2:] for number, text in format_headings(program).items()}
    clauses = [
        headings.get(number, "")
        + format_provenance(clause).replace("%@", "%", 1)
        + format_rule(clause.rule, taken)
        + "\n"
        for number, clause in enumerate(program.clauses)
    ]
    lemmas = [
        f"% {lemma.name}: {lemma.clause}\n"
        for lemma in program.lemmas
        if isinstance(lemma, DerivedClause) and not lemma.name.startswith(STEP_PREFIX)
    ]
    strategies = [f"% {text}\n" for text in format_strategies(program)]
    if program.helpers:
        note = "% This listing leaves out the derivations; run the program's own file.\n"
        meanings.insert(0, note)
    return "".join(
        [f"% {describe_guarantee(program)}\n", *meanings, *lemmas, *strategies, *clauses]
    )
