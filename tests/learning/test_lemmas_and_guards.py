import pytest
from generate import generate_problem_texts
from samples import parse_problem

from ilp_tactics import cover, format_program, learn, prove, read_program
from ilp_tactics.formats.sources import Source
from ilp_tactics.learning.theory.axioms.generators import compile_axioms
from ilp_tactics.learning.theory.lemmas.generalization import generalize_refutation
from ilp_tactics.learning.theory.lemmas.generators import add_proof_lemmas
from ilp_tactics.learning.theory.loop import PHASES, TheoryLearner
from ilp_tactics.learning.theory.rewriting.generators import complete_equations
from ilp_tactics.learning.theory.state import Ablation
from ilp_tactics.limits import Budget
from ilp_tactics.logic.clauses import collect_symbols
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.proofs.kernel import Theory
from ilp_tactics.runs.learn import learn_in_detail
from ilp_tactics.runs.learning.engine import LearnerEngine
from ilp_tactics.runs.learning.theory import TheoryOptions
from ilp_tactics.runs.prove import ProveJob


def make_sets(theory, train_count=30):
    texts = generate_problem_texts(theory, train_count=train_count, large_count=4, large_size=30)
    return [[parse_problem(text) for text in texts[part]] for part in ("train", "large")]


def make_problems(axioms, claims):
    return [parse_problem(f"{axioms}\nfof(goal,conjecture,{claim}).") for claim in claims]


def learn_with_summary(inputs, **switches):
    options = TheoryOptions(ablation=Ablation(**switches))
    return learn_in_detail(inputs, None, "theory", ProveJob(), Batch(jobs=1), options=options)


def learn_with_phases(problems, generators, **switches):
    """Run only the phases with these `generators`, where the others would take long to fail."""
    phases = [phase for phase in PHASES if phase.generate in (compile_axioms, *generators)]
    engine = LearnerEngine(ProveJob(Budget(steps=20_000)), {})
    learner = TheoryLearner(problems, [], engine, Ablation(**switches), lambda *_: None, phases)
    learner.learn_program()
    return learner.state.lemmas.attach_lemmas(learner.state.best.program)[0]


def count_covered(program, problems):
    results = cover(program, problems, with_proofs=True, step_limit=200_000, jobs=1)
    return sum(result.ok for result in results)


def make_hanoi_problem(disc_count, moved_count):
    discs = [f"D{index}" for index in range(disc_count)]
    rules = []
    for index in range(disc_count):
        before, after = (",".join([*discs[:index], peg, *discs[index + 1 :]]) for peg in "IJ")
        free = "".join(f"|~other({disc},I)|~other({disc},J)" for disc in discs[:index])
        rules.append(f"cnf(move,axiom,at({after})|~at({before}){free}).")
    facts = [f"cnf(peg,axiom,other({a},{b}))." for a in "abc" for b in "abc" if a != b]
    goal = ",".join("c" * moved_count + "a" * (disc_count - moved_count))
    start = f"cnf(start,axiom,at({','.join('a' * disc_count)}))."
    return parse_problem("".join([*rules, *facts, start, f"fof(goal,conjecture,at({goal}))."]))


def test_a_stored_program_proves_its_lemmas_and_records_their_origins(write):
    train, large = make_sets("groups")
    learned = learn_with_summary(train)
    program = read_program(write("groups.pl", format_program(learned.program)))
    assert count_covered(program, large) == len(large)
    lemmas = {str(lemma.clause): lemma.name for lemma in program.lemmas}
    assert "inverse(inverse(A)) = A" in lemmas or "A = inverse(inverse(A))" in lemmas
    assert set(lemmas.values()) == set(learned.lemma_origins)
    assert all(origin.proofs or origin.stuck_goal for origin in learned.lemma_origins.values())


def test_lemmas_are_switched_off_where_an_axiom_is_missing():
    program = learn(make_sets("groups")[0], jobs=1)
    monoid = (
        "fof(a,axiom,![X,Y,Z]: op(X,op(Y,Z)) = op(op(X,Y),Z)). fof(b,axiom,![X]: op(X,unit)=X)."
    )
    assert count_covered(program, make_problems(monoid, ["inverse(inverse(a)) = a"])) == 0


@pytest.mark.parametrize("switch", ["proofs", "lemmas", "guards", "training_proofs"])
def test_sorting_operands_needs_a_proved_lemma_and_guards(switch):
    axioms = "cnf(a,axiom,f(f(X,Y),Z) = f(X,f(Y,Z))). cnf(c,axiom,f(X,Y) = f(Y,X))."
    claims = ["f(a,b) = f(b,a)", "f(f(d,b),f(f(e,a),c)) = f(f(f(c,d),a),f(b,e))"]
    small, large = make_problems(axioms, claims)
    program = learn_with_phases([small], [complete_equations], **{switch: False})
    assert count_covered(program, [large]) == len(program.lemmas) == (switch == "training_proofs")


def test_a_guard_is_induced_from_imported_proofs():
    train, large = make_sets("elevator", train_count=45)
    traces = [result.trace for result in prove(train, prover="connection", jobs=1)]
    learned = learn_with_summary(traces)
    assert count_covered(learned.program, large) == len(large)
    (guard,) = (guard for guard in learned.guards if guard.tests[0].atom.symbol == "below")
    calls = guard.admitted_call, guard.rejected_call
    assert len({call.args[0].size < call.args[1].size for call in calls}) == 2


def test_a_curriculum_reaches_proofs_of_exponential_length():
    problems = [make_hanoi_problem(5, count) for count in range(5, 0, -1)]
    program = learn_with_phases(problems, [add_proof_lemmas])
    results = cover(program, problems, with_proofs=True, jobs=1)
    assert all(result.ok for result in results)
    assert len(program.lemmas) >= 4


def test_commutativity_that_only_follows_from_the_axioms_gets_a_guard():
    axioms = """fof(a,axiom,![X,Y,Z]: m(m(X,Y),Z) = m(X,m(Y,Z))).
        fof(b,axiom,![X]: m(e,X) = X). fof(c,axiom,![X]: m(X,X) = e)."""
    claims = ["m(a,m(a,b)) = b", "m(b,e) = b", "m(m(d,m(c,b)),m(m(a,c),m(f,d))) = m(f,m(b,a))"]
    *small, large = make_problems(axioms, claims)
    assert count_covered(learn(small, jobs=1), [large]) == 1


def test_a_recursive_clause_is_composed_with_a_fact_and_matched_modulo_ac():
    axioms = """cnf(a,axiom,add(add(X,Y),Z) = add(X,add(Y,Z))). cnf(c,axiom,add(X,Y) = add(Y,X)).
        cnf(double,axiom,even(add(X,X))). cnf(sum,axiom,even(add(X,Y)) | ~even(X) | ~even(Y))."""
    sums = ["add(a,a)", "add(add(a,a),add(b,b))", "add(a,add(b,add(b,a)))"]
    sums.append("".join(f"add({x}," for x in "abcdefgdfbeagccc"[:-1]) + "c" + ")" * 15)
    *small, large = make_problems(axioms, [f"even({term})" for term in sums])
    program = learn_with_phases(small, [complete_equations, add_proof_lemmas])
    assert count_covered(program, [large]) == 1


@pytest.mark.parametrize("paramodulation", [False, True])
def test_discharging_hypotheses_gives_a_lemma_that_verifies(paramodulation):
    (problem,) = make_problems(
        "fof(a,axiom,![X]: (p(X) => q(f(X)))).", ["(p(a) & a = b) => q(f(b))"]
    )
    (result,) = prove([problem], prover="connection", paramodulation=paramodulation)
    entries = generalize_refutation(result.trace, problem.goals, {App("a"), App("b")})
    theory = Theory(Problem("theory", problem.axioms, ()))
    for entry in entries:
        theory.add_lemma(entry)
    assert len(entries[-1].clause.literals) == 3
    assert collect_symbols([entries[-1].clause]).isdisjoint("ab")


def test_no_hypothesis_of_a_problem_enters_the_program():
    def make_problem(index):
        return parse_problem(
            f"""fof(rule,axiom,![X]: (wet(X) => slippery(X))).
            fof(own,hypothesis,![X]: (near(X,lake{index}) => wet(X))).
            fof(fact,hypothesis,near(road{index},lake{index})).
            fof(goal,conjecture,slippery(road{index}))."""
        )

    assert "lake" not in format_program(learn([make_problem(index) for index in range(3)], jobs=1))


def test_a_definition_that_one_problem_adds_is_part_of_the_theory():
    sums = "cnf(zero,axiom,plus(X,o) = X). cnf(step,axiom,plus(X,s(Y)) = s(plus(X,Y)))."
    numerals = ["s(" * count + "o" + ")" * count for count in range(9)]
    problems = make_problems(sums, [f"plus(o,{x}) = {x}" for x in numerals[:5]])
    claims = [f"double({numerals[n]}) = {numerals[2 * n]}" for n in (1, 4)]
    small, large = make_problems(f"{sums} cnf(double,axiom,double(X) = plus(X,X)).", claims)
    assert count_covered(learn([*problems, small], jobs=1), [large]) == 1


def test_hints_are_proved_before_they_are_used():
    train, _ = make_sets("groups", train_count=6)
    hints = "cnf(true,lemma,inverse(inverse(X)) = X). cnf(false,lemma,op(X,Y) = op(Y,X))."
    with pytest.warns(UserWarning, match=r"hint op\(A,B\) = op\(B,A\)") as warnings:
        program = learn(train, hints=[Source("hints", hints)], step_limit=2000, jobs=1)
    assert len(warnings) == 1
    assert "op(A,B) = op(B,A)" not in {str(lemma.clause) for lemma in program.lemmas}


def test_a_theory_too_large_to_search_is_compiled_directly():
    axioms = "".join(
        f"cnf(base,axiom,f{i}(o) = o). cnf(step,axiom,s(f{max(i - 1, 0)}(X)) = f{i}(s(X)))."
        for i in range(60)
    )
    numerals = ["s(" * count + "o" + ")" * count for count in (1, 2, 70)]
    *small, large = make_problems(axioms, [f"f59({x}) = {x}" for x in numerals])
    assert count_covered(learn(small, jobs=1), [large]) == 1
