"""The stages that a model's lemmas and ranker add to the start of a schedule."""

from collections.abc import Iterator

from ilp_tactics.guidance.lemmas import SELECTED_LEMMA_COUNT, ActiveLemmas, LemmaLibrary
from ilp_tactics.search.connection import Deepening
from ilp_tactics.search.eprover import BY_WEIGHT_OPTIONS, EProver
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.preselection import Preselection
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.scheduler import Stage

_MIN_RANKED_AXIOMS = 12
# Each has a saturation, the risk of its premise selection, and its share of the budget.
_RANKED_SATURATIONS = (
    (Saturation("maximal", "kbo", cost_scale=120, eliminate_variables=False), 0.1, 0.2),
    (Saturation("maximal", "lpo", cost_scale=60, eliminate_variables=False), 0.2, 0.13),
    (Saturation("specific", "kbo", cost_scale=50), 0, 0.27),
    (Saturation("specific", "kbo", ("weight", "conjecture", "age"), 20, cost_scale=20), 1, 0.27),
    (Saturation("largest", "kbo", cost_scale=60, eliminate_variables=False), 0.2, 0.33),
)
_BY_WEIGHT_AND_COST = Saturation(
    "maximal", "kbo", ("weight",) * 9 + ("age",), conjecture_weight=5, cost_scale=40
)


def iter_learned_stages(
    prover: str, matrix: Matrix, library: LemmaLibrary | None
) -> Iterator[Stage]:
    """Yield the stages for `prover`, which is `auto` or `eprover`; none without a model."""
    lemmas = library.activate(matrix.problem) if library else ActiveLemmas()
    has_ranking = len(matrix.probabilities) >= _MIN_RANKED_AXIOMS
    iter_stages = _iter_e_stages if prover == "eprover" else _iter_own_stages
    return iter_stages(lemmas, has_ranking)


def _iter_own_stages(lemmas: ActiveLemmas, has_ranking: bool) -> Iterator[Stage]:
    for saturation, risk, share in _RANKED_SATURATIONS if has_ranking else ():
        yield Stage(Preselection(saturation, risk, min_excluded_fraction=0), share)
    if lemmas.ranked:
        backward = Preselection(
            Deepening("full"), 0, SELECTED_LEMMA_COUNT, units_only=False, lemmas=lemmas
        )
        yield Stage(backward, 0.1 if has_ranking else 0.3)
        yield Stage(Preselection(_BY_WEIGHT_AND_COST, 0, SELECTED_LEMMA_COUNT, lemmas=lemmas), 0.3)


def _iter_e_stages(lemmas: ActiveLemmas, has_ranking: bool) -> Iterator[Stage]:
    if has_ranking:
        yield Stage(Preselection(EProver(), 0.2, 20, goal_probability=0.2, lemmas=lemmas), 0.25)
        yield Stage(Preselection(EProver(), 0.5), 0.25)
        yield Stage(Preselection(EProver(), 1.2, goal_probability=0.4), 0.2)
        yield Stage(Preselection(EProver(), 0.1, 30, units_only=False, lemmas=lemmas), 0.4)
    elif lemmas.ranked:
        yield Stage(Preselection(EProver(), 0, SELECTED_LEMMA_COUNT, lemmas=lemmas), 0.45)
        yield Stage(
            Preselection(EProver(BY_WEIGHT_OPTIONS), 0, SELECTED_LEMMA_COUNT, lemmas=lemmas), 0.45
        )
