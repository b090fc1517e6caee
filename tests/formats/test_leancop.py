import pytest
from corpora import format_connect_proof, read_connect_trace
from hypothesis import given, settings
from hypothesis import strategies as st

from ilp_tactics import check, read_traces
from ilp_tactics.formats.leancop.terms import TermReader, convert_skolem_terms
from ilp_tactics.formats.prolog.parser import parse_printed_term
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError
from ilp_tactics.logic.clauses import Role
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.proofs.replay import iter_selected_goals
from ilp_tactics.proofs.traces import Lemma, Reduction

CONNECT = """
wet.p is a Theorem
Start of proof for wet.p
------------------------------------------------------
Proof for the following clauses:
 (1)  [wet(_G1), wet(_G1)]
 (2)  [outside(_G2), -wet(_G2), -dry(_G2)]
 (3)  [-outside(7^[])]
 (4)  [dry(_G3), -wet(_G3)]
 (5)  [- (_G4='Rain')]

Connection Proof:
-----------------
1  [wet(7^[]), wet(7^[])]   (1)  substitution:[[_G1], [7^[]]]
1.1  [-wet(7^[]), outside(7^[]), -dry(7^[])]   (2)  substitution:[[_G2], [7^[]]]
1.1.1  [-outside(7^[])]   (3)
1.1.2  [dry(7^[]), -wet(7^[])]   (4)  substitution:[[_G3], [7^[]]]
1.1.2.1  [wet(7^[])]   (reduction:1)
1.2  [-wet(7^[])]   (lemmata:1)
------------------------------------------------------
End of proof for wet.p
"""

QUOTED_CONNECT = """
'wet.p'' is a ''Theorem'
'Start of proof'' for ''wet.p'
'Proof for the following clauses:'
' ('1')  '[wet(_1),wet(_1)]
' ('2')  '[outside(_2),-wet(_2),-dry(_2)]
' ('3')  '[-outside(7^[])]
' ('4')  '[dry(_3),-wet(_3)]
' ('5')  '[- (_4='Rain')]

'Connection Proof:'
1'  '[wet(7^[]),wet(7^[])]'   ('1')  ''substitution:'[[_1],[7^[]]]
1'.'1'  '[-wet(7^[]),outside(7^[]),-dry(7^[])]'   ('2')  ''substitution:'[[_2],[7^[]]]
1'.'1'.'1'  '[-outside(7^[])]'   ('3')  '
1'.'1'.'2'  '[dry(7^[]),-wet(7^[])]'   ('4')  ''substitution:'[[_3],[7^[]]]
1'.'1'.'2'.'1'  '[wet(7^[])]'   (''reduction:'1')  '
1'.'2'  '[-wet(7^[])]'   (''lemmata:'1')  '
'End of proof'' for ''wet.p'
"""

READABLE = """
'Start of proof'' for ''wet.p'
'Translation into (disjunctive) clausal form:'
' ('1')  '[wet(_1),wet(_1)]
' ('2')  '[outside(_2),-wet(_2),-dry(_2)]
' ('3')  '[-outside(7^[])]
' ('4')  '[dry(_3),-wet(_3)]
' ('5')  '[- (_4='Rain')]

' Then clause ('1')'' under the substitution '[[_1],[7^[]]]
' is false if at least one of the following is false:'
' '[wet(7^[]),wet(7^[])]
1' Assume 'wet(7^[])' is ''false.'
' '' Then clause ('2')'' under the substitution '[[_2],[7^[]]]
' '' is false if at least one of the following is false:'
' '' '[outside(7^[]),-dry(7^[])]
1'.'1' Assume 'outside(7^[])' is ''false.'
' '' '' Then clause ('3')'' is true.'
1'.'2' Assume '-dry(7^[])' is ''false.'
' '' '' Then clause ('4')'' under the substitution '[[_3],[7^[]]]
' '' '' is false if at least one of the following is false:'
' '' '' '[-wet(7^[])]
1'.'2'.'1' Assume '-wet(7^[])' is ''false.'
' '' '' '' This is a contradiction to assumption '1'.'
2' Assume 'wet(7^[])' is ''false.'
' '' This assumption has been refuted in '1'.'
'End of proof'' for ''wet.p'
"""

LEANTPTP = """
fof(wet, conjecture, ? [_1] : wet(_1), file('wet.p', wet)).

cnf(1, plain, [wet(_1), wet(_1)], clausify(wet)).
cnf(2, plain, [outside(_2), -(wet(_2)), -(dry(_2))], clausify('wet or dry')).
cnf(3, plain, [-(outside(7 ^ []))], clausify(somebody)).
cnf(4, plain, [dry(_3), -(wet(_3))], clausify(odd)).
cnf(5, plain, [-(_4 = 'Rain')], theory(equality)).

cnf('1',plain,[wet(7 ^ []), wet(7 ^ [])],start(1,bind([[_1], [7 ^ []]]))).
cnf('1.1',plain,[-(wet(7 ^ [])), outside(7 ^ []), -(dry(7 ^ []))],extension(2,bind([[_2],[7^[]]]))).
cnf('1.1.1',plain,[-(outside(7 ^ []))],extension(3)).
cnf('1.1.2',plain,[dry(7 ^ []), -(wet(7 ^ []))],extension(4,bind([[_3], [7 ^ []]]))).
cnf('1.1.2.1',plain,[wet(7 ^ [])],reduction('1')).
cnf('1.2',plain,[-(wet(7 ^ []))],lemmata('1')).
"""


def add_comment_marks(text):
    return "%---\n% File : leanCoP---2.2\n" + "".join(f"% {line}\n" for line in text.split("\n"))


LAYOUTS = {
    "connect": CONNECT,
    "quoted connect": QUOTED_CONNECT,
    "readable": READABLE,
    "unquoted readable": READABLE.replace("'", "").replace("Rain", "'Rain'"),
    "leantptp": LEANTPTP,
    "leantptp in TSTP": add_comment_marks(LEANTPTP),
    "connect in TSTP": add_comment_marks(CONNECT),
    "connect in a log": f"Warning: it's 12:00 [job 7]\n{CONNECT}\n1.5 [s] (0) elapsed\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_layout_gives_the_goals_as_they_were_selected(layout, newline, tmp_path):
    path = tmp_path / "proof"
    path.write_text(LAYOUTS[layout], encoding="utf-8-sig", newline=newline)
    (trace,) = read_traces(path)
    shorten = make_skolem_abbreviator()
    goals = [shorten(str(goal)) for goal, _ in iter_selected_goals(trace)]
    assert goals == ["wet(A)", "outside(A)", "~dry($sk1)", "~wet($sk1)", "wet($sk1)"]
    assert trace.steps[-2:] == (Reduction(1), Lemma(1))
    assert [str(clause) for clause in trace.unused] == ["A = 'Rain'"]
    assert check(path)[0].status == "valid"


def test_leantptp_gives_names_and_roles():
    (trace,) = read_traces(Source("proof", LEANTPTP))
    assert [clause.name for clause in trace.clauses] == ["wet", "wet or dry", "somebody", "odd"]
    assert [clause.role for clause in trace.clauses[:2]] == [Role.GOAL, Role.AXIOM]


@pytest.mark.parametrize("text", [CONNECT, READABLE, LEANTPTP])
def test_proofs_do_not_share_skolem_symbols(text):
    traces = read_traces([Source("log", text * 2), Source("other", text)])
    assert len({trace.clauses[2] for trace in traces}) == 3


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("1.1.1  [-outside(7^[])]   (3)\n", "", "invalid", "line 16: step 1.1.1 is expected"),
        ("1.2  [-wet(7^[])]   (lemmata:1)\n", "", "invalid", "ends before its step 1.2"),
        ("1.1.1  [-outside(7^[])]", "1.1.1  [-outside(8^[])]", "invalid", "does not connect"),
        ("(3)  [-outside(7^[])]", "(3)  [-outside(8^[])]", "invalid", "not have this instance"),
        (" (3)  [-outside(7^[])]\n", "", "invalid", "clause 3 is not printed"),
        ("[-outside(7^[])]   (3)", "[-outside(7^[])]   (lemmata:1)", "invalid", "neither the path"),
        ("[dry(_G3), -wet(_G3)]", "[dry(_G3), -wet(_G3]", "error", "proof:9: syntax error"),
        ("[dry(_G3), -wet(_G3)]", "[dry(_G3), _G3]", "error", "proof:9: a literal is expected"),
    ],
)
def test_a_damaged_proof_is_named_with_its_cause(old, new, status, message):
    assert old in CONNECT
    (result,) = check(Source("proof", CONNECT.replace(old, new)))
    assert result.status == status
    assert message in result.message


def test_no_beginning_of_a_proof_is_valid():
    lines = CONNECT.split("\n")
    for length in range(3, lines.index("1.2  [-wet(7^[])]   (lemmata:1)") + 1):
        (result,) = check(Source("proof", "\n".join(lines[:length])))
        assert result.status in ("invalid", "error")
        assert "fault" not in result.message


@pytest.mark.parametrize(
    "text",
    [
        "\nwet.p is a Non-Theorem\n",
        "'wet.p'' is ''Satisfiable'",
        "Timeout\n",
        add_comment_marks(""),
    ],
)
def test_a_failed_search_holds_no_proof(text):
    assert check(Source("log", text))[0].status == "no_proof"


def test_the_compact_layout_says_what_to_ask_for():
    text = "Start of proof for p\nCompact Proof:\n---\n[[#,p],[[-p]]]\nEnd of proof for p\n"
    (result,) = check(Source("proof", text))
    assert result.status == "error"
    assert "compact" in result.message
    assert "PROOF_LAYOUT=connect" in result.message


def test_axioms_of_equality_need_not_be_printed():
    steps = [("1", "[a=b]", 1), ("1.1", "[- (a=b), b=a]", 9), ("1.1.1", "[- (b=a)]", 2)]
    assert read_connect_trace(["[a=b]", "[- (b=a)]"], steps).steps[1].clause.name == "symmetry"


def test_subgoals_keep_their_printed_order():
    steps = [("1", "[p]", 1), ("1.1", "[-p, r, q]", 2), ("1.1.1", "[-r]", 4), ("1.1.2", "[-q]", 3)]
    trace = read_connect_trace(["[p]", "[q, -p, r]", "[-q]", "[-r]"], steps)
    assert [str(goal) for goal, _ in iter_selected_goals(trace)] == ["p", "r", "q"]


def test_variables_may_be_renamed_between_lines():
    source = format_connect_proof(
        ["[p(_1)]", "[-p(_2)]"], [("1", "[p(_G7)]", 1), ("1.1", "[-p(_G9)]", 2)]
    )
    assert check(source)[0].ok


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("[-1^[_1], - 1^[_1], -(1 ^ [_1])]", "$sk1(A) | $sk1(A) | $sk1(A)"),
        ("[p(not _1, a mod b), -(once q)]", "~p(not(A),mod(a,b)) | once(q)"),
        ("[p('a, b', 'X', -1), 'q'(X)]", "~p('a, b','X',-1) | ~q(A)"),
        (f"[p({'s(' * 5000}_1{')' * 5000})]", "~p(s^5000(A))"),
    ],
    ids=["negated Skolem atoms", "words as operators", "quotes", "deep"],
)
def test_terms_as_prolog_prints_them(text, clause):
    assert make_skolem_abbreviator()(str(TermReader("0").parse_clause(text))) == clause


TEXTS = st.recursive(
    st.sampled_from(["a", "b1", "7", "3^[]", "'a b'", "-2", "a b", "", ")"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["f({},{})", "g({} , {})", "2 ^ [{}, {}]", "{}={}", "- ({}={})", "-{}"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS)
def test_the_fast_path_agrees_with_the_parser(text):
    def try_reading(read):
        try:
            return read(f"p({text})")
        except TokenError:
            return None

    fast = try_reading(lambda text: TermReader("0").parse_literals(f"[{text}]")[0].atom)
    assert fast is try_reading(lambda text: convert_skolem_terms(parse_printed_term(text, {}), "0"))
