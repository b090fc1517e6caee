"""What the prover knows of a problem before it searches: sorts, definitions and a term order.

A variable's number gives its sort, so that a goal needs no table of sorts.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count

import networkx

from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.equality import make_congruence_axiom
from ilp_tactics.logic.many_sorted.datatypes import (
    make_distinctness_axiom,
    make_injectivity_axiom,
    make_selector_axiom,
)
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Signature, Sort, infer_variable_sorts
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Functor, Term, iter_subterms, list_functors
from ilp_tactics.search.induction.definitions import (
    Rule,
    build_call_graph,
    find_definitions,
    make_goal_rule,
)
from ilp_tactics.search.induction.terms import contains_subterm, list_applications
from ilp_tactics.search.induction.theorems import Theorem, assume_clause


class InductiveTheory:
    """`definitions`, `hypotheses` and `other_axioms` partition the axioms of a problem.

    `parameters` are the constants that only the conjecture and the ground `hypotheses` mention.
    """

    def __init__(self, problem: Problem) -> None:
        self.signature = signature = problem.signature or Signature()
        self.sorts = signature.sort_names
        self._sort_indices = {sort: index for index, sort in enumerate(self.sorts)}
        self.ranks = {symbol: rank for (symbol, _), rank in problem.ranks.items()}
        self.constructors = {symbol for symbol, _ in signature.constructor_sorts}
        clauses = problem.goals + problem.axioms
        occurring = set(list_functors([*(x.atom for x in c.literals) for c in clauses]))
        selection = [
            make_selector_axiom(constructor, index)
            for _, constructors in signature.datatypes
            for constructor in constructors
            for index, selector in enumerate(constructor.selectors)
            if (selector, 1) in occurring
        ]
        self.definitions, self.other_axioms = find_definitions(
            map(self.import_clause, [*selection, *problem.axioms]),
            self.constructors.union(signature.closures),
            list(self.ranks),
        )
        ground = [a for a in self.other_axioms if all(x.atom.ground for x in a.literals)]
        general = {*self.other_axioms}.difference(ground)
        general |= {rule.theorem for rules in self.definitions.values() for rule in rules}
        fixed = {term.symbol for term in list_applications([*a.literals for a in general])}
        fixed |= self.constructors
        self.parameters = {
            symbol
            for symbol, rank in self.ranks.items()
            if not rank.arguments and rank.result != PREDICATE and symbol not in fixed
        }
        self.hypotheses = [
            axiom
            for axiom in ground
            if any(term.symbol in self.parameters for term in list_applications(axiom.literals))
        ]
        self.other_axioms = [a for a in self.other_axioms if a not in self.hypotheses]
        self.call_graph = build_call_graph(self.definitions)
        fields: networkx.DiGraph[str] = networkx.DiGraph()
        fields.add_nodes_from(self.sorts)
        for sort, constructors in signature.datatypes:
            fields.add_edges_from((sort, a) for c in constructors for a in c.arguments)
        self._contents = {sort: networkx.descendants(fields, sort) for sort in self.sorts}
        self.precedence = self._compute_precedence()

    def get_sort(self, term: Term) -> Sort:
        if isinstance(term, int):
            return self.sorts[term % len(self.sorts)]
        return self.ranks[term.symbol].result

    def iter_variables(self, sort: Sort) -> Iterator[int]:
        return count(self._sort_indices[sort], len(self.sorts))

    def create_variable(self, sort: Sort, taken: set[int]) -> int:
        """Return the first variable of `sort` that is not in `taken`, and add it there."""
        taken.add(variable := next(v for v in self.iter_variables(sort) if v not in taken))
        return variable

    def number_variables(self, clause: Clause) -> tuple[Literal, ...]:
        """Return the literals of `clause`, with variables whose numbers give their sorts."""
        ranks = {(symbol, len(rank.arguments)): rank for symbol, rank in self.ranks.items()}
        sorts = infer_variable_sorts(ranks, [literal.atom for literal in clause.literals])
        taken: set[int] = set()
        renaming = [
            self.create_variable(sorts.get(variable, self.sorts[0]), taken)
            for variable in range(clause.variable_count)
        ]
        return tuple([literal.substitute(renaming) for literal in clause.literals])

    def import_clause(self, clause: Clause) -> Theorem:
        theorem = assume_clause(clause)
        theorem.literals = self.number_variables(clause)
        return theorem

    def can_contain(self, outer: Sort, inner: Sort) -> bool:
        """Whether a value of the sort `outer` can have a value of the sort `inner` as a subterm."""
        return outer == inner or inner in self._contents[outer]

    def is_constructed(self, term: Term) -> bool:
        return isinstance(term, App) and term.symbol in self.constructors

    def list_equality_rules(self, goal: Literal) -> tuple[Rule, ...]:
        """Return the datatype's rules for `goal`, an equality between constructor applications."""
        left, right = goal.atom.args
        if isinstance(left, int) or isinstance(right, int):
            return ()
        if left.symbol not in self.constructors or right.symbol not in self.constructors:
            return ()
        first, second = (left.symbol, len(left.args)), (right.symbol, len(right.args))
        return _make_equality_rules(goal.positive, first, second)

    def collect_dependencies(self, symbols: Iterable[str]) -> set[str]:
        """Return `symbols` and those that their definitions call."""
        symbols = set(symbols)
        defined = symbols.intersection(self.definitions)
        return symbols | {*networkx.descendants(self.call_graph, symbol) for symbol in defined}

    def is_greater(self, left: Term, right: Term, is_total: bool = True) -> bool:
        """The lexicographic path order. If `is_total`, variables count as the least constants."""
        if isinstance(left, int):
            return is_total and isinstance(right, int) and left > right
        if isinstance(right, int):
            return is_total or contains_subterm(left, right)
        if left.symbol == right.symbol:
            for index, (first, second) in enumerate(zip(left.args, right.args, strict=True)):
                if first == second:
                    continue
                if self.is_greater(first, second, is_total):
                    return all(self.is_greater(left, a, is_total) for a in right.args[index + 1 :])
                return self._has_greater_argument(left.args[index + 1 :], right, is_total)
            return False
        if self._get_precedence(left.symbol) > self._get_precedence(right.symbol):
            return all(self.is_greater(left, argument, is_total) for argument in right.args)
        return self._has_greater_argument(left.args, right, is_total)

    def _has_greater_argument(self, arguments: Iterable[Term], term: App, is_total: bool) -> bool:
        return any(a is term or self.is_greater(a, term, is_total) for a in arguments)

    def _get_precedence(self, symbol: str) -> tuple[int, str]:
        return self.precedence.get(symbol, len(self.precedence) // 2), symbol

    def _compute_precedence(self) -> dict[str, int]:
        """Order the symbols so that lemmas tend to push a function toward the leaves.

        A caller is above what it calls. Otherwise a function of containers is above a function of
        their elements, one with an accumulator above one without, and a binary operator is low.
        """
        heights = {sort: len(contained) for sort, contained in self._contents.items()}
        own = {
            symbol: (
                max((heights[sort] for sort in rank.arguments), default=0),
                any(map(_has_accumulator, self.definitions.get(symbol, ()))),
            )
            for symbol, rank in self.ranks.items()
        }

        def rank_symbol(symbol: str) -> tuple[object, ...]:
            arguments, result = self.ranks[symbol]
            if symbol not in self.definitions:
                return 0, symbol not in self.constructors, len(arguments)
            callees = self.collect_dependencies([symbol]).intersection(self.definitions)
            return 1, max(own[c] for c in callees), len(callees), arguments != (result, result)

        return {symbol: index for index, symbol in enumerate(sorted(self.ranks, key=rank_symbol))}


def _has_accumulator(rule: Rule) -> bool:
    """Whether a recursive call has an argument that is no part of the head."""
    parts = set(iter_subterms(rule.head.args))
    calls = (call for call in rule.calls if call.symbol == rule.head.symbol)
    return any(not parts.issuperset(call.args) for call in calls)


@cache
def _make_equality_rules(positive: bool, first: Functor, second: Functor) -> tuple[Rule, ...]:
    if positive:
        clauses = [make_congruence_axiom(*first)] if first == second else []
    elif first == second:
        clauses = [make_injectivity_axiom(first, index) for index in range(first[1])]
    else:
        clauses = [make_distinctness_axiom(first, second)]
    index = 0 if positive or first != second else 1
    return tuple([make_goal_rule(assume_clause(clause), index) for clause in clauses])
