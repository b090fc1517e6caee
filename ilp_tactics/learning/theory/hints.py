"""Hints: lemmas and programs to start from. Nothing in a hint is used before it is proved."""

from collections.abc import Sequence
from dataclasses import replace

from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.analysis.guarantees import certify_program
from ilp_tactics.tactics.derivations import make_lemma_clause
from ilp_tactics.tactics.paths import count_paths
from ilp_tactics.tactics.programs import Program

type Hint = Clause | Program

_HINT_BUDGET_SHARE = 5


def apply_hints(hints: Sequence[Hint], state: LearningState) -> list[Clause]:
    """Add each hint that follows from the theory to `state`. Return the clauses that do not."""
    unproved: list[Clause] = []
    for hint in hints:
        if isinstance(hint, Program):
            unproved += _apply_program(hint, state)
        elif not _prove_hint(hint, state):
            unproved.append(hint)
    return unproved


def describe_hint(hint: Clause) -> str:
    return f"{hint} ({hint.name})" if hint.name else str(hint)


def _prove_hint(hint: Clause, state: LearningState) -> bool:
    """Prove `hint` from the axioms and the earlier hints, and add it to those."""
    axioms, origin = [*state.hints, *state.data.axioms], LemmaOrigin(LemmaSource.HINT)
    lemma = state.lemmas.prove_conjecture(hint, axioms, origin, _HINT_BUDGET_SHARE)
    if lemma in state.lemmas.origins and lemma not in state.hints:
        state.hints = [*state.hints, lemma]
    return lemma is not None


def _apply_program(program: Program, state: LearningState) -> list[Clause]:
    """Its lemmas become candidates, and its clauses that follow become a hypothesis."""
    for entry in program.lemmas:
        state.lemmas.add_lemma(entry, LemmaOrigin(LemmaSource.HINT))
    theory = state.data.make_theory(state.data.axioms)
    for _, claim in Tactic(program).activate(theory).iter_missing_claims():
        _prove_hint(make_lemma_clause(claim), state)
    program = replace(program, lemmas=(*program.lemmas, *state.lemmas.entries))
    active = Tactic(program).activate(theory)
    kept = [
        replace(clause, derivation=active.derived[number].derivation)
        if count_paths(clause.rule.body) == 1
        else clause
        for number, clause in enumerate(program.clauses)
        if number not in active.unused
    ]
    proved = certify_program(replace(program, lemmas=active.lemmas).replace_clauses(kept))
    state.test_hypothesis(Hypothesis(proved, terminates=program.compiled))
    skipped = (active.program.clauses[number] for number in active.unused)
    return [
        program.unfold_rule(x.rule).to_clause(f"line {x.line}" if x.line else "") for x in skipped
    ]
