"""`initial_state`: the entry point of the search-state API."""

from ilp_tactics.errors import UsageError
from ilp_tactics.files.inputs import Input, Programs, read_problems, read_programs
from ilp_tactics.limits import Budget
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.programs.clause_proofs import ProvingTactic
from ilp_tactics.search.states import SearchState


def initial_state(
    problem: Input,
    *,
    tactic: Programs | None = None,
    paramodulation: bool = False,
    tactic_steps: int = 1_000_000,
) -> SearchState:
    """The state before a start clause is chosen. `tactic_steps` bounds each call of a tactic."""
    Budget(steps=tactic_steps)
    problems = read_problems(problem)
    if len(problems) != 1:
        raise UsageError(f"a state belongs to one problem, and {len(problems)} were given")
    tactics = [ProvingTactic(program, index) for index, program in enumerate(read_programs(tactic))]
    return SearchState(Matrix(problems[0], paramodulation, tactics), tactic_steps)
