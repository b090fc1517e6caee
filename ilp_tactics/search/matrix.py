"""A problem as the searches see it: its clauses in the order to try them, and its tactics."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import decode_actions, encode_clauses
from ilp_tactics.guidance.premises import Ranker
from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.search.programs.compiled import load_compiled, load_program
from ilp_tactics.search.programs.evaluation import load_case_clauses
from ilp_tactics.tactics.activation import ActiveProgram, Tactic
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.proof_builder import ProofBuilder

# A library closes routine goals in a few steps or not at all.
_STEPS_PER_LIBRARY_CALL = 8
_NO_LIMIT = 2**59


class Matrix:
    """Callers hold `prolog.exclusive` from `load` to the end of their search."""

    def __init__(
        self,
        problem: Problem,
        paramodulation: bool = False,
        tactics: Sequence[Tactic] = (),
        ranker: Ranker | None = None,
    ) -> None:
        self.problem, self.paramodulation = problem, paramodulation
        self._tactics, self._ranker = tactics, ranker
        self._version: int | None = None

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """The goals, then the other clauses by length, with the axioms of equality last."""
        goals = self.problem.goals
        others = self.problem.matrix[len(goals) :]
        return (*goals, *sorted(others, key=lambda c: (_is_equality_rule(c), len(c.literals))))

    @cached_property
    def before_equality_axioms(self) -> int:
        return len(self.clauses) - sum(map(_is_equality_rule, self.clauses))

    @cached_property
    def actives(self) -> list[ActiveProgram]:
        """The tactics that have a clause that follows from the problem."""
        actives = (tactic.activate(self.problem) for tactic in self._tactics)
        return [active for active in actives if active.derived]

    @cached_property
    def numbers(self) -> dict[Clause, int]:
        return {clause: number for number, clause in reversed(list(enumerate(self.clauses)))}

    @cached_property
    def negative_starts(self) -> list[int]:
        """Enough for a complete search: without them, making every atom true is a model."""
        return [n for n, c in enumerate(self.clauses) if not any(x.positive for x in c.literals)]

    @cached_property
    def conjecture_starts(self) -> list[int]:
        """What a conjecture claims comes after what it assumes, so the last clause is first."""
        return list(range(len(self.problem.goals)))[::-1] or self.negative_starts

    @cached_property
    def probabilities(self) -> dict[Clause, float]:
        """The ranker's probability that a proof uses each axiom. Empty without a ranker."""
        return (
            self._ranker.predict_probabilities(self.problem)
            if self._ranker and self.problem.axioms
            else {}
        )

    def load(self) -> None:
        """Make this what Prolog searches, unless it still is."""
        self.actives  # noqa: B018 (activation may run a search, which loads its own matrix)
        if self._version is None or self._version != _get_loaded_version():
            clauses = encode_clauses([clause.literals for clause in self.clauses])
            prolog.call_predicate(
                "connection/calculus", "load_matrix", clauses, self.paramodulation
            )
            self._version = _get_loaded_version()

    def reset_tactics(self) -> None:
        """Load the tactics, and forget which goals they have been tried on."""
        if self.actives:
            load_case_clauses([x.program for x in self.actives], self.problem, self.clauses)
            tactics = [_load_tactic(active) for active in self.actives]
            prolog.call_predicate("connection/tactic_step", "use_tactics", tactics)

    def decode_proof(self, reply: prolog.Reply) -> Trace | None:
        """The proof that a search returned, with a step for each call of the tactic's clauses."""
        if reply.status != "proved":
            return None
        rules = {
            active.first_number + number: call
            for active in self.actives
            for number, call in active.derived.items()
        }
        builder = ProofBuilder([*active.lemmas for active in self.actives])
        return builder.build_trace(
            self.problem.name, decode_actions(reply.data, self.clauses, rules)
        )


def _load_tactic(active: ActiveProgram) -> list[object]:
    """Load `active`, and return its entry for `use_tactics/1`."""
    load_program(active)
    runner = ["interpreted"]
    if compute_guarantees(active.program).compiled:
        for ground, with_proof in product((False, True), repeat=2):
            load_compiled(active, ground, with_proof)
        runner = ["compiled", *load_compiled(active, ground_goals=True, with_proof=False)]
    return [active.index, runner, _STEPS_PER_LIBRARY_CALL if active.origins else _NO_LIMIT]


def _is_equality_rule(clause: Clause) -> bool:
    """Whether it is an axiom of equality other than reflexivity."""
    return clause.role is Role.EQUALITY and len(clause.literals) > 1


def _get_loaded_version() -> int:
    return int(prolog.run_search("connection/calculus", "matrix_version", steps=None).data)
