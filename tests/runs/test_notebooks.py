"""Rich display, and the example notebook."""

import os
from html import unescape
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import ilp_tactics
from ilp_tactics import Constant, Exists, Predicate, Source, Trace, Variable, make_problem
from ilp_tactics.parallel.results import Result, ResultList
from ilp_tactics.runs.display import MAX_LINES

ROOT = Path(__file__).parents[2]
MARKUP = "<b>&amp;</b>"


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tutorial.ipynb", as_version=4)
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    client.execute(env=os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONPATH": str(ROOT)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    problem, results, proof, program, covered = (output.data["text/html"] for output in outputs)
    assert "fof(append_nil, axiom" in problem
    assert "<table>" in results and "Result = cons(1,cons(0,nil))" in results
    assert "Proof of reverse 1" in proof
    assert "reverse(nil,nil)." in program
    assert "1 proved, 1 failed" in covered


def test_names_are_escaped():
    variable, predicate = Variable(MARKUP), Predicate(MARKUP)
    conjecture = Exists(variable, predicate(variable))
    problem = make_problem([predicate(Constant(MARKUP))], conjecture, MARKUP)
    results = ilp_tactics.prove(problem, step_limit=100)
    program = ilp_tactics.read_program(Source("program", f"'{MARKUP}'."))
    for subject in (problem, results, results[0], results[0].trace, program):
        page = subject._repr_html_()
        assert "<b>" not in page and MARKUP in unescape(page)


def test_a_long_list_is_truncated_and_a_wrong_proof_is_named():
    page = ResultList(Result(f"problem {n}", "failed") for n in range(500))._repr_html_()
    assert page.count("<tr>") == MAX_LINES + 1 and "500 failed" in page
    assert "Invalid proof" in Trace("empty", ())._repr_html_()
