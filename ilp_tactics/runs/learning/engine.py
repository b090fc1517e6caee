"""The program runner and the prover, as the theory learner receives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import decode_goal, encode_clauses
from ilp_tactics.learning.theory.tester import Run, RunDetail
from ilp_tactics.limits import Budget, check_time
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.programs.compiled import load_compiled
from ilp_tactics.search.programs.coverage import Detail, run_program
from ilp_tactics.tactics.activation import activate_unverified
from ilp_tactics.tactics.programs import Program
lazy from ilp_tactics.search.induction.prover import InductiveProver


@dataclass(frozen=True)
class LearnerEngine:
    """`attempts` receives the last result of `prover` for each problem, by name."""

    prover: ProveJob
    attempts: dict[str, Result]

    def run_program(
        self, program: Program, problem: Problem, step_limit: int, detail: RunDetail
    ) -> Run:
        active = _activate_unverified(program)
        outcome = run_program(active, problem, step_limit, Detail[detail.upper()])
        return Run(
            outcome.status is Status.PROVED,
            outcome.status is Status.FAILED,
            outcome.steps,
            outcome.stuck,
            outcome.rules,
            outcome.trace,
        )

    def solve_goals(
        self, program: Program, goals: Sequence[Literal], step_limit: int, with_rules: bool
    ) -> list[Run]:
        queries = encode_clauses([[goal] for goal in goals])
        with prolog.exclusive:
            variant = load_compiled(_activate_unverified(program), True, with_rules)
            reply = prolog.run_search(
                "tactics/answers", "solve_each", queries, variant, step_limit, steps=None
            )
        check_time()
        if reply.status != "done":
            return [Run(False, False, step_limit)] * len(goals)
        return [
            Run(
                status == "proved",
                status == "failed",
                steps,
                rules=rules,
                answer=decode_goal(table),
            )
            for status, steps, rules, table in reply.data
        ]

    def create_inductive_prover(self, theory: Problem) -> InductiveProver:
        return InductiveProver(theory)

    def prove_problem(self, problem: Problem, budget_share: float) -> Trace | None:
        seconds, steps = self.prover.budget.seconds, self.prover.budget.steps
        budget = Budget(
            seconds and seconds * budget_share, steps and max(1, int(steps * budget_share))
        )
        prover = replace(self.prover, budget=budget)
        prover.prepare()
        self.attempts[problem.name] = result = prover.run_guarded(problem)
        return result.trace


# Hypotheses derive from the training axioms. Only the one that is chosen gets verified.
_activate_unverified = lru_cache(maxsize=2)(activate_unverified)
