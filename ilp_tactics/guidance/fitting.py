"""Supervised training of the policy, the value model and the premise ranker on proofs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ilp_tactics.extras import import_extra
from ilp_tactics.guidance.boosters import Booster, train_booster
from ilp_tactics.guidance.features import Choice, Row, build_sparse_table
from ilp_tactics.guidance.guide import Guide
from ilp_tactics.guidance.neighbors import NeighborIndex
from ilp_tactics.guidance.premises import Ranker, build_axiom_rows, describe_solved_problem
from ilp_tactics.logic.problems import Problem
from ilp_tactics.proofs.traces import Trace

_DISCOUNT = 0.98
_TREE_COUNTS = {"policy": 150, "value": 80, "ranker": 100}
_PARAMETERS = {"eta": 0.2, "max_depth": 8, "lambda": 1.5, "max_bin": 32, "colsample_bytree": 0.8}
_LOGISTIC = {"objective": "reg:logistic", "base_score": 0.5}
_RANKER_PARAMETERS = {"max_depth": 6, "min_child_weight": 2, "colsample_bytree": 0.5}
_MAX_WEIGHT_PER_PROOF = 20


@dataclass(frozen=True)
class GuideExamples:
    """The training data of one problem. `action_counts` has an entry for each choice."""

    actions: Any
    action_counts: list[int]
    taken: list[int]
    states: Any
    values: list[float]


def build_examples(choices: Sequence[Choice], dead_ends: Sequence[Row]) -> GuideExamples:
    """A state's value is discounted by its distance from the proof's end; off the proof it is 0."""
    negative_states = [*(*choice.negative_states for choice in choices), *dead_ends]
    values = [max(_DISCOUNT**remaining, 0.5) for remaining in range(len(choices), 0, -1)]
    return GuideExamples(
        build_sparse_table([*choice.actions for choice in choices]),
        [len(choice.actions) for choice in choices],
        [choice.taken for choice in choices],
        build_sparse_table([*(choice.state for choice in choices), *negative_states]),
        values + [0.0] * len(negative_states),
    )


def fit_guide(examples: Sequence[GuideExamples], seed: int) -> Guide | None:
    """Return None if `examples` contain no choice."""
    if not any(example.action_counts for example in examples):
        return None
    parameters = _PARAMETERS | {"seed": seed}
    return Guide(_fit_policy(examples, parameters), _fit_value(examples, parameters))


def fit_ranker(solved: Sequence[tuple[Problem, Trace]], seed: int) -> Ranker | None:
    """Return None if the proofs use all their axioms, or none."""
    descriptions = tuple(describe_solved_problem(p, proof.clauses) for p, proof in solved)
    neighbors = NeighborIndex(descriptions)
    tables, labels = [], []
    for index, (problem, proof) in enumerate(solved):
        used = set(proof.clauses)
        tables.append(build_sparse_table(build_axiom_rows(problem, neighbors, index)))
        labels += [axiom in used for axiom in problem.axioms]
    if len(set(labels)) < 2:
        return None
    parameters = _PARAMETERS | _LOGISTIC | {"seed": seed, "eta": 0.1, **_RANKER_PARAMETERS}
    booster = train_booster(tables, parameters, _TREE_COUNTS["ranker"], label=labels)
    return Ranker(booster, descriptions)


def _fit_policy(examples: Sequence[GuideExamples], parameters: dict[str, Any]) -> Booster:
    """Maximize the likelihood of the taken actions under a softmax over each state's actions."""
    numpy = import_extra("numpy", "train")
    action_counts = numpy.array([*example.action_counts for example in examples])
    offsets = numpy.cumsum(action_counts) - action_counts
    labels = numpy.zeros(action_counts.sum())
    labels[offsets + [*example.taken for example in examples]] = 1
    weights = numpy.repeat(
        [_compute_weight(e.action_counts) for e in examples for _ in e.action_counts], action_counts
    )

    def compute_derivatives(scores: Any, _: object) -> tuple[Any, Any]:
        odds = numpy.exp(
            scores - numpy.repeat(numpy.maximum.reduceat(scores, offsets), action_counts)
        )
        probabilities = odds / numpy.repeat(numpy.add.reduceat(odds, offsets), action_counts)
        return weights * (probabilities - labels), weights * numpy.maximum(
            2 * probabilities * (1 - probabilities), 1e-6
        )

    tables = [example.actions for example in examples]
    return train_booster(
        tables, parameters | {"base_score": 0}, _TREE_COUNTS["policy"], compute_derivatives
    )


def _fit_value(examples: Sequence[GuideExamples], parameters: dict[str, Any]) -> Booster:
    values = [*example.values for example in examples]
    weights = [_compute_weight(example.values) for example in examples for _ in example.values]
    tables = [example.states for example in examples]
    return train_booster(
        tables, parameters | _LOGISTIC, _TREE_COUNTS["value"], label=values, weight=weights
    )


def _compute_weight(rows: Sequence[object]) -> float:
    """Cap the total weight of `rows`, so that long proofs do not dominate the loss."""
    return min(1, _MAX_WEIGHT_PER_PROOF / len(rows))
