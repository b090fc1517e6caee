"""A policy of one's own: python examples/own_policy.py [PROBLEM]

Best-first search on the public search state, with the smallest open goals first.
"""

import heapq
import sys
from itertools import count

import ilp_tactics
from ilp_tactics.formats.sources import Source

SUBSETS = """
fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(goal, conjecture, ![A,B,C]: ((subset(A,B) & subset(B,C)) => subset(A,C))).
"""


def compute_cost(state):
    """This is the policy. A trained model could stand here."""
    return sum(goal.atom.size for goal in state.goals) + len(state.path)


def search_best_first(state, max_states=10_000):
    """A checked trace, or None."""
    counter = count()
    queue = [(0, next(counter), state)]
    while queue:
        _, _, state = heapq.heappop(queue)
        for action in state.actions:
            successor, number = state.step(action), next(counter)
            if successor.proved:
                return successor.trace()
            if number >= max_states:
                return None
            heapq.heappush(queue, (compute_cost(successor), number, successor))
    return None


if __name__ == "__main__":
    problem = sys.argv[1] if len(sys.argv) > 1 else Source("subsets", SUBSETS)
    print(search_best_first(ilp_tactics.initial_state(problem)) or "no proof found")
