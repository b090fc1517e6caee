"""Lean proofs of the clauses that a problem implies without stating them.

They are the axioms of equality and of datatypes, and the binary codes of distinct terms.
"""

from collections import defaultdict
from collections.abc import Callable

from ilp_tactics.formats.lean.syntax import format_application, format_variable
from ilp_tactics.formats.lean.theorems import Theorems
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.many_sorted.datatypes import make_exhaustiveness_axiom, make_selector_axiom
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Datatype, Sort
from ilp_tactics.logic.terms import App, Term, get_functor, make_most_general


def prove_by_substitution(theorems: Theorems, clause: Clause) -> str:
    """Declare an axiom of equality, injectivity or distinctness, and return its theorem.

    Once its equations are substituted, its first literal is trivial or it has none left.
    """
    literals = clause.literals
    tactics = [f"cases P{i}" for i, x in enumerate(literals) if x.is_equality and not x.positive]
    if literals[0].positive:
        tactics.append(
            "exact P0 rfl" if literals[0].is_equality else f"exact P0 P{len(tactics) + 1}"
        )
    sorts = theorems.statement.infer_generic_sorts([literal.atom for literal in literals])
    return theorems.add_clause(literals, sorts, f"by {'; '.join(tactics)}", clause.name)


def prove_exhaustiveness(
    theorems: Theorems, clause: Clause, cite_clause: Callable[[Clause], str]
) -> str:
    """Declare `t = c(selector(t), ...) | ...`, and return its theorem."""
    printer, datatypes = theorems.definitions, theorems.statement.datatypes
    term, value = clause.literals[0].atom.args
    assert isinstance(value, App)
    sort = datatypes.signature.constructor_sorts[get_functor(value)]
    sorts = theorems.statement.infer_generic_sorts([literal.atom for literal in clause.literals])
    if isinstance(term, App):
        general = make_exhaustiveness_axiom(Datatype(sort, datatypes.signature.constructors[sort]))
        premises = [f"P{index}" for index in range(len(clause.literals))]
        proof = format_application(cite_clause(general), printer.format_term(term), *premises)
        return theorems.add_clause(clause.literals, sorts, proof, clause.name)
    lines = [f"by cases {format_variable(term)} with"]
    for index, constructor in enumerate(datatypes.signature.constructors[sort]):
        functor = constructor.symbol, len(constructor.arguments)
        fields = [format_variable(field + 1) for field in range(functor[1])]
        equation = f"(Eq.refl ({printer.format_symbol(functor, False)}))"
        for field in range(functor[1]):
            selection = format_application(
                cite_clause(make_selector_axiom(constructor, field)), *fields
            )
            equation = f"(congr {equation} (Eq.symm (Logic.by_contra {selection})))"
        pattern = " ".join([datatypes.constructors[functor], *fields])
        lines.append(f"| {pattern} => exact P{index} {equation}")
    return theorems.add_clause(clause.literals, sorts, "\n     ".join(lines), clause.name)


class DistinctTerms:
    """Defines the predicates of `equality.encode_distinct_bits` by each term's index in `terms`.

    `proof` shows that `terms` has no duplicates.
    """

    def __init__(
        self, theorems: Theorems, terms: list[App], clauses: list[Clause], proof: str
    ) -> None:
        self._theorems, self._proof = theorems, proof
        self._indices: dict[Term, list[int]] = defaultdict(list)  # `terms` may be contradictory
        for index, term in enumerate(terms):
            self._indices[term].append(index)
        printer, statement = theorems.definitions, theorems.statement
        sort = statement.get_rank(get_functor(terms[0])).result
        self._sorts = defaultdict[int, Sort](lambda: sort)
        list_type = f"_root_.List ({printer.format_sort(sort)})"
        self._list = printer.add_definition("List", "", list_type, printer.format_list(terms))
        atoms = [*(literal.atom for literal in clause.literals) for clause in clauses]
        for symbol, arity in dict.fromkeys(map(get_functor, atoms)):
            if arity == 1:
                meaning = f"{self._format_bit(int(symbol.rpartition('_bit')[2]))} = 1"
            else:
                digits = [
                    f"{self._format_bit(v - 1)} = {self._format_index(v)}" for v in range(1, arity)
                ]
                meaning = " ∧ ".join(digits)
            printer.define_symbol(make_most_general(symbol, arity), PREDICATE, meaning, self._sorts)

    def prove_clause(self, clause: Clause) -> str:
        """Declare one of the `clauses`, and return its theorem."""
        printer, atoms = self._theorems.definitions, [literal.atom for literal in clause.literals]
        tactics = [
            f"have : {self._format_index(term)} = {index} := Logic.index_eq {self._proof} _ _ rfl"
            for term in dict.fromkeys([*atom.args for atom in atoms])
            for index in self._indices[term]
        ]
        for index, atom in enumerate(atoms):
            name = printer.format_symbol(get_functor(atom), True).split()[0]
            tactics.append(f"unfold {name} at P{index}")
        proof = "\n  ".join(["by", *tactics, "omega"])
        return self._theorems.add_clause(clause.literals, self._sorts, proof, clause.name)

    def _format_index(self, term: Term) -> str:
        return f"Logic.index ({self._list}) {self._theorems.definitions.format_term(term)}"

    def _format_bit(self, bit: int) -> str:
        return f"{self._format_index(0)} / {2**bit} % 2"
