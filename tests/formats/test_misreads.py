"""Inputs that a reader could take for something else, and valid inputs in unusual forms."""

import shutil
import subprocess

import pytest
from samples import parse_problem

from ilp_tactics import InputError, check, prove, read_problems, read_program, show
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.formats.sources import Source

DERIVATION = """fof(fact, axiom, wet, file('rain.p', fact)).
fof(goal, conjecture, cold, file('rain.p', goal)).
cnf(step, plain, ($false),
    inference(resolution, [status(thm)], [fact]), ['proof']).
"""
THEOREM = "fof(fact, axiom, wet).\nfof(goal, conjecture, wet).\n"
MARKERS = [
    "@ format(1)",
    "Start of proof",
    "Timeout",
    "rain.p is a Theorem",
    "cnf(1, plain, [wet], clausify(fact)).",
    "cnf(c, plain, $false, inference(resolution, [], [fact])).",
    "SZS status Theorem",
    "init.",
]


def get_szs(text):
    return prove(parse_problem(text), step_limit=100_000)[0].szs


@pytest.mark.parametrize(
    "text",
    [
        DERIVATION,
        f"# Proof found!\n# SZS output start CNFRefutation\n{DERIVATION}# It's done.\n",
        f"Refutation found. Thanks to all!\n{DERIVATION}% Termination reason: Refutation\n",
        DERIVATION.replace("($false)", "cold"),
        DERIVATION.replace("cnf(step, plain", "tff(step, axiom"),
        DERIVATION.replace("inference(resolution, [status(thm)], [fact])", "fact"),
    ],
)
def test_a_derivation_is_neither_proved_nor_valid(write, text):
    path = write("rain.s", text)
    for result in (*prove(path), *prove(write("a.p", "include('rain.s')."))):
        assert result.status == "error"
    assert "TSTP derivation" in prove(path)[0].message
    assert check(path)[0].status == ("error" if "tff" in text else "invalid")


def test_a_log_without_a_proof_is_no_problem(write):
    path = write("rain.s", "# Failure: Resource limit exceeded\n# SZS status ResourceOut\n")
    assert (prove(path)[0].status, check(path)[0].status) == ("error", "no_proof")


def test_source_annotations_alone_make_no_derivation():
    text = """fof(a, plain, p(x, y, z, inference(y)) | $false, file('inference(', a)).
        fof(b, conjecture, p(x, y, z, inference(y)), file('b.p', b), [inference(none)])."""
    assert get_szs(text) == "Theorem"


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("style", ["%{}\n", "/*\n{}\n*/\n"])
def test_a_comment_decides_no_format(style, marker):
    comment = style.format(marker)
    assert parse_problem(comment + THEOREM + comment) == parse_problem(THEOREM)
    if not marker.startswith("@"):
        assert len(read_program(Source("a.pl", f"{comment}wet.\n{comment}")).clauses) == 1


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("style", ["%{}\n", "#{}\n", "(*\n{}\n*)\n"])
@pytest.mark.parametrize("keyword", ["Theorem", "Lemma"])
def test_aimleap_comments_and_lemmas(style, marker, keyword):
    comment = style.format(marker)
    text = f"{comment}Axiom {comment}unit: e * x = x.\n{comment}{keyword} t: e * y = y.\n{comment}"
    assert parse_problem(text) == parse_problem("Axiom unit: e * x = x. Theorem t: e * y = y.")


@pytest.mark.parametrize("text", ["% nothing\n", "/* nothing */", "% Timeout\n"])
def test_a_file_of_only_comments_is_satisfiable(write, text):
    assert prove(write("a.p", text))[0].szs == "Satisfiable"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"fof(g,conjecture,'x\ny' = xny).", r"test.p:1: syntax error: \n is an illegal escape"),
        (r'fof(g,conjecture,"x\y" != "xy").', r"\y is an illegal escape"),
        (r"include('Axioms\set.ax').", r"\s is an illegal escape"),
        (
            "fof(rule,axiom,![Y]: p(Y)\n=> q(Y)).",
            "test.p:2: the variable Y is free in the formula rule",
        ),
        ("fof(g,conjecture,X = a).", "the variable X is free"),
        ("fof(a,axiom,Wet(a)).", "lower case, or in quotes as 'Wet'"),
        ("cnf(a,axiom,~Wet).", "lower case, or in quotes as 'Wet'"),
        ("fof(a,axiom,p(Twin(a))).", "lower case, or in quotes as 'Twin'"),
    ],
)
def test_likely_mistakes_are_refused(text, message):
    with pytest.raises(InputError) as raised:
        parse_problem(text)
    assert message in str(raised.value)


def test_legal_escapes_are_read():
    assert get_szs(r"""fof(g,conjecture,'\\t\'' = '\\t\'' & "\"\\" != "").""") == "Theorem"


@pytest.mark.parametrize(("selection", "expected"), [("1", "p"), ("'1'", "q"), ("'c'", "r")])
def test_an_integer_name_differs_from_a_quoted_one(write, selection, expected):
    write("f.ax", "fof(1,axiom,p). fof('1',axiom,q). fof(c,axiom,r).")
    (read,) = read_problems(write("a.p", f"include('f.ax',[{selection}])."))
    assert [clause.format() for clause in read.axioms] == [expected]


@pytest.mark.parametrize(
    ("axiom", "conjecture", "expected"),
    [
        ("$distinct(a,b,c)", "c != a", "Theorem"),
        ("a != b & b != c & a != c", "$distinct(a,b,c)", "Theorem"),
        ("~$distinct(a,b,c)", "a = b | a = c | b = c", "Theorem"),
        ("p <=> $distinct(a,f(a))", "p | a = f(a)", "Theorem"),
        ("![X]: $distinct(X,f(X))", "f(b) != b", "Theorem"),
        ("$true", "$distinct(a) & ~$distinct(a,b,a)", "Theorem"),
        ("$distinct(MANY)", "c3 != c38 & c21 != c20", "Theorem"),
        ("$distinct(MANY) & p", "c3 != c38 & c21 != c20", "Theorem"),
        ("$distinct(MANY) & p", "c3 != d", "GaveUp"),
        ("c3 = c38", "~$distinct(MANY)", "Theorem"),
        ("$distinct(MANY)", "c3 != d", "GaveUp"),
        ("a != b & b != c", "$distinct(a,b,c)", "GaveUp"),
    ],
)
def test_distinct_at_any_polarity(axiom, conjecture, expected):
    text = f"fof(a,axiom,{axiom}). fof(g,conjecture,{conjecture})."
    text = text.replace("MANY", ",".join(f"c{n}" for n in range(40)))
    (result,) = prove(parse_problem(text), step_limit=20_000 if expected == "Theorem" else 500)
    assert result.szs.replace("CounterSatisfiable", "GaveUp") == expected


@pytest.mark.parametrize(("context", "max_literals"), [("", 1100), ("p => ", 40_000)])
def test_distinct_of_many_constants_is_not_quadratic(context, max_literals):
    constants = ",".join(f"c{n}" for n in range(1000))
    axioms = parse_problem(f"fof(a,axiom,{context}$distinct({constants})).").axioms
    assert sum(len(clause.literals) for clause in axioms) < max_literals


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fof(a,axiom,p). fof(b,axiom,~p). fof(g,conjecture,q).", "ContradictoryAxioms"),
        ("fof(a,axiom,p). fof(g,conjecture,$true).", "Theorem"),
        ("cnf(a,axiom,p). cnf(b,axiom,~p). cnf(g,negated_conjecture,q).", "Unsatisfiable"),
    ],
)
def test_a_proof_without_the_conjecture_says_so(text, expected):
    assert get_szs(text) == expected


@pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")
def test_e_accepts_the_sources_of_a_tableau(write):
    text = "fof('the fact',axiom,p(a)). fof(2,axiom,a = b). fof(goal,conjecture,p(b))."
    (result,) = prove(write("it's é\n.p", text), prover="connection")
    tableau = show(result.trace, "tptp")
    assert r"it\'s \\xe9\\n.p','the fact'))." in tableau
    verdict = subprocess.run(["eprover", "-s"], input=tableau, capture_output=True, text=True)
    assert "SZS status Unsatisfiable" in verdict.stdout, verdict.stderr


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_a_label_over_16_kilobytes():
    name = "'" + "é&\\\\" * 10_000 + "x" * 20_000 + "'"
    (result,) = prove(parse_problem(THEOREM.replace("wet", name)))
    graph = show(Source("proof", format_trace(result.trace).decode()), "dot")
    drawn = subprocess.run(["dot", "-Tsvg"], input=graph, capture_output=True, text=True)
    assert (drawn.returncode, drawn.stderr, drawn.stdout.count("é")) == (0, "", 10_000)
