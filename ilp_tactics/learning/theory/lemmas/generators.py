"""The candidate generators that add lemmas about predicates to the best hypothesis.

They come from the training proofs, or are conjectured: the smallest stuck goals, with variables
for their constants, and the lggs of pairs of them. A conjecture is proved only if it would help.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ilp_tactics.learning.lgg import lgg
from ilp_tactics.learning.theory.lemmas.generalization import replace_constants
from ilp_tactics.learning.theory.lemmas.refinement import Refinement, make_candidate
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.logic.clauses import Clause, Literal, Rule, collect_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, iter_subterms
from ilp_tactics.tactics.programs import Program

_MAX_LEMMAS = 60
_MAX_LITERALS = 4
_MAX_STUCK_PROBLEMS = 30
_MAX_STUCK_GOALS = 10
_MAX_CONJECTURE_PROOFS = 12
_CONJECTURE_BUDGET_SHARE = 0.25


def add_proof_lemmas(state: LearningState) -> Iterator[Hypothesis]:
    """Try each lemma of the proofs, the most frequent and smallest first, then prune."""
    if not _has_missed_problems(state):
        return
    origins = state.lemmas.origins
    lemmas = [x for x in origins if x.literals and not x.literals[-1].is_equality]
    lemmas.sort(
        key=lambda x: (
            origins[x].source is not LemmaSource.HINT,
            -len(origins[x].proofs),
            _get_size(x),
        )
    )
    refinement = Refinement(state)
    start = refinement.current
    if state.completed:
        refinement.add_compositions()
    if refinement.replace_recursion(state.macros[:_MAX_LEMMAS]):
        refinement.restore_axioms()
        yield refinement.current
    for lemma in [x for x in lemmas if len(x.literals) <= _MAX_LITERALS][:_MAX_LEMMAS]:
        if refinement.missed and refinement.add_lemma(lemma):
            yield refinement.current
    if refinement.current is not start:
        yield refinement.prune_clauses()


def add_conjectured_lemmas(state: LearningState) -> Iterator[Hypothesis]:
    """Prove the conjectures that would cover the most problems, and add them."""
    if not _has_missed_problems(state):
        return
    refinement = Refinement(state)
    start, proof_count = refinement.current, 0
    conjectures = _list_conjectures(state, start.program, refinement.missed)
    gains = {x: refinement.count_gain(make_candidate(x)) for x in conjectures}
    for conjecture in sorted(filter(gains.get, gains), key=lambda x: (-gains[x], _get_size(x))):
        if proof_count == _MAX_CONJECTURE_PROOFS or not refinement.count_gain(
            make_candidate(conjecture)
        ):
            continue
        proof_count += 1
        origin = LemmaOrigin(LemmaSource.STUCK_GOAL, stuck_goal=conjectures[conjecture].format())
        axioms = [*state.list_used_lemmas(), *state.data.axioms]
        lemma = state.lemmas.prove_conjecture(conjecture, axioms, origin, _CONJECTURE_BUDGET_SHARE)
        if lemma and refinement.add_lemma(lemma):
            yield refinement.current
    if refinement.current is not start:
        yield refinement.prune_clauses()


def _has_missed_problems(state: LearningState) -> bool:
    return state.lemmas.enabled and bool(state.best_score and state.best_score.missed_training)


def _get_size(clause: Clause) -> int:
    return sum(literal.atom.size for literal in clause.literals)


def _list_conjectures(
    state: LearningState, program: Program, missed: Sequence[Problem]
) -> dict[Clause, Literal]:
    """Unit conjectures, each with a stuck goal that is an instance of it."""
    runs = (
        state.tester.run_program(program, x, "stuck_goal") for x in missed[:_MAX_STUCK_PROBLEMS]
    )
    stuck = {
        run.stuck: None
        for run in runs
        if run.stuck and run.stuck.atom.ground and not run.stuck.is_equality
    }
    goals = sorted(stuck, key=lambda goal: goal.atom.size)[:_MAX_STUCK_GOALS]
    symbols = collect_symbols(state.data.axioms)
    terms = iter_subterms(goal.atom for goal in goals)
    constants = {x for x in terms if isinstance(x, App) and not x.args and x.symbol not in symbols}
    rules = {Rule(replace_constants([goal], constants, 0).literals[0]): goal for goal in goals}
    for first, second in combinations(list(rules), 2):
        if first.head.key == second.head.key:
            rules.setdefault(lgg(first, second), rules[first])
    return {rule.to_clause(): goal for rule, goal in rules.items()}
