"""Problems that are built from Python expressions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ilp_tactics
from ilp_tactics import (
    And,
    Constant,
    Equals,
    Exists,
    ForAll,
    Function,
    Iff,
    IlpTacticsError,
    Implies,
    Or,
    Predicate,
    Source,
    Variable,
    make_problem,
    read_problems,
)

X, Y = Variable("X"), Variable("Y")
p, q, f, a = Predicate("p"), Predicate("q"), Function("f"), Constant("a")


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (ForAll(X, Implies(p(X), Exists(Y, q(X, Y)))), "![X]: (p(X) => ?[Y]: q(X,Y))"),
        (Iff(p(a) & ~p(f(a)), q() | Equals(1, -2)), "(p(a) & ~p(f(a))) <=> (q | 1 = -2)"),
        (ForAll(X, p(X) | Exists(X, ~Equals(X, a))), "![X]: (p(X) | ?[X]: X != a)"),
        (And(And(), Or(p(a), Or(), q())), "$true & (p(a) | $false | q)"),
    ],
)
def test_a_formula_gives_the_clauses_of_its_text(formula, text):
    source = Source("problem", f"fof(x, axiom, {text}). fof(y, conjecture, {text}).")
    assert make_problem([formula], formula) == read_problems(source)[0]


def test_free_variables_are_universal_in_an_axiom_and_an_error_in_a_conjecture():
    assert make_problem([p(X)]) == make_problem([ForAll(X, p(X))])
    with pytest.raises(IlpTacticsError, match="the variable X is free"):
        make_problem([], p(X))


names = st.sampled_from(["X", "$true", "=", "1", "a'b\\", '"a"', "p). fof(", "@!", "λ x"])


@given(names | st.text(st.characters(categories=["L", "P"]), min_size=1, max_size=4))
def test_a_name_stays_text(name):
    term = Function(name)(Constant(name), Variable(name))
    problem = make_problem({name: Predicate(name)(term)}, Predicate(name)())
    (atom,) = [literal.atom for literal in problem.axioms[0].literals]
    assert atom.size == 4
    assert read_problems(Source("problem", ilp_tactics.show(problem)))[0] == problem


def test_the_proof_of_a_built_problem_is_stored_and_checked(tmp_path):
    who, man = Variable("who?"), Predicate("Is a man")
    problem = make_problem([man(Constant("O'Neil"))], Exists(who, man(who)))
    (result,) = ilp_tactics.prove(problem, step_limit=1000, traces=tmp_path)
    assert result.answer == {"who?": "'O\\'Neil'"}
    assert [checked.status for checked in ilp_tactics.check(tmp_path)] == ["valid"]


def test_a_deep_term_needs_no_recursion():
    term = a
    for _ in range(100_000):
        term = f(term)
    assert repr(p(term)) == "p(f^100000(a))"
    assert make_problem([], p(term)).size == 100_002


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: p("a"), "wrap a name in Constant"),
        (lambda: p(q()), "not Formula"),
        (lambda: make_problem([f(X) == X]), "write an equation as Equals"),
        (lambda: make_problem(p(a)), "a list or a dict"),
        (lambda: p(a) and q(), "no truth value"),
        (lambda: ForAll(a, p(a)), "binds a Variable"),
        (lambda: Constant("two\nlines"), "printable"),
    ],
)
def test_a_mistake_is_explained(build, message):
    with pytest.raises(IlpTacticsError, match=message):
        build()
