import pytest
from corpora import find_proof, make_problem, parse_program, read_connect_trace

from ilp_tactics import check, compress, cover
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Extension, Lemma, Reduction, Rewrite, Start, Trace
from ilp_tactics.search.programs.compression import compress_proof
from ilp_tactics.tactics.activation import Tactic


def compress_checked(text, trace):
    compression = compress_proof(Tactic(parse_program(text)), verify_proof(trace))
    assert check(compression.expanded)[0].ok
    assert set(compression.expanded.clauses) <= set(trace.problem().matrix)
    assert all(call.tried <= 3 * call.replaced for call in compression.calls)
    return compression


@pytest.mark.parametrize(("detours", "steps_after"), [(0, 2), (4, 2), (5, 3)])
def test_failed_steps_count_against_three_times_the_subproof(detours, steps_after):
    wrong = [f"![X]: (w{n}(X) => p(X))" for n in range(detours)]
    trace = find_proof(make_problem(*wrong, "![X]: (q(X) => p(X))", "q(a)", goal="p(a)"))
    text = "".join(f"p(X) :- w{n}(X).\n" for n in range(detours)) + "p(X) :- q(X).\nq(a)."
    compression = compress_checked(text, trace)
    assert compression.steps_after == steps_after
    assert [call.tried for call in compression.calls] == [2 + detours] * (steps_after == 2)


@pytest.mark.parametrize(("others", "calls"), [(1, [(2, 3)]), (6, [])])
def test_a_call_does_not_see_the_bindings_that_its_subproof_made(others, calls):
    """Given p(z), one call would do. On p(X) it first finds answers that r(X) cannot take."""
    facts = [f"q(c{n})" for n in range(others)] + ["q(z)"]
    clauses = ["[p(_1), r(_1)]", "[-p(_1), q(_1)]", "[-r(z)]", *(f"[-{fact}]" for fact in facts)]
    steps = [
        ("1", "[p(z), r(z)]", 1),
        ("1.1", "[-p(z), q(z)]", 2),
        ("1.1.1", "[-q(z)]", len(clauses)),
        ("1.2", "[-r(z)]", 3),
    ]
    text = "p(X) :- q(X).\n" + "".join(f"{fact}.\n" for fact in facts)
    compression = compress_checked(text, read_connect_trace(clauses, steps))
    assert [(call.replaced, call.tried) for call in compression.calls] == calls


def test_calls_use_the_path_and_later_lemmas_still_hold():
    clauses = ["[g]", "[-g, p, s]", "[-p, q]", "[-q, -g]", "[-s, p]"]
    steps = [
        ("1", "[g]", 1),
        ("1.1", "[-g, p, s]", 2),
        ("1.1.1", "[-p, q]", 3),
        ("1.1.1.1", "[-q, -g]", 4),
        ("1.1.1.1.1", "[g]", "reduction:1"),
        ("1.1.2", "[-s, p]", 5),
        ("1.1.2.1", "[-p]", "lemmata:1.1"),
    ]
    compression = compress_checked("p :- q.\nq :- neg(g).", read_connect_trace(clauses, steps))
    assert compression.steps_after == 5
    assert compression.expanded.steps[4::2] == (Reduction(1), Lemma(2))


def test_clauses_that_do_not_follow_from_the_problem_save_nothing():
    trace = find_proof(make_problem("![X]: (q(X) => p(X))", "q(a)", goal="p(a)"))
    assert compress_checked("p(X).", trace).steps_after == 3
    assert compress_checked("p(X) :- given(q(X)).", trace).steps_after == 2


def test_calls_are_made_below_rewrites():
    stated = make_problem("![X]: f(X) = X", "![X]: (q(X) => p(X))", "q(a)", goal="p(f(a))")
    equation, rule, fact = stated.axioms
    rewriting = (Start(stated.goals[0]), Rewrite(equation, 0, False, (0,)))
    trace = Trace("rewriting", (*rewriting, Extension(rule, 1), Extension(fact, 0)))
    assert compress_checked("p(X) :- q(X).\nq(a).", trace).steps_after == 3


def test_terms_that_double_at_each_step_cost_only_their_steps():
    stated = make_problem("![X]: (p(f(X,X)) => p(X))", goal="p(a)")
    (result,) = cover(parse_program("p(X) :- p(f(X,X))."), stated, step_limit=300)
    assert (result.status, result.steps) == ("out_of_budget", 300)


def test_a_deep_proof_is_one_call_or_stays_as_it_is():
    depth = 1200
    axioms = ["![X]: (n(X) => n(s(X)))", "n(o)"]
    text = "n(s(X)) :- n(X).\n"
    stated = make_problem(*axioms, goal=f"n({'s(' * depth}o{')' * depth})")
    (result,) = cover(parse_program(text + "n(o)."), stated, with_proofs=True)
    assert compress(parse_program(text + "n(o)."), result.trace)[0].steps_after == 2
    assert compress(parse_program(text), result.trace)[0].steps_after == depth + 2


def test_an_invalid_proof_is_not_compressed():
    trace = find_proof(make_problem("![X]: (q(X) => p(X))", "q(a)", goal="p(a)"))
    (result,) = compress(parse_program("p(X) :- q(X).\nq(a)."), Trace("cut", trace.steps[:2]))
    assert (result.status, result.steps_after) == ("invalid", None)
