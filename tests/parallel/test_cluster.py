import pytest
from local_cluster import start_local_cluster

from ilp_tactics import cover, format_program
from ilp_tactics.cli.demo_problems import AXIOMS, make_arithmetic_problem

pytest.importorskip("distributed", reason="the cluster extra is not installed")


@pytest.fixture(scope="module")
def cluster():
    with start_local_cluster(workers=2) as running:
        yield running


def remove_times(rows):
    return {name: row | {"seconds": None} for name, row in rows.items()}


def test_a_cluster_without_the_files_gives_the_local_rows(cluster, cli, write, arithmetic_program):
    write("tactic.pl", format_program(arithmetic_program))
    write("in/Axioms/arithmetic.ax", AXIOMS)
    for number in range(20):
        text = make_arithmetic_problem("mul", number, 3, error=number % 2).text
        write(f"in/{number}.p", text.replace(AXIOMS, "include('Axioms/arithmetic.ax').\n"))
    write("in/broken.p", "fof(a,")
    write("in/lonely.p", "include('missing.ax').")
    arguments = ["cover", "tactic.pl", "in", "missing.p", "--json"]
    local = cli(*arguments, "--traces", "local")
    remote = cli(*arguments, "--traces", "remote", "--scheduler", cluster[0])
    assert remove_times(remote.rows) == remove_times(local.rows)
    assert [row["status"] for row in remote.rows.values()].count("proved") == 10
    assert cli("check", "remote", "--scheduler", cluster[0]).stdout == "% 10 inputs: 10 valid\n"
    assert cli("learn", "remote", "-o", "again.pl", "--scheduler", cluster[0]).returncode == 0


def test_a_killed_dask_worker_loses_nothing(cluster, arithmetic_program):
    address, workers = cluster
    problems = [make_arithmetic_problem("mul", number, 20) for number in range(200)]
    results = cover(
        arithmetic_program,
        problems,
        scheduler=address,
        progress=lambda stage, done, total: done == 10 and workers[0].kill(),
    )
    assert [(r.input, r.ok) for r in results] == [(problem.path, True) for problem in problems]
    assert workers[0].wait() < 0
