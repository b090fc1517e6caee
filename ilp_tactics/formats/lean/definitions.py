"""The definitions of a Lean proof: the symbols that it introduces, and abbreviations.

Each definition takes the model `M`, which holds the parameters of the statement. A large term or
formula is written once and gets a name, so the text is linear in the shared size of the proof.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple, override

from ilp_tactics.formats.lean.names import NameTable
from ilp_tactics.formats.lean.statement import Statement, Symbol
from ilp_tactics.formats.lean.syntax import (
    Printer,
    VariableSorts,
    count_left_operands,
    format_application,
    format_variable,
    strip_parentheses,
)
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Formula
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Rank, Sort
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Functor, Term, get_functor

MODEL_PREFIX = "M."

_MAX_INLINE_SYMBOLS = 12
_MAX_INLINE_SUBFORMULAS = 12


class _WrittenTerm(NamedTuple):
    text: str
    symbol_count: int
    variables: dict[int, Sort]


class Definitions(Printer):
    """`declarations` are in dependency order. `used_symbols` are those of the statement."""

    def __init__(self, statement: Statement, names: NameTable) -> None:
        super().__init__(partial(statement.format_sort, prefix=MODEL_PREFIX), self._format_symbol)
        self.statement, self.names = statement, names
        self.declarations: list[str] = []
        self.used_symbols: dict[Symbol, None] = {}
        self._defined_symbols: dict[Symbol, str] = {}
        self._terms: dict[App, _WrittenTerm] = {}
        self._subformula_counts: dict[Compound, int] = {}
        self._formula_names: dict[Compound, str] = {}

    def add_definition(self, prefix: str, binders: str, result: str, body: str) -> str:
        """Declare a definition, and return its application to the model."""
        name = self.names.generate_identifier(prefix)
        self.declarations.append(
            f"noncomputable def {name} (M : Model){binders} : {result} := {body}"
        )
        return f"{name} M"

    def define_symbol(self, head: App, result: Sort, body: str, sorts: VariableSorts) -> None:
        """Define the symbol of `head`, whose arguments are variables, unless it is defined."""
        symbol = get_functor(head), result == PREDICATE
        if symbol in self._defined_symbols:
            return
        parameters = [arg for arg in head.args if isinstance(arg, int)]
        if self.statement.is_many_sorted:
            self.statement.ranks[symbol[0]] = Rank(tuple([sorts[v] for v in parameters]), result)
        prefix, text = ("Def", "Prop") if symbol[1] else ("Sk", self.format_sort(result))
        binders = self.format_binders(parameters, sorts)
        self._defined_symbols[symbol] = self.add_definition(prefix, binders, text, body)

    def format_arbitrary_values(self, variables: Iterable[int], sorts: VariableSorts) -> str:
        """Return the bindings, to precede a body, of `variables` whose values do not matter."""
        return "".join(
            f"have {format_variable(v)} : ({self.format_sort(sorts[v])}) := Classical.ofNonempty; "
            for v in sorted(variables)
        )

    def get_variables(self, terms: Iterable[Term]) -> set[int]:
        """Return the variables of `terms`, in time that does not depend on their depth."""
        return {*((t,) if isinstance(t, int) else self._write_term(t).variables) for t in terms}

    @override
    def format_term(self, term: Term) -> str:
        return format_variable(term) if isinstance(term, int) else self._write_term(term).text

    @override
    def format_formula(
        self, formula: Formula, sorts: VariableSorts, values: Mapping[int, Term] | None = None
    ) -> str:
        if isinstance(formula, Compound):
            run_recursion(self._abbreviate_formula(formula, sorts))
        return super().format_formula(formula, sorts, values)

    @override
    def _split_formula(
        self, formula: Compound, sorts: VariableSorts, values: Mapping[int, Term]
    ) -> list[Formula | str]:
        if name := self._formula_names.get(formula):
            return [" ".join([name, *(self.format_term(values[v]) for v in sorted(formula.free))])]
        return super()._split_formula(formula, sorts, values)

    def _abbreviate_formula(self, formula: Compound, sorts: VariableSorts) -> Recursion[int]:
        """Name the large subformulas, and return the number of subformulas left to write."""
        if formula in self._subformula_counts:
            return self._subformula_counts[formula]
        nested, count = formula, 1
        if (split := count_left_operands(len(formula.parts))) > 1:
            halves = formula.parts[:split], formula.parts[split:]
            nested = Compound(formula.connective, [Compound(formula.connective, h) for h in halves])
        for part in nested.parts:
            count += (
                1 if isinstance(part, Literal) else (yield self._abbreviate_formula(part, sorts))
            )
        if count > _MAX_INLINE_SUBFORMULAS or nested is not formula:
            binders = self.format_binders(sorted(formula.free), sorts)
            body = super().format_formula(nested, sorts)
            self._formula_names[formula] = self.add_definition("F", binders, "Prop", body)
            count = 1
        self._subformula_counts[formula] = count
        return count

    def _write_term(self, term: App) -> _WrittenTerm:
        return self._terms.get(term) or run_recursion(self._abbreviate_term(term))

    def _abbreviate_term(self, term: App) -> Recursion[_WrittenTerm]:
        rank = self.statement.get_rank(functor := get_functor(term))
        words, count = [self._format_symbol(functor, False)], 1
        variables: dict[int, Sort] = {}
        for arg, sort in zip(term.args, rank.arguments, strict=True):
            if isinstance(arg, int):
                written = _WrittenTerm(format_variable(arg), 0, {arg: sort})
            else:
                written = self._terms.get(arg) or (yield self._abbreviate_term(arg))
            words.append(written.text)
            count += written.symbol_count
            variables |= written.variables
        text = format_application(*words)
        if count > _MAX_INLINE_SYMBOLS:
            binders, result = (
                self.format_binders(variables, variables),
                self.format_sort(rank.result),
            )
            name = self.add_definition("T", binders, result, strip_parentheses(text))
            text, count = format_application(name, *map(format_variable, variables)), 1
        self._terms[term] = _WrittenTerm(text, count, variables)
        return self._terms[term]

    def _format_symbol(self, functor: Functor, is_predicate: bool) -> str:
        symbol, statement = (functor, is_predicate), self.statement
        if symbol in statement.symbols:
            self.used_symbols[symbol] = None
        elif functor not in statement.datatypes.constructors:
            if symbol not in self._defined_symbols:
                # A lemma may mention a symbol that the problem lacks. Any meaning will do.
                result = statement.format_type(symbol, MODEL_PREFIX)
                name = self.add_definition("Any", "", result, "Classical.ofNonempty")
                self._defined_symbols[symbol] = name
            return self._defined_symbols[symbol]
        return statement.format_symbol(functor, is_predicate, MODEL_PREFIX)
