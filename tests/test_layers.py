"""The import graph follows the order of the layers, and the checker is independent of search."""

import ast
from pathlib import Path

import networkx
import pytest

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.checker import verify_tableau
from ilp_tactics.proofs.traces import EMPTY_CLAUSE, Extension, Start

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("errors", "limits", "extras", "notebooks", "logic", "proofs", "tactics", "formats", "files"),
    *("engine", "learning", "guidance", "search", "parallel", "report", "runs", "cli"),
]


def build_import_graph():
    """An edge leads from each module of the package to each module that it imports."""
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "ilp_tactics").rglob("*.py")
    }
    graph = networkx.DiGraph()
    graph.add_nodes_from(files)
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph.add_edges_from((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    submodule = f"{node.module}.{alias.name}"
                    graph.add_edge(module, submodule if submodule in files else node.module)
    return graph


IMPORTS = build_import_graph()
LAYER_OF = {name: name.split(".")[1] for name in IMPORTS if name.startswith("ilp_tactics.")}


def test_every_module_is_in_a_layer():
    assert set(LAYER_OF.values()) == {*LAYERS, "__main__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :]
    assert not [
        (module, imported)
        for module, imported in IMPORTS.edges
        if LAYER_OF.get(module) == layer and LAYER_OF.get(imported) in later
    ]


def test_only_the_engine_imports_janus():
    assert {LAYER_OF[module] for module in IMPORTS.predecessors("janus_swi")} == {"engine"}


def test_the_checker_imports_neither_unification_nor_replay():
    checker = "ilp_tactics.proofs.checker"
    assert "ilp_tactics.logic.unification" not in IMPORTS[checker]
    assert not networkx.has_path(IMPORTS, checker, "ilp_tactics.proofs.replay")


def test_the_checker_rejects_literals_that_unify_but_are_not_equal():
    steps = (Start(Clause(parse_literals("~p(a)"))), Extension(Clause(parse_literals("p(X)")), 0))
    verify_tableau(EMPTY_CLAUSE, steps, [(), (App("a"),)])
    with pytest.raises(InvalidProofError, match="step 1"):
        verify_tableau(EMPTY_CLAUSE, steps, [(), (0,)])
