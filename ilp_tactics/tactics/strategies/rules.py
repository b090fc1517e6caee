"""Strategies as rules for the compiler: a predicate calls its strategy, which calls its clauses."""

from collections.abc import Mapping

from ilp_tactics.logic.clauses import Literal, Rule, make_equation
from ilp_tactics.logic.terms import App, Term, list_functors, make_most_general
from ilp_tactics.tactics.controls import Branch, get_branches, make_disjunction
from ilp_tactics.tactics.programs import Program, get_given_literal
from ilp_tactics.tactics.strategies import BestFirst, Cases, Congruence, Split, Strategy, Table


def apply_strategies(program: Program, rules: Mapping[int, Rule]) -> dict[int, Rule]:
    """Return `rules` with the strategies of `program` applied, the first of them outermost."""
    result = dict(rules)
    if any(isinstance(strategy, Split) for strategy in program.strategies):
        result = {n: Rule(r.head, map(_admit_assumptions, r.body)) for n, r in result.items()}
    for index, strategy in reversed(list(enumerate(program.strategies))):
        if isinstance(strategy, Cases) or not _is_sound(program, strategy):
            continue
        goal = strategy.goal

        def rename_goal(literal: Literal, prefix: str = f"@?strategy{index} ") -> Literal:
            return Literal(literal.positive, App(prefix + literal.atom.symbol, literal.atom.args))

        own = {number: rule for number, rule in result.items() if rule.head.key == goal.key}
        result |= {number: Rule(rename_goal(r.head), r.body) for number, r in own.items()}
        call = Literal(True, App("@?strategy", (_encode_strategy(program, strategy),)))
        result[min([0, *result]) - 1] = Rule(goal, [call, rename_goal(goal)])
    return result


def list_decomposed_literals(program: Program) -> list[Literal]:
    """Return the heads that select a clause by a function symbol, in the problem's language."""
    heads = (program.unfold_helper(clause.rule.head) for clause in program.clauses)
    return [x for x in dict.fromkeys(heads) if not x.is_equality and list_functors(x.atom.args)]


def _is_sound(program: Program, strategy: Strategy) -> bool:
    """Congruence closure derives equations, so its predicate must mean one."""
    if not isinstance(strategy, Congruence):
        return True
    return strategy.goal.key[2] == 2 and program.unfold_helper(strategy.goal) == make_equation(0, 1)


def _encode_strategy(program: Program, strategy: Table | BestFirst | Split | Congruence) -> App:
    match strategy:
        case Table():
            return App("table")
        case BestFirst(_, state, distance):
            return App("best_first", (App("state", state), App("distance", distance)))
        case Split(goal):
            positive, atom = program.unfold_helper(goal)
            return App("split", (App("pos" if positive else "neg", (atom,)),))
        case Congruence(goal):
            rules = [x.rule for x in program.clauses if x.rule.head.key == goal.key]
            kind = "identity" if rules == [Rule(goal.substitute([0, 0]))] else "evaluator"
            return App("congruence", (App(kind), App("patterns", _list_constructors(program))))


def _list_constructors(program: Program) -> tuple[Term, ...]:
    """Return a general term for each symbol that a head selects on. They share no variable."""
    patterns: list[Term] = []
    for head in (program.unfold_helper(clause.rule.head) for clause in program.clauses):
        call = head.atom.args[0] if head.is_equality else head.atom
        patterns += call.args if isinstance(call, App) else ()
    constructors, first_variable = [], 2
    for symbol, arity in list_functors(patterns):
        constructors.append(make_most_general(symbol, arity, first_variable))
        first_variable += arity
    return tuple(constructors)


def _admit_assumptions(goal: Literal) -> Literal:
    if fact := get_given_literal(goal):
        return Literal(fact.positive, App("@?assumed", (fact.atom,)))
    if not (branches := get_branches(goal)):
        return goal
    return make_disjunction(
        Branch(tuple(map(_admit_assumptions, body)), test and tuple(map(_admit_assumptions, test)))
        for body, test in branches
    )
