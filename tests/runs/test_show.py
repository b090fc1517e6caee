import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from corpora import find_proof, make_problem, parse_program

from ilp_tactics import cover, show
from ilp_tactics.cli.main import run_cli
from ilp_tactics.formats.jsonl import format_trace
from ilp_tactics.formats.sources import Source
from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.equality import REFLEXIVITY, SYMMETRY
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.traces import Extension, Rewrite, Start, Trace
from tests.formats.test_leancop import CONNECT

WET = Source("wet.out", CONNECT)


def require_tool(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not on PATH")


def build_deep_proof(depth):
    """Each step branches, and the deep branch is the first."""
    stated = make_problem(
        "![X]: ((n(X) & t) => n(s(X)))", "n(o)", "t", goal=f"n({'s(' * depth}o{')' * depth})"
    )
    return cover(parse_program("n(s(X)) :- n(X), t.\nn(o).\nt."), stated, with_proofs=True)[0].trace


def test_a_tree():
    assert show(WET).split("\n\n")[2].splitlines() == [
        "0  start with c1",
        "1  |- wet($sk1)   [by c2]",
        "2  |  |- outside($sk1)   [by c3]",
        "3  |  `- ~dry($sk1)   [by c4]",
        "4  |     ~wet($sk1)   [contradicts goal 1]",
        "5  `- wet($sk1)   [proved as goal 1]",
    ]


def test_a_chain_reads_from_the_left_side_to_the_right():
    a, b, c, d = map(App, "abcd")
    ab, cb, dc = (Clause([make_equation(*sides)]) for sides in [(a, b), (c, b), (d, c)])
    steps = (
        Start(Clause([~make_equation(a, d)])),
        Rewrite(dc, 0, False, (1,)),
        Extension(SYMMETRY, 0),
        Rewrite(ab, 0, False, (1,)),
        Rewrite(cb, 0, False, (0,)),
        Extension(REFLEXIVITY, 0),
    )
    chain = show(Trace("chain", steps)).split("\n\n")[2]
    assert chain.splitlines() == ["  a", "= b   [by c4]", "= c   [by c5]", "= d   [by c2]"]


@pytest.mark.parametrize("format", ["text", "dot", "tptp"])
def test_the_text_of_a_deep_proof_grows_linearly(format):
    short, long = (len(show(build_deep_proof(depth), format)) for depth in (700, 2100))
    assert long < 3.3 * short


def test_the_tableau_records_each_kind_of_step():
    lines = re.sub(r"'\$sk7_\w+'", "sk", show(WET, "tptp")).splitlines()
    assert (
        "cnf(t1,plain,~wet(sk) | ~wet(sk),inference(start,[status(thm),parent(0:0)],[c1]))."
        in lines
    )
    assert lines[-5:-1] == [
        "cnf(t8,plain,$false,inference(reduction,[status(thm),parent(t6:2)],[t6:2,t1:1])).",
        "cnf(l1,lemma,wet(sk),inference(lemma,[status(cth),parent(t1:1),below(0:0)],[t1:1])).",
        "cnf(t9,plain,wet(sk),inference(lemma_extension,[status(thm),parent(t1:2)],[l1:1])).",
        "cnf(t10,plain,$false,inference(connection,[status(thm),parent(t9:1)],[t9:1,t1:2])).",
    ]


@require_tool("eprover")
@pytest.mark.parametrize("depth", [0, 450])
def test_the_instances_in_a_tableau_are_contradictory_for_e(depth):
    lines = show(build_deep_proof(depth) if depth else WET, "tptp").splitlines()
    # E does not read the format's references to literals.
    kept = [x for x in lines if re.search(r"inference\((start|extension)|,definition,", x)]
    text = "\n".join(re.sub(r",inference\(.*", ").", line) for line in kept)
    command = ["eprover", "--auto", "--silent", "--cpu-limit=20"]
    verdict = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert "SZS status Unsatisfiable" in verdict.stdout


@require_tool("dot")
def test_graphviz_draws_names_as_they_are():
    symbol = r"""'"];&lt;<b>\\N'"""
    fact = Literal(True, App(symbol))
    trace = Trace('a"b\\', (Start(Clause([~fact])), Extension(Clause([fact]), 0)))
    drawn = subprocess.run(
        ["dot", "-Tsvg"], input=show(trace, "dot").encode(), capture_output=True, check=True
    )
    texts = [text.text for text in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]
    assert {'a"b\\', f"1: {symbol}"} <= set(texts)


def test_the_command(tmp_path, capsys):
    trace = find_proof(make_problem("p", goal="p"))
    files = {
        "proof": (format_trace(trace).decode(), 0, "start with c1"),
        "program": ("p(X) :- q(X). % why", 0, "p(A) :-\n    q(A)."),
        "open": (format_trace(Trace("open", trace.steps[:1])).decode(), 1, "is left open"),
        "empty": ("", 1, "holds no proof"),
        "problem": ("fof(a, axiom, p).", 0, "fof(a, axiom, p)."),
    }
    for name, (text, status, printed) in files.items():
        (tmp_path / name).write_text(text)
        assert run_cli(["show", str(tmp_path / name)]) == status
        assert printed in capsys.readouterr()[status > 0]
    assert run_cli(["show", str(tmp_path / "program"), "--format", "dot"]) == 2
    assert run_cli(["show", str(tmp_path / "proof"), "--format", "pdf"]) == 2
