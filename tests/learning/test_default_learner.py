from itertools import product

import pytest
from disguise import disguise_problem
from generate import THEORIES, generate_problem_texts
from samples import parse_problem
from theories.notation import format_numerals

from ilp_tactics import cover, format_program, learn, prove
from ilp_tactics.cli.demo_problems import (
    AXIOMS,
    format_numeral,
    make_arithmetic_problem,
    make_small_problems,
)
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees

CERTIFIED_THEORIES = {
    "arithmetic",
    "differentiation",
    "interpreter",
    "lists",
    "relations",
    "sorting",
}


def collect_statuses(program, problems, **options):
    results = cover(program, problems, jobs=1, **options)
    assert not any(result.unused for result in results)
    return {result.status for result in results}


def make_problems(axioms, claims):
    return [parse_problem(f"{axioms}\nfof(goal,conjecture,{claim}).") for claim in claims]


@pytest.mark.parametrize(
    ("theory", "seed"),
    [*((theory, 1) for theory in THEORIES), ("arithmetic", None), ("lists", None)],
)
def test_small_problems_settle_large_ones(theory, seed):
    sets = {
        part: [
            disguise_problem(parse_problem(text), seed) if seed else parse_problem(text)
            for text in texts
        ]
        for part, texts in generate_problem_texts(theory, train_count=45, large_count=6).items()
    }
    program = learn(sets["train"], step_limit=5000, jobs=1)
    assert collect_statuses(program, sets["train"], with_proofs=True) == {"proved"}
    assert collect_statuses(program, sets["large"]) == {"proved"}
    if theory in ("combinators", "grid"):  # the search space is too large to exhaust
        assert collect_statuses(program, sets["false"], step_limit=50_000) == {"out_of_budget"}
    else:
        assert collect_statuses(program, sets["false"]) == {"failed"}
    assert compute_guarantees(program).terminates or theory not in CERTIFIED_THEORIES


def test_a_program_runs_on_its_axioms_written_another_way(arithmetic_program):
    original = parse_problem(make_arithmetic_problem("mul", 7, 9).text)
    problems = [disguise_problem(original, seed, rename=False) for seed in range(6)]
    assert collect_statuses(arithmetic_program, problems, with_proofs=True) == {"proved"}


def test_learning_from_proofs_that_use_only_the_equality_axioms():
    results = prove(make_small_problems(3), prover="connection", step_limit=20_000)
    program = learn([result.trace for result in results if result.ok])
    two, three, seven = map(format_numeral, (2, 3, 7))
    both_sides = f"mul({two},mul({three},{seven})) = mul(plus({three},{three}),{seven})"
    assert collect_statuses(program, make_problems(AXIOMS, [both_sides]), with_proofs=True) == {
        "proved"
    }


def test_a_case_that_no_training_problem_reaches_is_kept():
    program = learn([make_arithmetic_problem("plus", a, b) for a in range(3) for b in range(3)])
    assert collect_statuses(program, make_arithmetic_problem("mul", 5, 5)) == {"proved"}


def test_goals_with_variables(arithmetic_program):
    claims = [
        f"?[X]: mul({format_numeral(9)},{format_numeral(9)}) = X",
        f"![X]: plus(X,{format_numeral(2)}) = s(s(X))",
    ]
    assert collect_statuses(
        arithmetic_program, make_problems(AXIOMS, claims), with_proofs=True
    ) == {"proved"}
    assert collect_statuses(arithmetic_program, make_problems(AXIOMS, ["?[X]: X = s(X)"])) == {
        "failed"
    }


def test_transitivity_loses_its_middle_term():
    axioms = "fof(a,axiom,![X]:lt(X,s(X))). fof(b,axiom,![X,Y,Z]:((lt(X,Y) & lt(Y,Z)) => lt(X,Z)))."
    pairs = [*((a, b) for b in range(4) for a in range(b)), (7, 300)]
    *small, large = make_problems(
        axioms, [f"lt({format_numeral(a)},{format_numeral(b)})" for a, b in pairs]
    )
    program = learn(small)
    assert compute_guarantees(program).terminates
    assert collect_statuses(program, large) == {"proved"}


def test_a_completed_system_of_shrinking_rules_is_certified():
    axioms = "fof(a,axiom,![X,Y]:ld(X,mult(X,Y)) = Y). fof(b,axiom,![X]:mult(X,e) = X)."
    problems = make_problems(axioms, ["ld(a,a) = e", "ld(b,mult(b,a)) = a", "mult(a,ld(b,b)) = a"])
    program = learn(problems, jobs=1)
    assert collect_statuses(program, problems) == {"proved"}
    assert compute_guarantees(program).terminates


def test_only_the_chosen_branch_of_an_if_is_evaluated():
    axioms = """fof(a,axiom,![X,Y]:if(o,X,Y) = X). fof(b,axiom,![N,X,Y]:if(s(N),X,Y) = Y).
        fof(c,axiom,![X]:pred(s(X)) = X).
        fof(d,axiom,![X]:double(X) = if(X,o,s(s(double(pred(X))))))."""
    claims = [f"double({format_numeral(n)}) = {format_numeral(2 * n)}" for n in (0, 1, 2, 3, 100)]
    *small, large = make_problems(axioms, claims)
    program = learn(small)
    assert collect_statuses(program, large, with_proofs=True) == {"proved"}
    assert not compute_guarantees(program).terminates


def test_the_same_input_gives_the_same_bytes(cli, write, tmp_path, monkeypatch):
    for number, text in enumerate(generate_problem_texts("interpreter", train_count=20)["train"]):
        write(f"train/{number}.p", text)
    for jobs in (1, 2):
        monkeypatch.setenv("PYTHONHASHSEED", str(jobs))
        assert cli("learn", "train", "-o", f"{jobs}.pl", "--jobs", jobs).returncode == 0
    assert (tmp_path / "1.pl").read_text() == (tmp_path / "2.pl").read_text()
    assert format_program(learn(tmp_path / "train")) == (tmp_path / "1.pl").read_text()


def test_what_stays_uncovered_is_said(cli, write, tmp_path):
    for number, source in enumerate(
        [*make_small_problems(2), make_arithmetic_problem("plus", 1, 1, error=1)]
    ):
        write(f"train/{number}.p", source.text)
    done = cli("learn", "train", "-o", "out.pl")
    assert done.returncode == 0 and (tmp_path / "out.pl").exists()
    assert "covers 8 of its 9" in done.stdout and "not covered: train/8.p" in done.stdout


def test_a_relation_that_recurses_on_a_computed_value_runs_compiled():
    axioms = """fof(a,axiom,half(o,o)). fof(b,axiom,half(s(o),o)).
        fof(c,axiom,![X,Y]:(half(X,Y) => half(s(s(X)),s(Y)))). fof(d,axiom,bits(o,o)).
        fof(e,axiom,![X,Y,N]:((half(s(X),Y) & bits(Y,N)) => bits(s(X),s(N))))."""
    claims = [
        f"bits({format_numeral(n)},{format_numeral(n.bit_length())})" for n in (0, 1, 2, 3, 50_000)
    ]
    *small, large = make_problems(axioms, claims)
    program = learn(small)
    assert compute_guarantees(program).compiled and collect_statuses(program, large) == {"proved"}


def test_a_repeated_recursive_call_is_made_once():
    axioms = """fof(a,axiom,![X]:le(o,X)). fof(b,axiom,![X,Y]:(le(X,Y) => le(s(X),s(Y)))).
        fof(c,axiom,max(nil,o)).
        fof(d,axiom,![M,X,L]:((le(s(M),X) & max(L,M)) => max(cons(X,L),X))).
        fof(e,axiom,![X,M,L]:((le(X,M) & max(L,M)) => max(cons(X,L),M)))."""
    lists = [*product(range(3), repeat=2), (1,), (0, 2, 1), range(60), range(60, 0, -1)]
    *small, rising, falling = make_problems(
        axioms, [f"max({format_numerals(x)},{format_numeral(max(x))})" for x in lists]
    )
    options = {"step_limit": 100_000, "with_proofs": True}
    assert collect_statuses(learn(small), [rising, falling], **options) == {"proved"}


@pytest.mark.parametrize("seed", range(3))
def test_a_few_small_problems_give_a_confluent_system(seed):
    equations = """m(e,X)=X m(X,e)=X m(i(X),X)=e m(X,i(X))=e m(m(X,Y),Z)=m(X,m(Y,Z))
        i(e)=e i(i(X))=X i(m(X,Y))=m(i(Y),i(X)) m(i(X),m(X,Y))=Y m(X,m(i(X),Y))=Y"""
    axioms = "".join(f"cnf(a,axiom,{equation})." for equation in equations.split())
    claims = ["m(m(a,b),i(b))=a", "i(i(a))=a", "m(i(m(a,b)),a)=i(b)"]
    claims.append("i(m(i(m(c,a)),m(m(c,m(a,b)),i(m(d,i(i(b))))))) = m(m(i(a),a),d)")
    *small, large = (disguise_problem(p, seed) for p in make_problems(axioms, claims))
    assert collect_statuses(learn(small), large, with_proofs=True) == {"proved"}


def test_what_each_problem_adds_to_the_theory_is_no_part_of_it():
    def make_sum_problem(a, b):
        own = f"fof(x,axiom,x = {format_numeral(a)}). fof(y,axiom,{format_numeral(b)} = y)."
        unrelated_axioms = "".join(
            f"fof(s,axiom,![X]:(p{a}_{b}_{n}(X) => q(X)))." for n in range(2)
        )
        return make_problems(
            AXIOMS + own + unrelated_axioms, [f"plus(x,y) = {format_numeral(a + b)}"]
        )[0]

    program = learn(
        [make_sum_problem(a, b) for a, b in [(1, 0), (1, 1), (1, 2), (1, 3), (2, 1), (0, 2)]]
    )
    assert collect_statuses(program, make_sum_problem(40, 50), with_proofs=True) == {"proved"}


def test_traces_keep_the_axioms_that_their_proofs_do_not_use(tmp_path):
    prove([make_arithmetic_problem("plus", a, 1) for a in range(3)], traces=tmp_path)
    assert collect_statuses(learn(tmp_path), make_arithmetic_problem("mul", 5, 5)) == {"proved"}


def test_each_problem_may_write_the_axioms_its_own_way(arithmetic_program):
    small = [parse_problem(source.text) for source in make_small_problems(4)]
    program = learn([disguise_problem(p, seed, rename=False) for seed, p in enumerate(small)])
    assert len(program) == len(arithmetic_program)
    assert collect_statuses(program, make_arithmetic_problem("mul", 9, 9)) == {"proved"}


def test_a_lemma_that_multiplies_failing_searches_is_dropped():
    axioms = """fof(a,axiom,![X]:le(o,X)). fof(b,axiom,![X,Y]:(le(X,Y) => le(s(X),s(Y)))).
        fof(c,axiom,![X,Y]:(le(X,Y) => le(X,s(Y))))."""
    pairs = [(0, 1), (1, 1), (1, 2), (2, 3), (61, 60)]
    *small, false = make_problems(
        axioms, [f"le({format_numeral(a)},{format_numeral(b)})" for a, b in pairs]
    )
    assert collect_statuses(learn(small), false, step_limit=1000) == {"failed"}
