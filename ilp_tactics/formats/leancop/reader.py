"""Reconstruction of traces from leanCoP's printed connection proofs.

A printed step shows its clause under the final substitution. We keep only which clause and which
literal it used, so a replay recovers each goal as it stood when selected.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ilp_tactics.errors import InputError, InvalidProofError
from ilp_tactics.formats.leancop.layouts import (
    LEMMA,
    REDUCTION,
    PrintedProof,
    PrintedStep,
    iter_printed_proofs,
)
from ilp_tactics.formats.leancop.terms import TermReader, compute_file_digest
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError
from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.equality import make_equality_axioms
from ilp_tactics.logic.subsumption import Pairing, match_literals
from ilp_tactics.logic.text import unquote_symbol
from ilp_tactics.proofs.traces import Action, Extension, Lemma, Reduction, Start, Trace

type Instance = tuple[Literal, ...]


def read_leancop(source: Source) -> list[Trace]:
    digest = compute_file_digest(source)
    traces = [
        # Each run of leanCoP numbers its Skolem symbols anew.
        _Importer(source, printed, f"{digest}{index:x}" if index else digest).trace()
        for index, printed in enumerate(iter_printed_proofs(source))
    ]
    if not traces and (start := source.text.find("Start of proof")) >= 0:
        raise source.make_error("the proof is cut short, or in no layout of leanCoP's", start)
    return traces


class _Importer:
    def __init__(self, source: Source, printed: PrintedProof, digest: str) -> None:
        self.source, self.printed, self.terms = source, printed, TermReader(digest)
        self.offset = printed.offset
        self.clauses: dict[str, Clause] = {}
        self.actions: list[Action] = []
        self.extensions: dict[tuple[str, Instance], Extension] = {}
        self.goals: list[Literal | None] = []
        self.open: list[tuple[str, Literal | None, int]] = [("1", None, -1)]
        # Each step of the path, with the steps below it that are done and so can be lemmas.
        self.path: list[tuple[int, dict[Literal, int]]] = []

    def trace(self) -> Trace:
        with self.locate_errors():
            if not self.printed.steps:
                raise InvalidProofError("the proof is cut short before its first step")
            self.read_clauses()
            for step in self.printed.steps:
                self.offset = step.offset
                self.add(step)
            if self.open:
                raise InvalidProofError(f"the proof ends before its step {self.open[-1][0]}")
        used = {step.reference for step in self.printed.steps}
        unused = tuple(clause for number, clause in self.clauses.items() if number not in used)
        return Trace(self.source.path, tuple(self.actions), unused)

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        try:
            yield
        except (TokenError, InputError) as error:
            raise self.source.make_error(error.cause, self.offset) from None
        except InvalidProofError as error:
            line = self.source.make_error("", self.offset).line
            raise InvalidProofError(f"line {line}: {error}") from None

    def read_clauses(self) -> None:
        start = self.printed.steps[0].reference
        for number, (text, name, self.offset) in self.printed.clauses.items():  # noqa: B020
            clause = self.terms.parse_clause(text)
            is_goal = number == start or name in self.printed.conjectures
            if name or is_goal:
                role = Role.GOAL if is_goal else Role.AXIOM
                clause = Clause(clause.literals, unquote_symbol(name), role)
            self.clauses[number] = clause

    def add(self, step: PrintedStep) -> None:
        if not self.open:
            raise InvalidProofError(f"no goal is left for step {step.label}")
        label, goal, parent = self.open.pop()
        if step.label != label:
            raise InvalidProofError(f"step {label} is expected, and this is {step.label}")
        while self.path and self.path[-1][0] != parent:
            done, _ = self.path.pop()
            self.path[-1][1].setdefault(self.goals[done], done)  # type: ignore[arg-type]
        instance = self.terms.parse_instance(step.text)
        if goal is not None and instance[:1] != (goal,):
            raise InvalidProofError(f"step {label} does not connect with its goal {goal}")
        action: Action
        if goal is not None and step.reference in (REDUCTION, LEMMA):
            action = self.make_leaf_step(goal, step.reference)
        elif goal is not None:
            action = self.make_extension(step.reference, instance)
        else:
            first = self.make_extension(step.reference, instance)
            others = [~literal for literal in first.clause.get_body(first.literal)]
            literals = first.clause.literals[first.literal : first.literal + 1]
            action = Start(Clause([*literals, *others], first.clause.name, Role.GOAL))
        opened = instance[goal is not None :]
        for position in range(len(opened), 0, -1):
            self.open.append((f"{label}.{position}", ~opened[position - 1], len(self.actions)))
        self.path.append((len(self.actions), {}))
        self.actions.append(action)
        self.goals.append(goal)

    def make_leaf_step(self, goal: Literal, reference: str) -> Reduction | Lemma:
        """leanCoP names the kind of a leaf after its search, and may call a reduction a lemma."""
        if reference == LEMMA:
            for _, lemmas in reversed(self.path):
                if goal in lemmas:
                    return Lemma(lemmas[goal])
        complement = ~goal
        for step, _ in reversed(self.path):
            if self.goals[step] == complement:
                return Reduction(step)
        raise InvalidProofError(f"neither the path nor a lemma closes the goal {goal}")

    def make_extension(self, number: str, instance: Instance) -> Extension:
        if found := self.extensions.get((number, instance)):
            return found
        listed = self.clauses.get(number)
        # Some logs leave out the axioms of equality.
        for clause in [listed] if listed else make_equality_axioms(instance):
            if found := _match_clause(clause, instance):
                return self.extensions.setdefault((number, instance), found)
        if instance and instance[0].atom.symbol == "paramodulation":
            raise InputError("this proof rewrites; read the file in plCoP's clauses directory")
        cause = "does not have this instance" if listed else "is not printed"
        raise InvalidProofError(f"clause {number} {cause}")


def _match_clause(clause: Clause, instance: Instance) -> Extension | None:
    """The clause, reordered only if the subgoals demand it, and its connected literal."""
    order = _find_literal_order(clause.literals, instance)
    if order is None:
        return None
    if order[1:] == tuple(sorted(order[1:])):
        return Extension(clause, order[0] if order else 0)
    role = Role.AXIOM if clause.role is Role.EQUALITY else clause.role
    return Extension(Clause([clause.literals[index] for index in order], clause.name, role), 0)


def _find_literal_order(
    literals: Sequence[Literal], instance: Sequence[Literal]
) -> tuple[int, ...] | None:
    """For each literal of `instance`, return the index of its pattern in `literals`.

    A permutation that moves only the first literal is preferred.
    """

    def list_single_moves(order: tuple[int, ...]) -> list[Pairing[int]]:
        if not order:
            return list_permutations(order)
        index = len(order) - (len(order) <= order[0])
        return [(index, literals[index], instance[len(order)])]

    def list_permutations(order: tuple[int, ...]) -> list[Pairing[int]]:
        target = instance[len(order)]
        return [(index, x, target) for index, x in enumerate(literals) if index not in order]

    if (count := len(literals)) != len(instance):
        return None
    return match_literals(count, list_single_moves) or match_literals(count, list_permutations)
