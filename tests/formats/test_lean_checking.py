"""Lean accepts the exported proofs. A test exports many in one file, since Lean starts slowly."""

import re
from dataclasses import replace
from random import Random

import pytest
from corpora import find_proof, make_problem
from inductive_problems import NATURALS, POLYMORPHIC, make_conjecture, read_script
from lean_checking import assert_lean_accepts, export_traces, requires_lean, run_lean
from lean_samples import (
    build_chain_trace,
    build_doubling_trace,
    derive_every_clause,
    restate_clause,
)
from lemma_samples import TRACE, make_introduction, parse_clause
from proving_problems import ARITHMETIC, SETS, try_proving
from samples import format_formula, parse_problem

from ilp_tactics import Trace, cover, prove
from ilp_tactics.formats.lean.names import KEYWORDS
from ilp_tactics.logic import clausify, equality
from ilp_tactics.logic.equality import SYMMETRY, TRANSITIVITY
from ilp_tactics.logic.many_sorted.datatypes import make_exhaustiveness_axiom
from ilp_tactics.logic.terms import App
from ilp_tactics.proofs.traces import DerivedClause, Extension, Premise, Reduction, Rewrite, Start

pytestmark = requires_lean

LEAVES = ["p(X)", "~p(Y)", "q(X,Y)", "r", "X = Y", "f(X) != Y", "$true", "$false"]
CONNECTIVES = ["&", "|", "=>", "<=", "<=>", "<~>", "~|", "~&"]
FOREST = """
(declare-sort Item 0)
(declare-datatypes ((Tree 0) (Forest 0))
  (((node (label Item) (children Forest))) ((none) (some (tree Tree) (others Forest)))))
(define-fun-rec copy ((x Forest)) Forest (match x ((none none) ((some t f) (some t (copy f))))))
(prove (forall ((x Forest)) (= (copy x) x)))
"""


def generate_formula(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    part = generate_formula(rng, depth - 1)
    other = generate_formula(rng, rng.randrange(depth))
    binary = [(rng.choice(CONNECTIVES), *pair) for pair in ((part, other), (other, part))]
    return rng.choice([("~", part), (rng.choice("!?"), rng.choice("XY"), part), *binary])


def prove_problem(problem):
    (result,) = prove(problem, step_limit=2_000_000, time_limit=300)
    return result.trace


@pytest.mark.parametrize("max_distributed", [1, 24])
def test_every_clause_follows_from_its_formula(max_distributed, monkeypatch):
    monkeypatch.setattr(clausify, "_MAX_DISTRIBUTED_CLAUSES", max_distributed)
    rng = Random(max_distributed)
    formulas = [format_formula(("!", "X", ("?", "Y", generate_formula(rng, 4)))) for _ in range(12)]
    nested = "![X]: (p(X) <~> ~?[Y,Z]: (q(X,Y) <=> (p(Z) <=> ~(r <=> ![Y,Z]: q(Y,X)))))"
    wide = " | ".join(f"a{n}" for n in range(20)) + " | ~(" + " | ".join("bcdeghijk") + ")"
    assert_lean_accepts([derive_every_clause(*formulas, [nested, wide][max_distributed > 1])])


def test_introduced_formulas_and_distinct_terms(monkeypatch):
    monkeypatch.setattr(equality, "_MAX_DIRECTLY_CODED_CONSTANTS", 3)
    introductions = [
        "![X,Y]: (d(Y,X) <=> (p(X) & ?[Z]: (d0 | unknown(Z,other(Y)))))",
        "e <=> ~p(a)",
        "q(1,2)",
        "![X,V]: ((?[Y,W,Z,K]: (d(X,Y) & q(Z,K))) => ?[K]: (d(X,g(V,X)) & q(h(X),K)))",
    ]
    constants = ",".join(f"c{n}" for n in range(33))
    trace = derive_every_clause(
        'p("a") & "b" != "c" & q(1,2) & q(3,4)',
        introductions=[*map(make_introduction, introductions)],
    )
    distinct = make_problem(f"$distinct({constants})", goal="c3 != c32")
    contradictory = make_problem(f"$distinct({constants},c3)", goal="a = b")
    assert_lean_accepts([trace, prove_problem(distinct), prove_problem(contradictory)])


def test_proofs_of_each_prover_and_of_a_tactic(arithmetic_program):
    product = "mul(s(s(s(o))),s(s(o))) = plus(s(s(s(s(o)))),s(s(o)))"
    rewritten = try_proving(
        "p(plus(a,s(o))) => p(s(a))", ARITHMETIC, prover="connection", paramodulation=True
    )
    (run,) = cover(
        arithmetic_program,
        parse_problem(f"{ARITHMETIC}fof(g,conjecture,{product})."),
        with_proofs=True,
    )
    traces = [
        try_proving("?[X]: (p(X) => ![Y]: p(Y))").trace,
        try_proving("subset(meet(a,b),union(b,a))", SETS, prover="connection").trace,
        try_proving("union(a,a) = a", SETS, step_limit=2_000_000, time_limit=300).trace,
        rewritten.trace,
        run.trace,
        replace(TRACE, statement=None),
        build_chain_trace(300),
        build_doubling_trace(40),
    ]
    kinds = {
        *map(type, entry.steps) for t in traces for entry in t.entries if hasattr(entry, "steps")
    }
    assert {Premise, Reduction, Rewrite} <= kinds
    assert_lean_accepts(traces)


def test_sorts_datatypes_and_induction():
    forest = read_script(FOREST)
    datatype = forest.signature.datatypes[-1]
    exhaustiveness = [make_exhaustiveness_axiom(datatype, term) for term in (0, App("copy", (0,)))]
    generic = DerivedClause(
        parse_clause("Y != X | Y != Z | X = Z"),
        (Extension(TRANSITIVITY, 0), Extension(SYMMETRY, 0), Premise(0), Premise(1)),
    )
    lemmas = (generic, *map(restate_clause, [*forest.datatype_axioms, *exhaustiveness]))
    trace = prove_problem(forest)
    claim = "(forall ((x (Seq a))) (= (keep (lambda ((y a)) true) x) x))"
    problems = [
        make_conjecture("(even (add a a))", NATURALS),
        make_conjecture("(=> (even a) (not (even (succ a))))", NATURALS),
        read_script(f"{POLYMORPHIC}(prove (par (a) {claim}))"),
        parse_problem("""
            tff(s,type,s:$tType). tff(a,type,a:s). tff(b,type,b:s). tff(c,type,c:$i).
            tff(one,axiom,![X:s,Y:s]: X = Y). tff(goal,conjecture,a = b & c = c).
        """),
    ]
    assert_lean_accepts(
        [replace(trace, lemmas=lemmas + trace.lemmas), *map(prove_problem, problems)]
    )


def test_no_symbol_clashes_with_a_word_of_lean_or_of_the_export():
    sample = export_traces(find_proof(make_problem("![X]: ?[Y]: p(X,Y)", goal="?[Y]: p(a,Y)")))
    words = {*re.findall(r"\w+", sample), "rec", "casesOn", "congr_simp", "Unit", "x-/", "«"}
    words = sorted({*words, *KEYWORDS.split()[::4]})
    atom = f"p({','.join(f"'{word}'" for word in words)})"
    script = """
        (declare-datatypes ((List 0) (Eq 0)) (((rec) (mk (M Eq) (H List))) ((fun) (rfl))))
        (define-fun-rec A ((x List)) List (match x ((rec rec) ((mk e t) (mk e (A t))))))
        (prove (forall ((x List)) (= (A x) x)))
    """
    problem = make_problem(atom, goal=atom)
    trace = Trace("", (Start(*problem.goals), Extension(*problem.axioms, 0)), statement=problem)
    assert_lean_accepts([trace, prove_problem(read_script(script))])


def test_the_theorem_applies_to_a_model_and_needs_its_hypotheses():
    instance = """
example : 8 % 2 = 0 := Problem1.statement Nat (· % 2 = 0) 0 (· + 2) rfl (by omega)
"""
    assert_lean_accepts([TRACE], instance)
    text = export_traces(TRACE)
    assert run_lean(text.replace("(base : p a)", "(base : p (f a))")).returncode == 1
