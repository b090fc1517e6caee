"""Small inductive theories in SMT-LIB, and conjectures over them."""

from ilp_tactics import read_problems
from ilp_tactics.formats.sources import Source

NATURALS = """
(declare-datatype Nat ((zero) (succ (pred Nat))))
(define-fun-rec add ((x Nat) (y Nat)) Nat (match x ((zero y) ((succ n) (succ (add n y))))))
(define-fun-rec mul ((x Nat) (y Nat)) Nat (match x ((zero zero) ((succ n) (add (mul n y) y)))))
(define-fun-rec le ((x Nat) (y Nat)) Bool
  (match x ((zero true) ((succ m) (match y ((zero false) ((succ n) (le m n))))))))
(define-fun-rec even ((x Nat)) Bool
  (match x ((zero true) ((succ m) (match m ((zero false) ((succ n) (even n))))))))
"""
LISTS = (
    NATURALS
    + """
(declare-datatype List ((nil) (cons (head Nat) (tail List))))
(define-fun-rec cat ((x List) (y List)) List (match x ((nil y) ((cons h t) (cons h (cat t y))))))
(define-fun-rec size ((x List)) Nat (ite ((_ is nil) x) zero (succ (size (tail x)))))
(define-fun-rec rev ((x List)) List (match x ((nil nil) ((cons h t) (cat (rev t) (cons h nil))))))
(define-fun-rec onto ((x List) (y List)) List (match x ((nil y) ((cons h t) (onto t (cons h y))))))
(define-fun-rec insert ((n Nat) (x List)) List
  (match x ((nil (cons n nil)) ((cons h t) (ite (le n h) (cons n x) (cons h (insert n t)))))))
(define-fun-rec sort ((x List)) List (match x ((nil nil) ((cons h t) (insert h (sort t))))))
(define-fun-rec sorted ((x List)) Bool
  (match x ((nil true)
            ((cons h t) (match t ((nil true) ((cons k rest) (and (le h k) (sorted t)))))))))
"""
)
POLYMORPHIC = """
(declare-datatype Seq (par (a) ((empty) (more (first a) (rest (Seq a))))))
(define-fun-rec each (par (a b) (((f (=> a b)) (x (Seq a))) (Seq b)))
  (match x ((empty (_ empty b)) ((more h t) (more (@ f h) (each f t))))))
(define-fun-rec keep (par (a) (((p (=> a Bool)) (x (Seq a))) (Seq a)))
  (match x ((empty (as empty (Seq a))) ((more h t) (ite (@ p h) (more h (keep p t)) (keep p t))))))
"""


def state_conjecture(theory, claim):
    """Return a script. The variables a, b, c are numbers, and u, v, w are lists."""
    words = set(claim.replace("(", " ").replace(")", " ").split())
    sorts = dict.fromkeys("abc", "Nat") | dict.fromkeys("uvw", "List")
    bound = " ".join(f"({name} {sort})" for name, sort in sorts.items() if name in words)
    return f"{theory}(assert (not {f'(forall ({bound}) {claim})' if bound else claim}))\n"


def read_script(text):
    return read_problems(Source("test.smt2", text))[0]


def make_conjecture(claim, theory=LISTS):
    return read_script(state_conjecture(theory, claim))
