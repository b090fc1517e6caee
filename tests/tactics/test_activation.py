from corpora import format_connect_proof, make_problem, parse_program
from hypothesis import given, settings
from hypothesis import strategies as st

from ilp_tactics import cover, learn, prove
from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.fingerprints import compute_fingerprint
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App
from ilp_tactics.tactics.activation import Tactic
from ilp_tactics.tactics.derivations import is_derivation_of
from ilp_tactics.tactics.programs import NamedTactic, Program, ProgramClause

TERMS = st.recursive(
    st.integers(0, 3) | st.sampled_from([App("a"), App("$sk1_0"), App("$sk2_0")]),
    lambda inner: st.builds(App, st.just("f"), st.tuples(inner)),
    max_leaves=2,
)
ATOMS = st.builds(App, st.sampled_from(["p", "q"]), st.tuples(TERMS, TERMS))
CLAUSES = st.lists(st.builds(Literal, st.booleans(), ATOMS), min_size=2, max_size=5, unique=True)


def get_fingerprint_text(clause):
    return compute_fingerprint(Clause(parse_literals(clause))).text


def list_active_rules(library, stated):
    return [str(rule) for rule in Tactic(library).activate(stated).rules.values() if rule.body]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(CLAUSES, st.randoms(use_true_random=False))
def test_a_clause_is_active_on_its_axiom_in_any_order(literals, chance):
    rule = Clause(literals).get_contrapositive(0)
    library = Program((ProgramClause(rule),), tactics=(NamedTactic("t", rule.head.key, 0),))
    axiom = Clause(chance.sample(literals, len(literals)))
    active = Tactic(library).activate(Problem("problem", (axiom,), ()))
    (found,) = active.rules.values()
    assert [literal.key for literal in found.literals] == [x.key for x in rule.literals]
    assert is_derivation_of(active.derived[0].derivation, found)


def test_signatures_ignore_only_order_and_names():
    assert get_fingerprint_text("p(X,$sk1_a(X,Y)) | ~q(Y)") == get_fingerprint_text(
        "~q(A) | p(B,$sk9_b(B))"
    )
    assert get_fingerprint_text("p(X) | p(Y) | q(X) | q(Y)") == get_fingerprint_text(
        "p(X) | p(Y) | q(Y) | q(X)"
    )
    different = ["p(X,Y)", "p(X,X)", "~p(X,Y)", "p(X,a)", "p(X,$sk1_a)", "p($sk1_a,$sk1_a)"]
    different += ["p($sk1_a,$sk2_a)", "p(X,Y) | q(X)", "p(X,Y) | q(Y)"]
    assert len(set(map(get_fingerprint_text, different))) == len(different)


LIBRARY = parse_program("""
%@ tactic(prove_p, p(A), saved(0)).
p(A) :- q(A).
p(A) :- r(A), given(s(A)), !.
p(A) :- $axiom(specific,closed).
""")


def test_only_what_the_problem_states_is_active():
    stated = make_problem(
        "![X]: ((s(X) & r(X)) => p(X))",
        "![X]: (p(X) => q(X))",
        "![X]: (t(X) => p(f(X)))",
        "![X,Y]: (t(Y) => p(g(X)))",
        goal="p(a)",
    )
    assert list_active_rules(LIBRARY, stated) == [
        "p(A) :- r(A), @?given(s(A)), @!",
        "p(f(A)) :- t(A)",
    ]


def test_a_library_proves_nothing_without_the_axiom():
    stated = [make_problem("q(a)", *rule, goal="p(a)") for rule in [["![X]: (q(X) => p(X))"], []]]
    assert [cover(LIBRARY, each)[0].status for each in stated] == ["proved", "failed"]


def make_witness_proof(skolem, order):
    """Each node has a successor, so `c` is not a sink."""
    axiom = ["node(_1)", f"-edge(_1, {skolem}^[_2, _1])"][::order]
    witness = f"{skolem}^[_5, c]"
    steps = [
        ("1", f"[edge(c, {witness})]", 1),
        ("1.1", f"[-edge(c, {witness}), node(c)]", 2),
        ("1.1.1", "[-node(c)]", 3),
    ]
    return format_connect_proof(["[edge(c, _3)]", f"[{', '.join(axiom)}]", "[-node(c)]"], steps)


def test_leancop_skolem_symbols_carry_over_to_ours_and_stay_apart():
    library = learn([make_witness_proof(1, 1), make_witness_proof(8, -1)], method="library", jobs=1)
    (clause,) = library.clauses
    assert (str(clause.rule), clause.uses) == ("edge(A,$sk1(B,A)) :- node(A)", 2)

    successor = "![X]: (node(X) => ?[Y]: edge(X,Y))"
    (result,) = cover(
        library, make_problem(successor, "node(d)", goal="?[Y]: edge(d,Y)"), with_proofs=True
    )
    assert result.ok
    assert len(result.trace.steps) == 3

    # Both formulas give a clause of that signature, with witnesses that need not be the same.
    red = "![X]: (node(X) => ?[Y]: (edge(X,Y) & red(Y)))"
    blue = "![X]: (node(X) => ?[Y]: (edge(X,Y) & blue(Y)))"
    colours = parse_program(
        "%@ tactic(t, edge(A,B), saved(0)).\nedge(A,$sk1(A)) :- node(A).\n"
        "red($sk1(A)) :- node(A).\nblue($sk1(A)) :- node(A).\n"
    )
    false = make_problem(red, blue, "node(d)", goal="?[Y]: (edge(d,Y) & red(Y) & blue(Y))")
    true = make_problem(red, blue, "node(d)", goal="?[Y]: (edge(d,Y) & blue(Y))")
    assert len(list_active_rules(colours, false)) == 4
    assert [cover(colours, each)[0].status for each in (false, true)] == ["failed", "proved"]
    assert not prove(false, tactic=colours, step_limit=2000)[0].ok
