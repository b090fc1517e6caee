"""The lemmas of an inductive theory: from the training proofs, stuck goals and exploration."""

from collections.abc import Collection, Iterable, Sequence

from ilp_tactics.learning.theory.inductive.prover import LemmaProver
from ilp_tactics.learning.theory.lemmas.generalization import replace_constants
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.rewriting.permutations import make_ac_equations
from ilp_tactics.learning.theory.state import LearningState
from ilp_tactics.logic.clauses import Clause, Literal, collect_symbols
from ilp_tactics.logic.many_sorted.sorts import Signature
from ilp_tactics.logic.terms import App, iter_subterms, list_functors
from ilp_tactics.proofs.traces import ProofEntry

_EFFORT_PER_STEP = 60
_PROOF_STEPS = 150_000
_EXPLORATION_STEPS = 400_000


class InductiveLemmas:
    """Proves lemmas into `state.lemmas`. `functions` are those that the training goals use."""

    def __init__(self, state: LearningState, signature: Signature) -> None:
        self._state, self._ranks = state, signature.ranks
        theory = state.data.make_theory(state.data.axioms)
        self.prover: LemmaProver = state.tester.engine.create_inductive_prover(theory)
        self.datatype_axioms = theory.datatype_axioms
        self._known_symbols = {
            *collect_symbols(theory.axioms),
            *(s for s, _ in signature.constructor_sorts),
        }
        used = list_functors(*goal.atom.args for goal in state.data.goals)
        self.functions = [functor for functor in used if functor[0] in self._known_symbols]
        self.has_parameters = len(self.functions) < len(used)
        self._charged_steps = 0

    def list_lemmas(self) -> list[Clause]:
        """The lemmas that came with a proof of their own, and not from completion."""
        origins = self._state.lemmas.origins
        return [lemma for lemma in origins if lemma.literals and origins[lemma].is_inductive]

    def prove_clause(self, clause: Clause, origin: LemmaOrigin) -> Clause | None:
        """Return `clause` as a named lemma, if it passes the tests and is proved."""
        if lemma := self._state.lemmas.get_lemma(clause):
            self.prover.add_lemmas([lemma])
            return lemma
        entries = self.prover.test_clause(clause) and self.prover.prove_clause(clause, _PROOF_STEPS)
        self._add_proof(entries or (), origin)
        return self._state.lemmas.get_lemma(clause)

    def prove_operator_laws(self) -> list[Clause]:
        """Conjecture that each binary operator is associative and commutative, callees first."""
        operators = [
            functor
            for functor, (arguments, result) in self._ranks.items()
            if functor[0] in self._list_called_symbols() and arguments == (result, result)
        ]
        origin = LemmaOrigin(LemmaSource.EXPLORATION)
        operators.sort(key=self.prover.list_precedence().index, reverse=True)
        laws = (Clause([law]) for symbol in operators for law in make_ac_equations(symbol))
        return [lemma for law in laws if (lemma := self.prove_clause(law, origin))]

    def prove_stuck_goal(self, goal: Literal) -> Clause | None:
        """Prove `goal` for all values of its constants. That proves its generalizations first."""
        terms = iter_subterms(goal.atom.args)
        constants = {
            term
            for term in terms
            if isinstance(term, App) and not term.args and term.symbol not in self._known_symbols
        }
        origin = LemmaOrigin(LemmaSource.STUCK_GOAL, stuck_goal=goal.format())
        return self.prove_clause(replace_constants([goal], constants, 0), origin)

    def explore_equations(self, max_size: int) -> None:
        symbols = [symbol for symbol, _ in self.functions]
        entries = self.prover.explore_equations(symbols, max_size, _EXPLORATION_STEPS)
        self._add_proof(entries, LemmaOrigin(LemmaSource.EXPLORATION))

    def list_conjectures(self, predicates: Iterable[str], max_size: int) -> list[Clause]:
        symbols = [*predicates, *(symbol for symbol, _ in self.functions)]
        conjectures = self.prover.list_conjectures(symbols, max_size, _EXPLORATION_STEPS)
        self._charge_steps()
        return conjectures

    def _list_called_symbols(self) -> Collection[str]:
        definitions = self.prover.list_definitions([symbol for symbol, _ in self.functions])
        return collect_symbols(clause for clause, _, _ in definitions)

    def _add_proof(self, entries: Sequence[ProofEntry], origin: LemmaOrigin) -> None:
        self._state.lemmas.add_inductive_proof(entries, origin)
        self._charge_steps()

    def _charge_steps(self) -> None:
        steps, self._charged_steps = self.prover.steps - self._charged_steps, self.prover.steps
        self._state.tester.spend_effort(_EFFORT_PER_STEP * steps)
