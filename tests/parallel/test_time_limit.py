"""The time limit covers all of a problem's work, and only that work."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ilp_tactics import Source, cover, limits, prove
from ilp_tactics.errors import OutOfTimeError
from ilp_tactics.formats.tptp.parser import parse_statement
from ilp_tactics.limits import limit_time
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs import kernel
from ilp_tactics.proofs.checker import verify_tableau
from ilp_tactics.proofs.replay import compute_substitutions
from ilp_tactics.proofs.traces import EMPTY_CLAUSE
from ilp_tactics.search.outcomes import Status
from ilp_tactics.tactics.derivations import expand_steps

NUMERAL = "s(" * 600 + "o" + ")" * 600
PROBLEM = Source(
    "n.p", f"fof(a,axiom,n(o)). fof(b,axiom,![X]:(n(X)=>n(s(X)))). fof(g,conjecture,n({NUMERAL}))."
)


class FakeClock:
    """Replaces the `time` module in `limits`."""

    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(limits, "time", fake := FakeClock())
    return fake


@pytest.fixture
def program(write):
    return write("n.pl", "n(o).\nn(s(X)) :- n(X).\n")


def test_expanding_replaying_and_verifying_stop_at_the_deadline(program, clock):
    trace = cover(program, PROBLEM, with_proofs=True)[0].trace
    substitutions = kernel.verify_proof(trace).refutation.substitutions
    with limit_time(1):
        clock.now += 2
        with pytest.raises(OutOfTimeError):
            expand_steps(trace.steps)
        with pytest.raises(OutOfTimeError):
            compute_substitutions(EMPTY_CLAUSE, trace.steps)
        with pytest.raises(OutOfTimeError):
            verify_tableau(EMPTY_CLAUSE, trace.steps, substitutions)


def test_a_deadline_that_passes_during_checking_is_a_timeout(program, clock, monkeypatch):
    def verify_slowly(clause, steps, substitutions):
        clock.now += len(steps) * (not clause.literals)
        return verify_tableau(clause, steps, substitutions)

    monkeypatch.setattr(kernel, "verify_tableau", verify_slowly)
    (covered,) = cover(program, PROBLEM, with_proofs=True, time_limit=100)
    (proved,) = prove(PROBLEM, tactic=program, time_limit=100)
    assert (covered.status, proved.szs) == (Status.OUT_OF_BUDGET, "Timeout")


def test_threads_do_not_use_up_each_others_time_limit(clock):
    class OneSecondJob(Job):
        def run(self, item):
            with limit_time(1.5):
                time.sleep(0.02)
                clock.now += 1
                limits.check_time()
            return Result(item, Status.PROVED)

    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda item: Batch().collect(OneSecondJob(), [item])[0], "abcdefgh")
        assert [result.status for result in results] == [Status.PROVED] * 8


def test_a_worker_that_ignores_the_deadline_gives_a_timeout():
    class SleepingJob(Job):
        def run(self, item):
            if item == "slow":
                with limit_time(0.01):
                    time.sleep(100)
            return Result(item, Status.PROVED)

    results = Batch(jobs=1).collect(SleepingJob(), ["slow", "fast"])
    assert [result.status for result in results] == [Status.OUT_OF_BUDGET, Status.PROVED]


def test_parsing_a_wide_term_stops_at_the_deadline(clock):
    with limit_time(1), pytest.raises(OutOfTimeError):
        clock.now += 2
        parse_statement(f"fof(w,axiom,r({','.join(['c'] * 3000)})).")
