import itertools
import random

import pytest
from equational_problems import (
    BOOLEAN_GROUP,
    LOOP,
    UNARY,
    format_numeral,
    generate_problem,
    make_problem,
    search_equationally,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import ilp_tactics
from examples.disguise import disguise_problem
from examples.equational.generate import GROUP, THEORIES
from ilp_tactics.limits import limit_time
from ilp_tactics.logic.clauses import Clause, Role, make_equation
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, iter_subterms, list_variables
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Rewrite
from ilp_tactics.search.equational.distances import list_walk_examples
from ilp_tactics.search.equational.portfolio import METHODS

STEPS = 30_000
SWAP = "m(x,t(t(y,x),z)) = m(t(y,z),x)"


def find_proof(stated, steps=STEPS, **options):
    outcome = search_equationally(stated, steps, **options)
    assert outcome.status == "proved"
    assert set(outcome.trace.clauses) <= set(stated.matrix) | get_equality_axioms(outcome.trace)
    return verify_proof(outcome.trace).trace


def get_equality_axioms(trace):
    return {clause for clause in trace.clauses if clause.role is Role.EQUALITY}


@pytest.mark.parametrize("theory", THEORIES)
def test_generated_problems_are_proved_and_their_false_twins_are_not(theory):
    for seed in range(4):
        find_proof(generate_problem(theory, 5, seed))
        assert (
            search_equationally(generate_problem(theory, 5, seed, true=False), 3000).trace is None
        )


@pytest.mark.parametrize("method", METHODS)
def test_each_method_proves_alone(method):
    find_proof(make_problem(LOOP, "m(x,t(y,x)) = m(r(m(y,x),z),z)"), methods=[method])


def test_superposition_derives_the_lemmas_of_a_group():
    find_proof(make_problem(BOOLEAN_GROUP, "mult(a,b) = mult(b,a)"), methods=["superposition"])


@pytest.mark.parametrize(
    ("axioms", "goal"),
    [
        (UNARY, f"?[X]: mul({format_numeral(3)},X) = {format_numeral(6)}"),
        (GROUP, "?[X]: mult(a,X) = b"),
        (GROUP, "?[X]: mult(a,X) = mult(X,a)"),
        (LOOP, "?[X,Y]: m(X,a) = t(Y,X)"),
        (["X = Y"], "a = f(b)"),
        (["X = c"], "a = b"),
        ([], "f(a) = f(a)"),
        (["a = b", "f(b) = c"], "g(f(a),h(a)) = g(c,h(b))"),
        (["a = b"], "(c = d | f(a) = f(b))"),
    ],
)
def test_goals_of_every_form(axioms, goal):
    find_proof(make_problem(axioms, goal))


@pytest.mark.parametrize(
    ("axioms", "goal"),
    [
        (["f(a) = b", "g(c) = b"], "?[X]: f(X) = g(X)"),
        ([], "?[X]: X = f(X)"),
        (["g(X,X) = a"], "?[Y]: g(Y,f(Y)) = a"),
    ],
)
def test_a_variable_of_the_goal_has_one_finite_value(axioms, goal):
    assert search_equationally(make_problem(axioms, goal), 5000).trace is None


def test_proofs_on_large_numerals_stay_linear():
    trace = find_proof(
        make_problem(
            UNARY, f"{format_numeral(1600)} = mul({format_numeral(40)},{format_numeral(40)})"
        )
    )
    assert len(trace.steps) < 3 * 1700
    assert max(len(step.position) for step in trace.steps if isinstance(step, Rewrite)) == 1


def test_evaluation_may_compare_arguments_from_the_right():
    axioms = ["add(X,z) = X", "add(X,s(Y)) = add(s(X),Y)"]
    goal = f"add({format_numeral(3)},{format_numeral(50)}) = {format_numeral(53)}".replace("o", "z")
    assert search_equationally(make_problem(axioms, goal), STEPS).steps == 51


@pytest.mark.parametrize(
    ("axioms", "goal", "szs"),
    [
        (UNARY, "plus(s(o),s(o)) = s(o)", "CounterSatisfiable"),
        (GROUP, "mult(a,b) = mult(b,a)", "CounterSatisfiable"),
        ([*UNARY, "p"], "plus(s(o),s(o)) = s(o)", "GaveUp"),
        (['"one" = "two"'], "a = b", "GaveUp"),
        (["f(X,Y) = f(Y,X)"], "f(a,b) = a", "CounterSatisfiable"),
    ],
)
def test_a_goal_is_called_false_only_if_all_was_seen(axioms, goal, szs):
    (result,) = ilp_tactics.prove(make_problem(axioms, goal), prover="equational", step_limit=5000)
    assert result.szs == szs


def test_auto_hands_a_mixed_problem_on_to_the_general_prover():
    mixed = make_problem([*UNARY, "p", "~p | a = b"], "plus(a,o) = b")
    assert not ilp_tactics.prove(mixed, prover="equational", step_limit=STEPS)[0].ok
    assert ilp_tactics.prove(mixed, step_limit=STEPS)[0].ok


def test_steps_do_not_depend_on_names_order_or_sides():
    for stated in (
        make_problem(LOOP, SWAP),
        generate_problem("lattices", 8, 1),
        generate_problem("groups", 6, 1),
    ):
        outcomes = [search_equationally(disguise_problem(stated, seed), STEPS) for seed in range(4)]
        assert {o.steps for o in outcomes} == {search_equationally(stated, STEPS).steps}
        assert all(verify_proof(outcome.trace) for outcome in outcomes)


def test_steps_do_not_depend_on_what_ran_before():
    stated = generate_problem("abelian_groups", 12, 3)
    search_equationally(make_problem(UNARY, "o = o"), 10)
    cold = search_equationally(stated, STEPS, methods=["superposition"])
    search_equationally(make_problem(UNARY, "o = o"), 10)
    for limit in (100, 400, 1500):
        assert search_equationally(stated, limit, methods=["superposition"]).steps <= limit
    with limit_time(0.05):
        search_equationally(generate_problem("abelian_groups", 12, 3, true=False), None)
    assert search_equationally(stated, STEPS, methods=["superposition"]) == cold


def generate_terms(leaves):
    def extend_terms(parts):
        unary = parts.map(lambda part: App("f", (part,)))
        return unary | st.tuples(parts, parts).map(lambda pair: App("g", pair))

    return st.recursive(st.sampled_from(leaves), extend_terms, max_leaves=4)


CONSTANTS = [App("a"), App("b")]
OPEN = generate_terms([0, 1, 2, App("a")])


def has_small_countermodel(axioms, goal):
    """Whether some algebra on two elements satisfies the axioms and separates the goal's sides."""

    def evaluate_sides(sides, table, assignment):
        value = dict(assignment)
        for term in iter_subterms(sides):
            if isinstance(term, App):
                value[term] = table[term.symbol, *(value[arg] for arg in term.args)]
        return {value[side] for side in sides}

    def iter_assignments(sides):
        names = list_variables(sides)
        return (zip(names, v, strict=True) for v in itertools.product((0, 1), repeat=len(names)))

    cells = [("a",), ("b",), ("f", 0), ("f", 1), *(("g", x, y) for x in (0, 1) for y in (0, 1))]
    tables = (dict(zip(cells, v, strict=True)) for v in itertools.product((0, 1), repeat=8))
    return any(
        all(len(evaluate_sides(goal, table, a)) == 2 for a in iter_assignments(goal))
        and all(len(evaluate_sides(e, table, a)) == 1 for e in axioms for a in iter_assignments(e))
        for table in tables
    )


def build_random_problem(axioms, goal):
    clauses = tuple(Clause([make_equation(*sides)]) for sides in axioms)
    return Problem("random", clauses, (Clause([~make_equation(*goal)], "goal", Role.GOAL),))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(OPEN, OPEN), min_size=1, max_size=3),
    st.tuples(generate_terms(CONSTANTS), generate_terms([*CONSTANTS, 0])),
    st.sampled_from(METHODS),
)
def test_in_random_theories_proofs_check_and_true_goals_are_never_refuted(axioms, goal, method):
    stated = build_random_problem(axioms, goal)
    outcome = search_equationally(stated, 2000, methods=[method])
    if outcome.trace:
        verify_proof(outcome.trace)
        assert not has_small_countermodel(axioms, goal)
    for walked, _ in list_walk_examples(stated, 1, random.Random(0))[-1:]:
        outcome = search_equationally(build_random_problem(axioms, walked), 2000, methods=[method])
        assert outcome.stop_reason != "satisfiable"
        assert outcome.trace is None or verify_proof(outcome.trace)
