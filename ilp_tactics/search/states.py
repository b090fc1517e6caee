"""The search as states and actions, for a policy of one's own."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import decode_actions, decode_literals
from ilp_tactics.errors import OutOfTimeError, UsageError
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.terms import App, decode_node_table
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.search.matrix import Matrix


@dataclass(frozen=True, slots=True)
class CallTactic:
    """The action that runs the tactic at `index` on the selected goal."""

    index: int = 0


class SearchState:
    """A partial tableau. It never changes, so any earlier state can be returned to.

    A lemma or a reduction that binds nothing is taken at once. A state with no actions that is
    not `proved` is a dead end. Variables are numbered anew in each state.
    """

    def __init__(
        self, matrix: Matrix, tactic_steps: int, history: tuple[list[Any], ...] = ()
    ) -> None:
        self._matrix, self._tactic_steps, self._history = matrix, tactic_steps, history
        reply = self._call_prolog("describe")
        self._alive = reply.status == "done"
        self._encoded: list[list[Any]] = reply.data[0] if self._alive else []
        self._table: list[Any] = reply.data[1] if self._alive else []

    @cached_property
    def actions(self) -> tuple[Any, ...]:
        """`Start`, `Extension`, `Reduction`, `Rewrite` and `CallTactic` objects."""
        clauses = self._matrix.clauses
        return tuple(
            CallTactic(action[1])
            if action[0] == "tactic"
            else decode_actions([action], clauses, {})[0]
            for action in self._encoded
        )

    @property
    def goals(self) -> tuple[Literal, ...]:
        """The open goals. Actions work on the first."""
        return self._literals[0]

    @property
    def path(self) -> tuple[Literal, ...]:
        """The ancestors of the first goal, nearest first."""
        return self._literals[1]

    @property
    def proved(self) -> bool:
        return self._alive and bool(self._history) and not self.goals

    def step(self, action: object) -> SearchState:
        """The state after one of this state's actions."""
        if action not in self.actions:
            raise UsageError(f"{action} is not an action of this state")
        taken = self._encoded[self.actions.index(action)]
        return SearchState(self._matrix, self._tactic_steps, (*self._history, taken))

    def trace(self) -> Trace:
        """The proof of a proved state, as the checker has accepted it."""
        if not self.proved:
            raise UsageError("this state is not proved, so it has no trace")
        trace = self._matrix.decode_proof(self._call_prolog("proof_of"))
        if trace is None:
            raise OutOfTimeError("the time limit was reached")
        return verify_proof(trace).trace

    @cached_property
    def _literals(self) -> list[tuple[Literal, ...]]:
        if not self._alive:
            return [(), ()]
        return list(map(decode_literals, cast(App, decode_node_table(self._table)[-1]).args))

    def _call_prolog(self, predicate: str) -> prolog.Reply:
        matrix = self._matrix
        arguments = matrix.conjecture_starts, bool(matrix.actives), list(self._history)
        with prolog.exclusive:
            matrix.load()
            matrix.reset_tactics()
            return prolog.run_search(
                "connection/search_state", predicate, *arguments, steps=self._tactic_steps
            )
