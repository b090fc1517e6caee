"""The death of a worker never changes what is learned."""

import os
import signal

import pytest

import ilp_tactics
from ilp_tactics import IlpTacticsError, Problem, Source, format_program
from ilp_tactics.cli.demo_problems import make_small_problems
from ilp_tactics.parallel import pool


class FatalSource(Source):
    """Kills the worker that unpickles it, once for each file in the directory `tokens`."""

    def __reduce__(self):
        script = (
            "import os, pathlib\n"
            f"for token in pathlib.Path({str(self.tokens)!r}).iterdir():\n"
            f"    token.unlink(); os.kill(os.getpid(), {int(signal.SIGKILL)})"
        )
        expression = f"exec({script!r}) or Source({self.path!r}, {self.text!r})"
        return eval, (expression, {"Source": Source})


@pytest.fixture
def make_problems(write, tmp_path):
    def make_fatal_problems(kill_count):
        first, *rest = make_small_problems(2)
        fatal = FatalSource(first.path, first.text)
        fatal.__dict__["tokens"] = tmp_path / "tokens"
        for index in range(kill_count):
            write(f"tokens/{index}", "")
        return [fatal, *rest]

    return make_fatal_problems


@pytest.mark.filterwarnings("error")
def test_learn_runs_the_input_of_a_killed_worker_again(make_problems, tmp_path):
    program = ilp_tactics.learn(make_problems(1), method="library", jobs=1)
    assert not os.listdir(tmp_path / "tokens")
    expected = ilp_tactics.learn(make_small_problems(2), method="library", jobs=1)
    assert format_program(program) == format_program(expected)


def test_learn_stops_if_an_input_always_kills_its_worker(make_problems, tmp_path):
    with pytest.raises(IlpTacticsError, match=r"plus\(0,0\)=0: its worker process .* 3 attempts"):
        ilp_tactics.learn(make_problems(3), tmp_path / "tactic.pl", jobs=1)
    assert not (tmp_path / "tactic.pl").exists()


@pytest.mark.filterwarnings("error:tree search")
def test_train_gives_the_same_model_after_a_worker_is_killed(tmp_path, monkeypatch):
    pytest.importorskip("xgboost", reason="the train extra is not installed")
    send, killed = pool._Worker.send, []

    def kill_and_send(worker, message):
        if not killed and isinstance(message, list) and isinstance(message[0], Problem):
            worker.process.kill()
            killed.append(worker.process.wait())
        send(worker, message)

    def train_model(name):
        (row,) = ilp_tactics.train(make_small_problems(2), tmp_path / name, rounds=1, jobs=1)
        files = (tmp_path / name / "round-1").rglob("*.*")
        return row | {"seconds": 0}, {file.name: file.read_bytes() for file in files}

    expected = train_model("undisturbed")
    monkeypatch.setattr(pool._Worker, "send", kill_and_send)
    assert train_model("disturbed") == expected and killed
