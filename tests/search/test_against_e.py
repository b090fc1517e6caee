import shutil
from functools import cache

import pytest
from random_problems import VERDICTS, generate_problem, get_verdict_of_e

from ilp_tactics import prove
from ilp_tactics.formats.sources import Source

pytestmark = pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")

PROBLEM_COUNT = 60


@cache
def list_decided_problems():
    texts = map(generate_problem, range(PROBLEM_COUNT))
    verdicts = [(Source(f"seed {n}", text), get_verdict_of_e(text)) for n, text in enumerate(texts)]
    return [(source, verdict) for source, verdict in verdicts if verdict is not None]


@pytest.mark.parametrize(
    ("options", "min_proved_fraction", "min_satisfied_fraction"),
    [
        ({"step_limit": 20_000}, 0.95, 0.9),
        ({"step_limit": 3000, "prover": "connection", "paramodulation": True}, 0.7, 0.1),
        ({"step_limit": 1000, "prover": "mcts"}, 0.5, 0),
    ],
    ids=["auto", "connection", "mcts"],
)
def test_verdicts_agree_with_e(options, min_proved_fraction, min_satisfied_fraction):
    sources, expected = zip(*list_decided_problems(), strict=True)
    results = prove(sources, jobs=1, **options)
    assert [result.message for result in results if result.status == "error"] == []
    pairs = [(VERDICTS.get(r.szs), verdict) for r, verdict in zip(results, expected, strict=True)]
    assert not {(True, False), (False, True)}.intersection(pairs)
    assert min(expected.count(True), expected.count(False)) >= 10
    assert pairs.count((True, True)) >= min_proved_fraction * expected.count(True)
    assert pairs.count((False, False)) >= min_satisfied_fraction * expected.count(False)
