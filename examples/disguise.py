"""The same problem in another form, to show that nothing depends on names or order."""

from dataclasses import replace
from random import Random

from ilp_tactics.logic.clauses import EQUALS, Clause, Literal
from ilp_tactics.logic.terms import App, iter_subterms


def disguise_problem(problem, seed, rename=True):
    """Symbols renamed, axioms and literals shuffled, and the sides of equations swapped.

    One seed treats a clause alike in every problem that has it.
    """

    def rename_symbol(old):
        keep = old == EQUALS or old.startswith("$") or not rename
        return old if keep else f"x{Random(f'{seed}{old}').getrandbits(48):x}"

    def disguise_literal(old, random):
        new = {}
        for term in iter_subterms([old.atom]):
            if isinstance(term, App):
                new[term] = App(rename_symbol(term.symbol), tuple(new.get(a, a) for a in term.args))
        renamed = Literal(old.positive, new[old.atom])
        return renamed.flip() if old.is_equality and random.random() < 0.5 else renamed

    def disguise_clause(old):
        random = Random(f"{seed}{old}")
        literals = [disguise_literal(part, random) for part in old.literals]
        return Clause(random.sample(literals, len(literals)), rename_symbol(old.name), old.role)

    axioms = sorted(
        map(disguise_clause, problem.axioms), key=lambda c: Random(f"{seed}{c}").random()
    )
    return replace(problem, axioms=tuple(axioms), goals=tuple(map(disguise_clause, problem.goals)))
