"""Lemmas from the fragments of a proof: its own lemmas, its subproofs, and the proof as a whole."""

from collections.abc import Iterator

from ilp_tactics.learning.theory.lemmas.generalization import compose_steps, generalize_refutation
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource, LemmaStore
from ilp_tactics.logic.clauses import Clause, Literal, Role, collect_symbols
from ilp_tactics.logic.terms import App, iter_subterms
from ilp_tactics.proofs.traces import DerivedClause, Extension, Rewrite, Trace
from ilp_tactics.tactics.derivations import list_children

_MAX_PROOF_STEPS = 5000
_MAX_FRAGMENT_STEPS = 60
_MAX_FRAGMENTS = 40
_MAX_ASSUMPTIONS = 12
_EFFORT_PER_STEP = 200


def extract_lemmas(trace: Trace, store: LemmaStore) -> Clause | None:
    """Add the lemmas of `trace` to `store`. Return the one that generalizes the whole proof."""
    if trace.step_count > _MAX_PROOF_STEPS or not store.enabled:
        return None
    origin = LemmaOrigin(LemmaSource.PROOF, [trace.name])
    if trace.statement and trace.statement.has_datatypes:
        store.add_inductive_proof(trace.lemmas, origin)
        return None
    for entry in trace.entries:
        if isinstance(entry, DerivedClause):
            if entry.clause.literals and all(parent in store for parent in entry.parents):
                store.add_lemma(entry, origin)
            for fragment in _iter_subproofs(entry, store):
                store.add_lemma(fragment, origin)
    assumptions = list_assumptions(trace, store)
    if not 0 < len(assumptions) <= _MAX_ASSUMPTIONS:
        return None
    symbols = collect_symbols(clause for clause in trace.clauses if clause not in assumptions)
    terms = iter_subterms(clause.literals[0].atom for clause in assumptions)
    constants = {x for x in terms if isinstance(x, App) and not x.args and x.symbol not in symbols}
    return store.add_lemmas(generalize_refutation(trace, assumptions, constants), origin)


def list_assumptions(trace: Trace, store: LemmaStore) -> list[Clause]:
    """The ground units that a lemma takes as premises: facts, and last the negated goal."""
    units = [x for x in trace.clauses if len(x.literals) == 1 and not x.variable_count]
    assumptions = [x for x in units if x not in store or not x.literals[0].is_equality]
    goals = trace.problem().goals
    return sorted(assumptions, key=lambda clause: goals.index(clause) if clause in goals else -1)


def _iter_subproofs(entry: DerivedClause, store: LemmaStore) -> Iterator[DerivedClause]:
    """The unit lemma of each subproof that uses only the theory, and two or more of its clauses."""
    steps, children = entry.steps, list_children(entry.steps)
    sizes, axiom_counts, is_closed = [1] * len(steps), [0] * len(steps), [False] * len(steps)
    for index, step in reversed(list(enumerate(steps))):
        if isinstance(step, Extension | Rewrite) and step.clause in store:
            is_closed[index] = all(is_closed[child] for child in children[index])
            sizes[index] += sum(sizes[child] for child in children[index])
            axiom_counts[index] = (step.clause.role is not Role.EQUALITY) + sum(
                axiom_counts[child] for child in children[index]
            )
    fragments = {
        steps[index : index + sizes[index]]: step.clause.literals[step.literal]
        for index, step in enumerate(steps)
        if isinstance(step, Extension)
        and is_closed[index]
        and axiom_counts[index] > 1
        and sizes[index] <= _MAX_FRAGMENT_STEPS
    }
    for fragment in sorted(fragments, key=len)[:_MAX_FRAGMENTS]:
        store.tester.spend_effort(_EFFORT_PER_STEP * len(fragment))
        lemma = compose_steps([fragments[fragment]], fragment)
        if lemma and not _is_trivial(lemma.clause.literals[0]):
            yield lemma


def _is_trivial(literal: Literal) -> bool:
    return literal.is_equality and literal.atom.args[0] == literal.atom.args[1]
