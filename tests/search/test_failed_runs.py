import json

import pytest
from corpora import make_problem, parse_program

from ilp_tactics import cover
from ilp_tactics.cli.main import run_cli
from ilp_tactics.logic.differences import find_difference, mark_subterm
from ilp_tactics.logic.terms import App

both_engines = pytest.mark.parametrize("header", ["", "%@ run(compiled).\n"])
PROGRAM = """wrapped(X) :- count(N), eq(pair(X,N),pair(X,s(N))).
count(s(o)).
eq(X,X).
"""
AXIOMS = ["![X,N]: ((count(N) & pair(X,N) = pair(X,s(N))) => wrapped(X))", "count(s(o))"]
EXPECTED = """The derivation up to the stuck goal, without the branches that were abandoned.
1  wrapped(a)   [open, in clause 1]
2   count(s(o))   [proved by clause 2]
3   pair(a,s(o)) = pair(a,s(s(o)))   [stuck]
No clause's head unifies with this goal.
The two sides first differ here:
  pair(a,s(o))
           ^
  pair(a,s(s(o)))
           ^^^^"""


def explain_run(program, *axioms, goal, **options):
    problem = make_problem(*axioms, goal=goal)
    (result,) = cover(parse_program(program), problem, explain=True, jobs=1, **options)
    return result


@both_engines
def test_the_steps_lead_to_the_marked_difference(header):
    assert explain_run(header + PROGRAM, *AXIOMS, goal="wrapped(a)").explanation == EXPECTED


def test_a_proved_run_has_no_explanation():
    result = explain_run(PROGRAM, *AXIOMS, goal="count(s(o))")
    assert result.ok and result.explanation is None


@both_engines
def test_a_failure_that_the_run_recovered_from_is_not_the_stuck_goal(header):
    program = f"{header}p :- q, r.\nq :- a.\nq.\na :- b.\nb :- c."
    axioms = ["(q & r) => p", "a => q", "q", "b => a", "c => b"]
    assert explain_run(program, *axioms, goal="p").explanation.splitlines()[1:4] == [
        "1  p   [open, in clause 1]",
        "2   q   [proved by clause 3]",
        "3   r   [stuck]",
    ]
    (result,) = cover(parse_program(program), make_problem(*axioms, goal="p"), jobs=1)
    assert (result.stuck, result.explanation) == ("r", None)


@both_engines
def test_a_failure_on_redo_does_not_replace_the_stuck_goal(header):
    program = f"{header}p :- q(X), r(X).\nq(e).\nq(f) :- a.\na :- b.\nb :- c."
    axioms = ["![X]: ((q(X) & r(X)) => p)", "a => q(f)", "q(e)", "b => a", "c => b"]
    assert explain_run(program, *axioms, goal="p").stuck == "r(e)"


@both_engines
@pytest.mark.parametrize(
    ("test", "expected"), [("X == f(b)", "f(a) == f(b)"), (r"\+ q(X)", r"\+ (q(f(a)))")]
)
def test_a_failed_test_is_the_last_step(header, test, expected):
    result = explain_run(f"{header}p(X) :- {test}.\nq(_).", "![X]: p(X)", goal="p(f(a))")
    assert result.stuck == "p(f(a))"
    assert f"2   {expected}   [stuck]\nThis test fails." in result.explanation
    assert result.explanation.endswith("  f(b)\n    ^") == ("==" in test)


def test_a_clause_that_does_not_follow_is_named_as_the_cause():
    result = explain_run("p(_).", "q", goal="p(a)")
    assert "Clause 1 unifies with this goal, but is not used" in result.explanation


@both_engines
def test_a_loop_is_shown_in_a_bounded_number_of_lines(header):
    program, axiom = f"{header}p(X) :- p(s(X)).", "![X]: (p(s(X)) => p(X))"
    result = explain_run(program, axiom, goal="p(o)", step_limit=500)
    note, *lines = result.explanation.splitlines()
    assert result.status == "out_of_budget" and "stopped" in note
    assert len(lines) == 41 and "steps left out" in lines[20]
    assert lines[0].split()[:2] == ["1", "p(o)"]


def test_a_program_with_a_strategy_says_that_its_steps_are_depth_first():
    program = "%@ table(path(A,B)).\npath(X,Z) :- path(X,Y), edge(Y,Z).\nedge(a,b)."
    axioms = ["![X,Y,Z]: ((path(X,Y) & edge(Y,Z)) => path(X,Z))", "edge(a,b)"]
    result = explain_run(program, *axioms, goal="path(a,c)", step_limit=10_000)
    assert result.status == "failed"
    assert "depth-first search" in result.explanation
    assert "path(a, c)   [open, in clause 1]" in result.explanation


def test_the_command_prints_the_steps_and_stores_them(tmp_path, capsys):
    formulas = [f"fof(a{n}, axiom, {axiom})." for n, axiom in enumerate(AXIOMS)]
    (tmp_path / "problem.p").write_text("\n".join([*formulas, "fof(c, conjecture, wrapped(a))."]))
    (tmp_path / "program.pl").write_text(PROGRAM)
    command = ["cover", str(tmp_path / "program.pl"), str(tmp_path / "problem.p"), "--explain"]
    assert run_cli(command) == 1
    assert [line[2:] for line in capsys.readouterr().out.splitlines()[1:-1]] == EXPECTED.split("\n")
    assert run_cli([*command, "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["explanation"] == EXPECTED


def test_a_difference_of_symbols_is_preferred_to_a_variable():
    a, b = App("a"), App("b")
    assert find_difference(App("f", (0, a)), App("f", (a, b))) == (1,)
    assert find_difference(App("f", (0, a)), App("f", (a, a))) == (0,)
    assert find_difference(a, a) is None


def test_a_difference_in_a_deep_term_has_a_short_context():
    left, right = App("a"), App("b")
    for _ in range(20_000):
        left, right = App("f", (App("c"), left)), App("f", (App("c"), right))
    position = find_difference(left, right)
    assert position == (1,) * 20_000
    marked = mark_subterm(right, position)
    assert marked.before.startswith("...") and marked.before.endswith("f(c,")
    assert marked.subterm == "b" and len("".join(marked)) < 70
