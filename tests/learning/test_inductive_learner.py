import re
from random import Random

import polynomials
import pytest
from inductive_problems import LISTS, NATURALS, make_conjecture

from ilp_tactics import cover, format_program, learn, prove, read_program
from ilp_tactics.formats.sources import Source

MAXIMUM = (
    NATURALS
    + """(define-fun-rec max ((x Nat) (y Nat)) Nat
  (match x ((zero y) ((succ m) (match y ((zero x) ((succ n) (succ (max m n)))))))))"""
)


def learn_from_claims(claims, theory=LISTS):
    """Return the program as its file gives it, so that its lemmas are read and checked too."""
    program = learn([make_conjecture(claim, theory) for claim in claims], jobs=1)
    return read_program(Source("learned.pl", format_program(program)))


def list_covered(program, claims, theory=LISTS):
    problems = [make_conjecture(claim, theory) for claim in claims]
    return [result.ok for result in cover(program, problems, with_proofs=True, jobs=1)]


@pytest.fixture(scope="module")
def reversal_program():
    return learn_from_claims(["(= (rev (cat u v)) (cat (rev v) (rev u)))", "(= (rev (rev u)) u)"])


def test_small_identities_give_a_normalizer_for_polynomials(tmp_path):
    polynomials.write_problems(tmp_path / "train", 8, range(3, 5), Random(1))
    polynomials.write_problems(tmp_path / "large", 5, range(30, 41), Random(1))
    program = learn(tmp_path / "train", jobs=1)
    assert all(result.ok for result in cover(program, tmp_path / "large", with_proofs=True, jobs=1))


def test_a_learned_program_proves_theorems_only(reversal_program):
    claims = [
        "(= (rev (cat (rev (cat u v)) (cat w (rev u)))) (cat (cat u (rev w)) (cat u v)))",
        "(= (rev (cat u v)) (cat (rev u) (rev v)))",
    ]
    assert list_covered(reversal_program, claims) == [True, False]


def test_the_listing_names_each_lemma_and_no_step_of_its_proof(reversal_program):
    assert re.search(r"^% lemma\d+: rev\(rev\(A\)\) = A$", str(reversal_program), re.MULTILINE)
    assert "$def" not in str(reversal_program)


def test_inductive_lemmas_need_the_datatype_that_they_were_proved_for(reversal_program):
    theory = """(declare-sort Nat 0) (declare-sort List 0) (declare-const nil List)
    (declare-fun cons (Nat List) List) (declare-fun cat (List List) List)
    (assert (forall ((y List)) (= (cat nil y) y)))
    (assert (forall ((h Nat) (t List) (y List)) (= (cat (cons h t) y) (cons h (cat t y)))))"""
    claim = "(= (cat (cat u v) w) (cat u (cat v w)))"
    problems = [make_conjecture(claim), make_conjecture(claim, theory)]
    assert [result.ok for result in cover(reversal_program, problems, jobs=1)] == [True, False]


def test_a_new_induction_uses_the_lemmas_of_a_tactic(reversal_program):
    repeat = """(define-fun-rec repeat ((n Nat) (x List)) List
      (match n ((zero nil) ((succ m) (cat x (repeat m x))))))"""
    problem = make_conjecture("(= (rev (repeat a u)) (repeat a (rev u)))", LISTS + repeat)
    (alone,), (helped,) = (
        prove(problem, tactic=tactic, step_limit=60_000) for tactic in (None, reversal_program)
    )
    assert helped.ok
    assert {lemma.name for lemma in helped.trace.lemmas} & {x.name for x in reversal_program.lemmas}
    assert not alone.ok or helped.steps < alone.steps


def test_clauses_are_learned_for_a_predicate():
    program = learn_from_claims(["(le a (add a b))", "(le (add a a) (add a (add b a)))"], NATURALS)
    claims = [
        "(le (add (add c (succ a)) (add b c)) (add (add c b) (succ (succ (add (add b c) a)))))",
        "(le (add (add c a) (add c c)) (add (add c b) (succ (add c a))))",
    ]
    assert list_covered(program, claims, NATURALS) == [True, False]


def test_symbols_that_no_goal_has_are_left_out_if_completion_diverges_on_them():
    program = learn_from_claims(["(= (max a b) (max b a))", "(= (max a a) a)"], MAXIMUM)
    claim = "(= (max (max a b) (max c (max b a))) (max (max c c) (max b a)))"
    assert list_covered(program, [claim], MAXIMUM) == [True]
