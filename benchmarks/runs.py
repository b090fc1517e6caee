"""Long runs: scaling, faults and fuzzing.

usage: python benchmarks/runs.py DATA [scaling] [faults] [fuzzing]

The problems are generated, so DATA is not read.
"""

import json
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

import psutil
from timing import OURS, main, print_table, time_command

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from fuzzing import READERS, fuzz_reader
from local_cluster import start_local_cluster

import ilp_tactics
from ilp_tactics.cli.demo_problems import make_arithmetic_problem, make_small_problems

KILL_COUNT = 20
FUZZ_INPUT_COUNT = 100_000


def generate_problems():
    """A tactic, and 30,000 problems with operands under 40: 3,000 in `many/0`, and so on."""
    if not Path("many").exists():
        ilp_tactics.learn(make_small_problems(), "t.pl")
        random = Random(0)
        for number in range(30_000):
            operands = random.randrange(40), random.randrange(40)
            source = make_arithmetic_problem(
                random.choice(["plus", "mul"]), *operands, error=number % 20 == 0
            )
            (path := Path(f"many/{number // 3000}/{number}.p")).parent.mkdir(
                parents=True, exist_ok=True
            )
            path.write_text(source.text)


def measure_scaling(data):
    generate_problems()
    cover = ["cover", "t.pl", "--json"]
    runs = {
        "3,000, 2 workers": time_command(*cover, "many/0", "--jobs", 2),
        "30,000, 1 worker": time_command(*cover, "many", "--jobs", 1, repeats=2),
        "30,000, 2 workers": time_command(*cover, "many", "--jobs", 2, repeats=2),
    }
    with start_local_cluster(workers=2) as (address, _):
        runs["30,000, Dask with 2 workers"] = time_command(*cover, "many", "--scheduler", address)
    rows = [
        (name, f"{r.seconds:.1f} s", f"{r.megabytes:.0f} MB", r.proved) for name, r in runs.items()
    ]
    print_table("Scaling", ["Problems", "Time", "Largest process", "Proved"], rows)
    found = [{row["input"]: row | {"seconds": 0} for row in run.rows} for run in runs.values()]
    print("The same rows on 1 worker, 2 workers and Dask:", found[1] == found[2] == found[3])


def measure_faults(data):
    generate_problems()
    command = [*OURS, "cover", "t.pl", "many", "--jobs", "2", "--results", "rows.jsonl"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    run, random, kills = psutil.Popen(command, **quiet), Random(0), 0
    while kills < KILL_COUNT:
        time.sleep(0.25)
        assert run.poll() is None, "the run ended before it could be killed"
        if workers := run.children():
            random.choice(workers).kill()
            kills += 1
    run.kill()
    run.wait()
    before = len(Path("rows.jsonl").read_text().splitlines())
    subprocess.run(command, **quiet)
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    print(f"\n{kills} workers killed, and the run killed after {before} rows. Resumed:")
    print(
        f"{len(rows)} rows, {len({row['input'] for row in rows})} inputs,",
        Counter(r["status"] for r in rows),
    )
    run = psutil.Popen(command[:-2], **quiet)
    time.sleep(1.5)
    workers, started = run.children(), time.perf_counter()
    assert workers, "the run had not started its workers"
    run.send_signal(signal.SIGINT)
    run.wait()
    left = sum(worker.is_running() for worker in workers)
    print(f"An interrupt took {time.perf_counter() - started:.2f} s and left {left} processes")


def measure_fuzzing(data):
    def iter_rows():
        for name in READERS:
            started = time.perf_counter()
            accepted = fuzz_reader(name, FUZZ_INPUT_COUNT, seed=1)
            yield (
                name,
                accepted,
                FUZZ_INPUT_COUNT - accepted,
                f"{time.perf_counter() - started:.0f} s",
            )

    print_table("Fuzzing", ["Reader", "Read", "Our own error", "Time"], iter_rows())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
    main(
        {
            part.__name__.removeprefix("measure_"): part
            for part in (measure_scaling, measure_faults, measure_fuzzing)
        },
        __doc__,
    )
