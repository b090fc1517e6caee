import json

import pytest
from inductive_problems import (
    LISTS,
    NATURALS,
    POLYMORPHIC,
    make_conjecture,
    read_script,
    state_conjecture,
)

from ilp_tactics import check, cover, prove
from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.search.induction.prover import InductiveProver

STEP_LIMIT = 60_000
UNIT = "(declare-sort P 0) (declare-const a P) (declare-const b P) (declare-datatype U ((u)))"


def decide_problem(problem, step_limit=STEP_LIMIT):
    return prove(problem, step_limit=step_limit)[0]


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("(= (cat u nil) u)", id="one induction"),
        pytest.param("(= (add a b) (add b a))", id="a stuck goal as a lemma"),
        pytest.param("(= (rev (rev u)) u)", id="a common subterm"),
        pytest.param("(= (add a (add a a)) (add (add a a) a))", id="a repeated variable"),
        pytest.param("(= (onto u nil) (rev u))", id="an accumulator"),
        pytest.param("(= (mul a (add b c)) (add (mul c a) (mul a b)))", id="exploration"),
        pytest.param("(even (add a a))", id="induction in steps of two"),
        pytest.param("(sorted (sort u))", id="conditional lemmas"),
        pytest.param("(=> (and (le a b) (le b a)) (= a b))", id="case splits"),
        pytest.param("(= (le (add a b) (add a c)) (le b c))", id="an equivalence"),
        pytest.param("(distinct u (cons a (cons b u)))", id="acyclicity"),
        pytest.param("(=> (le a b) (exists ((d Nat)) (= (add a d) b)))", id="a witness"),
    ],
)
def test_a_theorem_is_proved(claim):
    assert decide_problem(make_conjecture(claim)).szs == "Theorem"


def test_higher_order_functions_are_supported():
    claim = "(forall ((p (=> a Bool)) (x (Seq a))) (= (keep p (keep p x)) (keep p x)))"
    assert decide_problem(read_script(f"{POLYMORPHIC}(prove (par (a) {claim}))")).szs == "Theorem"


def test_both_directions_of_an_equivalence_share_an_induction():
    odd = """(define-fun-rec odd ((x List)) Bool
      (match x ((nil false) ((cons h t) (xor (even h) (odd t))))))"""
    claim = "(= (odd (cat u v)) (xor (odd u) (odd v)))"
    assert decide_problem(make_conjecture(claim, LISTS + odd)).szs == "Theorem"


def test_induction_reaches_through_a_mutually_recursive_datatype():
    forests = """(declare-datatypes ((Tree 0) (Forest 0))
      (((node (children Forest))) ((none) (some (first Tree) (others Forest)))))
    (define-funs-rec ((copy ((t Tree)) Tree) (copies ((f Forest)) Forest))
      ((node (copies (children t)))
       (match f ((none none) ((some t more) (some (copy t) (copies more)))))))
    (prove (forall ((t Tree)) (= (copy t) t)))"""
    assert decide_problem(read_script(forests)).szs == "Theorem"


def test_constants_with_hypotheses_are_generalized():
    text = "(declare-const n Nat) (declare-const m Nat) (assert (not (even (add n m))))"
    problem = read_script(f"{NATURALS}{text} (assert (even n)) (assert (even m))")
    assert decide_problem(problem).szs == "Theorem"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("(even a)", {"a": "succ(zero)"}),
        ("(=> (= (size u) a) (le a zero))", {"a": "succ(zero)", "u": "cons(zero,nil)"}),
        ("(= (add zero zero) (succ zero))", {}),
        (f"(le a {'(succ ' * 11}zero{')' * 11})", {"a": f"{'succ(' * 12}zero{')' * 12}"}),
    ],
)
def test_a_false_conjecture_gets_a_counterexample(claim, expected):
    result = decide_problem(make_conjecture(claim))
    assert (result.szs, result.counterexample) == ("CounterSatisfiable", expected)


@pytest.mark.parametrize(
    "axioms",
    [
        "(define-fun-rec f ((x Nat)) Nat (succ (f (succ x))))",
        "(define-fun-rec f ((x Nat)) Nat (succ (f x)))",
        "(declare-fun f (Nat) Nat) (assert (forall ((x Nat)) (= (f x) zero)))"
        "(assert (forall ((x Nat)) (= (f (succ x)) x)))",
        "(assert (forall ((x Nat)) (le (add x x) x)))",
    ],
)
def test_inconsistent_axioms_have_no_counterexample(axioms):
    result = decide_problem(make_conjecture("(even a)", NATURALS + axioms), 3000)
    assert result.szs not in ("CounterSatisfiable", "Error")


def test_a_selector_has_no_fixed_value_on_another_constructor():
    for value in ("zero", "(succ zero)", "(succ (succ zero))"):
        assert not decide_problem(make_conjecture(f"(= (pred zero) {value})"), 3000).ok


def test_a_nonterminating_definition_is_only_an_axiom():
    theory = NATURALS + "(define-fun-rec f ((x Nat)) Nat (f (succ x)))"
    assert decide_problem(make_conjecture("(= (f a) (f (succ (succ a))))", theory)).ok
    assert not decide_problem(make_conjecture("(= (f a) zero)", theory), 3000).ok


@pytest.mark.parametrize("prover", ["connection", "equational", "mcts"])
def test_a_first_order_search_does_not_refute_an_inductive_theorem(prover):
    theory = "(declare-datatype Nat ((zero) (succ (pred Nat)))) (declare-fun q (Nat) Bool)"
    theory += "(assert (q zero)) (assert (forall ((x Nat)) (=> (q x) (q (succ x)))))"
    problem = make_conjecture("(q a)", theory)
    assert prove(problem, prover=prover, step_limit=2000)[0].szs in ("GaveUp", "Error")
    assert decide_problem(problem).szs == "Theorem"


@pytest.mark.parametrize("prover", ["auto", "connection", "equational"])
def test_an_ill_sorted_proof_is_no_proof(prover):
    problem = read_script(f"{UNIT} (assert (forall ((x U)) (= x u))) (prove (= a b))")
    assert prove(problem, prover=prover, step_limit=3000)[0].status in ("failed", "out_of_budget")


def test_a_tactic_does_not_apply_an_axiom_to_another_sort(write):
    problem = read_script(f"{UNIT} (assert (forall ((x U)) (= x u))) (prove (= a b))")
    tactic = write("tactic.pl", "eq(_,u).\neq(u,Y) :- eq(Y,u).\neq(X,Y) :- eq(X,u), eq(u,Y).\n")
    assert cover(tactic, problem)[0].status == "failed"


def test_a_stored_proof_is_invalid_once_its_induction_or_datatype_changes(write, tmp_path):
    path = write("a.smt2", state_conjecture(LISTS, "(= (cat u nil) u)"))
    prove(path, step_limit=STEP_LIMIT, traces=tmp_path / "traces")
    (trace,) = (tmp_path / "traces").rglob("*.jsonl")
    assert check(trace)[0].status == "valid"
    path.unlink()
    lines = [json.loads(line) for line in trace.read_text().splitlines()]
    (signature,) = [line for line in lines if line.get("is") == "signature"]
    (induction,) = [line for line in lines if line.get("name") == "induction" and "formula" in line]

    def check_lines():
        (result,) = check(write("changed.jsonl", "\n".join(map(json.dumps, lines))))
        return result.status, result.message

    assert check_lines()[0] == "valid"
    signature["datatypes"]["'List'"].append({"symbol": "third", "selectors": []})
    status, message = check_lines()
    assert status == "invalid" and "do not cover the datatype" in message
    signature["datatypes"]["'List'"].pop()
    induction["formula"] = induction["formula"].replace("(nil)", "(cons(zero,nil))")
    assert check_lines()[0] == "invalid"


def test_a_clause_is_tested_and_proved_with_its_lemmas():
    problem = read_script(LISTS)
    prover, theory = InductiveProver(problem), Theory(problem)
    clause = Clause(parse_literals("size(rev(X)) = size(X)"))
    assert prover.test_clause(clause)
    assert not prover.test_clause(Clause(parse_literals("rev(X) = X")))
    for entry in prover.prove_clause(clause, STEP_LIMIT):
        theory.add_lemma(entry)
    assert clause in theory
