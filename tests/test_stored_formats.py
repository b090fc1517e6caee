"""Files in format version 2, as release 0.2.0 writes them, must open in every later release."""

from dataclasses import replace
from pathlib import Path

import pytest
from generate import generate_problem_texts
from proving_problems import MAZE, format_maze_goal, make_problem
from samples import parse_problem

from ilp_tactics import check, cover, prove, read_model, read_traces

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(("name", "step_count"), [("formulas", 42), ("induction", 37)])
def test_a_trace_is_valid_against_the_clauses_of_its_formulas(name, step_count):
    path = STORED / f"trace-2-{name}.jsonl"
    (trace,) = read_traces(path)
    assert trace.statement.formulas
    assert trace.step_count == step_count
    assert check(path)[0].status == "valid"


@pytest.mark.parametrize("theory", ["groups", "elevator", "rotations"])
def test_a_program_keeps_its_lemmas_guards_and_strategies(theory):
    texts = generate_problem_texts(theory, large_count=3, large_size=20)
    problems = [parse_problem(text) for text in texts["large"] + texts["false"]]
    program = STORED / f"program-2-{theory}.pl"
    results = cover(program, problems, with_proofs=True, step_limit=300_000, jobs=1)
    assert [result.ok for result in results] == [True] * 3 + [False] * 3


def test_a_model_keeps_its_ranker_lemmas_and_tactic():
    """The files of a guide are as in version 1."""
    pytest.importorskip("xgboost", reason="a ranker needs the 'train' extra")
    model, problem = read_model(STORED / "model-2"), make_problem(format_maze_goal(20), MAZE)
    probabilities = model.ranker.predict_probabilities(problem)
    assert {x.name for x in probabilities if probabilities[x] > 0.5} == {"base", "left", "side"}
    assert len(model.ranker.solved) == 8
    assert len(model.lemmas.activate(problem).ranked) == 13
    tactic_only = replace(model, ranker=None, lemmas=None)
    assert prove(problem, prover="mcts", model=tactic_only, step_limit=2500)[0].ok
