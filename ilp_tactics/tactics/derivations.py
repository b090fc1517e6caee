"""Derivations: proofs of a rule's head from its body, and their expansion into primitive steps.

A derivation lists actions in depth-first order, as a trace does. `Premise(k)` closes a goal that
is the rule's k-th premise, and a `Reduction` counts steps from the derivation's own first, 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Rule
from ilp_tactics.proofs.checker import verify_tableau
from ilp_tactics.proofs.replay import compute_substitutions
from ilp_tactics.proofs.traces import (
    Lemma,
    Premise,
    Reduction,
    Step,
    count_subgoals,
)

type Derivation = tuple[Step, ...]


@dataclass(frozen=True)
class Derived:
    """One use of a derived rule, which opens `premises` goals.

    With `rule`, the derivation can become a lemma called `name`. Without, it is always inlined.
    """

    derivation: Derivation
    premises: int
    rule: Rule | None = None
    name: str = field(default="", compare=False)


def make_premises(count: int, first: int = 0) -> Derivation:
    return tuple(Premise(index) for index in range(first, first + count))


def expand_steps(steps: Sequence[Step | Derived]) -> list[Step]:
    """Replace each use of a derived rule by its derivation, with the subproofs substituted."""
    children = list_children(steps)
    expanded: list[Step] = []
    moved_to = [0] * len(steps)
    # An entry is a step of the input, and where the steps of its derivation have gone so far.
    stack: list[tuple[int, list[int]]] = [(0, [])]
    for _ in iterate_with_time_checks(iter(stack.__len__, 0)):
        number, offsets = stack.pop()
        step = steps[number]
        if not offsets:
            moved_to[number] = len(expanded)
        if not isinstance(step, Derived):
            moves = isinstance(step, Reduction | Lemma)
            expanded.append(type(step)(moved_to[step.step]) if moves else step)  # type: ignore[union-attr, call-arg, arg-type]
            stack += [(child, []) for child in reversed(children[number])]
            continue
        for inner in step.derivation[len(offsets) :]:
            offsets.append(len(expanded))
            if isinstance(inner, Premise):
                stack += [(number, offsets), (children[number][inner.index], [])]
                break
            expanded.append(
                type(inner)(offsets[inner.step]) if isinstance(inner, Reduction | Lemma) else inner
            )
    return expanded


def list_children(steps: Sequence[Step | Derived]) -> list[list[int]]:
    """Return, for each step of a depth-first list, the steps that close the goals it opens."""
    children: list[list[int]] = [[] for _ in steps]
    waiting: list[int] = []
    for number, step in enumerate(iterate_with_time_checks(steps)):
        if waiting:
            children[waiting.pop()].append(number)
        if isinstance(step, Derived):
            waiting += [number] * step.premises
        else:
            waiting += [number] * count_subgoals(step)
    return children


def compute_subproof_sizes(parents: Sequence[int]) -> list[int]:
    """Return, for each step of a proof, how many steps prove its goal, itself included."""
    sizes = [1] * len(parents)
    for step in range(len(parents) - 1, 0, -1):
        sizes[parents[step]] += sizes[step]
    return sizes


def compose_derivation(steps: Sequence[Step | Derived]) -> Derivation:
    """`expand`, for steps that make up a derivation."""
    return tuple(expand_steps(steps))


def make_lemma_clause(rule: Rule, name: str = "") -> Clause:
    """Return the clause that a derivation of `rule` proves: the negated body, then the head."""
    return Clause([*(~goal for goal in rule.body), rule.head], name)


@lru_cache(maxsize=16384)
def is_derivation_of(derivation: Derivation, rule: Rule) -> bool:
    """Whether the checker accepts the derivation, with the rule's variables held fixed."""
    clause = make_lemma_clause(rule)
    try:
        verify_tableau(clause, derivation, compute_substitutions(clause, derivation))
    except InvalidProofError:
        return False
    return True
