"""The E prover as a strategy: E searches on our clauses, and its derivation is reconstructed.

Only a derivation counts. E's own verdict, such as `Satisfiable`, is never passed on.
"""

import math
import re
import signal
from dataclasses import dataclass
lazy import shutil
lazy import subprocess

from ilp_tactics.errors import IlpTacticsError, InvalidProofError, SetupError
from ilp_tactics.formats.sources import Source
from ilp_tactics.limits import get_seconds_left
from ilp_tactics.logic.clauses import Role
from ilp_tactics.logic.problems import Problem
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason
from ilp_tactics.tactics.proof_builder import select_used_lemmas
lazy from ilp_tactics.formats.tstp.reader import read_tstp
lazy from ilp_tactics.formats.tstp.renaming import format_renamed_clauses

BY_WEIGHT_OPTIONS = (
    "--term-ordering=KBO6",
    "--literal-selection-strategy=SelectComplex",
    "--prefer-initial-clauses",
    "--define-heuristic=(10*Clauseweight(ConstPrio,1,1,1),1*FIFOWeight(ConstPrio))",
)
_MEMORY_LIMIT_MIB = 4096
_MAX_LIMIT = 2**31 - 1
# E can loop without generating a clause, so a step limit alone implies a limit on CPU time.
_MIN_STEPS_PER_SECOND = 50_000
_BYTES_PER_SECOND = 200_000
_GENERATED_CLAUSES = re.compile(r"^[#%] Generated clauses\s*: (\d+)", re.MULTILINE)
_STATUS = re.compile(r"^[#%] SZS status (\w+)", re.MULTILINE)


def find_eprover() -> str:
    """Return the path of `eprover` on PATH, or raise `SetupError`."""
    if path := shutil.which("eprover"):
        return path
    raise SetupError(
        "there is no eprover on PATH. Install the E prover: `apt install eprover` on Debian or "
        "Ubuntu, `brew install eprover` on macOS, or from https://github.com/eprover/eprover"
    )


@dataclass(frozen=True)
class EProver:
    """A step is a clause that E generates."""

    options: tuple[str, ...] = ("--auto",)

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        problem = self._select_clauses(matrix.problem)
        text, symbols = format_renamed_clauses(problem)
        if (output := self._run_prover(text, step_limit)) is None:
            return SearchResult(StopReason.OUT_OF_BUDGET)
        steps = sum(map(int, _GENERATED_CLAUSES.findall(output)[-1:]))
        try:
            traces = read_tstp(Source("eprover", output), problem, symbols)
        except InvalidProofError:
            return SearchResult(StopReason.EXHAUSTED, steps, counters={"rejected_derivations": 1})
        if traces:
            trace = select_used_lemmas(problem.name, traces[0].steps, traces[0].lemmas)
            return SearchResult(StopReason.PROVED, steps, trace)
        is_out_of_budget = "ResourceOut" in _STATUS.findall(output)
        return SearchResult(
            StopReason.OUT_OF_BUDGET if is_out_of_budget else StopReason.EXHAUSTED, steps
        )

    def _select_clauses(self, problem: Problem) -> Problem:
        stated_count = len(problem.goals) + len(problem.axioms)
        distinctness = [c for c in problem.matrix[stated_count:] if c.role is not Role.EQUALITY]
        return Problem(problem.name, (*problem.axioms, *distinctness), problem.goals)

    def _run_prover(self, text: str, step_limit: int | None) -> str | None:
        """Return E's output, or None if the time limit stops it."""
        seconds = get_seconds_left()
        command = [find_eprover(), *self.options, "--tstp-format", "--proof-object", "--silent"]
        command += ["--print-statistics", f"--memory-limit={_MEMORY_LIMIT_MIB}"]
        if step_limit is not None:
            command.append(f"--generated-limit={min(step_limit, _MAX_LIMIT)}")
        # E's own limit ends it even if this process is killed.
        if seconds < _MAX_LIMIT:
            command.append(f"--cpu-limit={math.ceil(max(seconds, 0)) + 1}")
        elif step_limit is not None:
            cpu_seconds = 1 + step_limit // _MIN_STEPS_PER_SECOND + len(text) // _BYTES_PER_SECOND
            command.append(f"--cpu-limit={min(cpu_seconds, _MAX_LIMIT)}")
        try:
            finished = subprocess.run(
                command,
                input=text,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=seconds if seconds < _MAX_LIMIT else None,
            )
        except subprocess.TimeoutExpired:
            return None
        except OSError as error:
            raise SetupError(f"{command[0]} cannot be run: {error.strerror}") from None
        # Debian's E aborts when its SAT solver finds a refutation, which only `--auto` calls.
        if finished.returncode == -signal.SIGABRT and self.options != BY_WEIGHT_OPTIONS:
            return EProver(BY_WEIGHT_OPTIONS)._run_prover(text, step_limit)
        if not _STATUS.search(finished.stdout):
            cause = finished.stderr.strip().rpartition("\n")[2][:200]
            raise IlpTacticsError(f"eprover failed with exit status {finished.returncode}: {cause}")
        return finished.stdout
