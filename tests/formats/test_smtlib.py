import pytest
from inductive_problems import LISTS, NATURALS, POLYMORPHIC, read_script

from ilp_tactics import InputError, limits, prove, read_problems
from ilp_tactics.formats.smtlib import syntax

CLEAN = """(set-logic UFDT)
(declare-datatypes ((N 0)) (((z) (s (p N)))))
(declare-fun f (N) N)
(assert (forall ((x N)) (= (f (s x)) x)))
(assert (not (= (f (s z)) z)))
(check-sat)
"""
NUMBERS = "(declare-datatype N ((z) (s (p N))))\n"
COLORS = "(declare-datatype Color ((red) (green) (blue)))\n"
POINTS = "(declare-sort P 0) (declare-const a P) (declare-const b P) (declare-const c P)\n"


def list_axioms(text):
    return [clause.format() for clause in read_script(text).axioms]


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", ' ; one ) | " two\r').encode(),
        f"; Gödel, 定理 fof(a,axiom,p).\n\n{CLEAN}; end".encode(),
        b"; G\xf6del in Latin-1\n" + CLEAN.encode(),
        CLEAN.replace("(", "(\t").replace(")", "\n ; )\n)").encode(),
        CLEAN.replace("\n", "").replace(" (", "(").encode(),
        CLEAN.replace("(f ", "(|f| ").encode(),
        f'(set-info :source |two\nlines; ("|)\n(set-info :a "a "")"" b")\n{CLEAN}'.encode(),
        f"{CLEAN}(get-model)\n(exit)\n(assert false)".encode(),
        CLEAN.replace("((N 0)) (((z)", "() ((N z").encode(),
    ],
)
def test_layout_encoding_and_comments_do_not_change_the_problem(write, variant):
    (read,) = read_problems(write("my problem (1).txt", variant))
    clean = read_script(CLEAN)
    assert (read.axioms, read.goals, read.signature) == (clean.axioms, clean.goals, clean.signature)


@pytest.mark.parametrize(
    "definition",
    [
        "(define-fun-rec d ((x N)) N (match x ((z z) ((s y) (s (s (d y)))))))",
        "(define-fun-rec d ((x N)) N (match x (((s y) (s (s (d y)))) (other other))))",
        "(define-fun-rec d ((x N)) N (ite ((_ is z) x) z (s (s (d (p x))))))",
        "(define-fun-rec d ((x N)) N (ite (not (= z x)) (let ((y (p x))) (s (s (d y)))) x))",
        "(define-funs-rec ((d ((x N)) N)) ((ite (is-s x) (s (s (d (p x)))) z)))",
        "(declare-fun d (N) N)"
        "(assert (forall ((x N)) (= (d x) (ite (= x z) z (s (s (d (p x))))))))",
    ],
)
def test_a_definition_becomes_equations_on_constructor_patterns(definition):
    assert list_axioms(NUMBERS + definition) == ["d(z) = z", "d(s(A)) = s(s(d(A)))"]


def test_a_polymorphic_definition_has_one_symbol_for_each_instance_in_use():
    goal = "(prove (forall ((x (Seq N)) (f (=> N N))) (= (each f x) x)))"
    symbols = {symbol for symbol, _ in read_script(NUMBERS + POLYMORPHIC + goal).signature.ranks}
    assert {"'each<N,N>'", "'more<N>'", "'apply<N,N>'"} <= symbols
    assert not any("keep" in symbol for symbol in symbols)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("(assert false)", "Unsatisfiable"),
        (POINTS + "(assert (distinct a b c)) (assert (= a c))", "Unsatisfiable"),
        (POINTS + "(assert (= a b c)) (assert (not (= c a)))", "Theorem"),
        (POINTS + "(assert (not (= a b)))", "CounterSatisfiable"),
        (POINTS + "(prove (let ((a b) (b a)) (= (ite (= a b) a b) (let ((c b)) c))))", "Theorem"),
        (POINTS + "(assert (! (= a b) :named h)) (prove (and h (= b a)))", "Theorem"),
        ("(prove (forall ((p Bool) (q Bool)) (= (xor p q) (distinct p q))))", "Theorem"),
        (
            "(prove (forall ((p Bool) (q Bool) (r Bool))(= (=> p q r) (=> (and p q) r))))",
            "Theorem",
        ),
        ("(prove (forall ((p Bool) (q Bool)) (=> (or p q) p)))", "CounterSatisfiable"),
        (
            POINTS + "(declare-fun f (Bool) P) (prove (= (f (= a b)) (f (not (distinct b a)))))",
            "Theorem",
        ),
        (COLORS + "(prove (forall ((x Color)) (or (= x red) (is-green x) (= x blue))))", "Theorem"),
        (COLORS + "(prove (exists ((x Color)) (distinct x red green)))", "Theorem"),
        (
            COLORS + "(define-sort C () Color) (prove (forall ((x C)) (= x red)))",
            "CounterSatisfiable",
        ),
        (NUMBERS + "(prove (forall ((x N)) (= (p (s x)) x)))", "Theorem"),
        (NUMBERS + "(prove (= (p z) (p z)))", "Theorem"),
        (NUMBERS + "(declare-const n N) (assert (= n (s (s n))))", "Unsatisfiable"),
        (
            "(declare-datatype U ((u))) (prove (forall ((x U) (y U)) (= x y)))",
            "Theorem",
        ),
        (
            POINTS + "(declare-datatype U ((u))) (prove (forall ((x U) (y U)) (= x y)))",
            "Theorem",
        ),
        (
            POLYMORPHIC + "(prove (par (a) (forall ((x (Seq a)))"
            "(= (each (lambda ((y a)) y) x) x))))",
            "Theorem",
        ),
        (
            "(declare-fun same (par (a) ((a) a)))"
            "(assert (par (a) (forall ((x a)) (= (same x) x))))"
            + COLORS
            + "(prove (= (same red) red))",
            "Theorem",
        ),
        (
            "(declare-const |a b| Bool) (declare-const |'\n| Bool) (prove (= |a b| |'\n|))",
            "CounterSatisfiable",
        ),
    ],
)
def test_script_has_its_standard_meaning(text, status):
    assert prove(read_script(text), step_limit=20_000)[0].szs == status


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NUMBERS + "\n(assert (= z\ntrue))", "a.smt2:4: sort error: = needs the sort N"),
        (LISTS[1:] + "(assert (le zero\n  nil))", "a.smt2:21: sort error: le needs the sort Nat"),
        (NUMBERS + "(assert (s z))", "a.smt2:2: sort error: an assertion needs the sort Bool"),
        (NUMBERS + "(assert (= z (s z z)))", "s takes 1 arguments, not 2"),
        (NUMBERS + "(assert (= z y))", "a.smt2:2: the symbol y is not declared"),
        (NUMBERS + "(define-fun f ((x N)) N (f x))", "the symbol f is not declared"),
        (NUMBERS + "(declare-const z N)", "the symbol z is declared twice"),
        (NUMBERS + "(define-fun f ((x N)) N (match x ((z z))))", "no case for the constructor s"),
        (POLYMORPHIC + "(assert (= empty empty))", "write (as empty SORT)"),
        ("(define-fun f (par (a b) (((x a)) b)) x)", "f needs the sort b"),
        ("(declare-datatype T ((c (next T))))", "the datatype T has no finite value"),
        ("(declare-const x Int)", "Int: the theory of arithmetic is not supported"),
        ("(assert (< 1 2))", "the theory of arithmetic is not supported"),
        ("(declare-const x (Array Bool Bool))", "the theory of arrays is not supported"),
        ("(declare-const x (_ BitVec 8))", "the theory of bit vectors is not supported"),
        ('(assert (= "a" "b"))', "the theory of strings and sequences is not supported"),
        ("(push 1)", "push is not supported"),
        ("(check-sat)\n(assert false)", "a.smt2:2: assert follows check-sat"),
        ("(set-logic UF)\n(assert (not true)", "a.smt2:2: syntax error: a '(' of this command"),
        ("(assert true))", "this ')' closes nothing"),
        ("(assert |p)", "this | is never closed"),
        ("(declare-fun f Bool)", "expected (declare-fun name (sort ...) sort)"),
        (b"(declare-const |\xe9| Bool)", "not UTF-8"),
        ("; only a comment\n", "holds no command"),
        (
            "(declare-datatype T (par (a) ((e) (c (next (T (T a))))))) (declare-const x (T Bool))",
            "a sort has more symbols than the limit",
        ),
        (f"(declare-sort S 1) (declare-const x {'(S ' * 5000}Bool{')' * 5000})", "than the limit"),
        (
            POINTS + f"(assert (distinct {'a ' * (limits.MAX_DISTINCT_TERMS + 1)}))",
            "than the limit",
        ),
        (
            f"(assert {'(and true ' * (limits.MAX_FORMULA_DEPTH + 1)}true"
            + ")" * (limits.MAX_FORMULA_DEPTH + 2),
            "nests deeper than the limit",
        ),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_bad_input_names_file_line_and_cause(write, content, message):
    with pytest.raises(InputError) as raised:
        read_problems(write("a.smt2", content))
    assert message in str(raised.value)


def test_a_term_past_the_nesting_limit_is_refused(monkeypatch):
    monkeypatch.setattr(syntax, "MAX_TERM_DEPTH", 100)
    with pytest.raises(InputError, match="a term nests deeper than the limit of 100"):
        read_script(f"(assert {'(f ' * 101}")


def test_a_deep_term_is_read_and_searched_without_recursion():
    numeral = "(succ " * 30_000 + "zero" + ")" * 30_000
    problem = read_script(f"{NATURALS}(prove (= (add zero {numeral}) {numeral}))")
    assert prove(problem, step_limit=10_000, time_limit=120)[0].szs == "Theorem"


@pytest.mark.parametrize(
    ("first", "doubled", "claim"),
    [("a", "(f x x)", "(= x a)"), ("(= a b)", "(xor x (not x))", "x")],
)
def test_shared_subexpressions_are_not_expanded(first, doubled, claim):
    body = f"(let ((x {first})) " + f"(let ((x {doubled})) " * 200 + claim + ")" * 201
    problem = read_script(f"{POINTS}(declare-fun f (P P) P) (assert {body})")
    assert sum(x.atom.size for clause in problem.axioms for x in clause.literals) < 100_000


def test_a_long_chain_of_conditionals_gives_linearly_many_literals():
    chain = "".join(f"(ite (q x c{n}) c{n} " for n in range(1000)) + "x" + ")" * 1000
    constants = "".join(f"(declare-const c{n} P)" for n in range(1000))
    text = f"{POINTS}{constants}(declare-fun q (P P) Bool) (define-fun f ((x P)) P {chain})"
    assert sum(len(clause.literals) for clause in read_script(text).axioms) < 15_000


def test_the_time_limit_covers_reading(write):
    path = write("wide.smt2", "".join(f"(declare-const p{n} Bool)" for n in range(200_000)))
    (result,) = prove(path, time_limit=0.01)
    assert (result.status, result.szs, result.steps) == ("out_of_budget", "Timeout", 0)
