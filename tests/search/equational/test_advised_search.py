import random
import subprocess
import sys

import pytest
from equational_problems import LOOP, LOOP_FILE, make_problem, search_equationally

import ilp_tactics
from examples.equational.own_advisor import UnsharedParts
from ilp_tactics.errors import UsageError
from ilp_tactics.guidance.xgboost_advisor import XGBoostAdvisor, build_path_features
from ilp_tactics.logic.equality import TRANSITIVITY
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.search.equational.advised import advised_search
from ilp_tactics.search.equational.advisors import ConstantAdvisor, Goal, RoteAdvisor
from ilp_tactics.search.equational.distances import list_proof_examples, list_walk_examples
from ilp_tactics.search.equational.paramodulants import Paramodulants
from ilp_tactics.search.equational.theories import build_task, get_sides

STAIRS = make_problem(["a = b", "b = c", "c = d", "d = e"], "a = e")
LOOP_PROBLEM = make_problem(LOOP, "m(x,t(t(y,x),z)) = m(t(y,z),x)")


def make_paramodulants(stated):
    return Paramodulants(build_task(stated), Goal(*get_sides(stated.goals[0])))


def test_paramodulants_are_listed_once_up_to_renaming_and_bind_both_sides():
    found = make_paramodulants(make_problem(["f(a) = g(Y)", "g(Z) = f(a)"], "?[X]: f(X) = h(X)"))
    assert list(found) == [Goal(App("g", (0,)), App("h", (App("a"),)))]


def test_one_paramodulant_is_the_same_alone_as_in_its_batch():
    found = make_paramodulants(LOOP_PROBLEM)
    assert [found.build_goal(index) for index in range(len(found))] == list(found)


@pytest.mark.parametrize(("distance", "proved"), [(9, False), (8, False), (7, True)])
def test_goals_estimated_beyond_the_bound_are_dropped(distance, proved):
    outcome = advised_search(STAIRS, ConstantAdvisor(distance))
    assert (outcome.status == "proved") == proved


def test_the_bound_and_the_abstract_time_are_limits():
    assert advised_search(STAIRS, ConstantAdvisor(0), bound=3).status == "failed"
    assert len(advised_search(STAIRS, ConstantAdvisor(0), bound=4).trace.steps) == 6
    outcome = advised_search(STAIRS, ConstantAdvisor(1), steps=3)
    assert (outcome.status, outcome.steps) == ("out_of_budget", 3)


def test_rote_advice_finds_its_proof_again_without_a_wrong_turn():
    trace = search_equationally(LOOP_PROBLEM, 10_000).trace
    outcome = advised_search(LOOP_PROBLEM, RoteAdvisor(list_proof_examples(trace)))
    assert verify_proof(outcome.trace) and outcome.steps <= len(trace.steps) - 2
    assert advised_search(LOOP_PROBLEM, RoteAdvisor([])).status == "failed"


class OnlyMiddles(RoteAdvisor):
    def __init__(self, middles):
        super().__init__([])
        self.middles = middles

    def middle_terms(self, goal):
        return self.middles.get(goal.left.symbol + goal.right.symbol, [])


def test_middle_terms_split_the_goal():
    advisor = OnlyMiddles({"ae": [App("c")], "ac": [App("b")], "ce": [App("d")]})
    trace = verify_proof(advised_search(STAIRS, advisor).trace).trace
    assert sum(step.clause == TRANSITIVITY for step in trace.steps) == 3


@pytest.mark.parametrize("middle", [0, App("unknown")])
def test_a_middle_term_must_be_a_ground_term_of_the_problem(middle):
    with pytest.raises(UsageError, match="middle term"):
        advised_search(STAIRS, OnlyMiddles({"ae": [middle]}))


def test_an_advisor_must_answer_for_every_goal():
    class Silent:
        def distances(self, goals):
            return []

    (result,) = ilp_tactics.prove(STAIRS, advisor=Silent())
    assert result.message == "the advisor gave 0 distances for 2 goals"


@pytest.mark.parametrize("advisor", ["constant", "constant:nan", "wise", "rote", object()])
def test_an_unusable_advisor_is_refused(advisor):
    with pytest.raises(UsageError, match="advisor"):
        ilp_tactics.prove(STAIRS, advisor=advisor)


def test_a_users_own_advisor_reaches_the_workers():
    results = ilp_tactics.prove([LOOP_FILE, STAIRS], advisor=UnsharedParts(), jobs=1)
    assert results[0].ok
    script = LOOP_FILE.with_name("own_advisor.py")
    assert "proved" in subprocess.check_output([sys.executable, script], text=True)


def test_features_count_paths_of_up_to_three_symbols():
    pytest.importorskip("numpy")
    a = App("a")
    goal = Goal(App("f", (App("g", (a, a)),)), a)
    row, swapped = build_path_features([goal, Goal(*goal[::-1])]).tolist()
    assert row == swapped
    assert row[-7:] == [3, 3, 2, 0, 0, 0, 5]


def test_xgboost_learns_distances_from_random_walks():
    pytest.importorskip("xgboost")
    rng = random.Random(0)
    training, unseen = (list_walk_examples(LOOP_PROBLEM, count, rng) for count in (300, 60))
    advisor = XGBoostAdvisor.train(training, rounds=40)
    goals, known = zip(*unseen, strict=True)
    mean = sum(known) / len(known)
    error = sum((a - b) ** 2 for a, b in zip(advisor.distances(goals), known, strict=True))
    assert error < sum((mean - distance) ** 2 for distance in known) / 2
