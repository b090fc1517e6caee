"""Display of Skolem constants under the names of the conjecture's universal variables."""

from collections.abc import Collection, Iterable
from itertools import count

from ilp_tactics.logic.clauses import Literal, collect_symbols
from ilp_tactics.logic.formulas import Connective, strip_quantifiers
from ilp_tactics.logic.problems import CONJECTURE, Problem
from ilp_tactics.logic.skolems import is_skolem, make_skolem_abbreviator
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.logic.text import format_variable


def find_skolem_names(problem: Problem) -> dict[str, str]:
    """Map the Skolem constant of each leading universal variable to its name, outermost first."""
    conjectures = [formula for formula in problem.formulas if formula.role == CONJECTURE]
    if len(conjectures) != 1:
        return {}
    universal, _ = strip_quantifiers(conjectures[0].formula, Connective.FORALL)
    names = conjectures[0].variable_names[: len(universal)]
    symbols = filter(is_skolem, collect_symbols(conjectures[0].clauses)) if names else ()
    by_prefix = {symbol.partition("_")[0]: symbol for symbol in symbols}
    # The clausifier numbers its Skolem constants from 1, the outermost variable first.
    return {
        by_prefix[prefix]: name
        for number, name in enumerate(names, 1)
        if (prefix := f"$sk{number}") in by_prefix and name and names.count(name) == 1
    }


def name_variables(terms: Iterable[Term], reserved_names: Collection[str]) -> dict[int, Term]:
    """Map each variable of `terms` to a constant that is displayed as an unreserved variable."""
    unused_names = (name for name in map(format_variable, count()) if name not in reserved_names)
    return {variable: App(next(unused_names)) for variable in list_variables(terms)}


def format_goal(goal: Literal, problem: Problem) -> str:
    """Format `goal` for display, with the variable names of `problem` and without digests."""
    names = find_skolem_names(problem)
    renamed = goal.substitute(name_variables([goal.atom], set(names.values()))) if names else goal
    return make_skolem_abbreviator(names)(str(renamed))
