"""The lemmas of one learning run. The kernel verifies each against the theory before it is kept."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.learning.theory.lemmas.generalization import generalize_refutation
from ilp_tactics.learning.theory.tester import Tester
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    ProofEntry,
    Rewrite,
    Start,
    Step,
    Trace,
)
from ilp_tactics.tactics.programs import Program
from ilp_tactics.tactics.proof_builder import STEP_PREFIX, select_needed_lemmas
from ilp_tactics.tactics.refutations import list_fixed_constants, negate_clause

_EFFORT_PER_VERIFIED_STEP = 300


class LemmaSource(StrEnum):
    PROOF = "training proofs"
    STUCK_GOAL = "a stuck goal"
    EXPLORATION = "theory exploration"
    HINT = "a hint"


@dataclass
class LemmaOrigin:
    """`proofs` names the training proofs that contain the lemma; `stuck_goal` is in TPTP syntax."""

    source: LemmaSource
    proofs: list[str] = field(default_factory=list)
    stuck_goal: str | None = None
    is_inductive: bool = False


class LemmaStore:
    """`theory` may include variants of one axiom. Unless `enabled`, no lemma is accepted."""

    def __init__(self, theory: Problem, tester: Tester, enabled: bool) -> None:
        self.tester, self.enabled = tester, enabled
        self.entries: list[ProofEntry] = []
        self.origins: dict[Clause, LemmaOrigin] = {}
        self._named: dict[Clause, Clause] = {}
        self._theory = Theory(theory)
        self._steps: set[Clause] = set()
        self._signature = theory.signature

    def __contains__(self, clause: Clause) -> bool:
        """Whether `clause` is an axiom, an axiom of equality or a lemma."""
        return clause in self._theory

    def add_lemma(self, entry: ProofEntry, origin: LemmaOrigin) -> Clause | None:
        """Verify `entry`. Return its first clause with its name, or None if it does not follow."""
        if not self.enabled or not entry.clauses:
            return None
        clause = entry.clauses[0]
        if known := self._named.get(clause):
            proofs = self.origins[known].proofs
            proofs += [name for name in origin.proofs if name not in proofs]
            return known
        if isinstance(entry, DerivedClause):
            if clause in self._theory and clause not in self._steps:
                return clause
            self.tester.spend_effort(_EFFORT_PER_VERIFIED_STEP * len(entry.steps))
            clause = Clause(clause.literals, f"lemma{len(self.entries) + 1}")
            entry = DerivedClause(clause, entry.steps)
        try:
            self._theory.add_lemma(entry)
        except InvalidProofError:
            return None
        self.entries.append(entry)
        self._named[clause], self.origins[clause] = clause, replace(origin, proofs=[*origin.proofs])
        return clause

    def add_lemmas(self, entries: Iterable[ProofEntry], origin: LemmaOrigin) -> Clause | None:
        """Add `entries` in order, and return the result for the last."""
        results = [self.add_lemma(entry, origin) for entry in entries]
        return results[-1] if results else None

    def get_lemma(self, clause: Clause) -> Clause | None:
        """`clause` with its name, if it is a lemma."""
        return self._named.get(clause)

    def add_inductive_proof(self, entries: Iterable[ProofEntry], origin: LemmaOrigin) -> None:
        """Add what follows of `entries`. Definitions, inductions and steps become no lemmas."""
        for entry in entries if self.enabled else ():
            if isinstance(entry, DerivedClause) and not entry.name.startswith(STEP_PREFIX):
                self.add_lemma(entry, replace(origin, is_inductive=True))
            elif not all(clause in self._theory for clause in entry.clauses):
                with suppress(InvalidProofError):
                    self._theory.add_lemma(entry)
                    self.entries.append(entry)
                    self._steps.update(entry.clauses)

    def prove_problem(
        self,
        problem: Problem,
        lemmas: Sequence[Clause],
        excluded: Collection[Clause],
        budget_share: float,
    ) -> Trace | None:
        """Search with `lemmas` and without the `excluded` axioms. The proof includes its lemmas."""
        axioms = (*lemmas, *(axiom for axiom in problem.axioms if axiom not in excluded))
        extended = (
            problem
            if axioms == problem.axioms
            else Problem(problem.name, axioms, problem.goals, signature=problem.signature)
        )
        if (trace := self.tester.prove_problem(extended, budget_share)) is None:
            return None
        used = select_needed_lemmas(trace.clauses, self.entries)
        return replace(trace, lemmas=(*used, *trace.lemmas), statement=problem)

    def prove_conjecture(
        self, clause: Clause, axioms: Sequence[Clause], origin: LemmaOrigin, budget_share: float
    ) -> Clause | None:
        """Prove `clause` from `axioms`, which may include lemmas, and add it, generalized."""
        if not self.enabled:
            return None
        constants, goals = list_fixed_constants(clause), negate_clause(clause)
        trace = self.tester.prove_problem(
            Problem(str(clause), tuple(axioms), tuple(goals), signature=self._signature),
            budget_share,
        )
        if trace is None:
            return None
        return self.add_lemmas(generalize_refutation(trace, goals, set(constants)), origin)

    def attach_lemmas(self, program: Program) -> tuple[Program, dict[str, LemmaOrigin]]:
        """`program` with the lemmas that it needs, numbered from 1, and their origins by name."""
        steps = (*(clause.derivation or ()) for clause in program.clauses)
        used = [step.clause for step in steps if isinstance(step, Extension | Rewrite)]
        entries = select_needed_lemmas(used, [*self.entries, *program.lemmas])
        derived = [entry.clause for entry in entries if isinstance(entry, DerivedClause)]
        named = [x for x in derived if x in self.origins or not x.name.startswith(STEP_PREFIX)]
        renamed = {x: Clause(x.literals, f"{STEP_PREFIX}{n}") for n, x in enumerate(derived, 1)}
        renamed |= {old: Clause(old.literals, f"lemma{n}") for n, old in enumerate(named, 1)}
        names = {self._named.get(old, old).name: new.name for old, new in renamed.items()}

        def rename_steps[Kind: Step](steps: Sequence[Kind]) -> tuple[Kind, ...]:
            return tuple(
                replace(step, clause=renamed[step.clause])
                if isinstance(step, Start | Extension | Rewrite) and step.clause in renamed
                else step
                for step in steps
            )

        lemmas = tuple(
            DerivedClause(renamed[x.clause], rename_steps(x.steps))
            if isinstance(x, DerivedClause)
            else x
            for x in entries
        )
        clauses = tuple(
            replace(
                clause,
                sources=tuple(names.get(source, source) for source in clause.sources),
                derivation=clause.derivation and rename_steps(clause.derivation),
            )
            for clause in program.clauses
        )
        origins = {
            new.name: self.origins[old] for old, new in renamed.items() if old in self.origins
        }
        return replace(program, clauses=clauses, lemmas=lemmas), origins
