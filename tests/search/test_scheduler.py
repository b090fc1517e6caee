from dataclasses import dataclass

import pytest
from proving_problems import SETS, make_problem

from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.portfolio import Portfolio
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.scheduler import Stage, run_schedule
from ilp_tactics.search.strategy import SearchResult, StopReason

MATRIX = Matrix(make_problem("![A,B]: subset(A,B)", SETS))


@dataclass(frozen=True)
class UseAllSteps:
    stop_reason: StopReason = StopReason.OUT_OF_BUDGET

    def search(self, matrix, step_limit):
        return SearchResult(self.stop_reason, step_limit)


def test_a_stage_gets_its_share_of_the_remaining_steps():
    stages = [
        Stage(UseAllSteps(), 0.5),
        Stage(UseAllSteps(), 0.5, 100),
        *[Stage(UseAllSteps())] * 2,
    ]
    result = run_schedule(MATRIX, stages, 1000)
    assert [stage.steps for _, stage in result.stages] == [500, 100, 400]
    assert (result.stop_reason, result.steps) == (StopReason.OUT_OF_BUDGET, 1000)


@pytest.mark.parametrize(
    ("reason", "stage_count"),
    [(StopReason.SATISFIABLE, 1), (StopReason.EXHAUSTED, 2), (StopReason.OUT_OF_MEMORY, 2)],
)
def test_only_a_verdict_ends_a_schedule(reason, stage_count):
    stages = [Stage(UseAllSteps(reason), 0.5), Stage(UseAllSteps())]
    assert len(run_schedule(MATRIX, stages, 10).stages) == stage_count


def test_each_strategy_reports_its_own_counters():
    stages = Portfolio().search(MATRIX, 3000).stages
    assert set(stages[0][1].counters) == {"iterations"}
    counters = next(r.counters for strategy, r in stages if isinstance(strategy, Saturation))
    assert counters["generated"] >= counters["activated"] > 0
