import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from equational_problems import LOOP, make_problem, search_equationally

import ilp_tactics
from examples.disguise import disguise_problem
from ilp_tactics.errors import InputError, UsageError
from ilp_tactics.learning.macros import Macro, learn_macros, learn_rule_costs
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.runs.cross_validation import Solved, learn_model
from ilp_tactics.runs.training.folds import split_into_folds
from ilp_tactics.runs.training.models import load_advisor, load_model, save_model
from ilp_tactics.search.equational.advisors import Goal

STEPS = 20_000
VERSION_1 = Path(__file__).parents[2] / "stored/equational-model-1"
HIDDEN = "m(X,t(t(Y,X),Z)) = m(t(Y,Z),X)"


def make_instance(x, y, z, axioms=LOOP):
    return make_problem(axioms, HIDDEN.replace("X", x).replace("Y", y).replace("Z", z))


TRAINING = [
    make_instance("a", "b", "c"),
    make_instance("m(a,b)", "c", "a"),
    make_instance("a", "r(b,c)", "c"),
]
UNSEEN = "l(a,b)", "t(c,a)", "m(b,c)"


@pytest.fixture(scope="module")
def model():
    return learn_model([Solved(p, search_equationally(p, STEPS).trace) for p in TRAINING])


def test_a_stretch_recurs_at_any_depth_and_in_either_direction():
    inner, deep = (("f", 0),), (("g", 1),)
    proofs = [((1, inner), (2, ())), ((-2, deep), (-1, deep + inner)), ((3, ()), (4, ()))]
    assert learn_macros(proofs, lambda chains: chains) == [Macro(((-2, ()), (-1, inner)), 2)]


def test_steps_in_separate_arguments_make_no_macro():
    proof = ((1, (("f", 0),)), (2, (("f", 1),)))
    assert learn_macros([proof, proof], lambda chains: chains) == []


def test_a_rule_that_matches_often_and_helps_seldom_is_dearer():
    prices = learn_rule_costs({1: 50, 2: 1}, Counter({1: 60, -1: 600, 2: 600}))
    assert prices[1] < prices[-1] < prices[2]


@pytest.mark.parametrize(
    "unseen",
    [
        make_instance(*UNSEEN),
        disguise_problem(make_instance(*UNSEEN), 1),
        make_instance(*UNSEEN, axioms=["k(X,Y) = l(m(Y,X),m(X,Y))", *LOOP]),
    ],
    ids=["same theory", "other names", "more axioms"],
)
def test_macros_save_steps_and_are_expanded_for_the_checker(model, unseen):
    guided = search_equationally(unseen, STEPS, replace(model, prices={}))
    assert guided.steps < search_equationally(unseen, STEPS).steps
    assert set(verify_proof(guided.trace).trace.clauses) <= set(unseen.matrix)


def test_a_macro_is_left_out_where_one_of_its_axioms_is_missing(model):
    assert search_equationally(make_instance(*UNSEEN, axioms=LOOP[:-1]), 3000, model).trace is None


def test_a_model_of_version_1_still_saves_steps():
    stored = load_model(VERSION_1)
    unseen = make_instance(*UNSEEN)
    assert (
        search_equationally(unseen, STEPS, stored).steps < search_equationally(unseen, STEPS).steps
    )


@pytest.mark.parametrize("name", ["rote", "xgboost"])
def test_an_advisor_of_version_1_still_knows_its_distances(name):
    a, e = App("a"), App("e")
    near, far = App("m", (a, e)), App("m", (App("m", (App("m", (a, e)), e)), e))
    distances = load_advisor(name, VERSION_1).distances([Goal(near, a), Goal(a, far)])
    assert [round(distance) for distance in distances] == [1, 3]


def test_a_model_is_read_as_it_was_written(model, tmp_path):
    save_model(tmp_path, model, [])
    read = load_model(tmp_path)
    assert read.macros == model.macros and read.prices == model.prices
    assert read.theory.shape == model.theory.shape


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer than version 2"),
        ({"macros": [[[99, []]]]}, "damaged"),
        ({"macros": [[[1, [[0, 7]]]]]}, "damaged"),
        ({"terms": [["f", 1]]}, "damaged"),
        ({"prices": [[1, 0]]}, "damaged.*prices"),
    ],
)
def test_a_bad_model_file_is_named(model, tmp_path, change, message):
    save_model(tmp_path, model, [])
    file = tmp_path / "equational.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(InputError, match=f"equational.json: .*{message}"):
        load_model(tmp_path)


def test_training_writes_what_prove_uses(tmp_path):
    pytest.importorskip("xgboost")
    rows = ilp_tactics.train(
        TRAINING, tmp_path, prover="equational", rounds=2, advisor="xgboost", jobs=1
    )
    assert [row["training"] for row in rows] == [3, 3] and rows[0]["macros"] > 0
    unseen = make_instance(*UNSEEN)
    plain, guided = (ilp_tactics.prove(unseen, model=path)[0] for path in (None, tmp_path))
    assert guided.ok and guided.steps < plain.steps
    assert ilp_tactics.prove(TRAINING[0], model=tmp_path, advisor="rote")[0].ok
    (boosted,) = ilp_tactics.prove(TRAINING[0], model=tmp_path, advisor="xgboost", step_limit=1)
    assert (boosted.status, boosted.steps) == ("out_of_budget", 1)
    with pytest.raises(UsageError, match="connection prover"):
        ilp_tactics.prove(unseen, model=tmp_path, prover="connection")


def test_twins_and_problems_that_share_a_large_side_fall_into_one_fold():
    twin = make_problem(LOOP, "m(t(q,w),p) = m(p,t(t(q,p),w))")
    large = "m(m(a,b),m(m(a,c),b))"
    near_duplicates = [make_problem(LOOP, f"{large} = {other}") for other in ("a", "m(a,b)")]
    assert sorted(split_into_folds([*TRAINING, twin, *near_duplicates], 4)) == [
        [0, 3],
        [1],
        [2],
        [4, 5],
    ]


def test_cross_validation_never_shows_a_learner_the_problems_that_it_is_tested_on():
    shown = []

    def learn_and_record(solved):
        shown.append({each.problem.name for each in solved})
        return learn_model(solved)

    results = ilp_tactics.cross_validate(
        TRAINING, learn_and_record, folds=3, step_limit=STEPS, jobs=1
    )
    assert [result.ok for result in results] == [True] * 3
    names = [stated.name for stated in TRAINING]
    assert shown == [set(names) - {names[index]} for (index,) in split_into_folds(TRAINING, 3)]
