"""Proved clauses with their derivations, and their conversion to the kernel's lemmas.

The prover refutes lists of assumed literals. A derivation lists the steps of a tableau, in which an
assumption stands for itself. A theorem has the negations of just the assumptions that it uses.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause, Literal, collect_symbols
from ilp_tactics.logic.equality import SYMMETRY
from ilp_tactics.logic.terms import Position, Term
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Premise,
    ProofEntry,
    Rewrite,
    Start,
    Step,
)
from ilp_tactics.tactics.proof_builder import STEP_PREFIX

DEFINITION = "definition"


class Theorem:
    """A clause that holds. Without `derivation`, it is an axiom or comes from `introduction`."""

    __slots__ = ("derivation", "introduction", "literals", "name", "stated")

    def __init__(self, literals: Iterable[Literal], derivation: Derivation | None = None) -> None:
        self.literals, self.derivation = tuple(literals), derivation
        self.stated: Clause | None = None
        self.introduction: IntroducedFormula | None = None
        self.name = ""

    @property
    def goal(self) -> Literal | None:
        """The literal that the derivation proves, or None if it is a refutation."""
        first = self.derivation and self.derivation[0]
        is_refutation = not first or (isinstance(first, Use) and first.literal is None)
        return None if is_refutation else self.literals[-1]


class Use(NamedTuple):
    """An extension at literal `index`, or a start step for None. With `position`, a rewrite."""

    theorem: Theorem
    literal: int | None
    position: Position | None = None
    backward: bool = False


type Derivation = list[Use | Literal]
type Trail = list[tuple[Literal, Theorem]]
"""Derived assumptions in order, each with a theorem that gives it from earlier ones."""


def assume_clause(clause: Clause, introduction: IntroducedFormula | None = None) -> Theorem:
    theorem = Theorem(clause.literals)
    theorem.stated, theorem.introduction = clause, introduction
    return theorem


_SYMMETRY = assume_clause(SYMMETRY)


def conclude_theorem(derivation: Derivation, goal: Literal | None = None) -> Theorem:
    """Return the theorem that `derivation` proves: a refutation, or else a proof of `goal`."""
    literals = {~step: None for step in derivation if type(step) is Literal}
    if goal is None:
        return Theorem(literals, derivation)
    literals.pop(goal, None)
    return Theorem([*literals, goal], derivation)


def derive_flipped(goal: Literal) -> Derivation:
    """Derive the equality `goal` from the assumption that has its sides exchanged."""
    return [Use(_SYMMETRY, 0 if goal.positive else 1), goal.flip()]


def instantiate_theorem(theorem: Theorem, values: Mapping[int, Term]) -> Theorem:
    assumptions = [~literal.substitute(values) for literal in theorem.literals]
    return conclude_theorem([Use(theorem, None), *assumptions])


def resolve_cases(
    theorem: Theorem, literals: Iterable[Literal], cases: Mapping[Literal, Theorem]
) -> Theorem:
    """Hyperresolve `theorem` with `cases[literal]`, which refutes `literal`, for its `literals`.

    The derivations are spliced where they can be, so that a proof has few lemmas.
    """
    goal = theorem.goal
    outer: Derivation
    if theorem.derivation is None or theorem.name or goal in cases:
        goal = None
        outer = [Use(theorem, None), *(~literal for literal in literals)]
    else:
        outer = theorem.derivation
    derivation: Derivation = []
    for step in outer:
        if not isinstance(step, Literal) or (case := cases.get(~step)) is None:
            derivation.append(step)
        elif goal and outer.count(step) == 1 and _can_splice(case, step):
            # Replay can rewrite only a goal that is instantiated, as those below `goal` are.
            derivation += case.derivation or ()
        else:
            derivation.append(Use(case, case.literals.index(step)))
            derivation += [~other for other in case.literals if other != step]
    return conclude_theorem(derivation, goal)


def _can_splice(theorem: Theorem, goal: Literal) -> bool:
    """Whether the derivation of `theorem` proves `goal`, without assuming its negation."""
    return theorem.goal == goal and not theorem.name and ~goal not in (theorem.derivation or ())


def refute_cases(
    theorem: Theorem,
    literals: Sequence[Literal],
    open_literals: Iterable[Literal],
    refute: Callable[[Literal], Theorem | None],
) -> Theorem | None:
    """Refute each of `open_literals` in turn. A refutation that ignores its literal suffices."""
    cases = {}
    for literal in open_literals:
        case = refute(literal)
        if case is None or ~literal not in case.literals:
            return case
        cases[literal] = case
    return resolve_cases(theorem, literals, cases)


def discharge_trail(refutation: Theorem, trail: Trail) -> Theorem:
    """Return a refutation of the assumptions that those of `trail` were derived from."""
    for literal, theorem in reversed(trail):
        if ~literal in refutation.literals:
            refutation = resolve_cases(theorem, theorem.literals, {literal: refutation})
    return refutation


def refute_propositionally(theorems: Sequence[Theorem], assumptions: frozenset[Literal]) -> Theorem:
    """Return a refutation of `assumptions`, which must contradict `theorems` as they stand."""
    theorem, open_literals = min(
        (
            (theorem, [literal for literal in theorem.literals if ~literal not in assumptions])
            for theorem in theorems
            if assumptions.isdisjoint(theorem.literals)
        ),
        key=lambda pair: len(pair[1]),
    )
    if not open_literals:
        return theorem
    refutation = refute_cases(
        theorem,
        theorem.literals,
        open_literals,
        lambda literal: refute_propositionally(theorems, assumptions | {literal}),
    )
    assert refutation is not None
    return refutation


def export_theorems(theorems: Iterable[Theorem]) -> list[ProofEntry]:
    """Return the kernel's entries that prove `theorems`, each after those that it uses."""
    entries: dict[object, ProofEntry] = {}
    clauses: dict[Theorem, Clause] = {}
    stack = [(theorem, False) for theorem in theorems][::-1]
    while stack:
        theorem, has_parents = stack.pop()
        if theorem in clauses:
            continue
        if theorem.derivation is None:
            assert theorem.stated is not None
            clauses[theorem] = theorem.stated
            if theorem.introduction is not None:
                entries.setdefault(theorem.introduction, theorem.introduction)
        elif has_parents:
            clause = Clause(theorem.literals, theorem.name or f"{STEP_PREFIX}{len(entries) + 1}")
            if clause not in entries:
                entries[clause] = DerivedClause(clause, _convert_steps(theorem, clauses))
            elif theorem.name and isinstance(earlier := entries[clause], DerivedClause):
                entries[clause] = DerivedClause(clause, earlier.steps)
            clauses[theorem] = entries[clause].clauses[0]
        else:
            stack.append((theorem, True))
            uses = (step for step in reversed(theorem.derivation) if type(step) is Use)
            stack += [(use.theorem, False) for use in uses]
    return _order_definitions(list(entries.values()))


def _order_definitions(entries: Sequence[ProofEntry]) -> list[ProofEntry]:
    """Move each definition before the first entry that mentions its predicate."""
    pending = {
        entry.clauses[0].literals[0].atom.symbol: entry
        for entry in entries
        if isinstance(entry, IntroducedFormula) and entry.name == DEFINITION
    }
    ordered: dict[int, ProofEntry] = {}

    def add_entry(entry: ProofEntry) -> None:
        for symbol in sorted(pending.keys() & collect_symbols(entry.clauses)):
            if (definition := pending.pop(symbol, entry)) is not entry:
                add_entry(definition)
        ordered.setdefault(id(entry), entry)

    for entry in entries:
        add_entry(entry)
    return list(ordered.values())


def _convert_steps(theorem: Theorem, clauses: Mapping[Theorem, Clause]) -> tuple[Step, ...]:
    steps: list[Step] = []
    for step in theorem.derivation or ():
        if isinstance(step, Literal):
            steps.append(Premise(theorem.literals.index(~step)))
        elif step.literal is None:
            steps.append(Start(clauses[step.theorem]))
        elif step.position is None:
            steps.append(Extension(clauses[step.theorem], step.literal))
        else:
            steps.append(Rewrite(clauses[step.theorem], step.literal, step.backward, step.position))
    return tuple(steps)
