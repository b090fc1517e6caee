"""The body of a program clause under construction."""

from dataclasses import dataclass, field

from ilp_tactics.learning.theory.rewriting.equational_steps import Steps
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.proofs.traces import Premise
from ilp_tactics.tactics.programs import is_test


@dataclass
class ClauseBody:
    """`unused_variable` and all greater variables are free for the goals to use."""

    unused_variable: int
    goals: list[Literal] = field(default_factory=list)

    def allocate_variable(self) -> int:
        self.unused_variable += 1
        return self.unused_variable - 1

    def add(self, goal: Literal) -> Steps:
        """Append `goal`, and return its proof: a premise, or nothing for a test."""
        premise = Premise(sum(not is_test(earlier) for earlier in self.goals))
        self.goals.append(goal)
        return [] if is_test(goal) else [premise]
