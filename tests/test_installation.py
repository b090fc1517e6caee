import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # the wheel is built from the sdist
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    assert (site / "ilp_tactics" / "py.typed").exists()
    script = """
import ilp_tactics
from ilp_tactics.engine.startup import get_interpreter_directory
from ilp_tactics.cli.demo_problems import make_small_problems
program = ilp_tactics.learn(make_small_problems(2), report="report.html")
results = ilp_tactics.prove(make_small_problems(2))
print(get_interpreter_directory(), all(result.ok for result in results))
"""
    environment = os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout == f"{site / 'ilp_tactics' / 'interpreter'} True\n", done.stderr
