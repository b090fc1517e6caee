"""Replay: recover by unification what a trace leaves out, its goals and substitutions.

Nothing here is trusted. The checker verifies the substitutions that the replay finds.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import App, Term, list_disagreements, make_most_general
from ilp_tactics.logic.unification import Bindings, CyclicTermError, OffsetTerm
from ilp_tactics.proofs.traces import (
    EMPTY_CLAUSE,
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
    Step,
    Trace,
)

type _Goal = tuple[bool, Term, int, int]  # sign, atom, its offset, the step that opened it
_NO_GOAL: _Goal = (True, 0, 0, -1)


def compute_substitutions(clause: Clause, steps: Iterable[Step]) -> list[tuple[Term, ...]]:
    """Return the values of each step's variables. Variable `i` of `clause` appears as `i`."""
    replay = Replay(clause)
    replay.apply_steps(iterate_with_time_checks(steps))
    return replay.resolve_substitutions()


def iter_selected_goals(trace: Trace) -> Iterator[tuple[Literal, Step]]:
    """Yield each step but the start steps, with its goal as it stood when selected."""
    for entry in trace.entries:
        if isinstance(entry, DerivedClause):
            replay = Replay(entry.clause)
            for step in entry.steps:
                if not isinstance(step, Start):
                    yield replay.get_goal(), step
                replay.apply(step)


class Replay:
    """A tableau for `clause` that grows by one step at a time.

    The variables of `clause` are the oldest, so a valid proof never binds them.
    """

    def __init__(self, clause: Clause = EMPTY_CLAUSE) -> None:
        self.steps: list[Step] = []
        self._premises = clause.literals
        self._bindings = Bindings()
        self._bindings.allocate_variables(clause.variable_count)
        self._open: list[_Goal] = [
            (last.positive, last.atom, 0, -1) for last in clause.literals[-1:]
        ] or [_NO_GOAL]
        self._closed: list[_Goal] = []
        self._variables: list[slice] = []
        self._disagreements: dict[tuple[Term, Term], tuple[list[Term], list[Term]]] = {}

    @property
    def finished(self) -> bool:
        return not self._open

    def get_goal(self, step: int | None = None) -> Literal:
        """The goal of an earlier step, or else the next open goal, as it stands now."""
        goal = self._peek_goal() if step is None else self._closed[step]
        if goal is _NO_GOAL:
            raise self._make_error("a proof begins with a start step")
        with _reject_cycles():
            (atom,) = self._bindings.resolve([goal[1:3]])
        assert isinstance(atom, App)
        return Literal(goal[0], atom)

    def iter_ancestors(self) -> Iterator[int]:
        """The steps whose goals are on the path of the next open goal, nearest first."""
        step = self._peek_goal()[3]
        while step > 0:
            yield step
            step = self._closed[step][3]

    def iter_lemmas(self) -> Iterator[int]:
        """The steps whose goals the next open goal may use as lemmas, latest first."""
        path = {0, *self.iter_ancestors()}
        earlier = range(len(self.steps) - 1, 0, -1)
        return (s for s in earlier if s not in path and self._closed[s][3] in path)

    def apply(self, action: Step) -> None:
        self.apply_steps((action,))

    def apply_steps(self, steps: Iterable[Step]) -> None:
        bindings, open_goals, disagreements = self._bindings, self._open, self._disagreements
        atom: Term
        for number, step in enumerate(steps, len(self.steps)):
            goal = open_goals.pop() if open_goals else self._peek_goal()
            if number if type(step) is Start else goal is _NO_GOAL:
                raise self._make_error("a proof has one start step, its first")
            if type(step) is Extension or type(step) is Start or type(step) is Rewrite:
                literals, count = step.clause.literals, step.clause.variable_count
                offset = bindings.allocate_variables(count)
                self._variables.append(slice(offset, offset + count))
                head = None if type(step) is Start else step.literal
                index = len(literals)
                if head is not None and not 0 <= head < index:
                    raise self._make_error(f"its clause has no literal {head}")
                while index:
                    if (index := index - 1) != head:
                        literal = literals[index]
                        open_goals.append((not literal[0], literal[1], offset, number))
                if type(step) is Extension:
                    literal = literals[step.literal]
                    positive, atom = literal[0], literal[1]
                elif type(step) is Rewrite:
                    open_goals.append(
                        (goal[0], *self._rewrite_goal(step, goal[1:3], offset), number)
                    )
            else:
                self._variables.append(slice(0))
                positive, atom, offset = self._get_partner(step)
            if type(step) is not Start and type(step) is not Rewrite:
                key = goal[1], atom
                lefts, rights = disagreements.get(key) or disagreements.setdefault(
                    key, list_disagreements(*key)
                )
                if goal[0] != positive or not bindings.unify_all(lefts, goal[2], rights, offset):
                    raise self._make_error("it does not fit its goal")
            self.steps.append(step)
            self._closed.append(goal)

    def resolve_substitutions(self) -> list[tuple[Term, ...]]:
        """For each step, the final values of its clause's variables."""
        with _reject_cycles():
            return list(map(self._bindings.resolve_variables().__getitem__, self._variables))

    def _rewrite_goal(self, action: Rewrite, subterm: OffsetTerm, offset: int) -> OffsetTerm:
        used = action.clause.literals[action.literal]
        if not (used.positive and used.is_equality and action.position):
            raise self._make_error("a rewrite needs an equation and a position")
        source, target = used.atom.args[:: -1 if action.backward else 1]
        spine = []
        for index in action.position:
            term, term_offset = self._bindings.walk(subterm)
            if isinstance(term, int) or not 0 <= index < len(term.args):
                raise self._make_error("the goal has no subterm at the position of the rewrite")
            # Dereferenced, or each rewrite would add a link to the binding chain of each sibling.
            args = [self._bindings.walk((arg, term_offset)) for arg in term.args]
            spine.append((term.symbol, args, index))
            subterm = term.args[index], term_offset
        if not self._bindings.unify(subterm, (source, offset)):
            raise self._make_error("the equation does not apply at that position")
        subterm = target, offset
        for symbol, args, index in reversed(spine):
            args[index] = subterm
            subterm = (
                make_most_general(symbol, len(args)),
                self._bindings.allocate_bound_variables(args),
            )
        return subterm

    def _get_partner(self, step: Reduction | Lemma | Premise) -> tuple[bool, Term, int]:
        """Return the sign, atom and offset of the literal that the goal of `step` must equal."""
        if isinstance(step, Premise):
            if not 0 <= step.index < len(self._premises):
                raise self._make_error(f"there is no premise {step.index}")
            return not self._premises[step.index].positive, self._premises[step.index].atom, 0
        if not 0 <= step.step < len(self.steps) or self._closed[step.step] is _NO_GOAL:
            raise self._make_error(f"step {step.step} has no goal to use")
        positive, atom, offset, _ = self._closed[step.step]
        return positive == isinstance(step, Lemma), atom, offset

    def _peek_goal(self) -> _Goal:
        if not self._open:
            raise self._make_error("no goal is left open")
        return self._open[-1]

    def _make_error(self, cause: str) -> InvalidProofError:
        return InvalidProofError(f"step {len(self.steps)}: {cause}")


@contextmanager
def _reject_cycles() -> Iterator[None]:
    try:
        yield
    except CyclicTermError:
        raise InvalidProofError("the proof needs a term that contains itself") from None
