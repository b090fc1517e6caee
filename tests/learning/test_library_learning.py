import json

import pytest
from corpora import find_proof, make_problem, make_taxonomy_problem, parse_program

from ilp_tactics import compress, format_program, learn, show
from ilp_tactics.cli.demo_problems import make_small_problems
from ilp_tactics.cli.main import run_cli
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.learning.library.learner import LibraryLearner
from ilp_tactics.learning.library.usage import collect_usage
from ilp_tactics.runs.learning.library import should_learn_library


@pytest.fixture(scope="module")
def proofs():
    return [find_proof(make_taxonomy_problem(number)) for number in range(14)]


@pytest.fixture(scope="module")
def library(proofs):
    return learn(proofs[:10], jobs=1)


def test_the_method_follows_from_the_axioms(proofs):
    assert should_learn_library(proofs)
    assert should_learn_library([make_taxonomy_problem(number) for number in range(14)])
    assert not should_learn_library([proofs[0]] * 20)
    assert not should_learn_library(make_small_problems())
    laws = [f"![X]: (p{n}(X) => p{n + 1}(X))" for n in range(40)]
    assert not should_learn_library(
        [make_problem(*laws, f"p{n}(c{n})", goal="p40(c)") for n in range(9)]
    )


def test_common_axioms_become_clauses_and_rare_ones_schemas(library):
    rules = [str(clause.rule) for clause in library.clauses]
    assert rules.count("shrub(A) :- rose(A)") == 1
    assert "rose(A) :- $axiom(specific,closed)" in rules
    assert not any("hybrid" in rule for rule in rules)


def test_tactics_are_named_and_ranked_by_the_steps_saved(library, proofs):
    saved = {tactic.name: tactic.saved for tactic in library.tactics}
    assert list(saved.values()) == sorted(saved.values(), reverse=True)
    assert saved["prove_shrub"] > saved["prove_thing"] > 0
    measured = sum(r.steps - r.steps_after for r in compress(library, proofs[:10], jobs=1))
    assert sum(saved.values()) == pytest.approx(measured, abs=len(saved) / 2)
    assert "% tactic(prove_shrub, shrub(A), saved(" in show(library)


def test_a_library_shortens_proofs_that_it_has_not_seen(library, proofs):
    # The start and the theorem's own step stay, and each of its two conditions is one call.
    results = compress(library, proofs[10:], jobs=1)
    assert [result.steps_after for result in results] == [4] * 4
    assert min(result.steps for result in results) > 10


def test_the_file_is_the_same_in_any_order_and_reads_back(library, proofs):
    text = format_program(library)
    assert format_program(learn(proofs[9::-1], jobs=1)) == text
    assert parse_program(text) == library


def test_problems_are_proved_first(library):
    from_problems = learn([make_taxonomy_problem(number) for number in range(10)], jobs=1)
    assert from_problems == library


def test_the_clause_that_succeeds_more_often_comes_first():
    rules = ["![X]: (a(X) => p(X))", "![X]: (z(X) => p(X))"]
    learner = LibraryLearner()
    for fact in "aazzz":
        learner.add(collect_usage(find_proof(make_problem(*rules, f"{fact}(c)", goal="p(c)"))))
    assert [str(clause.rule) for clause in learner.build_library().clauses] == [
        "p(A) :- z(A)",
        "p(A) :- a(A)",
    ]
    assert sorted(reason for _, reason, _ in learner.iter_explanations()) == [
        "kept: 2 proofs use it; it closed 2 of the 5 goals that it fitted",
        "kept: 3 proofs use it; it closed 3 of the 5 goals that it fitted",
    ]


def test_the_commands_go_on_past_a_bad_file(proofs, tmp_path, capsys):
    directory, output = tmp_path / "proofs", str(tmp_path / "library.pl")
    directory.mkdir()
    for trace in proofs:
        (directory / trace.name).write_bytes(format_trace(trace))
    (directory / "broken").write_text("{")
    (directory / "empty").write_text("")
    assert run_cli(["learn", str(directory), "-o", output, "--jobs", "1"]) == 2
    printed = capsys.readouterr()
    assert "from 14 proofs" in printed.out
    assert "broken:1" in printed.err

    assert run_cli(["compress", output, str(directory), "--json", "--jobs", "1"]) == 2
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["status"] for row in rows] == ["error", "no_proof", *["valid"] * 14]
    assert {row["steps_after"] for row in rows[2:]} == {2}
    assert run_cli(["compress", output, str(directory / "garden0.p")]) == 0
    assert "steps become 2" in capsys.readouterr().out
