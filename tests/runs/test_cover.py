import shutil
import subprocess

import pytest
from samples import TYPED_PROGRAM, parse_problem, parse_program

from ilp_tactics import check, cover, format_program
from ilp_tactics.cli.demo_problems import make_arithmetic_problem
from ilp_tactics.engine.startup import get_interpreter_directory
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees


def cover_one(program_text, given, **options):
    given = parse_problem(given) if isinstance(given, str) else given
    return cover(parse_program(program_text), given, **options)[0]


def test_a_typed_program_gives_a_checked_proof():
    result = cover_one(TYPED_PROGRAM, make_arithmetic_problem("mul", 20, 20), with_proofs=True)
    assert result.ok and check(result.trace)[0].ok


def test_a_loop_ends_within_its_budget_and_names_a_goal():
    result = cover_one(
        TYPED_PROGRAM, make_arithmetic_problem("plus", 2, 2, error=1), step_limit=20_000
    )
    assert result.status == "out_of_budget" and result.stuck.startswith("o = ")
    assert result.steps == 20_000


@pytest.mark.parametrize(
    "text", ["eq(_,_).", "eq(X,s(X)).", "eq(X,Y) :- given(eq(Z,Z)).", "eq(X,s(Y)) :- eq(X,Y)."]
)
def test_a_clause_that_does_not_follow_is_named_and_not_used(text):
    result = cover_one(
        f"{text}\n{TYPED_PROGRAM}", make_arithmetic_problem("plus", 2, 2, error=1), step_limit=5000
    )
    assert not result.ok
    assert len(result.unused) == 1 and result.unused[0].startswith("line 1: eq(")


@pytest.mark.parametrize(
    ("old", "new"), [("same(A,A).", "same(A,B)."), ("same(A,B), eq(A,B)", "same(A,B), eq(A,A)")]
)
def test_a_tampered_clause_or_helper_is_not_used(arithmetic_program, old, new):
    text = format_program(arithmetic_program).replace(old, new)
    result = cover_one(text, make_arithmetic_problem("plus", 2, 2, error=1))
    assert result.status == "failed" and result.unused


def test_other_axioms_switch_clauses_off(arithmetic_program):
    true = make_arithmetic_problem("plus", 2, 0)
    changed = parse_problem(true.text.replace("plus(X,o) = X", "plus(X,o) = s(X)"))
    results = cover(arithmetic_program, [true, changed, true], jobs=1)
    assert [result.ok for result in results] == [True, False, True]


def test_a_helper_is_not_a_predicate_of_the_problem(arithmetic_program):
    text = make_arithmetic_problem("plus", 0, 0).text.replace("plus(o,o) = o)", "same(o,o))")
    assert cover(arithmetic_program, parse_problem(text))[0].status == "failed"


def test_regularity_cuts_a_cycle():
    axioms = "fof(a,axiom,![X,Y]: (p(X,Y) => p(Y,X))). fof(b,axiom,p(b,a))."
    assert cover_one("p(X,Y) :- p(Y,X). p(b,a).", f"{axioms} fof(c,conjecture,p(a,b)).").ok
    failure = cover_one("p(X,Y) :- p(Y,X). p(b,a).", f"{axioms} fof(c,conjecture,p(a,c)).")
    assert failure.status == "failed"


def test_reduction_splits_cases():
    text = "fof(a,axiom,p|q). fof(b,axiom,p=>r). fof(c,axiom,q=>r). fof(d,conjecture,r)."
    assert cover_one("r :- p. p :- neg(q). neg(q) :- neg(r).", text, with_proofs=True).ok


@pytest.mark.parametrize("header", ["", "%@ run(compiled).\n", "%@ terminates([]).\n"])
@pytest.mark.parametrize("goal", ["?[Y]: p(Y,f(Y))", "q"])
def test_the_occurs_check(header, goal):
    text = (
        f"fof(a,axiom,![X]:p(X,X)). fof(b,axiom,![Y]:(p(Y,f(Y)) => q)). fof(c,conjecture,{goal})."
    )
    assert cover_one(f"{header}p(X,X). q :- p(Y,f(Y)).", text).status == "failed"


def test_the_stuck_goal_is_where_the_run_got_furthest(arithmetic_program):
    (result,) = cover(arithmetic_program, make_arithmetic_problem("mul", 50, 50, error=1))
    assert (result.status, result.stuck) == ("failed", "s^2500(o) = s^2501(o)")


def test_deep_terms(arithmetic_program):
    assert cover(arithmetic_program, make_arithmetic_problem("mul", 320, 320))[0].ok


def test_limits_stop_compiled_code():
    looping = "%@ run(compiled).\np(X,Y) :- p(Y,X)."
    text = "fof(a,axiom,![X,Y]:(p(X,Y) => p(Y,X))). fof(b,conjecture,p(a,b))."
    assert cover_one(looping, text, step_limit=1000).status == "out_of_budget"
    assert cover_one(looping, text, time_limit=0.1).status == "out_of_budget"


@pytest.mark.parametrize(
    ("rules", "measures", "terminates"),
    [
        ("p(s(X)) :- p(X).", "size(p(X),[0])", True),
        ("p(s(X)) :- p(X).", "", False),
        ("p(X) :- p(s(X)).", "size(p(X),[0])", False),
        ("p(s(X),Y) :- p(Y,X).", "size(p(X,Y),[0,1])", True),
        ("p(s(X),Y) :- p(X,s(Y)). p(X,s(Y)) :- p(s(X),Y).", "size(p(X,Y),[0,1])", False),
        ("p(f(X,Y)) :- p(f(X,X)).", "size(p(X),[0])", False),
        ("p(s(X)) :- q(Y), p(Y). q(s(o)).", "size(p(X),[0])", False),
        ("p(X) :- q(Y). q(s(Y)) :- q(Y).", "size(q(X),[0])", False),
    ],
)
def test_a_claim_of_termination_is_verified(rules, measures, terminates):
    holding = compute_guarantees(parse_program(f"%@ terminates([{measures}]).\n{rules}"))
    assert holding.terminates == holding.compiled == terminates


@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not on PATH")
def test_plain_swipl_runs_the_interpreter_and_a_learned_program(write, arithmetic_program):
    def run_swipl(goal, file):
        command = ["swipl", "-q", "-g", goal, "-t", "halt", file]
        return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    goal = (
        "load_program([rule(0,pos(p(o)),[])]), budget:new_budget(9,none,B), "
        "execute([pos(p(_))],B,proved([_-Action])), print(Action)"
    )
    interpreter = get_interpreter_directory() / "tactics/meta_interpreter.pl"
    assert run_swipl(goal, interpreter).stdout == "rule(0)"
    learned = write("learned.pl", format_program(arithmetic_program))
    assert run_swipl("eq(mul(s(o),s(s(o))),X), print(X)", learned).stdout == "s(s(o))"
