"""Proof export in TPTP's format for clausal tableaux (tptp.org/Proposals/TableauxFormatProofs).

`t3:2` is the second literal of the formula `t3`. The format has no rule for rewriting, so we add
`paramodulation`. Large terms get names by definitions, which keeps the text linear in the proof.
"""

import re
from collections.abc import Iterable

from ilp_tactics.errors import escape_controls
from ilp_tactics.logic.clauses import Clause, Literal, Role, make_equation
from ilp_tactics.logic.terms import App, Term, iter_subterms
from ilp_tactics.logic.text import quote_name
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
)
from ilp_tactics.tactics.derivations import list_children
from ilp_tactics.tactics.refutations import convert_to_refutation

_MAX_INLINE_SIZE = 100


def format_tableau(proof: Proof) -> str:
    """Write one tableau for each lemma, which refutes its negation, and last the proof's own."""
    lines = []
    for number, tableau in enumerate(proof.tableaux, 1):
        subject = f"lemma {number} of " * bool(tableau.clause.literals) + proof.trace.name
        name = escape_controls(subject)
        lines.append(f"% SZS output start Proof for {name}")
        lines += _Writer(convert_to_refutation(tableau), proof.trace.name).lines
        lines.append(f"% SZS output end Proof for {name}")
    return "\n".join(lines) + "\n"


class _Writer:
    def __init__(self, proof: Tableau, problem_name: str) -> None:
        self.proof, self.problem_name = proof, problem_name
        parents = DerivedClause(proof.clause, tuple(proof.steps)).parents
        self.labels = {clause: f"c{number}" for number, clause in enumerate(parents, 1)}
        self.lines: list[str] = []
        self.formula_count = self.definition_count = 0
        self.nodes = {0: "0:0"}  # the literal of the tableau that each step closes
        self.lemmas: dict[int, str] = {}
        self.spelled: dict[Term, Term] = {}
        self.instances = [
            []
            if isinstance(step, Reduction | Lemma | Premise)
            else [literal.substitute(values) for literal in step.clause.literals]
            for step, values in zip(proof.steps, proof.substitutions, strict=True)
        ]
        for clause, label in self.labels.items():
            self.add_input(clause, label)
        instances = [*instance for instance in self.instances]
        self.define_terms([*instances, *filter(None, proof.goals)])
        for number, children in enumerate(list_children(proof.steps)):
            self.add_step(number, children)

    def add_input(self, clause: Clause, label: str) -> None:
        done: dict[Term, Term] = {}
        for term in iter_subterms(literal.atom for literal in clause.literals):
            done[term] = term if isinstance(term, int) else _quote_internal_symbols(term, done)
        role = "negated_conjecture" if clause.role is Role.GOAL else "axiom"
        source = _format_source(clause, self.problem_name)
        self.lines.append(
            f"cnf({label},{role},{_format_literals(clause.literals, done)},{source})."
        )

    def define_terms(self, literals: list[Literal]) -> None:
        """A variable that is left over has one value in all formulas, so it becomes a constant."""
        spelled = self.spelled
        for term in iter_subterms(arg for literal in literals for arg in literal.atom.args):
            short = (
                App(f"'$any{term}'")
                if isinstance(term, int)
                else _quote_internal_symbols(term, spelled)
            )
            if short.size > _MAX_INLINE_SIZE:
                self.definition_count += 1
                name = App(f"'$term{self.definition_count}'")
                text = make_equation(name, short).format()
                self.lines.append(f"cnf(d{self.definition_count},definition,{text}).")
                short = name
            spelled[term] = short
        for literal in literals:
            spelled.setdefault(literal.atom, _quote_internal_symbols(literal.atom, spelled))

    def add_step(self, number: int, children: list[int]) -> None:
        step, node, goal = (
            self.proof.steps[number],
            self.nodes[number],
            self.proof.goals[number],
        )
        literals = self.instances[number]
        match step:
            case Start(clause):
                name = self.infer(literals, "start", node, self.labels[clause])
            case Extension(clause, head):
                literals.insert(0, literals.pop(head))
                name = self.infer(literals, "extension", node, self.labels[clause])
                self.infer([], "connection", f"{name}:1", f"{name}:1,{node}")
            case Rewrite(clause):
                literals = [~goal for child in children if (goal := self.proof.goals[child])]
                name = self.infer(literals, "paramodulation", node, f"{node},{self.labels[clause]}")
            case Reduction(ancestor):
                name = self.infer([], "reduction", node, f"{node},{self.nodes[ancestor]}")
            case Lemma(earlier):
                assert goal is not None
                name = self.infer([goal], "lemma_extension", node, self.format_lemma(earlier, goal))
                self.infer([], "connection", f"{name}:1", f"{name}:1,{node}")
        for position, child in enumerate(children, 1 + isinstance(step, Extension)):
            self.nodes[child] = f"{name}:{position}"

    def format_lemma(self, step: int, goal: Literal) -> str:
        if step not in self.lemmas:
            name = self.lemmas[step] = f"l{len(self.lemmas) + 1}"
            node, above = self.nodes[step], self.nodes[self.proof.parents[step]]
            record = f"inference(lemma,[status(cth),parent({node}),below({above})],[{node}])"
            self.lines.append(
                f"cnf({name},lemma,{_format_literals([goal], self.spelled)},{record})."
            )
        return f"{self.lemmas[step]}:1"

    def infer(self, literals: list[Literal], rule: str, parent: str, sources: str) -> str:
        self.formula_count += 1
        name = f"t{self.formula_count}"
        record = f"inference({rule},[status(thm),parent({parent})],[{sources}])"
        self.lines.append(f"cnf({name},plain,{_format_literals(literals, self.spelled)},{record}).")
        return name


def _format_source(clause: Clause, path: str) -> str:
    """Return the TPTP source annotation of an input clause of the file `path`."""
    if clause.role is Role.EQUALITY:
        return "theory(equality)"
    if not clause.name:
        return f"file({_quote_name(path)})"
    is_integer = re.fullmatch("0|[1-9][0-9]*", clause.name)
    name = clause.name if is_integer else quote_name(_escape_non_ascii(clause.name))
    return f"file({_quote_name(path)},{name})"


def _quote_name(name: str) -> str:
    symbol = quote_name(_escape_non_ascii(name) or "unknown")
    return symbol if symbol.startswith("'") else f"'{symbol}'"


def _escape_non_ascii(name: str) -> str:
    """Escape `name`: TPTP's quoted names allow only printable ASCII."""
    return re.sub(r"[^ -~]", lambda found: found[0].encode("unicode_escape").decode(), name)


def _quote_internal_symbols(term: App, done: dict[Term, Term]) -> App:
    """TPTP reserves the symbols that start with `$`, so ours are quoted."""
    symbol = quote_name(term.symbol) if term.symbol[0] == "$" else term.symbol
    return App(symbol, tuple([done[arg] for arg in term.args]))


def _format_literals(literals: Iterable[Literal], spelled: dict[Term, Term]) -> str:
    atoms = ((positive, spelled[atom]) for positive, atom in literals)
    texts = (Literal(positive, atom).format() for positive, atom in atoms if isinstance(atom, App))
    return " | ".join(texts) or "$false"
