"""Reconstruction of a chain of inferences between clauses, of which only the conclusion is known.

Searches of growing cost start from one parent and apply the others. None reads the name of a rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from ilp_tactics.formats.tstp.beam_search import BeamSearch, BeamSettings, Level
from ilp_tactics.formats.tstp.lemma_writer import can_replay
from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.propositional import Instance, derive_propositionally
from ilp_tactics.formats.tstp.rewriting import (
    RewriteSystem,
    find_permutative_rules,
    iter_orientations,
)
from ilp_tactics.formats.tstp.subsumption import (
    ARBITRARY_CONSTANT,
)
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.proofs.traces import DerivedClause, Premise, Rewrite, Step

type Chain = Sequence[Clause | None]
"""Parents in order of use. None stands for an inference that has no side premise."""

_NARROW_PASSES = (BeamSettings(2), BeamSettings(16))
_UNRESTRICTED_PASSES = (BeamSettings(2, is_exhaustive=True), BeamSettings(4, is_ordered=False))
_WIDE_PASSES = (
    BeamSettings(128, is_exhaustive=True),
    BeamSettings(32, is_ordered=False),
    BeamSettings(2048),
)
_EXTRA_UNORDERED_LEVELS = 12
_MIN_LONG_CHAIN = 16
_WIDE_NORMALIZATION = BeamSettings(512)
_MAX_NORMAL_FORMS = 512  # the product of the beam width and the number of orientations


def reconstruct_chain(
    conclusion: Clause, parents: Chain, limit: WorkLimit
) -> list[DerivedClause] | None:
    """Return lemmas of which the last is `conclusion`, or None if no proof is found."""
    return next(filter(None, _iter_attempts(conclusion, parents, limit)), None)


def _iter_attempts(
    conclusion: Clause, parents: Chain, limit: WorkLimit
) -> Iterator[list[DerivedClause] | None]:
    clauses = list(dict.fromkeys(filter(None, parents)))
    if all(not literal.atom.args for clause in clauses for literal in clause.literals):
        yield derive_from_ground_instances(conclusion, clauses, limit)
        return
    search = BeamSearch(conclusion, clauses, limit)
    orders = [parents]
    if len(parents) > 1 and parents[1] is not None:
        orders.append([parents[1], parents[0], *parents[2:]])
    cheap = [
        _iter_searches(search, orders, _NARROW_PASSES),
        _iter_normalizations(conclusion, clauses, orders, limit, _NARROW_PASSES[-1]),
    ]
    yield from chain(*cheap[:: -1 if len(parents) >= _MIN_LONG_CHAIN else 1])
    yield derive_from_ground_instances(conclusion, clauses, limit)
    yield from _iter_searches(search, orders, _UNRESTRICTED_PASSES)
    yield from _iter_normalizations(conclusion, clauses, orders, limit, _WIDE_NORMALIZATION)
    yield from _iter_searches(search, orders, _WIDE_PASSES)


def _iter_searches(
    search: BeamSearch, orders: Sequence[Chain], passes: Sequence[BeamSettings]
) -> Iterator[list[DerivedClause] | None]:
    for settings in passes:
        for main, *sides in orders:
            levels: list[Level] = [[side] for side in sides]
            if not settings.is_ordered:
                levels = [[*dict.fromkeys([*sides, None])]] * (len(sides) + _EXTRA_UNORDERED_LEVELS)
            if main:
                yield search.run(main, levels, settings)


def _iter_normalizations(
    conclusion: Clause,
    clauses: list[Clause],
    orders: Sequence[Chain],
    limit: WorkLimit,
    settings: BeamSettings,
) -> Iterator[list[DerivedClause] | None]:
    """Rewrite to normal form with all unit equations, from the start or after one inference.

    The prover may sort arguments in another order, so `conclusion` is sorted in ours.
    """
    for skipped, (main, *sides) in [(0, orders[0]), *((1, order) for order in orders)]:
        equations = list(dict.fromkeys(filter(_is_unit_equation, filter(None, sides[skipped:]))))
        if not (main and equations):
            continue
        sorting, lemmas = find_permutative_rules(equations)
        size = sum(x.atom.size for clause in (conclusion, *clauses) for x in clause.literals)
        max_steps = 4 * len(sides) + (size**2 if sorting else 0)
        normal = [
            RewriteSystem(tuple(sorting), max_steps).normalize_literal(x, limit) or ([], x)
            for x in conclusion.literals
        ]
        search = BeamSearch(Clause([x for _, x in normal], conclusion.name), clauses, limit)
        others = [e for e in equations if all(e != rule.clause for rule in sorting)]
        before = [[side] for side in sides[:skipped]]
        after = [[side] for side in sides[skipped:] if side not in equations]
        for rules in islice(iter_orientations(others), _MAX_NORMAL_FORMS // settings.beam_width):
            system = RewriteSystem((*rules, *sorting), max_steps)
            found = search.run(main, [*before, [system], *after], settings)
            if found and (last := _undo_sorting(conclusion, found[-1], [s for s, _ in normal])):
                yield [*lemmas, *found[:-1], last]


def _is_unit_equation(clause: Clause) -> bool:
    return [(x.positive, x.is_equality) for x in clause.literals] == [(True, True)]


def _undo_sorting(
    conclusion: Clause, lemma: DerivedClause, sorting_steps: list[list[Rewrite]]
) -> DerivedClause | None:
    """Turn `lemma` into one for `conclusion`, whose literals `sorting_steps` take to its own."""
    if not any(sorting_steps):
        return lemma
    steps: list[Step] = []
    for step in lemma.steps:
        if isinstance(step, Premise):
            steps += [replace(s, backward=not s.backward) for s in sorting_steps[step.index][::-1]]
        steps.append(step)
    return DerivedClause(conclusion, tuple(steps)) if can_replay(conclusion, steps) else None


def derive_from_ground_instances(
    conclusion: Clause, clauses: Iterable[Clause], limit: WorkLimit
) -> list[DerivedClause] | None:
    """Reconstruct the step of a SAT solver, which sees every variable as the same constant."""
    instances = [
        Instance(clause, tuple([literal.substitute(values) for literal in clause.literals]))
        for clause in clauses
        for values in [[ARBITRARY_CONSTANT] * clause.variable_count]
    ]
    return derive_propositionally(conclusion.literals, instances, conclusion.name, limit)
