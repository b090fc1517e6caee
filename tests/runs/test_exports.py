"""Programs exported to Prolog, run by swipl, and lemmas exported to TPTP, read by E."""

import shutil
import subprocess

import pytest

import ilp_tactics
from ilp_tactics import IlpTacticsError, Source, read_problems

needs_swipl = pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not on PATH")
needs_e = pytest.mark.skipif(not shutil.which("eprover"), reason="eprover is not on PATH")

TYPING = """
has(cons(T,_), var(o), T).
has(cons(_,G), var(s(N)), T) :- has(G, var(N), T).
has(G, lam(E), arrow(S,T)) :- has(cons(S,G), E, T).
has(G, app(F,X), T) :- has(G, F, arrow(S,T)), has(G, X, S).
"""
TYPING_AXIOMS = """
cnf(a, axiom, has(cons(T,G),var(o),T)).
cnf(b, axiom, ~has(G,var(N),T) | has(cons(S,G),var(s(N)),T)).
cnf(c, axiom, ~has(cons(S,G),E,T) | has(G,lam(E),arrow(S,T))).
cnf(d, axiom, ~has(G,F,arrow(S,T)) | ~has(G,X,S) | has(G,app(F,X),T)).
"""
TYPINGS = {
    "?[T]: has(nil,lam(var(o)),T)": True,
    "?[T]: has(nil,lam(app(var(o),var(o))),T)": False,
}
TRANSITIVITY = "cnf(t, axiom, ~le(X,Y) | ~le(Y,Z) | le(X,Z))."
TABLED = "%@ table(le(A,B)).\nle(X,Y) :- given(le(X,Y)).\nle(X,Z) :- le(X,Y), given(le(Y,Z))."
SPLITTING = "%@ split(q(A)).\nq(X) :- given(p(X)).\nq(X) :- given(r(X))."
CONGRUENCE = """%@ helper(nf(A,B), eq(A,B)).
%@ congruence(nf(A,B)).
eq(X,Y) :- nf(X,Z), nf(Y,W), Z == W, unify_with_occurs_check(Z,W).
nf(X,X).
"""
CASES = {
    "occurs check": (TYPING, TYPING_AXIOMS, TYPINGS),
    "compiled occurs check": (f"%@ run(compiled).{TYPING}", TYPING_AXIOMS, TYPINGS),
    "guards": (
        "p(X,Y) :- X @< Y, \\+ small(X), ( X > 2 -> true ; X == 2 ).\nsmall(3).",
        "cnf(a, axiom, p(X,Y)).",
        {"p(2,10)": True, "p(10,9)": False, "p(3,4)": False},
    ),
    "a clause that does not follow": ("eq(_,_).", "", {"a = b": False}),
    "tabling": (
        TABLED,
        TRANSITIVITY,
        {
            "(le(a,b) & le(b,a) & le(b,c)) => le(a,c)": True,
            "(le(a,b) & le(b,a) & le(c,b)) => le(a,c)": False,
        },
    ),
    "case splits": (
        SPLITTING,
        "cnf(a, axiom, ~p(X) | q(X)). cnf(b, axiom, ~r(X) | q(X)).",
        {"(p(a) | r(a)) => q(a)": True, "(p(a) | r(b)) => q(a)": False},
    ),
    "equational hypotheses": (
        CONGRUENCE,
        "",
        {"(a = b & f(b) = c) => f(a) = c": True, "(a = b & f(c) = c) => f(a) = c": False},
    ),
}


@pytest.fixture
def run_swipl(write):
    """Load an export, run a goal, and return its exit status and output. A warning fails."""

    def run_goal(exported, goal):
        path = write("exported.pl", exported)
        command = ["swipl", "-f", "none", "-g", f"({goal}) -> halt(0) ; halt(3)", path]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
        )
        assert not done.stderr
        return done.returncode == 0, done.stdout

    return run_goal


def export_text(text):
    return ilp_tactics.show(Source("program", text), "prolog")


@needs_swipl
@pytest.mark.parametrize(("text", "axioms", "conjectures"), CASES.values(), ids=CASES)
def test_swipl_agrees_with_cover(text, axioms, conjectures, run_swipl):
    program = Source("program", text)
    for conjecture, expected in conjectures.items():
        problem = Source("problem", f"{axioms} fof(goal, conjecture, {conjecture}).")
        assert ilp_tactics.cover(program, problem)[0].ok == expected
        exported = ilp_tactics.show(program, "prolog", problem=problem)
        assert run_swipl(exported, "cover")[0] == expected, conjecture


@needs_swipl
def test_a_learned_program_is_queried_directly(arithmetic_program, run_swipl):
    exported = ilp_tactics.show(arithmetic_program, "prolog")
    goal = "eq(mul(s(s(o)),s(o)), s(s(o))), \\+ eq(plus(s(o),s(o)), s(o))"
    assert run_swipl(exported, goal)[0]


@needs_swipl
@pytest.mark.parametrize(
    ("text", "goal", "output"),
    [
        (
            TYPING,
            "\\+ has(nil,lam(app(var(o),var(o))),_), has(nil,lam(var(o)),T), numbervars(T)",
            "arrow(A,A)",
        ),
        (
            "length([], 0).\nlength([_|L], s(N)) :- length(L, N).",
            "length([a,b], T)",
            "s(s(0))",
        ),
        (TABLED, "assertz(given(le(a,b))), assertz(given(le(b,c))), le(a,c), le(T,b)", "a"),
        (SPLITTING, "\\+ q(a), assertz(given((p(a) ; r(a)))), q(a), T = yes", "yes"),
        (
            """p('it''s \\\\', "text", 1/2, -3, ['X'|'λ']).""",
            "p('it''s \\\\', B, C, -3, [D|_]), T = f(B,C,D)",
            """f("text",1r2,'X')""",
        ),
        (
            "halt.\ncall(a).\nterm_expansion(_, x).\ntactic(b).",
            "tactic((halt, call(A), tactic(B))), expand_term(y, C), T = f(A,B,C)",
            "f(a,b,y)",
        ),
        ("%@ run(compiled).\np :- p.", "catch(p, T, true)", "out_of_budget"),
    ],
    ids=["occurs check", "built-in", "given", "disjunction", "symbols", "reserved", "loop"],
)
def test_a_query_gets_its_answer(text, goal, output, run_swipl):
    limit = "set_prolog_flag(tactic_step_limit, 10000)"
    assert run_swipl(export_text(text), f"{limit}, {goal}, print(T)") == (True, output)


PARITY = """cnf(zero, axiom, even(o)). cnf(odd, axiom, ~even(X) | odd(s(X))).
cnf(even, axiom, ~odd(X) | even(s(X)))."""
WITH_LEMMAS = """
%@ axiom(1, odd, [neg(even(A)), odd(s(A))]).
%@ axiom(2, even, [neg(odd(A)), even(s(A))]).
%@ lemma(3, skip, [neg(even(A)), even(s(s(A)))], [extension(2,1), extension(1,1), premise(0)]).
%@ lemma(4, wrong, [even(s(o))], [extension(2,1)]).
%@ derivation([extension(3,1), premise(0)]).
even(s(s(X))) :- even(X).
%@ derivation([extension(4,0)]).
even(s(o)).
odd(s(o)).
"""


def list_exported_lemmas(**options):
    exported = ilp_tactics.show(Source("program", WITH_LEMMAS), "lemmas", **options)
    return [str(clause) for clause in read_problems(Source("lemmas", exported))[0].axioms]


def test_only_verified_lemmas_are_exported():
    assert list_exported_lemmas() == ["~even(A) | even(s(s(A)))"]
    problem = Source("problem", f"{PARITY} fof(goal, conjecture, ~even(s(o))).")
    assert list_exported_lemmas(problem=problem) == ["~even(A) | even(s(s(A)))", "odd(s(o))"]
    assert list_exported_lemmas(problem=Source("other", "cnf(a, axiom, p).")) == []


@needs_e
def test_e_proves_with_the_exported_lemmas():
    exported = ilp_tactics.show(Source("program", WITH_LEMMAS), "lemmas")
    text = f"{exported} fof(goal, conjecture, even(a) => even(s(s(a))))."
    done = subprocess.run(["eprover", "--auto", "-s"], input=text, capture_output=True, text=True)
    assert "SZS status Theorem" in done.stdout


def test_show_takes_problems_and_results(cli, write):
    path = write("problem.p", f"{PARITY} fof('my goal', question, ?[Number]: odd(Number)).")
    assert read_problems(Source(str(path), cli("show", path).stdout)) == read_problems(path)
    results = ilp_tactics.prove(path, step_limit=1000)
    assert "Number = s(o)" in ilp_tactics.show(results)
    assert ilp_tactics.show(results[0].trace) in ilp_tactics.show(results[0])
    assert ilp_tactics.show(results[0], "dot") == ilp_tactics.show(results[0].trace, "dot")
    with pytest.raises(IlpTacticsError, match="only with the format lemmas"):
        ilp_tactics.show(results, problem=path)
