"""plCoP's and leanCoP's output for symbols that are operators or reserved names in Prolog."""

import pytest
from corpora import read_connect_trace

from ilp_tactics import check, read_traces
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.formats.sources import Source

ATOMS = [
    ("table a", "table(a)"),
    ("dynamic", "dynamic"),
    ("all a", "all(a)"),
    ("a<b", "'<'(a,b)"),
    ("a=>b", "'=>'(a,b)"),
    ("a&b", "'&'(a,b)"),
    ("p(a^b,a-b-c)", "p('^'(a,b),'-'('-'(a,b),c))"),
    ("p((table a),<)", "p(table(a),'<')"),
]


def list_clauses(trace):
    """Return the clauses of `trace`, after a check of its stored form."""
    assert check(Source("stored", format_trace(trace).decode()))[0].status == "valid"
    return [clause.format() for clause in trace.clauses]


@pytest.mark.parametrize(("printed", "expected"), ATOMS)
def test_operators_in_plcop(printed, expected):
    text = f"""init.
        extension. neg(hashMark). neg(hashMark):- {printed}, q.
        extension. {printed}. {printed}:- q.
        extension. q. q.
        extension. q. q."""
    (trace,) = read_traces(Source("t", text))
    assert list_clauses(trace) == [f"~{expected} | ~q", f"{expected} | ~q", "q"]


@pytest.mark.parametrize(
    ("printed", "expected"), [*ATOMS, ("neg(a)", "neg(a)"), ("p(-a)", "p('-'(a))")]
)
def test_operators_in_leancop(printed, expected):
    clauses = [f"[{printed}]", f"[- ({printed})]"]
    trace = read_connect_trace(clauses, [("1", clauses[0], 1), ("1.1", clauses[1], 2)])
    assert list_clauses(trace) == [f"~{expected}", expected]


def test_a_predicate_named_neg_in_plcop():
    text = """init.
        extension. neg(hashMark). neg(hashMark):- neg(m), neg(neg(z)).
        extension. neg(m). neg(A):- neg(pos(A)).
        extension. neg(pos(m)). neg(pos(m)).
        extension. neg(neg(z)). A:- zero(A).
        extension. zero(z). zero(z)."""
    (trace,) = read_traces(Source("t", text))
    assert list_clauses(trace) == [
        "~neg(m) | neg(z)",
        "neg(A) | pos(A)",
        "~pos(m)",
        "~neg(A) | ~zero(A)",
        "zero(z)",
    ]
