"""A Lean file that states each problem and proves it, by a translation of the kernel's proof."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files

from ilp_tactics.formats.lean.clausification import Clausification
from ilp_tactics.formats.lean.definitions import Definitions
from ilp_tactics.formats.lean.introductions import prove_introduction
from ilp_tactics.formats.lean.names import NameTable, quote_text
from ilp_tactics.formats.lean.statement import Hypothesis, Statement
from ilp_tactics.formats.lean.tableaux import TableauWriter
from ilp_tactics.formats.lean.theorems import Theorems
from ilp_tactics.formats.lean.theories import (
    DistinctTerms,
    prove_by_substitution,
    prove_exhaustiveness,
)
from ilp_tactics.limits import disable_gc
from ilp_tactics.logic.clauses import EQUALS, Clause, collect_symbols
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.formulas import collect_formula_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import IntroducedFormula


def format_lean(proofs: Sequence[Proof]) -> str:
    """Return a file whose theorem `ProblemN.statement` is the problem of the N-th of `proofs`."""
    parts = [files(__package__).joinpath("prelude.lean").read_text(encoding="utf-8").rstrip()]
    with disable_gc():
        for number, proof in enumerate(proofs, 1):
            parts.append(f"-- {quote_text(proof.trace.name)}\nnamespace Problem{number}")
            parts += _ProofWriter(proof).list_declarations()
            parts.append(f"end Problem{number}")
    return "\n\n".join(parts) + "\n"


class _ProofWriter:
    """A clause that is not derived gets its theorem when a tableau first cites it."""

    def __init__(self, proof: Proof) -> None:
        self._proof, self._names = proof, NameTable()
        trace = proof.trace
        self._problem = trace.statement or Problem(trace.name, trace.clauses + trace.unused, ())
        self._statement = Statement(self._problem, self._names)
        self._theorems = Theorems(Definitions(self._statement, self._names))
        hypotheses = [
            *filter(None, [self._statement.negated_conjecture, *self._statement.hypotheses])
        ]
        self._hypotheses = {clause: h for h in reversed(hypotheses) for clause in h.clauses}
        self._proved: dict[Clause, str] = {}
        self._provers: dict[Clause, Callable[[Clause], str]] = {}

    def list_declarations(self) -> list[str]:
        self._define_generated_symbols()
        self._add_introductions()
        for tableau in self._proof.tableaux:
            theorem = TableauWriter(self._theorems, tableau, self._cite_clause).prove_clause()
            self._proved[tableau.clause] = theorem
        *declarations, statement = self._theorems.list_declarations(theorem)
        renamed = [f"-- {name} is {quote_text(text)}\n" for name, text in self._names.renamed]
        datatypes = self._statement.datatypes.iter_declarations()
        return [*datatypes, *declarations, "".join(renamed) + statement]

    def _define_generated_symbols(self) -> None:
        """Add each hypothesis whose clausification creates a symbol that the proof mentions."""
        trace, statement = self._proof.trace, self._statement
        symbols = collect_symbols([*trace.clauses, *(*entry.clauses for entry in trace.lemmas)])
        for entry in trace.lemmas:
            if isinstance(entry, IntroducedFormula):
                symbols |= collect_formula_symbols(entry.formula)
        symbols -= {EQUALS, *(functor[0] for functor, _ in statement.symbols)}
        symbols -= {symbol for symbol, _ in statement.datatypes.constructors}
        for hypothesis in dict.fromkeys(self._hypotheses.values()):
            if symbols and symbols & collect_symbols(hypothesis.clauses):
                self._add_hypothesis(hypothesis)

    def _add_hypothesis(self, hypothesis: Hypothesis) -> None:
        proof = self._theorems.use_hypothesis(hypothesis)
        source: DistinctTerms | Clausification
        if isinstance(hypothesis.content, list):
            source = DistinctTerms(self._theorems, hypothesis.content, hypothesis.clauses, proof)
        else:
            source = Clausification(self._theorems, hypothesis.content, proof)
        for clause in hypothesis.clauses:
            self._provers.setdefault(clause, source.prove_clause)

    def _add_introductions(self) -> None:
        """They come first, since a lemma may mention a symbol before its introduction.

        A formula whose clauses are all known is skipped: the kernel has not checked its form.
        """
        known = {*self._problem.axioms, *self._problem.goals}
        for entry in self._proof.trace.lemmas:
            if isinstance(entry, IntroducedFormula) and not known.issuperset(entry.clauses):
                proof = prove_introduction(self._theorems, entry)
                source = Clausification(self._theorems, entry.formula, proof)
                for clause in entry.clauses:
                    self._provers.setdefault(clause, source.prove_clause)
            known.update(entry.clauses)

    def _cite_clause(self, clause: Clause) -> str:
        if clause not in self._proved:
            self._proved[clause] = self._select_prover(clause)(clause)
        return self._proved[clause]

    def _select_prover(self, clause: Clause) -> Callable[[Clause], str]:
        if clause not in self._provers and clause in self._hypotheses:
            self._add_hypothesis(self._hypotheses[clause])
        if clause in self._provers:
            return self._provers[clause]
        if find_equality_axiom(clause) or not clause.literals[-1].positive:
            return partial(prove_by_substitution, self._theorems)
        return partial(prove_exhaustiveness, self._theorems, cite_clause=self._cite_clause)
