"""The superposition calculus without its ordering restrictions, as steps of a tableau.

A literal of the current clause stands for an open goal, its negation. An inference replaces
literals by steps and by the literals that those steps leave open.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.subsumption import (
    CLOSE_BY_REFLEXIVITY,
    Matcher,
    list_orientations,
)
from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.equality import TRANSITIVITY
from ilp_tactics.logic.terms import (
    App,
    Position,
    Term,
    iter_subterms,
    list_variables,
    replace_at,
    substitute_term,
)
from ilp_tactics.logic.unification import Substitution, match_term, unify_terms
from ilp_tactics.proofs.traces import Extension, Rewrite, Step
from ilp_tactics.tactics.justification import make_symmetry_step

type PartialTableau = list[Step | Literal]

_MAX_SINGLE_OCCURRENCES = 32


class Unifier(dict[int, Term]):
    """A substitution that leaves the variables outside its domain unchanged."""

    def __missing__(self, variable: int) -> int:
        return variable


class Inference(NamedTuple):
    """Apply `unifier`, then `replacements`. `side` is the side premise, with new variables."""

    unifier: Unifier
    replacements: Mapping[Literal, PartialTableau]
    side: Sequence[Literal] = ()

    def apply(self, tableau: Sequence[Step | Literal]) -> PartialTableau:
        result: PartialTableau = []
        for item in tableau:
            if isinstance(item, Literal):
                item = item.substitute(self.unifier) if self.unifier else item
                result += self.replacements.get(item, [item])
            else:
                result.append(item)
        return result


def iter_unary_inferences(literals: Sequence[Literal]) -> Iterator[Inference]:
    """Yield equality resolution, factoring and equality factoring."""
    for literal in literals:
        is_inequation = literal.is_equality and not literal.positive
        if is_inequation and (unifier := _unify(*literal.atom.args)) is not None:
            yield Inference(unifier, {literal.substitute(unifier): [CLOSE_BY_REFLEXIVITY]})
    for first, second in permutations(literals, 2):
        if first.key != second.key:
            continue
        for oriented, steps in list_orientations(first):
            if (unifier := _unify(oriented.atom, second.atom)) is not None:
                merged = [*steps, second.substitute(unifier)]
                yield Inference(unifier, {first.substitute(unifier): merged})
            if not (first.is_equality and first.positive):
                continue
            for other, _ in list_orientations(second):
                if (unifier := _unify(oriented.atom.args[0], other.atom.args[0])) is not None:
                    condition = ~make_equation(oriented.atom.args[1], other.atom.args[1])
                    opened = [other.substitute(unifier), condition.substitute(unifier)]
                    factored = [*steps, Extension(TRANSITIVITY, 1), *opened]
                    yield Inference(unifier, {first.substitute(unifier): factored})


def iter_resolutions(
    literals: Sequence[Literal], parent: Clause, side: Sequence[Literal], limit: WorkLimit
) -> Iterator[Inference]:
    """Yield binary resolution with `side`, a copy of `parent`, and subsumption resolution."""
    for index, head in enumerate(side):
        for literal in literals:
            if literal.positive == head.positive or literal.atom.symbol != head.atom.symbol:
                continue
            for oriented, steps in list_orientations(literal):
                if (unifier := _unify(head.atom, oriented.atom)) is None:
                    continue
                unifiers = [unifier]
                rest = [*side[:index], *side[index + 1 :]]
                values = match_term(head.atom, oriented.atom) if rest else None
                if values is not None and len(values) < parent.variable_count:
                    others = [other for other in literals if other != literal]
                    matches = Matcher(others, limit).iter_matches(rest, values)
                    unifiers += [Unifier(found.values) for found in islice(matches, 1)]
                for unifier in unifiers:
                    opened = [other.substitute(unifier) for other in rest]
                    tableau = [*steps, Extension(parent, index), *opened]
                    yield Inference(unifier, _replace_both(literal, unifier, tableau), side)


def iter_paramodulations(
    literals: Sequence[Literal], parent: Clause, side: Sequence[Literal], is_exhaustive: bool
) -> Iterator[Inference]:
    """Yield paramodulation from `side`, a copy of `parent`, into all or some occurrences of a term.

    Only if `is_exhaustive` does it go into variables, or use `X = f(X)` from left to right.
    """
    subterms: list[Term] = []
    for index, equation in enumerate(side):
        if not (equation.positive and equation.is_equality):
            continue
        subterms = subterms or list(iter_subterms([*x.atom.args for x in literals]))
        for backward in (False, True):
            source, target = equation.atom.args[:: -1 if backward else 1]
            if not is_exhaustive and type(source) is int and source in list_variables([target]):
                continue
            for subterm in subterms:
                if isinstance(subterm, int):
                    if not (is_exhaustive and (type(source) is int or len(side) > 1)):
                        continue
                elif isinstance(source, App) and source.symbol != subterm.symbol:
                    continue
                if (unifier := _unify(source, subterm)) is None:
                    continue
                old, new = substitute_term(source, unifier), substitute_term(target, unifier)
                conditions = [x.substitute(unifier) for x in (*side[:index], *side[index + 1 :])]
                instances = dict.fromkeys(literal.substitute(unifier) for literal in literals)
                for occurrences in _select_occurrences(list(instances), old) if old != new else ():
                    replacements: dict[Literal, PartialTableau] = {}
                    for literal, positions in occurrences.items():
                        atom = literal.atom
                        for position in positions:
                            atom = replace_at(atom, position, new)
                        replacements[literal] = [
                            *[Rewrite(parent, index, backward, position) for position in positions],
                            Literal(literal.positive, atom),
                            *conditions * len(positions),
                        ]
                    yield Inference(unifier, replacements, side)


def _select_occurrences(
    literals: Sequence[Literal], term: Term
) -> Iterator[dict[Literal, list[Position]]]:
    """Yield all occurrences of `term`, then all of one literal, then each alone."""
    found = {x: positions for x in literals if (positions := _find_positions(x.atom, term))}
    yield found
    for literal, positions in found.items():
        if len(found) > 1:
            yield {literal: positions}
        if len(positions) > 1:
            yield from ({literal: [position]} for position in positions[:_MAX_SINGLE_OCCURRENCES])


def _find_positions(atom: App, term: Term) -> list[Position]:
    size = term.size if isinstance(term, App) else 1
    positions = []
    path: list[int] = []
    stack = [(0, index, arg) for index, arg in enumerate(atom.args)][::-1]
    while stack:
        depth, index, subterm = stack.pop()
        path[depth:] = [index]
        if subterm == term:
            positions.append(tuple(path))
        elif isinstance(subterm, App) and subterm.size > size:
            stack += [(depth + 1, index, arg) for index, arg in enumerate(subterm.args)][::-1]
    return positions


def _replace_both(
    literal: Literal, unifier: Unifier, tableau: PartialTableau
) -> dict[Literal, PartialTableau]:
    """Map `literal` to `tableau`, and likewise its mirror image, with which provers merge it."""
    literal = literal.substitute(unifier)
    if not literal.is_equality:
        return {literal: tableau}
    return {literal.flip(): [make_symmetry_step(~literal), *tableau], literal: tableau}


def _unify(pattern: Term, term: Term) -> Unifier | None:
    values: Substitution | None
    if isinstance(term, App) and term.ground:
        values = match_term(pattern, term)
    else:
        values = unify_terms(pattern, term)
    return None if values is None else Unifier({v: x for v, x in values.items() if v != x})
