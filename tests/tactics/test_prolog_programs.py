"""Programs in standard Prolog: their syntax, tests, negation, disjunction and guarantees."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import parse_problem, parse_program, terms

from ilp_tactics import InputError, Program, check, cover, format_program, prove
from ilp_tactics.logic.clauses import Literal, Rule, make_equation
from ilp_tactics.logic.terms import App
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.controls import (
    CUT,
    TESTS,
    Branch,
    make_disjunction,
    make_negation,
    make_test,
)
from ilp_tactics.tactics.programs import ProgramClause

ADDITION = "add(0,Y,Y).\nadd(s(X),Y,s(Z)) :- add(X,Y,Z).\n"
ADDITION_AXIOMS = "cnf(z,axiom,add(0,Y,Y)). cnf(s,axiom,~add(X,Y,Z) | add(s(X),Y,s(Z)))."
EITHER = (
    "cnf(q,axiom,~q(X) | p(X)). cnf(r,axiom,~r(X) | p(X)). cnf(a,axiom,q(a)). cnf(b,axiom,r(b))."
)

in_both_runners = pytest.mark.parametrize("header", ["", "%@ run(compiled).\n"])


def run_cover(text, axioms, goal, step_limit=100_000):
    stated = parse_problem(f"{axioms} fof(goal,conjecture,{goal}).")
    verdict, result = (
        cover(parse_program(text), stated, step_limit=step_limit, with_proofs=with_proofs)[0]
        for with_proofs in (False, True)
    )
    assert verdict.status == result.status
    assert not result.ok or check(result.trace)[0].ok
    return result


@pytest.mark.parametrize(
    "extra",
    [
        "last([X],X). last([_,Y|T],X) :- last([Y|T],X).",
        "tiny(X) :- nil(X) ; unit(X).",
        r"free(X) :- \+ bound(X).",
        "größer(Ä,Ä). 定理(a).",
        "code(0'a, 0'%, 0''', 0'\\n, 0xFF, \"it's\", {a,b}, 'a\\x41\\', - 1, a:b).",
        "size([_|T],N) :- size(T,M), N is M+1, N >= 0.",
        ":- op(700, xfx, ===>). a ===> b.",
    ],
)
def test_other_clauses_are_read_and_named(extra):
    declarations = ":- module(m, [add/3]). :- use_module(library(lists)). :- dynamic a/1, b/2.\n"
    text = f"{declarations}{ADDITION}{extra}"
    result = run_cover(text, ADDITION_AXIOMS, "add(s(0),0,s(0))")
    assert result.ok and result.unused[0].startswith("line 4: ")
    assert parse_program(format_program(parse_program(text))) == parse_program(text)


@pytest.mark.parametrize(
    ("sugared", "canonical"),
    [
        ("[a,b|T]", "'[|]'(a,'[|]'(b,T))"),
        ("a-b-c*d", "'-'('-'(a,b),'*'(c,d))"),
        ("2*10/4", "'/'('*'(2,10),4)"),
        ("a- -1, - a, 3-1", "'-'(a,-1), '-'(a), '-'(3,1)"),
        ("0'a, 0b11, 16'ff, 1 000, 2/4", "97, 3, 255, 1000, 1/2"),
        ("table, -, (a:-b,c), {a}", "'table', '-', ':-'(a,','(b,c)), '{}'(a)"),
        (r"\+ (a,b), \+(a,b)", r"'\\+'(','(a,b)), '\\+'(a,b)"),
    ],
)
def test_syntax(sugared, canonical):
    assert parse_program(f"p({sugared}).") == parse_program(f"p({canonical}).")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.\n:- assertz(b).", "test.pl:2: a directive is not allowed to run assertz/1"),
        ("p(X) => q(X).", "(=>) is not supported"),
        ("p(X) :- X = _{a:1}.", "dicts are not supported"),
        ("p(X,Y) :- Y = X.key.", "dicts are not supported"),
        ("a.\np('\\q').", "test.pl:2: illegal escape"),
        ("p :- " + r"\+ " * 5000 + "q.", "nest deeper than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_unsupported_syntax_is_named(text, message):
    with pytest.raises(InputError) as raised:
        parse_program(text)
    assert message in str(raised.value)


def test_a_clause_with_an_unsupported_built_in_is_named():
    result = run_cover("p :- findall(X,q(X),_), a =.. b.", "cnf(a,axiom,p).", "p")
    assert result.status == "failed" and "not supported: findall/3, =../2" in result.unused[0]


@in_both_runners
@pytest.mark.parametrize(
    ("succeeding", "failing"),
    [
        ("var(_), nonvar(f(_)), ground(f(a))", "ground(f(_))"),
        ("atomic(1), atom(a), compound([a]), callable(f(a))", "atom(1)"),
        ("number(1.5), integer(-3), float(0.5), is_list([a])", "is_list([a|_])"),
        (r"X == X, X \== _, a \= b, X \= f(X)", "X = f(X)"),
        ("9 @< 10, 10 @< a, a @< 'b c', z @< f(a), g(a) @< f(a,a), _ @< 0", "f(b,a) @< f(a,b)"),
        ("f(X,b) @> f(X,a), X @=< X, b @>= b", "( X @< Y ; Y @< X )"),
        (r"X is 7 mod 4 + 2*3, X == 9, 7/2 =:= 3.5, 1 =\= 2, 2 =< 2, 3 > -3", "2 >= 3"),
        ("X is 2**70, X > 2**69", "( _ < 1 ; a < 1 ; _ is 1/0 ; _ is 9**(9**9) )"),
        ("subsumes_term(f(_), f(a)), forall(item(X), atom(X))", "false"),
        (r"\+ item(c), \+ \+ item(X), var(X), not(fail)", r"\+ item(b)"),
        (r"\+ (item(X), !, X == b)", "( item(X) -> X == b ; true )"),
        ("( X = a ; X = b ), X == b", "( X = a, ! ; X = b ), X == b"),
        ("( !, fail -> fail ; true ), once(item(X)), X == a", "( fail -> true )"),
    ],
)
def test_tests_mean_the_same_in_both_runners(header, succeeding, failing):
    statuses = [
        run_cover(f"{header}p :- {body}. item(a). item(b).", "cnf(a,axiom,p).", "p").status
        for body in (succeeding, failing)
    ]
    assert statuses == ["proved", "failed"]


@in_both_runners
@pytest.mark.parametrize(
    ("body", "proved"),
    [
        ("q(X) ; r(X)", "ab"),
        ("!, ( q(X) ; r(X) )", "ab"),
        ("( q(X) -> true ; r(X) )", "ab"),
        ("( first(X) -> q(X) ; r(X) )", "ab"),
        ("( ( q(X) ; r(X) ) -> true )", "ab"),
        ("( true ; r(X) )", "b"),
        ("( X = a ; X = c )", "a"),
        (r"\+ \+ q(X)", ""),
        (r"\+ first(X), ( q(X) ; r(X) )", "b"),
        ("( first(X) -> true ; r(X) )", "b"),
    ],
)
def test_only_paths_that_follow_prove(header, body, proved):
    text = f"{header}p(X) :- {body}. q(a). r(b). first(a). first(c)."
    axioms = EITHER.replace("cnf(a,axiom,q(a)).", "cnf(a,axiom,q(a)). cnf(n,axiom,~p(c)).")
    assert "".join(c for c in "abc" if run_cover(text, axioms, f"p({c})").ok) == proved


@in_both_runners
def test_unification_in_a_body(header):
    text = f"{header}add(X,Y,Z) :- ( X = 0 -> Y = Z ; X = s(A), add(A,Y,C), Z = s(C) )."
    assert run_cover(text, ADDITION_AXIOMS, "add(s(s(0)),0,s(s(0)))").ok
    assert run_cover(text, ADDITION_AXIOMS, "add(s(s(0)),0,s(0))").status == "failed"
    stated = parse_problem(
        f"{ADDITION_AXIOMS} fof(c,conjecture,add({'s(' * 40}0{')' * 40},0,{'s(' * 40}0{')' * 40}))."
    )
    assert prove(stated, tactic=parse_program(text), step_limit=50_000)[0].ok


def test_a_defined_name_is_not_a_built_in():
    axioms = (
        "cnf(a,axiom,atom(f(a))). cnf(b,axiom,~atom(X) | X != b | p(X)). cnf(c,axiom,f(a) = b)."
    )
    assert run_cover("p(X) :- atom(X), X = b. atom(f(a)). eq(f(a),b).", axioms, "p(f(a))").ok


@in_both_runners
def test_many_disjunctions_stay_within_the_limits(header):
    refused = run_cover(f"{header}p(X) :- {'( q(X) ; r(X) ), ' * 50}true.", EITHER, "p(a)")
    assert "more than 256 paths" in refused.unused[0]
    tests = f"{header}p(X) :- q(X), {'( true ; X == a ), ' * 50}"
    assert run_cover(f"{tests}true. q(a).", EITHER, "p(a)").ok
    assert run_cover(f"{tests}fail. q(a).", EITHER, "p(a)", 1000).status == "out_of_budget"


@pytest.mark.parametrize(
    ("rules", "terminates", "well_moded"),
    [
        (r"p(s(X)) :- \+ p(X).", True, True),
        (r"p(X) :- \+ p(s(X)).", False, True),
        ("p(s(X)) :- ( X == a -> true ; p(s(X)) ).", False, True),
        ("p(s(X)) :- Y = s(s(X)), p(Y).", False, True),
        ("p(X) :- Y is X + 1, p(Y).", False, True),
        ("p(X) :- ( var(X) ; true ), p(X).", False, True),
        (r"p(X) :- \+ var(X), p(X).", False, True),
        (r"p(X) :- \+ same(Y,f(Y)). same(X,X).", False, False),
        (r"p(X) :- \+ \+ q(Y), same(Y,f(Y)). same(X,X). q(a).", False, False),
        ("p(X) :- ( Y = a ; true ), same(Y,f(Y)). same(X,X).", False, False),
        ("p(X) :- ( Y = a ; Y = X ), same(Y,f(Y)). same(X,X).", True, True),
    ],
)
def test_guarantees_look_inside_control_goals(rules, terminates, well_moded):
    holding = compute_guarantees(parse_program(f"%@ terminates([size(p(X),[0])]).\n{rules}"))
    assert (holding.terminates, holding.well_moded) == (terminates, well_moded)


_tests = st.sampled_from(sorted(TESTS)).flatmap(
    lambda key: st.tuples(*[terms] * key[1]).map(lambda args: make_test(key[0], *args))
)
_calls = st.builds(make_equation, terms, terms, st.booleans()) | st.builds(
    lambda sign, name, arg: Literal(sign, App(name, (arg,))),
    st.booleans(),
    st.sampled_from(["p", "ground", "not", "'\\\\+'"]),
    terms,
)


def _build_control_goals(goals):
    bodies = st.lists(goals, max_size=2).map(tuple)
    branches = st.lists(st.builds(Branch, bodies, st.none() | bodies), min_size=2, max_size=3)
    if_then = st.builds(Branch, bodies, bodies).map(lambda branch: [branch])
    return bodies.map(make_negation) | (branches | if_then).map(make_disjunction)


@given(
    _calls,
    st.lists(
        st.recursive(_tests | _calls | st.just(CUT), _build_control_goals, max_leaves=6), max_size=2
    ),
)
def test_control_goals_round_trip(head, body):
    written = Program((ProgramClause(Rule(head, body)),))
    assert parse_program(format_program(written)) == written


@in_both_runners
def test_a_predicate_of_arity_1100(header):
    variables, constants = (",".join(f"{x}{n}" for n in range(1100)) for x in "Xc")
    text = f"{header}p({variables}) :- q({variables}). q({constants})."
    axioms = f"cnf(a,axiom,p({variables}) | ~q({variables})). cnf(b,axiom,q({constants}))."
    assert run_cover(text, axioms, f"p({constants})").ok
