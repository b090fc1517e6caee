from random import Random

import pytest

from ilp_tactics.guidance.features import Choice, build_dense_table, build_sparse_table
from ilp_tactics.guidance.fitting import build_examples, fit_guide

xgboost = pytest.importorskip("xgboost", reason="a guide needs the 'train' extra")

GOOD_WALK = 99


def make_row(random, *walks):
    return [[random.randrange(4), random.randrange(9)], [*random.choices(range(12), k=5), *walks]]


@pytest.fixture(scope="module")
def guide():
    random = Random(0)
    made = [
        Choice(
            make_row(random, GOOD_WALK),
            [make_row(random), make_row(random, GOOD_WALK)],
            1,
            [make_row(random)],
        )
        for _ in range(200)
    ]
    return fit_guide([build_examples([choice], []) for choice in made], seed=0)


def test_the_guide_prefers_what_proofs_chose(guide):
    random = Random(1)
    value, priors = guide.advise(
        make_row(random, GOOD_WALK), [make_row(random, GOOD_WALK), make_row(random)]
    )
    assert priors[0] > 0.9
    assert sum(priors) == pytest.approx(1)
    assert value > 0.9 > 0.1 > guide.advise(make_row(random), [make_row(random)])[0]


def test_our_scores_are_those_of_xgboost():
    random = Random(2)
    made = [
        Choice(make_row(random), [make_row(random), make_row(random)], 0, [make_row(random)])
        for _ in range(200)
    ]
    noisy = fit_guide([build_examples([choice], []) for choice in made], seed=0)
    rows = [make_row(random) for _ in range(300)]
    for model in (noisy.policy, noisy.value):
        booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(model.content))
        expected = booster.predict(xgboost.DMatrix(build_sparse_table(rows)), output_margin=True)
        assert expected.std() > 0.1
        assert model.compute_scores(build_dense_table(rows)) == pytest.approx(expected, abs=1e-4)
