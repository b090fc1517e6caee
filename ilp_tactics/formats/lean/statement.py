"""A problem as the statement of a Lean theorem.

Datatypes are inductive types. Every other sort, every other symbol and every asserted formula is
a parameter of the theorem, so the theorem holds in each model of the problem.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ilp_tactics.formats.lean.datatypes import Datatypes
from ilp_tactics.formats.lean.names import NameTable
from ilp_tactics.formats.lean.syntax import Printer, VariableSorts
from ilp_tactics.logic.clauses import EQUALS, Clause, Literal
from ilp_tactics.logic.equality import (
    find_equality_axiom,
    group_distinct_constants,
    make_distinctness_axioms,
)
from ilp_tactics.logic.formulas import Compound, Connective, Formula, close_universally, list_atoms
from ilp_tactics.logic.many_sorted.datatypes import make_selector_axiom
from ilp_tactics.logic.many_sorted.sorts import (
    PREDICATE,
    Rank,
    Signature,
    Sort,
    SortInference,
    infer_variable_sorts,
)
from ilp_tactics.logic.problems import CONJECTURE, Problem, merge_conjectures
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, list_functors, list_variables

type Symbol = tuple[Functor, bool]
"""A functor, and whether it is a predicate. Without sorts, one functor may be both kinds."""

_INDIVIDUAL = "U"


class GenericSort(str):
    """The type variable for a sort that a clause leaves open, as the axioms of equality do."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A closed formula, or a list of pairwise unequal ground terms, with its clauses."""

    name: str
    content: Formula | list[App]
    clauses: list[Clause]


class Statement:
    """`negated_conjecture` is the hypothesis that a proof by contradiction adds.

    `ranks` is empty unless there are several sorts. A proof adds those of its own symbols to it.
    """

    def __init__(self, problem: Problem, names: NameTable) -> None:
        signature = problem.signature or Signature()
        sorts = signature.sort_names or (_INDIVIDUAL,)
        self.default_sort, self.is_many_sorted = sorts[0], len(sorts) > 1
        self.ranks = dict(problem.ranks) if self.is_many_sorted else {}
        self.sort_parameters = {
            sort: names.create_identifier(sort)
            for sort in sorts
            if sort not in signature.constructors
        }
        self.datatypes = Datatypes(signature, self.sort_parameters, names)
        self.conjecture: Formula | None = None
        self.negated_conjecture: Hypothesis | None = None
        for stated in merge_conjectures(problem.formulas):
            self.conjecture = close_universally(stated.formula)
            negated = Compound(Connective.NOT, [self.conjecture])
            self.negated_conjecture = Hypothesis(stated.name, negated, stated.clauses)
        hypotheses = list(self._iter_hypotheses(problem, signature))
        self.symbols = {
            symbol: names.create_identifier(symbol[0][0])
            for symbol in self._list_symbols(signature, hypotheses)
            if symbol[0] not in signature.constructor_sorts
        }
        self.hypotheses = {h: names.create_identifier(h.name or "clause") for h in hypotheses}

    def get_rank(self, functor: Functor) -> Rank:
        return self.ranks.get(functor) or Rank((self.default_sort,) * functor[1], self.default_sort)

    def infer_sorts(self, formula: Formula) -> VariableSorts:
        """A variable that occurs in no term of a known sort can have any: it gets the default."""
        inferred = self.ranks and infer_variable_sorts(self.ranks, list_atoms(formula))
        return defaultdict(lambda: self.default_sort, inferred or {})

    def infer_generic_sorts(self, atoms: Sequence[App]) -> VariableSorts:
        """Like `infer_sorts`, with a `GenericSort` for each sort that `atoms` leave open."""
        sorts: dict[int, Sort] = defaultdict(lambda: self.default_sort)
        if self.is_many_sorted:
            inference = SortInference(self.ranks)
            inference.add_atoms(atoms)
            generic: dict[Hashable, Sort] = {}
            for variable in list_variables(atoms):
                if not isinstance(sort := inference.find_sort((0, variable)), str):
                    sort = generic.setdefault(sort, GenericSort(f"S{len(generic) + 1}"))
                sorts[variable] = sort
        return sorts

    def format_sort(self, sort: Sort, prefix: str = "") -> str:
        """`prefix` precedes each parameter of the theorem."""
        if isinstance(sort, GenericSort):
            return sort
        if sort in self.sort_parameters:
            return prefix + self.sort_parameters[sort]
        return self.datatypes.format_sort(sort, prefix)

    def format_symbol(self, functor: Functor, is_predicate: bool, prefix: str = "") -> str:
        if identifier := self.symbols.get((functor, is_predicate)):
            return prefix + identifier
        return self.datatypes.format_constructor(functor, prefix)

    def format_type(self, symbol: Symbol, prefix: str = "") -> str:
        functor, is_predicate = symbol
        arguments, result = self.get_rank(functor)
        types = [self.format_sort(sort, prefix) for sort in arguments]
        return " → ".join([*types, "Prop" if is_predicate else self.format_sort(result, prefix)])

    def format_hypothesis(self, hypothesis: Hypothesis, printer: Printer) -> str:
        if isinstance(content := hypothesis.content, list):
            return f"_root_.List.Nodup {printer.format_list(content)}"
        return printer.format_formula(content, self.infer_sorts(content))

    def format_theorem(self, proof: str) -> str:
        printer = Printer(self.format_sort, self.format_symbol)
        lines = [f"({name} : Type) [Nonempty {name}]" for name in self.sort_parameters.values()]
        lines += [f"({name} : {self.format_type(s)})" for s, name in self.symbols.items()]
        for hypothesis, name in self.hypotheses.items():
            lines.append(f"({name} : {self.format_hypothesis(hypothesis, printer)})")
        goal = self.conjecture
        lines.append(f": {printer.format_formula(goal, self.infer_sorts(goal)) if goal else False}")
        return "\n    ".join(["theorem statement", *lines]) + f" :=\n  {proof}"

    def _iter_hypotheses(self, problem: Problem, signature: Signature) -> Iterator[Hypothesis]:
        covered = set(self.negated_conjecture.clauses if self.negated_conjecture else ())
        for stated in problem.formulas:
            if stated.role != CONJECTURE:
                covered.update(stated.clauses)
                content = stated.distinct_terms or close_universally(stated.formula)
                yield Hypothesis(stated.name, content, stated.clauses)
        clauses = [
            clause
            for clause in dict.fromkeys((*problem.axioms, *problem.goals))
            if clause not in covered and not find_equality_axiom(clause)
        ]
        for _, constructors in signature.datatypes:
            for constructor in constructors:
                indices = range(len(constructor.selectors))
                clauses += [make_selector_axiom(constructor, index) for index in indices]
        for clause in clauses:
            formula = close_universally(Compound(Connective.OR, clause.literals))
            yield Hypothesis(clause.name, formula, [clause])
        atoms = [*(x.atom for x in c.literals) for c in (*problem.axioms, *problem.goals)]
        functors = list_functors(atoms)
        if (EQUALS, 2) in functors or signature.datatypes:
            constants = [symbol for symbol, arity in functors if not arity]
            for terms in group_distinct_constants(constants).values():
                if clauses := make_distinctness_axioms(term.symbol for term in terms):
                    yield Hypothesis(clauses[0].name, terms, clauses)

    def _list_symbols(self, signature: Signature, hypotheses: list[Hypothesis]) -> list[Symbol]:
        symbols = [(f, rank.result == PREDICATE) for f, rank in signature.ranks.items()]
        for hypothesis in filter(None, (*hypotheses, self.negated_conjecture)):
            if isinstance(content := hypothesis.content, list):
                terms: Sequence[Term] = content
            else:
                atoms = list_atoms(content)
                symbols += [
                    (get_functor(a), True) for a in atoms if not Literal(True, a).is_equality
                ]
                terms = [*atom.args for atom in atoms]
            symbols += [(functor, False) for functor in list_functors(terms)]
        return list(dict.fromkeys(symbols))
