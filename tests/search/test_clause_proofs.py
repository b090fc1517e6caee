"""Hand-written clauses, which are proved from the axioms before they run."""

from dataclasses import replace

import pytest

import ilp_tactics
from ilp_tactics import Source, parse_rule, read_problems, read_program
from ilp_tactics.search.programs import clause_proofs
from ilp_tactics.search.programs.clause_proofs import NO_PROOF_FOUND, ProvingTactic

GROUP = """
cnf(identity, axiom, mul(e,X) = X).
cnf(inverse, axiom, mul(inv(X),X) = e).
cnf(associativity, axiom, mul(mul(X,Y),Z) = mul(X,mul(Y,Z))).
"""
PARITY = """
cnf(zero, axiom, even(o)).
cnf(odd, axiom, ~even(X) | odd(s(X))).
cnf(even, axiom, ~odd(X) | even(s(X))).
"""
SKIPPING = Source("skipping", "even(o).\neven(s(s(X))) :- even(X).\n")


def make_problem(axioms, conjecture):
    return Source(conjecture, f"{axioms} fof(goal, conjecture, {conjecture}).")


@pytest.mark.parametrize(
    ("program", "axioms", "conjecture"),
    [
        (SKIPPING.text, PARITY, "even(s(s(s(s(o)))))"),
        ("even(X) :- X = o ; X = s(s(Y)), even(Y).", PARITY, "even(s(s(s(s(o)))))"),
        ("eq(inv(inv(X)), X).", GROUP, "inv(inv(inv(a))) = inv(a)"),
    ],
)
def test_a_consequence_of_the_axioms_runs(program, axioms, conjecture):
    problem = make_problem(axioms, conjecture)
    (result,) = ilp_tactics.cover(Source("program", program), problem, with_proofs=True)
    assert result.ok and not result.unused
    assert ilp_tactics.check(result.trace, problem=problem)[0].ok


def test_a_clause_is_proved_by_induction_and_an_ill_sorted_one_is_not_tried():
    text = """(declare-datatypes ((Nat 0)) (((z) (s (p Nat)))))
    (define-fun-rec plus ((x Nat) (y Nat)) Nat (match x ((z y) ((s n) (s (plus n y))))))
    (assert (not (forall ((a Nat)) (= (plus a z) a))))"""
    program = Source("program", "eq(plus(X),X).\neq(other(X),X).\neq(s(X),X).\neq(plus(X,z),X).")
    (result,) = ilp_tactics.cover(program, Source("problem", text), with_proofs=True)
    assert result.ok and len(result.unused) == 3


def test_an_edited_clause_is_proved_despite_its_old_derivation():
    program = read_program(
        Source(
            "edited",
            "%@ axiom(1, zero, [even(o)]).\n%@ derivation([extension(1,0)]).\neven(o).",
        )
    )
    edited = replace(program.clauses[0], rule=parse_rule("even(s(s(o)))."))
    problem = make_problem(PARITY, "even(s(s(o)))")
    assert ilp_tactics.cover(program.replace_clauses([edited]), problem)[0].ok


@pytest.mark.parametrize(
    "text",
    [
        f"{PARITY} fof(goal, conjecture, even(a) => even(s(s(a)))).",
        f"{PARITY} cnf(hypothesis, axiom, even(a)). cnf(goal, axiom, ~even(s(s(a)))).",
    ],
)
def test_the_search_sees_no_conjecture(text):
    (result,) = ilp_tactics.cover(Source("program", "even(s(s(X)))."), Source("problem", text))
    assert result.status == "failed"
    assert result.unused == [f"line 1: even(s(s(A))). ({NO_PROOF_FOUND})"]


def test_each_theory_is_searched_once_and_a_proof_does_not_outlive_its_axioms(monkeypatch):
    searched, prove_clause = [], clause_proofs._prove_clause

    def record_search(clause, *arguments):
        searched.append(str(clause))
        return prove_clause(clause, *arguments)

    monkeypatch.setattr(clause_proofs, "_prove_clause", record_search)
    tactic = ProvingTactic(read_program(Source("program", f"{SKIPPING.text}even(s(o)).")))
    problems = read_problems([make_problem(PARITY, goal) for goal in ("even(o)", "odd(o)")])
    assert [tactic.activate(problem).unused for problem in problems] == [(2,), (2,)]
    assert searched == ["~even(A) | even(s(s(A)))", "even(s(o))"]
    (weaker,) = read_problems(make_problem("cnf(zero, axiom, even(o)).", "even(s(s(o)))"))
    assert tactic.activate(weaker).unused == (1, 2)


def test_cover_says_that_no_proof_was_found(cli, write):
    write("wrong.pl", "even(s(X)) :- even(X).")
    write("problem.p", make_problem(PARITY, "even(s(o))").text)
    done = cli("cover", "wrong.pl", "problem.p")
    assert NO_PROOF_FOUND in done.stdout and "does not follow" not in done.stdout


def test_learning_keeps_the_proved_clauses_of_a_hint_and_names_the_others():
    hint = Source("hint", f"{SKIPPING.text}even(s(o)).")
    problems = [make_problem(PARITY, f"even({'s(' * n}o{')' * n})") for n in (0, 20, 40)]
    with pytest.warns(UserWarning, match=r"hint even\(s\(o\)\)") as caught:
        program = ilp_tactics.learn(problems, hints=[hint], jobs=1)
    assert len(caught) == 1
    assert parse_rule("even(s(s(X))) :- even(X).") in [clause.rule for clause in program.clauses]
