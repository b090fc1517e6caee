"""Why a learned program leaves training problems uncovered, and what to try."""

from collections.abc import Sequence
from dataclasses import dataclass

from ilp_tactics.learning.specialize import get_source_name
from ilp_tactics.learning.theory.loop import TheoryLearner
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import DerivedClause, Extension, Rewrite
from ilp_tactics.search.outcomes import Status
from ilp_tactics.tactics.programs import Program

_MAX_STUCK_GOALS = 5
_UNSOLVED_ADVICE = (
    "check that the unsolved problems are theorems; then raise --step-limit, add smaller "
    "problems, or give proofs from E or Vampire"
)
_STUCK_ADVICE = "state a lemma that closes the stuck goals, and give it with --hint"
_LOOPING_ADVICE = "the program loops; proofs that follow one strategy let guards be induced"
_SEARCH_ADVICE = "use the program as one step of a search, with prove --tactic"


@dataclass(frozen=True)
class Diagnosis:
    """`stuck_goals` are the smallest. `unsolved` names the problems that the prover failed on."""

    stuck_goals: list[Literal]
    unused_axioms: list[str]
    unsolved: list[str]
    suggestions: list[str]


def diagnose_learning(
    learner: TheoryLearner,
    program: Program,
    stuck_goals: Sequence[tuple[Literal, Status]],
    coverage: Sequence[Result],
) -> Diagnosis:
    steps = [*(clause.derivation or ()) for clause in program.clauses]
    steps += [*lemma.steps for lemma in program.lemmas if isinstance(lemma, DerivedClause)]
    used = {get_source_name(x.clause) for x in steps if isinstance(x, Extension | Rewrite)}
    used.update(*clause.sources for clause in program.clauses)
    names = dict.fromkeys(map(get_source_name, learner.state.data.axioms))
    uncovered = {result.input for result in coverage if not result.ok}
    unsolved = [x.name for x in learner.curriculum.unsolved.values() if x.name in uncovered]
    goals = sorted(dict.fromkeys(goal for goal, _ in stuck_goals), key=lambda goal: goal.atom.size)
    statuses = {status for _, status in stuck_goals}
    suggestions = [
        *[_UNSOLVED_ADVICE] * bool(unsolved),
        *[_STUCK_ADVICE] * (Status.FAILED in statuses),
        *[_LOOPING_ADVICE] * (Status.OUT_OF_BUDGET in statuses),
        *[_SEARCH_ADVICE] * bool(program),
    ]
    return Diagnosis(
        goals[:_MAX_STUCK_GOALS],
        [name for name in names if name not in used],
        unsolved,
        suggestions,
    )
