"""The embedded Prolog under signals, forks, threads and a user's configuration."""

import os
import subprocess
import sys

PROBLEM = "fof(a,axiom,p(a)). fof(b,axiom,![X]:(p(X)=>q(X))). fof(c,conjecture,q(a))."
GROUP = """fof(a,axiom,![X,Y,Z]:m(m(X,Y),Z)=m(X,m(Y,Z))). fof(b,axiom,![X]:m(e,X)=X).
fof(c,axiom,![X]:m(i(X),X)=e). fof(g,conjecture,{})."""


def run_script(script, **options):
    preamble = f"from ilp_tactics import Source, prove\nproblem = Source('p', {PROBLEM!r})\n"
    command = [sys.executable, "-c", preamble + script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_interrupt_at_any_time_raises_and_leaves_the_engine_usable():
    script = """
import random, signal, threading
signal.signal(signal.SIGALRM, signal.default_int_handler)
prove(problem)
rng, statuses = random.Random(0), set()
for _ in range(300):
    try:
        signal.setitimer(signal.ITIMER_REAL, rng.uniform(0.0002, 0.004))
        while True:
            statuses.add(prove(problem, time_limit=60)[0].szs)
    except KeyboardInterrupt:
        pass
thread = threading.Thread(target=lambda: print(prove(problem)[0].szs, statuses - {'Theorem'}))
thread.start()
thread.join()
"""
    assert run_script(script) == "Theorem set()\n"


def test_a_forked_child_and_its_parent_both_prove():
    script = f"""
import multiprocessing
def report(goal):
    equational = Source('g', {GROUP!r}.format(goal))
    results = [*prove(problem, time_limit=60), *prove(equational, time_limit=60)]
    results += prove([problem, problem], jobs=1, time_limit=60)
    print([result.szs for result in results], flush=True)
report('m(e,a)=a')
child = multiprocessing.get_context('fork').Process(target=report, args=['i(i(a))=a'], daemon=True)
child.start()
child.join(40)
report('m(a,e)=a')
"""
    assert run_script(script) == f"{['Theorem'] * 4}\n" * 3


def test_the_users_init_file_is_not_run(write, tmp_path):
    marker = tmp_path / "marker"
    write("swi-prolog/init.pl", f":- writeln(hello), open('{marker}', write, S), close(S).\n")
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    assert run_script("print(prove(problem)[0].szs)", env=environment) == "Theorem\n"
    assert not marker.exists()


def test_the_timeout_of_a_tactic_call_expires_in_a_forked_child():
    script = """
import os
from ilp_tactics.engine import prolog, startup
prolog.start_engine('connection/iterative_deepening')
def report():
    call = 'timer:call_with_timeout(0.01, (between(1, 100000000, _), fail))'
    query = f'catch({call}, Ball, true)'
    print(startup.import_janus().query_once(query).get('Ball'), flush=True)
report()
if not os.fork():
    import threading
    thread = threading.Thread(target=report)
    thread.start()
    thread.join()
    os._exit(0)
os.wait()
"""
    assert run_script(script) == "time_limit_exceeded\n" * 2
