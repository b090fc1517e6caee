"""Guidance for the tree search: a policy and a value model, both boosted trees."""

import math
from dataclasses import dataclass

from ilp_tactics.guidance.boosters import Booster
from ilp_tactics.guidance.features import Row, build_dense_table


@dataclass(frozen=True)
class Guide:
    """The scores of both boosters are log-odds."""

    policy: Booster
    value: Booster

    def advise(self, state: Row, actions: list[Row]) -> tuple[float, list[float]]:
        """Return the value of `state`, and the prior probability of each of `actions`."""
        table = build_dense_table([state, *actions])
        scores = self.policy.compute_scores(table[1:]).tolist()
        max_score = max(scores)
        weights = [math.exp(score - max_score) for score in scores]
        total = sum(weights)
        value = 1 / (1 + math.exp(-self.value.compute_scores(table[:1])[0]))
        return value, [weight / total for weight in weights]

    def load(self) -> None:
        """Load both boosters. Raise `ValueError` if one is not a model for these features."""
        self.advise([[], []], [[[], []]])
