import pytest
from hypothesis import given
from hypothesis import strategies as st
from proving_problems import make_problem

from ilp_tactics import prove
from ilp_tactics.cli.demo_problems import format_numeral
from ilp_tactics.guidance.fitting import fit_ranker
from ilp_tactics.guidance.premises import build_axiom_rows, select_unlikely_clauses
from ilp_tactics.runs.training.models import Model

pytest.importorskip("xgboost", reason="the ranker needs the 'train' extra")

CHAIN = """
fof(base, axiom, p(o)).
fof(step, axiom, ![X]: (p(X) => p(s(X)))).
"""
# Facts over the conjecture's own symbols, so that their distance from it does not give them away.
NOISE = "".join(
    f"fof(noise{a}_{b}, axiom, p(f({format_numeral(a)},{format_numeral(b)})))."
    for a in range(20)
    for b in range(20)
)


def make_chain_problem(depth, axioms=NOISE + CHAIN):
    return make_problem(f"p({format_numeral(depth)})", axioms)


@pytest.fixture(scope="module")
def ranker():
    return fit_ranker(
        [(small, prove(small)[0].trace) for small in map(make_chain_problem, (1, 2))] * 8, seed=0
    )


def test_the_axioms_that_proofs_use_are_the_likely_ones(ranker):
    probabilities = ranker.predict_probabilities(make_chain_problem(9))
    assert {clause.name for clause in probabilities if probabilities[clause] > 0.5} == {
        "base",
        "step",
    }


def test_a_ranker_brings_a_problem_within_reach(ranker):
    proved = [
        prove(make_chain_problem(40), model=Model(ranker=r), step_limit=1000)[0].ok
        for r in (None, ranker)
    ]
    assert proved == [False, True]


def test_a_misled_ranker_loses_no_theorem_and_no_counterexample(ranker):
    needs_noise, false = make_problem("p(s(f(o,o)))", NOISE + CHAIN), make_problem("q", CHAIN)
    results = prove([needs_noise, false], model=Model(ranker=ranker), step_limit=5000, jobs=1)
    assert [result.szs for result in results] == ["Theorem", "CounterSatisfiable"]


def test_proofs_that_use_all_their_axioms_give_no_ranker():
    bare = make_chain_problem(2, CHAIN)
    assert fit_ranker([(bare, prove(bare)[0].trace)], seed=0) is None


def test_features_do_not_depend_on_the_order_of_axioms():
    def index_rows(stated):
        pairs = zip(stated.axioms, build_axiom_rows(stated), strict=True)
        return {axiom: (counts, sorted(walks)) for axiom, (counts, walks) in pairs}

    assert index_rows(make_chain_problem(3, NOISE + CHAIN)) == index_rows(
        make_chain_problem(3, CHAIN + NOISE)
    )


@given(st.lists(st.integers(0, 16)), st.integers(0, 32))
def test_the_least_likely_are_left_out_up_to_the_risk(sixteenths, risk):
    probabilities = {number: numerator / 16 for number, numerator in enumerate(sixteenths)}
    left_out = select_unlikely_clauses(probabilities, risk / 16)
    dropped = [sixteenths[number] for number in left_out]
    assert sum(dropped) <= risk
    for number in probabilities.keys() - left_out:
        assert sixteenths[number] >= max(dropped, default=0)
        assert sum(dropped) + sixteenths[number] > risk
