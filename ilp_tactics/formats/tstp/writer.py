"""A proof as a TSTP refutation: the problem's formulas, their clauses, and inferences to `$false`.

A tableau is read from its leaves up. Each step derives its goal, or else one of the ancestor
goals and premises that its subproof assumes, by one resolution or paramodulation inference.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from ilp_tactics.errors import UsageError, escape_controls
from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.formats.tstp.interpretations import (
    Interpretation,
    interpret_formula,
    interpret_literals,
)
from ilp_tactics.limits import MAX_FILE_BYTES
from ilp_tactics.logic.clauses import Clause, Literal, Role, collect_symbols
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    close_universally,
    collect_formula_symbols,
    list_atoms,
    negate_formula,
    standardize_formula,
)
from ilp_tactics.logic.many_sorted.datatypes import is_datatype_axiom
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, build_problem
from ilp_tactics.logic.terms import Functor, list_functors, make_most_general
from ilp_tactics.logic.text import quote_name
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.induction import parse_induction
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import IntroducedFormula, Lemma, Premise, Reduction, Rewrite
from ilp_tactics.tactics.derivations import list_children

_MIN_BYTES_PER_SYMBOL = 3


class _Derived(NamedTuple):
    """The name of a written clause, and the instance of it that a tableau uses."""

    name: str
    literals: Sequence[Literal]
    is_exact: bool = True


def format_tstp(proof: Proof) -> str:
    name = escape_controls(proof.trace.name)
    status, *lines = _Writer(proof).write_lines()
    start, end = (f"% SZS output {word} CNFRefutation for {name}" for word in ("start", "end"))
    return "\n".join([f"% SZS status {status} for {name}", start, *lines, end, ""])


class _Writer:
    def __init__(self, proof: Proof) -> None:
        self._proof, trace = proof, proof.trace
        self._formulas = trace.statement.formulas if trace.statement else ()
        self._file = quote_name(escape_controls(trace.name))
        self._lines: list[str] = []
        self._symbol_count = 0
        self._labels: dict[Clause, str] = {}
        self._taken_names = {formula.name for formula in self._formulas}
        self._written_names: set[str] = set()
        self._numbers = count(1)
        self._used = {*trace.clauses}
        for entry in trace.entries:
            if not isinstance(entry, IntroducedFormula):
                self._used.update(entry.parents)
        self._renaming: Interpretation = {}
        self._symbols = {*collect_formula_symbols(formula.formula) for formula in self._formulas}
        clauses = [*trace.clauses, *(*entry.clauses for entry in trace.entries)]
        self._symbols |= collect_symbols(clauses)

    def write_lines(self) -> list[str]:
        """Return the SZS status, then the annotated formulas."""
        is_theorem = self._write_inputs()
        tableaux = iter(self._proof.tableaux)
        for entry in self._proof.trace.entries:
            if isinstance(entry, IntroducedFormula):
                self._write_introduction(entry)
            else:
                self._labels.setdefault(entry.clause, self._write_tableau(next(tableaux)))
        return ["Theorem" if is_theorem else "Unsatisfiable", *self._lines]

    def _write_inputs(self) -> bool:
        """Write the inputs that the proof uses. Return whether there is a conjecture."""
        conjectures = [formula for formula in self._formulas if formula.role == CONJECTURE]
        if conjectures:
            parents = [self._write_input(conjecture) for conjecture in conjectures]
            claim = Compound(Connective.AND, [close_universally(c.formula) for c in conjectures])
            source = _format_inference("assume_negation", parents, "cth")
            name = self._write_formula(negate_formula(claim), Role.GOAL, source)
            self._write_clauses(name, build_problem("", conjectures).goals, Role.GOAL)
        for formula in self._formulas:
            if formula.role != CONJECTURE and any(map(self._is_pending, formula.clauses)):
                role = Role.GOAL if formula.role == Role.GOAL else "plain"
                self._write_clauses(self._write_input(formula), formula.clauses, role)
        signature = self._proof.trace.problem().signature
        for clause in filter(self._is_pending, self._proof.trace.clauses):
            if find_equality_axiom(clause):
                role, source = "plain", "introduced(tautology,[theory(equality)],[])"
            elif signature and is_datatype_axiom(clause, signature):
                role, source = "plain", "introduced(datatype_axiom,[],[])"
            else:
                role = Role.GOAL if clause.role is Role.GOAL else Role.AXIOM
                source = (
                    f"file({self._file},{quote_name(escape_controls(clause.name or 'unknown'))})"
                )
            self._labels[clause] = self._write_clause(clause.literals, source, role)
        return bool(conjectures)

    def _is_pending(self, clause: Clause) -> bool:
        return clause in self._used and clause not in self._labels

    def _write_input(self, formula: NamedFormula) -> str:
        name = quote_name(escape_controls(formula.name))
        source = f"file({self._file},{name})"
        own_name = None if name in self._written_names else name
        self._written_names.add(name)
        return self._write_formula(formula.formula, formula.role, source, own_name)

    def _write_introduction(self, entry: IntroducedFormula) -> None:
        if any(map(self._is_pending, entry.clauses)):
            kind = "induction" if parse_induction(entry.formula) else "definition"
            name = self._write_formula(entry.formula, "plain", f"introduced({kind},[],[])")
            self._write_clauses(name, entry.clauses, "plain")

    def _write_clauses(self, parent: str, clauses: Sequence[Clause], role: str) -> None:
        """Write the clausification of `parent`. With new symbols, it is only equisatisfiable."""
        rule = "clausify"
        if not (pending := list(filter(self._is_pending, clauses))):
            return
        if new_symbols := self._rename_symbols(_list_clause_functors(clauses)):
            parts = [close_universally(Compound(Connective.OR, c.literals)) for c in clauses]
            status = f"esa),new_symbols(skolem,[{','.join(new_symbols)}]"
            source = _format_inference(rule, [parent], status)
            parent = self._write_formula(Compound(Connective.AND, parts), role, source)
            rule = "split_conjunct"
        for clause in pending:
            source = _format_inference(rule, [parent])
            self._labels[clause] = self._write_clause(clause.literals, source, role)

    def _write_tableau(self, tableau: Tableau) -> str:
        children = list_children(tableau.steps)
        # An assumed goal has no derived clause: its negation stays in the clauses above it.
        derived: dict[int, _Derived | None] = {}
        for number in _list_postorder(children):
            step = tableau.steps[number]
            if isinstance(step, Premise | Reduction):
                derived[number] = None
            elif isinstance(step, Lemma):
                derived[number] = derived[step.step]
            else:
                values = tableau.substitutions[number]
                instance = [literal.substitute(values) for literal in step.clause.literals]
                used = _Derived(self._labels[step.clause], instance, is_exact=False)
                subproofs = [(tableau.goals[child], derived[child]) for child in children[number]]
                if isinstance(step, Rewrite):
                    del instance[step.literal]
                    used = self._write_rewrite(tableau.goals[number], used, *subproofs.pop(0))
                derived[number] = self._write_resolution(used, subproofs)
        literals = tableau.clause.literals
        if (root := derived[0]) is None:
            return self._write_clause(literals, "introduced(tautology,[],[])")
        if root.is_exact and set(root.literals) == set(literals):
            return root.name
        return self._write_clause(literals, _format_inference("instantiate", [root.name]))

    def _write_rewrite(
        self,
        goal: Literal | None,
        equation: _Derived,
        rewritten: Literal | None,
        subproof: _Derived | None,
    ) -> _Derived:
        """Derive `goal` from the clause of `rewritten`. `equation.literals` are the conditions."""
        assert goal and rewritten
        if subproof is None:
            subproof = self._derive([rewritten, ~rewritten], "introduced(tautology,[],[])")
        elif not subproof.is_exact:
            source = _format_inference("instantiate", [subproof.name])
            subproof = self._derive(subproof.literals, source)
        others = [literal for literal in subproof.literals if literal != rewritten]
        source = _format_inference("paramodulation", [subproof.name, equation.name])
        return self._derive([goal, *others, *equation.literals], source)

    def _write_resolution(
        self, main: _Derived, subproofs: Iterable[tuple[Literal | None, _Derived | None]]
    ) -> _Derived:
        sides = {goal: side for goal, side in subproofs if goal and side}
        if not sides:
            return main
        kept = [literal for literal in main.literals if ~literal not in sides]
        added = [*(x for x in side.literals if x != goal) for goal, side in sides.items()]
        parents = [main.name, *(side.name for side in sides.values())]
        return self._derive(kept + added, _format_inference("resolution", parents))

    def _derive(self, literals: Iterable[Literal], source: str) -> _Derived:
        literals = list(dict.fromkeys(literals))
        return _Derived(self._write_clause(literals, source), literals)

    def _write_clause(self, literals: Sequence[Literal], source: str, role: str = "plain") -> str:
        self._symbol_count += sum(literal.atom.size for literal in literals)
        if self._symbol_count * _MIN_BYTES_PER_SYMBOL > MAX_FILE_BYTES:
            raise UsageError(
                f"the TSTP refutation would be over the limit of {MAX_FILE_BYTES >> 20} MiB, "
                "since TSTP spells out every term; the formats text and tptp abbreviate them"
            )
        self._rename_symbols(list_functors(literal.atom for literal in literals))
        text = Clause(interpret_literals(literals, self._renaming)).format()
        name = self._make_name()
        self._lines.append(f"cnf({name},{role},{text},{source}).")
        return name

    def _write_formula(
        self, formula: Formula, role: str, source: str, name: str | None = None
    ) -> str:
        self._rename_symbols(list_functors(list_atoms(formula)))
        text = format_formula(standardize_formula(interpret_formula(formula, self._renaming)))
        name = name or self._make_name()
        self._lines.append(f"fof({name},{role},{text},{source}).")
        return name

    def _make_name(self) -> str:
        return next(name for n in self._numbers if (name := f"f{n}") not in self._taken_names)

    def _rename_symbols(self, functors: Iterable[Functor]) -> list[str]:
        """Give our own symbols, which TPTP cannot spell, fresh names. Return the new names."""
        names = []
        for symbol, arity in functors:
            if symbol[0] == "$" and (symbol, arity) not in self._renaming:
                prefix = "def" if symbol.startswith("$def") else "sk"
                numbered = (f"{prefix}{n}" for n in count(len(self._renaming) + 1))
                names.append(next(name for name in numbered if name not in self._symbols))
                self._symbols.add(names[-1])
                self._renaming[symbol, arity] = make_most_general(names[-1], arity)
        return names


def _format_inference(rule: str, parents: Iterable[str], status: str = "thm") -> str:
    return f"inference({rule},[status({status})],[{','.join(parents)}])"


def _list_clause_functors(clauses: Iterable[Clause]) -> list[Functor]:
    return list_functors(literal.atom for clause in clauses for literal in clause.literals)


def _list_postorder(children: Sequence[Sequence[int]]) -> list[int]:
    order, stack = [], [0]
    while stack:
        order.append(stack.pop())
        stack += children[order[-1]]
    return order[::-1]
