"""The witnesses of existential conjectures."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ilp_tactics
from ilp_tactics import Source, read_problems
from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import DerivedClause, Extension, Start, Trace
from ilp_tactics.search.answers import extract_answer
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.saturation import Saturation

ADDITION = """
fof(zero, axiom, ![Y]: add(o,Y,Y)).
fof(step, axiom, ![X,Y,Z]: (add(X,Y,Z) => add(s(X),Y,s(Z)))).
"""
QUESTION = f"{ADDITION} fof(q, question, ?[Sum]: ?[Rest]: (add(s(o),s(o),Sum) & add(Rest,o,Sum)))."
PROGRAM = "add(o,Y,Y).\nadd(s(X),Y,s(Z)) :- add(X,Y,Z).\n"
ANSWER = {"Sum": "s(s(o))", "Rest": "s(s(o))"}


def prove_text(text, **options):
    (result,) = ilp_tactics.prove(Source("problem", text), step_limit=5000, **options)
    return result


@pytest.mark.parametrize("prover", ["auto", "connection", "mcts"])
def test_each_prover_reports_the_witnesses(prover):
    assert prove_text(QUESTION, prover=prover).answer == ANSWER


@pytest.mark.skipif(not shutil.which("eprover"), reason="eprover is not on PATH")
def test_an_imported_proof_has_the_witnesses():
    (result,) = ilp_tactics.prove(Source("problem", QUESTION), prover="eprover", time_limit=60)
    assert result.answer == ANSWER


def test_saturation_and_the_equational_prover_report_the_witnesses():
    (problem,) = read_problems(Source("problem", QUESTION))
    trace = Saturation("maximal", "kbo").search(Matrix(problem), 5000).trace
    assert extract_answer(verify_proof(trace, problem), problem) == ANSWER
    text = (
        "cnf(a, axiom, f(a) = b). cnf(b, axiom, g(b) = c). fof(q, conjecture, ?[X]: g(f(X)) = c)."
    )
    assert prove_text(text, prover="equational").answer == {"X": "a"}


@pytest.mark.parametrize(
    ("axiom", "conjecture", "answer"),
    [
        ("p(a) | p(b)", "?[X]: p(X)", None),
        ("p(a) | q(b)", "?[X]: (p(X) | q(X))", None),
        ("p(a) | q(a)", "?[X]: (p(X) | q(X))", {"X": "a"}),
        ("![Y]: (p(Y) | p(f(Y)))", "?[X]: p(X)", None),
        ("?[Y]: p(Y)", "?[X]: p(X)", None),
        ("$true", "?[X]: ![Y]: (p(X) => p(Y))", None),
        ("![Y]: p(f(Y),Y)", "?[A,B]: p(A,B)", {"A": "f(C)", "B": "C"}),
        ("![Y]: p(a,Y)", "?[X]: ![Y]: p(X,Y)", {"X": "a"}),
        ("p(a)", "![Y]: ?[X]: p(X)", None),
        ("p & ~p", "?[X]: q(X)", None),
    ],
)
def test_only_a_definite_witness_is_reported(axiom, conjecture, answer):
    result = prove_text(f"fof(a, axiom, {axiom}). fof(q, conjecture, {conjecture}).")
    assert (result.status, result.answer) == ("proved", answer)


@pytest.mark.parametrize(("second", "answer"), [("a", {"X": "a"}), ("b", None)])
def test_a_lemma_from_the_conjecture_passes_on_each_of_its_instances(second, answer):
    text = f"""cnf(a, axiom, ~q(X) | p(X)). cnf(b, axiom, q(a) | q({second}) | r).
    cnf(c, axiom, ~r). fof(q, conjecture, ?[X]: p(X))."""
    (problem,) = read_problems(Source("problem", text))
    implication, cases, unit = problem.axioms
    clause = Clause(parse_literals("~q(X)"))
    lemma = DerivedClause(clause, (Extension(implication, 0), Extension(problem.goals[0], 0)))
    uses = [Extension(clause, 0)] * (len(cases.literals) - 1)
    trace = Trace("problem", (Start(cases), *uses, Extension(unit, 0)), lemmas=(lemma,))
    assert extract_answer(verify_proof(trace, problem), problem) == answer


@pytest.mark.parametrize(
    "text",
    [
        "tff(t,type,t:$tType). tff(a,type,a:t). tff(p,type,p:t>$o). tff(x,axiom,p(a))."
        "tff(q,conjecture,?[Who:t]:p(Who)).",
        "(declare-sort t 0) (declare-const a t) (declare-fun p (t) Bool) (assert (p a))"
        "(assert (not (exists ((Who t)) (p Who))))",
    ],
)
def test_sorted_formats_keep_the_names_of_variables(text):
    assert prove_text(text).answer == {"Who": "a"}


literals = st.builds(
    "{}{}({})".format,
    st.sampled_from(["", "", "~"]),
    st.sampled_from("pq"),
    st.sampled_from(["a", "b", "X", "f(X)"]),
)


@settings(max_examples=60)
@given(st.lists(st.lists(literals, min_size=1, max_size=2).map(" | ".join), min_size=2, max_size=4))
def test_the_conjecture_holds_of_its_witness(clauses):
    axioms = "".join(f"cnf(c, axiom, {clause})." for clause in clauses)
    answer = prove_text(f"{axioms} fof(q, conjecture, ?[X]: (p(X) | q(f(X)))).").answer
    if answer:
        witness = answer["X"]
        assert prove_text(
            f"{axioms} fof(q, conjecture, ![A]: (p({witness}) | q(f({witness}))))."
        ).ok


def test_the_commands_print_and_resume_the_answer(cli, write):
    write("question.p", QUESTION)
    write("add.pl", PROGRAM)
    line = "% SZS answers Tuple [[s(s(o)),s(s(o))]|_] for question.p"
    assert line in cli("prove", "question.p").stdout.splitlines()
    cover = ("cover", "add.pl", "question.p", "--results", "rows.jsonl")
    assert line in cli(*cover).stdout.splitlines()
    assert cli(*cover, "--json").rows["question.p"]["answer"] == ANSWER


@pytest.mark.parametrize("with_proofs", [False, True])
def test_cover_reports_no_disjunctive_answer(with_proofs):
    program = Source("program", "p(a) :- neg(p(b)).\nneg(p(X)) :- given(neg(p(X))).")
    problem = Source("problem", "cnf(a, axiom, p(a) | p(b)). fof(q, conjecture, ?[X]: p(X)).")
    (result,) = ilp_tactics.cover(program, problem, with_proofs=with_proofs)
    assert (result.status, result.answer) == ("proved", None)
