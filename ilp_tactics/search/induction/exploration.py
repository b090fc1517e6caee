"""Theory exploration, as in QuickSpec: small terms that agree on all tests are conjectured equal.

Terms are enumerated by size, from one representative of each class of equal terms.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice, product

from ilp_tactics.logic.clauses import Literal, make_equation
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Sort
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.search.induction.evaluation import Tester, Value
from ilp_tactics.search.induction.generalization import normalize_goal, pack_goal
from ilp_tactics.search.induction.simplification import Goal
from ilp_tactics.search.induction.terms import match_arguments
from ilp_tactics.search.induction.theory import InductiveTheory

_VARIABLES_PER_SORT = 3
_MAX_TERMS_PER_SIZE = 20_000
_MAX_PREMISE_SIZE = 3

type _Vector = tuple[Value, ...]


class Explorer:
    """Conjectures over `symbols`. Each is a goal: the assumptions of its refutation."""

    def __init__(
        self,
        theory: InductiveTheory,
        tester: Tester,
        symbols: Collection[str],
        max_premises: int = 1,
    ) -> None:
        self._max_premises = max_premises
        self._theory, self._tester = theory, tester
        functions = [s for s in theory.ranks if s in symbols and s not in theory.constructors]
        sorts = {*(*theory.ranks[s].arguments for s in functions)}
        sorts |= {theory.ranks[symbol].result for symbol in functions}
        constructors = [s for s in theory.ranks if s in theory.constructors]
        self._symbols = [s for s in constructors if theory.ranks[s].result in sorts] + functions
        self._sorts = {*theory.ranks[symbol].arguments for symbol in self._symbols}
        self.size = 0
        self._representatives: dict[tuple[Sort, int], list[tuple[Term, _Vector]]] = defaultdict(
            list
        )
        self._classes: dict[_Vector, Term] = {}
        self._premises: list[Literal] = []
        self._seen: set[Goal] = set()

    def explore_next_size(self) -> list[Goal]:
        """Return the conjectures whose larger term has the next size, the most general first."""
        self.size += 1
        goals: list[Goal] = []
        if self.size == 1:
            for sort in (sort for sort in self._theory.sorts if sort in self._sorts):
                for variable in islice(self._theory.iter_variables(sort), _VARIABLES_PER_SORT):
                    self._add_class(variable, tuple(self._tester.evaluate_term(variable)))
        share = _MAX_TERMS_PER_SIZE // max(1, len(self._symbols))
        for symbol in self._symbols:
            for term, vector in islice(self._iter_applications(symbol), share):
                goals += self._classify_term(term, vector)
        normal = {normalize_goal(self._theory, goal)[0]: None for goal in goals}
        new = [goal for goal in normal if goal not in self._seen]
        self._seen.update(new)
        return sorted(new, key=_rank_conjecture)

    def _iter_applications(self, symbol: str) -> Iterator[tuple[App, _Vector]]:
        sorts = self._theory.ranks[symbol].arguments
        rules = [
            r for r in self._theory.definitions.get(symbol, ()) if r.head.size > len(sorts) + 1
        ]
        for sizes in _iter_compositions(self.size - 1, len(sorts)):
            choices = [self._representatives[pair] for pair in zip(sorts, sizes, strict=True)]
            for chosen in product(*choices):
                arguments = tuple([term for term, _ in chosen])
                if not any(match_arguments(rule.head, arguments, {}) for rule in rules):
                    vector = self._tester.apply_symbol(symbol, [vector for _, vector in chosen])
                    yield App(symbol, arguments), vector

    def _classify_term(self, term: App, vector: _Vector) -> Iterator[Goal]:
        if 2 * vector.count(None) > len(vector):
            return
        known = self._classes.get(vector)
        if self._theory.get_sort(term) != PREDICATE:
            if known is None:
                self._add_class(term, vector)
            else:
                yield (~make_equation(term, known),)
            return
        atom = Literal(True, term)
        if True not in vector or False not in vector:
            yield (~atom if True in vector else atom,)
        elif isinstance(known, App):
            yield from [(atom, Literal(False, known)), (~atom, Literal(True, known))]
        else:
            self._classes[vector] = term
            yield from self._iter_implications(atom)

    def _add_class(self, term: Term, vector: _Vector) -> None:
        self._classes.setdefault(vector, term)
        self._representatives[self._theory.get_sort(term), self.size].append((term, vector))

    def _iter_implications(self, atom: Literal) -> Iterator[Goal]:
        """Yield the implications between `atom` and the small atoms over its variables."""
        variables = list_variables([atom.atom])
        premises = [p for p in self._premises if {*list_variables([p.atom])} <= {*variables}]
        single = [*product((p, ~p), (atom, ~atom)) for p in premises]
        yield from (single := list(filter(self._tester.is_unsatisfiable_on_tests, single)))
        if self._max_premises > 1:
            sufficient = {premise for premise, conclusion in single if conclusion == ~atom}
            flat = [
                p for p in premises if p not in sufficient and p.atom.size == 1 + len(p.atom.args)
            ]
            for pair in combinations(flat, 2):
                if self._tester.find_satisfying(pair) and self._tester.is_unsatisfiable_on_tests(
                    (*pair, ~atom)
                ):
                    yield *pair, ~atom
        if atom.atom.size <= max(_MAX_PREMISE_SIZE, 1 + len(atom.atom.args)):
            self._premises.append(atom)
            if len(variables) == 2 and len({*map(self._theory.get_sort, variables)}) == 1:
                for literal in (atom, ~atom):
                    if self._tester.is_unsatisfiable_on_tests(
                        goal := (literal, ~make_equation(variables[0], variables[1]))
                    ):
                        yield goal


def _rank_conjecture(goal: Goal) -> tuple[int, int]:
    packed = pack_goal(goal)
    return packed.size - 2 * len(list_variables([packed])), packed.size


def _iter_compositions(total: int, count: int) -> Iterator[Sequence[int]]:
    """Yield the ways to write `total` as an ordered sum of `count` positive integers."""
    if count == 0:
        yield from [()] if total == 0 else []
        return
    for first in range(1, total - count + 2):
        for rest in _iter_compositions(total - first, count - 1):
            yield first, *rest
