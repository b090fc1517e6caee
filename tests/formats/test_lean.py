"""The text of the Lean export. These tests do not need Lean."""

import re
from dataclasses import replace

import pytest
from corpora import find_proof, make_problem
from hypothesis import given
from hypothesis import strategies as st
from inductive_problems import POLYMORPHIC, read_script
from lean_checking import export_traces
from lean_samples import build_chain_trace, build_doubling_trace, derive_every_clause
from lemma_samples import TRACE
from samples import parse_problem

from ilp_tactics import prove, show
from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.lean.names import KEYWORDS, NameTable
from ilp_tactics.formats.lean.syntax import compute_operand_path, nest_operands
from ilp_tactics.logic.text import quote_name


def get_statement(text):
    """Return the lines of the last theorem, without its proof."""
    statement = text.rpartition("theorem statement\n")[2].partition(" :=\n")[0]
    return [line.strip() for line in statement.splitlines()]


def test_the_statement_has_every_formula_of_the_problem():
    problem = parse_problem("""
        fof(serial, axiom, ![X]: ?[Y]: r(X,Y)).
        fof(unused, axiom, (q <=> ~(a = b | $false)) & ("x" != "y")).
        cnf(symmetric, axiom, ~r(X,Y) | r(Y,X)).
        fof(first, conjecture, ?[X]: r(X,a)).
        fof(second, conjecture, $true).
    """)
    assert get_statement(export_traces(find_proof(problem))) == [
        "(U : Type) [Nonempty U]",
        "(r : U → U → Prop)",
        "(q : Prop)",
        *(f"({name} : U)" for name in "abxy"),
        "(serial : ∀ (X0 : U), ∃ (X1 : U), r X0 X1)",
        "(unused : (q ↔ (¬(a = b ∨ False))) ∧ x ≠ y)",  # noqa: RUF001
        "(symmetric : ∀ (X0 : U) (X1 : U), r X0 X1 → r X1 X0)",
        "(distinct_objects : _root_.List.Nodup [x, y])",
        ": (∃ (X0 : U), r X0 a) ∧ True",
    ]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(p => q) => r", "(p → q) → r"),
        ("p => (q => r)", "p → (q → r)"),
        ("(![X]: s(X)) => p", "(∀ (X0 : U), s X0) → p"),
        ("![X]: ((?[Y]: s(Y)) => p)", "∀ (X0 : U), (∃ (X1 : U), s X1) → p"),
        ("![X]: (s(X) => p)", "∀ (X0 : U), s X0 → p"),
        ("~(?[X]: s(X)) & ~(p <=> q)", "(¬(∃ (X0 : U), s X0)) ∧ (¬(p ↔ q))"),
    ],
)
def test_parentheses_keep_the_structure_of_a_formula(formula, expected):
    assert f"(a1 : {expected})" in get_statement(export_traces(derive_every_clause(formula)))


def test_a_trace_without_a_statement_states_its_clauses():
    assert get_statement(export_traces(replace(TRACE, statement=None)))[-3:] == [
        "(goal : ¬p (f (f (f (f a)))))",
        "(base : p a)",
        ": False",
    ]


def test_datatypes_are_inductive_types_and_selectors_are_parameters():
    claim = "(forall ((x a)) (distinct (_ empty a) (more x (_ empty a))))"
    problem = read_script(f"{POLYMORPHIC}(prove (par (a) {claim}))")
    text = export_traces(prove(problem)[0].trace)
    assert "inductive Seq_a (a : Type) : Type where\n  | empty_a : Seq_a a\n" in text
    assert "-- Seq_a is \"'Seq<a>'\"\n" in text
    assert get_statement(text)[:2] == ["(a : Type) [Nonempty a]", "(first_a : Seq_a a → a)"]
    assert "first_a (@Seq_a.more_a a X0 X1) = X0" in text


def test_show_writes_one_namespace_for_each_proof(cli, write, tmp_path):
    write("problem.p", "fof(a, axiom, p). fof(b, conjecture, p).")
    cli("prove", "problem.p", "--traces", "traces")
    (trace,) = (tmp_path / "traces").iterdir()
    assert get_statement(cli("show", trace, "--format", "lean").stdout)[-2:] == ["(a : p)", ": p"]
    namespaces = re.findall(r"^namespace (.*)", export_traces(TRACE, TRACE), re.MULTILINE)
    assert namespaces == ["Logic", "Problem1", "Problem2"]


def test_a_wrong_proof_is_not_exported():
    with pytest.raises(InvalidProofError):
        show(replace(TRACE, steps=TRACE.steps[:-1]), "lean")


def test_names_do_not_become_code():
    code = "x» : False) -/ :=\rsorry\n#exit"
    problem = make_problem(f"p({quote_name(code).replace('\\n', ' ')})", goal="?[X]: p(X)")
    formulas = tuple([replace(formula, name=code) for formula in problem.formulas])
    trace = replace(find_proof(problem), name=code, statement=replace(problem, formulas=formulas))
    lines = [line for line in export_traces(trace).splitlines() if not line.startswith("-- ")]
    assert not re.search(r"»|#|-/|\b(sorry|axiom|import|native_decide)\b", "\n".join(lines))


@given(st.lists(st.text("aX1_' \\é\n", max_size=3) | st.sampled_from(KEYWORDS.split())))
def test_identifiers_are_distinct_and_are_no_keywords(symbols):
    table = NameTable()
    names = [table.create_identifier(quote_name(symbol)) for symbol in symbols]
    names += [table.generate_identifier("X") for _ in range(12)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) for name in names)
    assert not set(names) & set(KEYWORDS.split())


@pytest.mark.parametrize("count", [1, 2, 8, 9, 100])
def test_the_path_to_an_operand_follows_the_nesting(count):
    for index in range(count):
        tree = nest_operands(range(count), lambda left, right: {1: left, 2: right})
        for branch in compute_operand_path(count, index):
            tree = tree[branch]
        assert tree == index


def build_nested_trace(depth):
    formula = "".join(f"?[X]: (p{n}(X) & " for n in range(depth)) + "q" + ")" * depth
    return find_proof(make_problem(formula, goal="q"))


@pytest.mark.parametrize(
    ("build_trace", "size"),
    [
        (build_chain_trace, 3000),
        (build_doubling_trace, 100),
        (build_nested_trace, 100),
        (lambda n: derive_every_clause(" & ".join(f"p{i}" for i in range(n))), 300),
    ],
    ids=["deep", "shared", "nested quantifiers", "wide"],
)
def test_the_text_grows_linearly(build_trace, size):
    small, large = [len(export_traces(build_trace(n))) for n in (size, 4 * size)]
    assert 2 * small < large < 5 * small
