"""Plotkin's least general generalization (anti-unification).

Rules are generalized position by position with one table of variables, so that the lgg of
instances of a contrapositive is again an instance of it.
"""

from functools import reduce

from ilp_tactics.errors import UsageError
from ilp_tactics.logic.clauses import Literal, Rule
from ilp_tactics.logic.terms import App, Term


def lgg[Generalizable: (Rule, Term)](first: Generalizable, *others: Generalizable) -> Generalizable:
    """Return the most specific term, or rule, of which each argument is an instance."""
    if isinstance(first, Rule):
        return reduce(_generalize_rules, others, first)
    return reduce(lambda left, right: _AntiUnifier().generalize(left, right), others, first)


def _generalize_rules(left: Rule, right: Rule) -> Rule:
    if [literal.key for literal in left.literals] != [literal.key for literal in right.literals]:
        raise UsageError(f"the rules {left} and {right} differ in their predicates")
    generalize = _AntiUnifier().generalize
    head, *body = (
        Literal(positive, App(a.symbol, tuple(map(generalize, a.args, b.args, strict=True))))
        for (positive, a), (_, b) in zip(left.literals, right.literals, strict=True)
    )
    return Rule(head, body)


class _AntiUnifier:
    """Memoizes the generalization of each pair of terms. Equal pairs get the same variable."""

    def __init__(self) -> None:
        self.known: dict[tuple[Term, Term], Term] = {}
        self.variable_count = 0

    def generalize(self, first: Term, second: Term) -> Term:
        known, stack = self.known, [(first, second)]
        while stack:
            left, right = pair = stack.pop()
            if pair in known:
                continue
            if (
                isinstance(left, int)
                or isinstance(right, int)
                or (left.symbol, len(left.args)) != (right.symbol, len(right.args))
            ):
                known[pair] = self.variable_count
                self.variable_count += 1
            elif left is right and left.ground:
                known[pair] = left
            else:
                arguments = list(zip(left.args, right.args, strict=True))
                if missing := [argument for argument in arguments if argument not in known]:
                    stack += (pair, *missing[::-1])
                else:
                    known[pair] = App(left.symbol, tuple([known[a] for a in arguments]))
        return known[first, second]
