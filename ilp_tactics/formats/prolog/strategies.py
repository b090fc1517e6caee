"""Reading the annotations that name a program's evaluation strategies."""

from ilp_tactics.errors import InputError
from ilp_tactics.formats.prolog.goals import GoalReader, convert_term
from ilp_tactics.formats.prolog.parser import get_list_items
from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.terms import App, Term, get_functor, list_variables
from ilp_tactics.tactics.strategies import BestFirst, Cases, Congruence, Split, Strategy, Table


def parse_strategy(term: App, reader: GoalReader) -> Strategy:
    match term.symbol, term.args:
        case "table", [goal]:
            return Table(_parse_goal(goal, reader))
        case "split", [goal]:
            return Split(_parse_goal(goal, reader))
        case "cases", [literals] if items := get_list_items(literals):
            return Cases(Clause(map(reader.read_problem_literal, items)))
        case "congruence", [App() as goal]:
            helper = reader.helpers.get(get_functor(goal))
            if helper is None or (helper.arity, helper.meaning) != (2, make_equation(0, 1)):
                raise InputError("congruence needs a helper, declared above, that means eq(A,B)")
            return Congruence(_parse_goal(goal, reader))
        case "best_first", [
            goal,
            App(symbol="state") as state,
            App(symbol="distance", args=[_, _]) as distance,
        ]:
            literal = _parse_goal(goal, reader)
            if max(list_variables([state, distance]), default=-1) >= len(literal.atom.args):
                raise InputError("state and distance may use only the variables of the goal")
            term_argument, target = convert_term(distance).args
            return BestFirst(literal, convert_term(state).args, (term_argument, target))
    raise InputError(f"{term!r} is not a known strategy")


def _parse_goal(term: Term, reader: GoalReader) -> Literal:
    goal = reader.read_literal(term)
    if goal.atom.args != tuple(range(len(goal.atom.args))):
        raise InputError("the arguments of a strategy's goal must be distinct variables")
    return goal
