import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ground_terms, parse_program, terms

from ilp_tactics import Problem, cover, format_program, learn, lgg, order, prove, prune, specialize
from ilp_tactics import parse_rule as rule
from ilp_tactics.cli.demo_problems import make_arithmetic_problem, make_small_problems
from ilp_tactics.learning.paper import generalize
from ilp_tactics.learning.specialize import examples
from ilp_tactics.logic.clauses import Clause, Literal, Rule, make_equation
from ilp_tactics.logic.terms import App, substitute_term
from ilp_tactics.logic.unification import is_generalization
from ilp_tactics.proofs.traces import Extension, Rewrite, Start, Trace
from ilp_tactics.tactics.programs import ProgramClause

three_terms = st.lists(terms, min_size=3, max_size=3)


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "paramodulation"])
def traces(request):
    results = prove(
        make_small_problems(4), prover="connection", paramodulation=request.param, step_limit=20_000
    )
    return [result.trace for result in results if result.ok]


def test_the_papers_worked_example():
    axiom, transitivity = rule("X + s(Y) = s(X + Y)."), rule("X = Y :- X = Z, Z = Y.")
    first = [specialize(rule(goal).head, axiom) for goal in ("0 + s(0) = X.", "s(0) + s(0) = X.")]
    assert first == [rule("0 + s(0) = s(0 + 0)."), rule("s(0) + s(0) = s(s(0) + 0).")]
    goals = ("X + s(0) = s(s(0)).", "s(0) + X = s(0).")
    second = [specialize(rule(goal).head, transitivity) for goal in goals]
    ordered = order([ProgramClause(lgg(*second), uses=2), ProgramClause(lgg(*first), uses=2)])
    assert [clause.rule for clause in ordered] == [
        rule("X + s(0) = s(X + 0)."),
        rule("X + Y = s(V) :- X + Y = Z, Z = s(V)."),
    ]


@given(terms, terms)
def test_the_lgg_subsumes_its_inputs(left, right):
    assert is_generalization(lgg(left, right), left) and is_generalization(lgg(left, right), right)


@given(terms, three_terms, three_terms)
def test_the_lgg_is_least(general, first, second):
    assert is_generalization(
        general, lgg(substitute_term(general, first), substitute_term(general, second))
    )


@given(st.lists(st.tuples(ground_terms, terms), min_size=1, max_size=4))
def test_learned_clauses_are_instances_of_their_axiom(sides):
    axiom = rule("eq(X,Y) :- eq(X,Z), eq(Z,Y).")
    learned = lgg(*(specialize(make_equation(*pair), axiom) for pair in sides))
    assert is_generalization(axiom.to_term(), learned.to_term())


@given(st.lists(st.tuples(terms, st.integers(0, 3)), max_size=8), st.randoms())
def test_the_order_respects_specificity_whatever_the_input_order(heads, random):
    clauses = [ProgramClause(Rule(Literal(True, App("p", (t,)))), uses=n) for t, n in heads]
    ordered = order(clauses)
    atoms = [clause.rule.head.atom for clause in ordered]
    for index, earlier in enumerate(atoms):
        assert not any(
            is_generalization(earlier, x) and not is_generalization(x, earlier)
            for x in atoms[index:]
        )
    assert order(random.sample(clauses, len(clauses))) == ordered


def test_frequency_orders_incomparable_clauses():
    rare, common = ProgramClause(rule("p(a)."), uses=1), ProgramClause(rule("p(b)."), uses=9)
    assert order([rare, common]) == [common, rare]


@given(st.permutations(range(7)))
def test_pruning_keeps_the_covered_set(indices):
    rules = [
        "p(a).",
        "p(b).",
        "p(X) :- q(X).",
        "q(a).",
        "q(c).",
        "q(X) :- p(X).",
        "p(f(X)) :- p(X).",
    ]
    whole = parse_program("\n".join(rules[index] for index in indices))
    axioms = tuple(clause.rule.to_clause() for clause in whole.clauses)
    goals = [Clause([~rule(f"{goal}.").head]) for goal in ("p(a)", "p(c)", "p(f(b))", "p(d)")]
    problems = [Problem(str(goal), axioms, (goal,)) for goal in goals]
    pruned = prune(whole, problems)
    assert len(pruned) < len(whole)
    assert [cover(pruned, one)[0].ok for one in problems] == [True, True, True, False]


def test_rewrites_under_different_symbols_stay_apart():
    rewrite = Rewrite(rule("eq(a,b).").to_clause(), 0, False, (0, 0))
    close = Extension(rule("p(X).").to_clause(), 0)
    starts = [Start(rule(f"neg(p({symbol}(a))).").to_clause()) for symbol in "fg"]
    learned = generalize(examples(Trace("t", (start, rewrite, close)) for start in starts))
    assert {c.rule for c in learned.clauses if c.rule.body and not c.rule.head.is_equality} == {
        rule("p(f(a)) :- p(f(b))."),
        rule("p(g(a)) :- p(g(b))."),
    }


def test_learning_from_traces_alone(traces):
    learned = learn(traces, method="paper")
    assert all(result.ok for result in cover(learned, [trace.problem() for trace in traces]))
    assert all(clause.sources and clause.uses for clause in learned.clauses)
    (larger,) = cover(learned, make_arithmetic_problem("plus", 12, 15), with_proofs=True)
    assert larger.ok and not larger.unused
    assert format_program(learn(traces[::-1], method="paper")) == format_program(learned)
