"""From a run of a program to a proof with lemmas: each clause is proved once, and a call is a step.

A subproof that shows only `t = t` is padding. It is dropped, and its caller uses a variant of its
clause that is specialized to that premise being an identity.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Role, Rule
from ilp_tactics.logic.equality import REFLEXIVITY, SYMMETRY, TRANSITIVITY
from ilp_tactics.logic.terms import App
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    ProofEntry,
    Reduction,
    Rewrite,
    Step,
    Trace,
    count_subgoals,
)
from ilp_tactics.tactics.derivations import (
    Derivation,
    Derived,
    expand_steps,
    is_derivation_of,
    list_children,
    make_lemma_clause,
    make_premises,
)
from ilp_tactics.tactics.subproofs import RunStep, expand_subproofs

STEP_PREFIX = "step_"
"""Starts the name of a derived clause that is only a part of the proof of a lemma."""

_IDENTITY = Extension(REFLEXIVITY, 0)
_MAX_INLINED_PROOF_STEPS = 2000


class ProofBuilder:
    """Collects lemmas. `lemmas` are those that the derivations of the program's clauses may use."""

    def __init__(self, lemmas: Iterable[ProofEntry] = ()) -> None:
        self._lemmas = list(lemmas)
        self._calls: dict[Derived, Extension] = {}

    def add_lemma(self, clause: Clause, steps: Sequence[Step | Derived]) -> None:
        """Add `clause`, such as a tabled answer, with a proof that may have calls of rules."""
        self._lemmas.append(DerivedClause(clause, self._convert_calls(steps, may_inline=False)))

    def build_trace(self, name: str, steps: Sequence[RunStep]) -> Trace:
        """Return the refutation by `steps`, with only the lemmas that it needs."""
        refutation = self._convert_calls(expand_subproofs(steps, self.add_lemma))
        return select_used_lemmas(name, refutation, self._lemmas)

    def _convert_calls(
        self, steps: Sequence[Step | Derived], may_inline: bool = True
    ) -> tuple[Step, ...]:
        kept = _remove_identities(steps)
        counts = Counter(map(id, kept))
        is_short = may_inline and len(kept) <= _MAX_INLINED_PROOF_STEPS
        replacements = {
            id(step): self._convert_call(step, is_short and counts[id(step)] == 1)
            if isinstance(step, Derived)
            else step
            for step in dict(zip(map(id, kept), kept, strict=True)).values()
        }
        converted = list(map(replacements.__getitem__, map(id, kept)))
        if any(isinstance(step, Derived) for step in replacements.values()):
            return tuple(expand_steps(converted))
        return tuple(converted)  # type: ignore[arg-type]

    def _convert_call(self, call: Derived, is_only_use: bool) -> Step | Derived:
        """Return the step for `call`, or `call` itself if its derivation is to be inlined."""
        first, *rest = call.derivation
        if isinstance(first, Extension) and tuple(rest) == make_premises(call.premises):
            return first
        # A rewrite needs its goal instantiated, which only the clause's head guarantees.
        if call.rule is None or (is_only_use and _can_inline(call)):
            return call
        if call not in self._calls:
            clause = make_lemma_clause(call.rule, call.name)
            self._lemmas.append(DerivedClause(clause, call.derivation))
            self._calls[call] = Extension(clause, call.premises)
        return self._calls[call]


def select_used_lemmas(name: str, steps: Sequence[Step], lemmas: Sequence[ProofEntry]) -> Trace:
    """Return the trace of `steps`, with those of `lemmas` that it depends on."""
    refutation = Trace(name, tuple(steps))
    used = select_needed_lemmas(refutation.clauses, lemmas)
    return replace(refutation, lemmas=used) if used else refutation


def select_needed_lemmas(
    clauses: Iterable[Clause], lemmas: Sequence[ProofEntry]
) -> tuple[ProofEntry, ...]:
    """Return, in order, the first of `lemmas` that gives each of `clauses`, and what it needs."""
    first = {clause: lemma for lemma in reversed(lemmas) for clause in lemma.clauses}
    needed = set(clauses)
    selected: dict[int, ProofEntry] = {}
    for lemma in reversed({id(lemma): lemma for lemma in lemmas}.values()):
        if any(clause in needed and first[clause] is lemma for clause in lemma.clauses):
            selected[id(lemma)] = lemma
            needed.update(lemma.parents if isinstance(lemma, DerivedClause) else ())
    return tuple(reversed(selected.values()))


def _can_inline(call: Derived) -> bool:
    indices = sorted(step.index for step in call.derivation if isinstance(step, Premise))
    has_rewrite = any(isinstance(step, Rewrite) for step in call.derivation)
    return indices == list(range(call.premises)) and not has_rewrite


def _remove_identities(steps: Sequence[Step | Derived]) -> list[Step | Derived]:
    """Drop the calls that prove `t = t`, and the calls that only pass on their one premise."""
    result: list[Step | Derived | None] = list(steps)
    variants: dict[tuple[int, tuple[bool, ...]], Step | Derived | None] = {}
    roots: list[int] = []  # the first step of each subproof that has no parent yet
    is_identity: list[bool] = []
    repeatable: Derived | None = None  # a unary call whose repetition gives the same variant
    for number in iterate_with_time_checks(range(len(steps) - 1, -1, -1)):
        step = variant = steps[number]
        if step is repeatable:
            result[number], roots[-1] = result[number + 1], number
            if is_identity[-1]:
                result[number + 1] = None
            continue
        repeatable = None
        count = step.premises if type(step) is Derived else count_subgoals(step)  # type: ignore[arg-type]
        first = len(roots) - count
        if type(step) is Derived:
            key = id(step), tuple(is_identity[first:])
            if key not in variants:
                variants[key] = _specialize_call(step, key[1][::-1])
            result[number] = variant = variants[key]  # type: ignore[assignment]
            if variant is not step and True in key[1]:
                for root, is_dropped in zip(roots[first:], key[1], strict=True):
                    if is_dropped:
                        result[root] = None
            if key[1] == (variant is _IDENTITY,):
                repeatable = step
        roots[first:] = (number,)
        is_identity[first:] = (variant is _IDENTITY,)
    kept = [step for step in result if step is not None]
    if len(kept) == len(steps) or not {Reduction, Lemma} & set(map(type, kept)):
        return kept
    # A dropped call has the goal of the next step that is kept.
    moved = list(accumulate((step is not None for step in result), initial=0))
    return [type(s)(moved[s.step]) if isinstance(s, Reduction | Lemma) else s for s in kept]


def _specialize_call(call: Derived, identities: tuple[bool, ...]) -> Step | Derived | None:
    """Return `call` without the premises in `identities`; None if it passes on its one premise."""
    if all(identities) and _simplify_derivation(call.derivation, identities) == (_IDENTITY,):
        return _IDENTITY
    variant = _derive_variant(call, identities) if any(identities) else None
    chosen = variant or call
    return None if (chosen.derivation, chosen.premises) == ((Premise(0),), 1) else chosen


@lru_cache(maxsize=4096)
def _derive_variant(call: Derived, identities: tuple[bool, ...]) -> Derived | None:
    if call.rule is None:
        return None
    goals = list(zip(call.rule.body, identities, strict=True))
    sides = zip(*(goal.atom.args for goal, is_dropped in goals if is_dropped), strict=True)
    values = unify_terms(*(App("", side) for side in sides))
    if values is None:
        return None
    body = [goal for goal, is_dropped in goals if not is_dropped]
    renaming = {variable: variable for variable in range(call.rule.variable_count)} | values
    rule = Rule(call.rule.head.substitute(renaming), [goal.substitute(renaming) for goal in body])
    derivation = _simplify_derivation(call.derivation, identities)
    if not is_derivation_of(derivation, rule):
        return None
    return Derived(derivation, len(body), rule, call.name)


@lru_cache(maxsize=4096)
def _simplify_derivation(derivation: Derivation, identities: tuple[bool, ...]) -> Derivation:
    """Close the premises in `identities` by reflexivity, and remove the steps that this idles."""
    indices = list(accumulate((not is_dropped for is_dropped in identities), initial=0))
    children = list_children(derivation)
    replacements: list[Step | Derived] = list(derivation)
    is_identity = [False] * len(derivation)
    for number, step in reversed(list(enumerate(derivation))):
        flags = [is_identity[child] for child in children[number]]
        if isinstance(step, Premise):
            is_identity[number] = identities[step.index]
            replacements[number] = Premise(indices[step.index])
        elif isinstance(step, Extension) and step.clause.role is Role.EQUALITY:
            is_identity[number] = all(flags) and step.literal == 0 and _proves_equation(step)
            if any(flags) and _passes_on_premise(step, flags):
                replacements[number] = Derived((Premise(flags.index(False)),), len(flags))
        if is_identity[number]:
            replacements[number] = Derived((_IDENTITY,), len(flags))
    return tuple(expand_steps(replacements))


def _proves_equation(step: Extension) -> bool:
    head = step.clause.literals[step.literal]
    return head.positive and head.is_equality


def _passes_on_premise(step: Extension, is_identity: list[bool]) -> bool:
    """Whether the one subgoal of an equality axiom that is no identity equals its goal."""
    if is_identity.count(False) != 1 or step.clause == SYMMETRY:
        return False
    return step.clause == TRANSITIVITY or (
        not step.clause.literals[0].is_equality
        and not step.clause.get_body(step.literal)[is_identity.index(False)].is_equality
    )
