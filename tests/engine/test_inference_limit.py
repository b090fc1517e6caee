"""A timeout that arrives while compiled code starts or ends leaves no inference limit behind."""

import subprocess
import sys

_SCRIPT = """
import os
from ilp_tactics.engine.startup import import_janus, get_interpreter_directory

janus = import_janus()
path = get_interpreter_directory() / "tactics/compiler.pl"
janus.query_once("use_module(File)", {"File": str(path)})
janus.consult("stress", '''
    :- use_module(library(time)).
    run_repeatedly :-
        forall(between(1, 500, _), compiler:within_limit(true, 20, _)).
    leaks_limit :-
        catch(( catch(call_with_time_limit(0.0002, run_repeatedly), time_limit_exceeded, true),
                forall(between(1, 100, _), true),
                fail
              ), inference_limit_exceeded, true).
''')
query = "aggregate_all(count, (between(1, 500, _), leaks_limit), Count)"
print(janus.query_once(query)["Count"], flush=True)
os._exit(0)
"""


def test_no_inference_limit_outlives_a_timeout():
    done = subprocess.run(
        [sys.executable, "-c", _SCRIPT], capture_output=True, text=True, timeout=120
    )
    assert done.stdout == "0\n", done.stderr
