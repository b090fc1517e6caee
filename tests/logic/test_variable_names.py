import pytest

from ilp_tactics import Source, cover, read_problems
from ilp_tactics.logic.variable_names import find_skolem_names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fof(g, conjecture, ![X,Unused,Y]: p(Y,X)).", "p(Y,X)"),
        ("fof(g, conjecture, ![A]: ?[Y]: p(Y,A)).", "p(B,A)"),
        ("fof(g, conjecture, ![X]: ?[Y]: ![Z]: p(X,Z)).", "p(X,$sk1)"),
        ("(declare-sort S 0) (declare-fun p (S) Bool) (prove (forall ((x S)) (p x)))", "p(x)"),
    ],
)
def test_a_stuck_goal_has_the_variable_names_of_the_conjecture(text, expected):
    assert cover(Source("program", "q :- q."), Source("problem", text))[0].stuck == expected


def test_a_skolem_constant_of_an_axiom_gets_no_name():
    text = "fof(a, axiom, ?[Y]: q(Y)). fof(g, conjecture, ![X]: p(X))."
    [problem] = read_problems(Source("problem", text))
    constant = problem.goals[0].literals[0].atom.args[0]
    assert find_skolem_names(problem) == {constant.symbol: "X"}


def test_an_explanation_has_the_variable_names_that_are_unambiguous():
    problem = Source("problem", "fof(g, conjecture, ![A,X]: ?[Y]: p(Y,A,X)).")
    result = cover(Source("program", "q :- q."), problem, explain=True)[0]
    assert "p(A, $sk1, X)" in result.explanation
