from dataclasses import replace

import pytest
from proving_problems import make_problem

from ilp_tactics import IlpTacticsError, prove, show
from ilp_tactics.guidance.lemmas import LemmaLibrary
from ilp_tactics.guidance.round_files import read_lemmas, write_lemmas
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import DerivedClause, Extension
from ilp_tactics.runs.training.lemma_mining import build_lemma_library
from ilp_tactics.runs.training.models import Model

CHAIN = "".join(f"fof(step{n}, axiom, ![X]: (p{n}(X) => p{n + 1}(X)))." for n in range(40))
BASE = "fof(base, axiom, ![X]: p0(f(X)))."
OTHER_BASE = "fof(source, axiom, ![X]: q(f(X))). fof(link, axiom, ![X]: (q(X) => p0(X)))."


def mine_lemmas(*problems):
    return build_lemma_library([(problem, prove(problem)[0].trace) for problem in problems])


@pytest.fixture(scope="module")
def library():
    return mine_lemmas(
        make_problem("p39(f(a))", BASE + CHAIN), make_problem("p0(f(a))", OTHER_BASE)
    )


def list_active(library, problem):
    return [str(clause) for clause in library.activate(problem).ranked]


def test_a_generalized_theorem_shortens_a_search_and_is_in_its_proof(library):
    problem = make_problem("p40(f(b))", BASE + CHAIN)
    plain, helped = (
        prove(problem, model=model, step_limit=100)[0] for model in (None, Model(lemmas=library))
    )
    assert (plain.ok, helped.szs) == (False, "Theorem")
    assert set(verify_proof(helped.trace, problem).trace.clauses) <= set(problem.matrix)


def test_a_lemma_of_one_theory_activates_those_of_another(library):
    assert list_active(library, make_problem("p39(f(b))", OTHER_BASE + CHAIN))[0] == "p39(f(A))"


def test_a_lemma_is_inactive_without_its_axioms(library):
    problem = make_problem("p39(f(b))", CHAIN)
    assert "p39(f(A))" not in list_active(library, problem)
    assert prove(problem, model=Model(lemmas=library))[0].szs == "CounterSatisfiable"


def test_a_consequence_of_the_negated_conjecture_is_no_lemma():
    library = mine_lemmas(make_problem("p0(a) => p30(a)", CHAIN))
    problem = make_problem("p30(a)", CHAIN)
    assert prove(problem, model=Model(lemmas=library))[0].szs == "CounterSatisfiable"


def test_the_kernel_rejects_a_lemma_with_a_wrong_proof():
    problem = make_problem("q(a)", BASE)
    (claim,) = make_problem("r", "fof(claim, axiom, q(a)).").axioms
    wrong = LemmaLibrary((DerivedClause(claim, (Extension(problem.axioms[0], 0),)),), (claim,))
    result = prove(problem, model=Model(lemmas=wrong))[0]
    assert (result.szs, result.trace) == ("Error", None)


def test_a_model_exports_only_the_lemmas_that_verify_on_the_problem(library):
    problem = make_problem("p40(f(b))", BASE + CHAIN)
    (claim,) = make_problem("r", "fof(claim, axiom, q(a)).").axioms
    wrong = DerivedClause(claim, (Extension(problem.axioms[0], 0),))
    model = Model(lemmas=LemmaLibrary((*library.entries, wrong), (claim, *library.ranked)))
    exported = show(model, "lemmas", problem=problem)
    assert "axiom, p39(f(A)))." in exported
    assert "q(a)" not in exported
    assert "p39(f" not in show(model, "lemmas", problem=make_problem("p40(f(b))", CHAIN))
    with pytest.raises(IlpTacticsError, match="--problem"):
        show(model, "lemmas")


def test_a_model_is_shown_with_the_provers_that_use_each_part(library):
    lines = show(Model(lemmas=library, excluded=(("auto", "lemmas"),))).splitlines()
    assert f"lemmas: {len(library.ranked)} clauses; used by --prover eprover" in lines
    assert "guide: none" in lines


def test_a_file_keeps_each_derivation_of_a_clause(library, tmp_path):
    second = mine_lemmas(make_problem("p39(f(a))", OTHER_BASE + CHAIN))
    both = replace(library, entries=library.entries + second.entries)
    write_lemmas(tmp_path, both)
    assert read_lemmas(tmp_path) == both
