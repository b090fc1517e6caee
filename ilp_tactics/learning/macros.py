"""Macro-operator learning: frequent subsequences of rewrite steps, composed into equations.

A subsequence is detached from its context and composed by unification. Its equation is then
the most general that those steps prove, so every occurrence is an instance of it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

type Path = tuple[tuple[str, int], ...]
"""From the root downwards: a symbol, and the index of one of its arguments."""
type Chain = tuple[tuple[int, Path], ...]
"""Rules with their paths. A rule is an equation's number, negated for right to left."""
type Compose = Callable[[list[Chain]], Sequence[Hashable | None]]
"""For each chain a key of its equation, the same for either direction; None if it is useless."""

MAX_MACRO_LENGTH = 5
MIN_SUPPORT = 2
MAX_MACROS = 300
# The default cost is 6, that of a rule which is used once in about 14 matches.
_BASE_COST, _COST_PER_BIT = 3, 0.8
_MIN_COST, _MAX_COST = 2, 12
_PRIOR_MATCHES = 8


@dataclass(frozen=True, slots=True)
class Macro:
    """`support` counts the proofs that use it."""

    chain: Chain
    support: int


def learn_macros(proofs: Sequence[Chain], compose: Compose) -> list[Macro]:
    """Return the macros that would have saved the most steps in `proofs`."""
    proof_indices: dict[Chain, set[int]] = defaultdict(set)
    for number, proof in enumerate(proofs):
        for chain in _iter_subsequences(proof):
            proof_indices[chain].add(number)
    chains = sorted(proof_indices, key=lambda chain: (len(chain), chain))
    shortest: dict[Hashable, Chain] = {}
    for chain, key in zip(chains, compose(chains), strict=True):
        if key is not None:
            proof_indices[shortest.setdefault(key, chain)] |= proof_indices[chain]
    macros = [Macro(chain, len(proof_indices[chain])) for chain in shortest.values()]
    recurring = [macro for macro in macros if macro.support >= MIN_SUPPORT]
    recurring.sort(key=lambda macro: -macro.support * (len(macro.chain) - 1))
    return recurring[:MAX_MACROS]


def _iter_subsequences(proof: Chain) -> Iterator[Chain]:
    """Yield the contiguous subsequences in which one step's path is a prefix of all the others."""
    for start in range(len(proof) - 1):
        for end in range(start + 2, min(start + MAX_MACRO_LENGTH, len(proof)) + 1):
            steps = proof[start:end]
            root = min((path for _, path in steps), key=len)
            if all(path[: len(root)] == root for _, path in steps):
                chain = tuple((rule, path[len(root) :]) for rule, path in steps)
                yield min(chain, reverse_chain(chain))


def reverse_chain(chain: Chain) -> Chain:
    return tuple((-rule, path) for rule, path in reversed(chain))


def learn_rule_costs(uses: Mapping[int, int], matches: Counter[int]) -> dict[int, int]:
    """Return each rule's cost, which is affine in the logarithm of its `matches` per use.

    `uses` counts by equation, since a proof can be read from either end.
    """
    costs = {}
    for rule, count in sorted(matches.items()):
        surprisal = math.log2((count + _PRIOR_MATCHES) / (uses.get(abs(rule), 0) + 1))
        costs[rule] = min(max(round(_BASE_COST + _COST_PER_BIT * surprisal), _MIN_COST), _MAX_COST)
    return costs
