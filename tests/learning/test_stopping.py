import pytest
from generate import generate_problem_texts
from samples import parse_problem

from ilp_tactics import cover, learn, read_program
from ilp_tactics.cli.demo_problems import make_arithmetic_problem, make_small_problems
from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.learning.theory.tester import Tester
from ilp_tactics.runs.learning.engine import LearnerEngine
from ilp_tactics.runs.prove import ProveJob


def make_stopping_callback(error):
    """A progress callback that raises `error` once the axioms have been compiled."""

    def report_progress(stage, _done, _total):
        if stage == "completing equations":
            raise error

    return report_progress


def test_an_interrupt_writes_the_best_program_beside_a_finished_one(write, tmp_path):
    finished = write("tactic.pl", "p.\n")
    callback = make_stopping_callback(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        learn(make_small_problems(3), finished, progress=callback, jobs=1)
    assert finished.read_text() == "p.\n"
    partial = read_program(tmp_path / "tactic.partial.pl")
    assert cover(partial, make_arithmetic_problem("mul", 9, 9))[0].ok


def test_a_timeout_returns_and_writes_the_best_program(tmp_path):
    train = [parse_problem(x) for x in generate_problem_texts("groups", 12)["train"]]
    callback = make_stopping_callback(OutOfTimeError("timeout"))
    program = learn(train, tmp_path / "tactic.pl", progress=callback, jobs=1)
    assert len(read_program(tmp_path / "tactic.pl")) == len(program) > 0
    assert not program.lemmas


def test_a_total_time_limit_that_leaves_no_program_is_an_unsuccessful_run(cli, write, tmp_path):
    write("a.p", make_arithmetic_problem("plus", 1, 1).text)
    done = cli("learn", "a.p", "-o", "out.pl", "--total-time-limit", 0.000001)
    assert done.returncode == 1 and "before there was a program" in done.stdout
    assert not (tmp_path / "out.pl").exists()


def test_a_program_that_covers_nothing_gets_a_diagnosis_and_status_1(cli, write):
    axioms = "cnf(base,axiom,even(o)). cnf(step,axiom,even(s(s(X)))|~even(X)). cnf(spare,axiom,q)."
    write("odd.p", f"{axioms} fof(goal,conjecture,even(s(s(s(o))))).")
    done = cli("learn", "odd.p", "-o", "out.pl")
    assert done.returncode == 1
    for line in ("Stuck at: even(s(o))", "Axiom left out: spare", "No prover solved: odd.p"):
        assert line in done.stdout
    assert "To try: " in done.stdout


def test_a_trial_run_that_loops_on_growing_terms_is_stopped_and_exhausts_the_effort(write):
    """With the occurs check, all the steps of this run would take minutes."""
    program = read_program(
        write(
            "loop.pl",
            """%@ format(2).
            %@ best_first(q(A), state(A), distance(none,none)).
            %@ run(compiled).
            p(i(A,i(B,A))).
            p(A) :- p(B), p(i(B,A)).
            q(a).
            """,
        )
    )
    problem = parse_problem("fof(goal,conjecture,p(i(f,a))).")
    tester = Tester(LearnerEngine(ProveJob(), {}), [problem])
    run = tester.run_program(program, problem, step_limit=100_000)
    assert not (run.proved or run.failed)
    assert run.steps < 100_000 < tester.effort // 50
