"""Monte Carlo tree search, unguided or guided by models; see `interpreter/connection/mcts.pl`."""

from dataclasses import dataclass
from typing import Any, Protocol

from ilp_tactics.engine import prolog
from ilp_tactics.guidance.features import Choice, Row, hash_clause, hash_symbol
from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.terms import list_functors
from ilp_tactics.proofs.traces import (
    Extension,
    Lemma,
    Premise,
    Reduction,
    Start,
    Step,
    Trace,
)
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.strategy import SearchResult, StopReason, make_result
from ilp_tactics.tactics.derivations import list_children

_EXPLORATION = {"guided": 0.5, "unguided": 0.1}
_PLAYOUTS_PER_BIG_STEP = 200
_TACTIC_STEPS_PER_PROOF = 1_000_000


class TreeGuide(Protocol):
    def advise(self, state: Row, actions: list[Row]) -> tuple[float, list[float]]:
        """The value of a state, from 0 to 1, and a prior for each of its actions."""


@dataclass(frozen=True, slots=True)
class TreeSearch:
    """Unguided if `guide` is None."""

    guide: TreeGuide | None = None

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        reply = self._call_prolog(matrix, step_limit, recording=False)
        return make_result(reply, matrix.decode_proof(reply))

    def explore(self, matrix: Matrix, step_limit: int | None) -> tuple[SearchResult, list[Row]]:
        """Search; if the budget runs out, also return the states of the principal variation."""
        reply = self._call_prolog(matrix, step_limit, recording=True)
        if reply.status == "done":
            return SearchResult(StopReason.OUT_OF_BUDGET, reply.steps), reply.data
        return make_result(reply, matrix.decode_proof(reply)), []

    def _call_prolog(self, matrix: Matrix, step_limit: int | None, recording: bool) -> prolog.Reply:
        settings = {
            "exploration": _EXPLORATION["guided" if self.guide else "unguided"],
            "playouts": _PLAYOUTS_PER_BIG_STEP,
            "guide": self.guide,
            "recording": recording,
        }
        arguments = matrix.conjecture_starts, bool(matrix.actives), settings
        with prolog.exclusive:
            matrix.load()
            matrix.reset_tactics()
            if self.guide or recording:
                _load_codes(matrix)
            return prolog.run_search("connection/mcts", "tree_search", *arguments, steps=step_limit)


def list_choices(matrix: Matrix, trace: Trace, tactic_steps: int | None) -> list[Choice]:
    """The choices that a proof makes, once it is rewritten with the matrix's tactic."""
    numbers = matrix.numbers
    sizes = [1] * len(trace.steps)
    for number, children in reversed(list(enumerate(list_children(trace.steps)))):
        sizes[number] += sum(sizes[child] for child in children)
    steps = [[n, sizes[n], _encode_action(action, numbers)] for n, action in enumerate(trace.steps)]
    starts, tactic = matrix.conjecture_starts, bool(matrix.actives)
    with prolog.exclusive:
        matrix.load()
        matrix.reset_tactics()
        _load_codes(matrix)
        reply = prolog.run_search(
            "connection/training_examples",
            "proof_examples",
            starts,
            tactic,
            steps,
            steps=tactic_steps or _TACTIC_STEPS_PER_PROOF,
        )
    return [Choice(*example) for example in reply.data]


def _load_codes(matrix: Matrix) -> None:
    atoms = (literal.atom for clause in matrix.clauses for literal in clause.literals)
    symbols = [[symbol, hash_symbol(symbol)] for symbol in dict(list_functors(atoms))]
    clauses = [[list(Role).index(c.role) + 1, hash_clause(c)] for c in matrix.clauses]
    prolog.call_predicate("connection/features", "load_codes", symbols, clauses)


def _encode_action(action: Step, numbers: dict[Clause, int]) -> list[Any]:
    """A clause that the matrix lacks gets a number that no action has."""
    if isinstance(action, Reduction | Lemma):
        return [type(action).__name__.lower(), action.step]
    assert not isinstance(action, Premise)
    number = numbers.get(action.clause, -1)
    if isinstance(action, Start):
        return ["start", number]
    if isinstance(action, Extension):
        return ["extension", number, action.literal]
    return ["rewrite", number, action.literal, int(action.backward), list(action.position)]
