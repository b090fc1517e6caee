import pytest
from inductive_problems import LISTS, make_conjecture, read_script
from samples import parse_problem

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.tptp.parser import parse_formula_text, parse_literals
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.induction import parse_induction
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Premise,
    Start,
)

UNIT = "(declare-sort P 0) (declare-const a P) (declare-const b P) (declare-datatype U ((u)))"


def parse_clause(text):
    return Clause(parse_literals(text))


def introduce_formula(text, theory=None):
    entry = IntroducedFormula(parse_formula_text(text))
    (theory or Theory(read_script(LISTS))).add_lemma(entry)
    return entry


@pytest.mark.parametrize(
    "premise",
    [
        "even(zero) & ![N]: (even(N) => even(succ(N)))",
        "(![N]: even(succ(N))) & even(zero)",
        "even(zero) & even(succ(zero)) & ![N]: (~even(N) | ~even(succ(N)) | even(succ(succ(N))))",
    ],
)
def test_a_structural_induction_is_accepted(premise):
    entry = introduce_formula(f"({premise}) => ![X]: even(X)")
    instance = parse_induction(entry.formula)
    assert IntroducedFormula(instance.to_formula()) == entry


@pytest.mark.parametrize(
    ("premise", "message"),
    [
        ("![N]: (even(N) => even(succ(N)))", "do not cover"),
        ("even(zero)", "do not cover"),
        ("even(zero) & ![N]: (even(N) => even(succ(succ(N))))", "do not cover"),
        ("even(zero) & ![N]: (even(succ(N)) => even(succ(N)))", "not a strict subterm"),
        ("even(zero) & ![N]: (even(succ(succ(N))) => even(succ(N)))", "not a strict subterm"),
        ("even(zero) & ![N,M]: (even(M) => even(succ(N)))", "not a strict subterm"),
        ("even(zero) & ![N]: (even(N) => even(add(N,N)))", "not a constructor term"),
        ("even(zero) & ?[N]: (even(N) => even(succ(N)))", "neither a definition"),
        ("even(zero) | ![N]: (even(N) => even(succ(N)))", "neither a definition"),
        ("even(zero) & ![N]: (~even(N) => even(succ(N)))", "neither a definition"),
        ("even(nil) & ![H,T]: (even(T) => even(cons(H,T)))", "sort error"),
    ],
)
def test_a_wrong_induction_is_rejected(premise, message):
    with pytest.raises(InvalidProofError, match=message):
        introduce_formula(f"({premise}) => ![X]: even(X)")


def test_a_pattern_with_a_repeated_variable_covers_nothing():
    pairs = (
        "(declare-sort P 0) (declare-datatype Two ((two (l P) (r P)))) (declare-fun q (Two) Bool)"
    )
    with pytest.raises(InvalidProofError, match="repeats a variable"):
        introduce_formula("(![A]: q(two(A,A))) => ![X]: q(X)", Theory(read_script(pairs)))


def test_induction_needs_a_declared_datatype():
    theory = Theory(parse_problem("fof(a,axiom,![X]: (X = zero | X = succ(pred(X)) | even(X)))."))
    with pytest.raises(InvalidProofError, match="needs a declared datatype"):
        introduce_formula(
            "(even(zero) & ![N]: (even(N) => even(succ(N)))) => ![X]: even(X)", theory
        )


@pytest.mark.parametrize(
    ("text", "is_axiom"),
    [
        ("succ(X) != zero", True),
        ("X = Z | cons(X,Y) != cons(Z,W)", True),
        ("tail(cons(X,Y)) = Y", True),
        ("X = zero | X = succ(pred(X))", True),
        ("size(X) = zero | size(X) = succ(pred(size(X)))", True),
        ("nil != zero", False),
        ("succ(X) != succ(Y)", False),
        ("add(X,Y) != zero", False),
        ("X = W | cons(X,Y) != cons(Z,W)", False),
        ("X = Z | add(X,Y) != add(Z,W)", False),
        ("head(cons(X,Y)) = Y", False),
        ("pred(zero) = zero", False),
        ("X = succ(pred(X))", False),
        ("X = zero | X = succ(Y)", False),
    ],
)
def test_only_the_axioms_of_a_declared_datatype_are_assumed(text, is_axiom):
    assert (parse_clause(text) in Theory(make_conjecture("(le a a)"))) == is_axiom


def test_a_definition_cannot_take_the_name_of_an_unused_declaration():
    with pytest.raises(InvalidProofError, match="already in use"):
        introduce_formula("![X]: (pred(X) <=> even(X))")


def test_exhaustiveness_does_not_apply_to_another_sort():
    exhaustiveness = Extension(parse_clause("X = u"), 0)
    with pytest.raises(InvalidProofError, match="sort error"):
        Theory(read_script(UNIT)).add_lemma(DerivedClause(parse_clause("a = u"), (exhaustiveness,)))


def test_a_lemma_that_holds_at_one_sort_must_show_that_sort():
    theory = Theory(read_script(UNIT))
    chain = parse_clause("X = Y | X != Z | Y != Z")
    transitivity, symmetry = parse_clause("X = Y | X != Z | Z != Y"), parse_clause("X = Y | Y != X")
    steps = Start(transitivity), Premise(0), Premise(1), Extension(symmetry, 0), Premise(2)
    theory.add_lemma(DerivedClause(chain, steps))
    unique = Extension(parse_clause("X = u"), 0)
    with pytest.raises(InvalidProofError, match="for some sorts only"):
        theory.add_lemma(
            DerivedClause(parse_clause("X = Y"), (Extension(chain, 0), unique, unique))
        )
