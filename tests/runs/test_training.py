import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from proving_problems import MAZE, SETS, format_maze_goal, format_problem, make_problem

from ilp_tactics import IlpTacticsError, prove, read_model, train
from ilp_tactics.cli.main import run_cli

pytest.importorskip("xgboost", reason="training needs the 'train' extra")

OPTIONS = {"step_limit": 300, "jobs": 1}


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    directory = tmp_path_factory.mktemp("problems")
    for depth in range(1, 9):
        (directory / f"{depth}.p").write_text(format_problem(format_maze_goal(depth), MAZE))
    return directory


@pytest.fixture(scope="module")
def trained(problems, tmp_path_factory):
    directory = tmp_path_factory.mktemp("model")
    return directory, train(problems, directory, rounds=2, **OPTIONS)


def read_round_files(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.glob("*/*.*")}


def test_guidance_and_tactic_each_prove_a_deeper_problem(trained):
    both = read_model(trained[0])
    models = [
        replace(both, guide=None, tactic=None),
        replace(both, tactic=None),
        replace(both, guide=None),
    ]
    deeper = make_problem(format_maze_goal(20), MAZE)
    proved = [prove(deeper, prover="mcts", model=m, step_limit=2500)[0].ok for m in models]
    assert proved == [False, True, True]


def test_each_part_of_a_model_of_version_1_still_works():
    stored, deeper = (
        read_model(Path(__file__).parents[1] / "stored/model-1"),
        make_problem(format_maze_goal(20), MAZE),
    )
    for model in (replace(stored, tactic=None), replace(stored, guide=None)):
        assert prove(deeper, prover="mcts", model=model, step_limit=2500)[0].ok
    probabilities = stored.ranker.predict_probabilities(deeper)
    assert {clause.name for clause in probabilities if probabilities[clause] > 0.5} == {
        "base",
        "left",
        "side",
    }


def test_the_directory_holds_the_curve_the_best_round_and_xgboost_files(trained):
    import xgboost

    directory, rows = trained
    best = json.loads((directory / "model.json").read_text())["best"]
    assert rows[best - 1]["validation"] == max(row["validation"] for row in rows)
    assert rows[1]["searched"] > rows[0]["searched"]
    assert (directory / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert xgboost.Booster(model_file=directory / "round-1/policy.ubj").num_boosted_rounds() > 0


def test_an_interrupted_run_resumes_to_the_same_model(problems, trained, tmp_path):
    first = train(problems, tmp_path, rounds=1, **OPTIONS)
    (tmp_path / "round-2").mkdir()
    (tmp_path / "round-2/policy.ubj").write_text("half written")
    resumed = train(problems, tmp_path, rounds=2, **OPTIONS | {"jobs": 2})
    assert resumed[0] == first[0]
    assert read_round_files(tmp_path) == read_round_files(trained[0])


def test_a_directory_of_other_settings_or_other_files_is_left_alone(problems, trained, tmp_path):
    with pytest.raises(IlpTacticsError, match="other problems or settings"):
        train(problems, trained[0], seed=1, **OPTIONS)
    (tmp_path / "round-1").mkdir()
    with pytest.raises(IlpTacticsError, match="other files"):
        train(problems, tmp_path, **OPTIONS)


def test_a_model_serves_problems_of_another_theory(trained):
    claim = make_problem("![A,B]: subset(meet(A,B),A)", SETS)
    assert prove(claim, model=trained[0], step_limit=20_000)[0].ok


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", '{"format": "ilp-tactics-model", "version": 99}', "newer than"),
        ("model.json", "[", "not the manifest"),
        ("final/value.ubj", "", "damaged"),
        ("final/policy.ubj", "not a model", "damaged"),
        ("final/ranker.ubj", "not a model", "ranker.ubj is missing or damaged"),
        ("final/neighbors.json", "[]", "neighbors.json: the model is damaged"),
        ("final/lemmas.jsonl", "{", "lemmas.jsonl:1: not a line"),
        ("final/lemma-ranks.json", '{"indices": [9999]}', "no lemma at index 9999"),
    ],
)
def test_a_bad_model_gets_a_message(problems, trained, tmp_path, capsys, name, content, message):
    copy = shutil.copytree(trained[0], tmp_path / "model")
    for path in copy.glob(name):
        path.write_text(content)
    assert run_cli(["prove", str(problems / "1.p"), "--model", str(copy)]) == 2
    assert message in capsys.readouterr().err


def test_the_command_prints_a_table_and_reports_a_bad_file(problems, tmp_path, capsys):
    arguments = [str(problems / "2.p"), str(tmp_path / "missing.p"), "-o", str(tmp_path / "model")]
    assert run_cli(["train", *arguments, "--rounds=1", "--step-limit=300", "--jobs=1"]) == 2
    printed = capsys.readouterr()
    header, row, last = printed.out.splitlines()
    assert dict(zip(header.split()[:3], row.split(), strict=False))["proofs"] == "1/1"
    assert "Round 1 is the best" in last
    assert "missing.p" in printed.err


def test_each_round_of_the_hierarchy_reaches_the_next_operator(tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/hierarchy.py"))
    del example["TRAINING"]["mul"][1:], example["TRAINING"]["pow"][1:]
    reached = [
        [operator for operator, (proved, covered) in row.items() if proved and covered]
        for row in example["train_hierarchy"](tmp_path)
    ]
    assert reached == [["plus"], ["plus", "mul"], ["plus", "mul", "pow"]]


def test_a_prover_gets_only_the_parts_that_validation_kept(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    for number in range(50):
        (tmp_path / f"{number}.p").write_text(format_problem(format_maze_goal(3), MAZE))
    directory = tmp_path / "model"
    arguments = [*map(str, tmp_path.iterdir()), "-o", str(directory), "--rounds=1"]
    assert run_cli(["train", *arguments, "--step-limit=300", "--jobs=1"]) == 0
    assert "--prover mcts uses the tactic: 5 proved with" in capsys.readouterr().out
    scores = json.loads((directory / "model.json").read_text())["parts"]
    assert {score["prover"] for score in scores} == {"auto", "connection", "mcts"}
    assert {score["kept"] for score in scores} == {False, True}
    model = read_model(directory)
    for score in scores:
        part = getattr(model.select_parts(score["prover"]), score["part"])
        assert (part is not None) == score["kept"]
        assert not score["kept"] or score["proved_with"] >= score["proved_without"]
