"""Beam search for inferences from a main premise to a clause that subsumes a given conclusion."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ilp_tactics.formats.tstp.lemma_writer import LemmaWriter, SearchState
from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.rewriting import RewriteSystem
from ilp_tactics.formats.tstp.subsumption import (
    Matcher,
    is_false_inequation,
)
from ilp_tactics.formats.tstp.superposition import (
    Inference,
    PartialTableau,
    Unifier,
    iter_paramodulations,
    iter_resolutions,
    iter_unary_inferences,
)
from ilp_tactics.logic.clauses import Clause, Literal, rename_variables
from ilp_tactics.logic.terms import Term, iter_subterms
from ilp_tactics.proofs.traces import DerivedClause

type Level = Sequence[Clause | RewriteSystem | None]
"""The side premises of which one inference takes one. None stands for an inference without."""


class BeamSettings(NamedTuple):
    """Unless `is_ordered`, every level offers every parent, and a clause is visited once."""

    beam_width: int
    is_exhaustive: bool = False
    is_ordered: bool = True


class BeamSearch:
    def __init__(self, conclusion: Clause, parents: list[Clause], limit: WorkLimit) -> None:
        self._conclusion, self._limit = conclusion, limit
        self._matcher = Matcher(conclusion.literals, limit)
        self._keys = {literal.key for literal in conclusion.literals}
        self._features = _collect_features(conclusion.literals)
        # A ground literal that a parent resolves away is an intermediate goal.
        resolved = [~x for parent in parents for x in parent.literals if x.atom.ground]
        self._useful_features = self._features | _collect_features(resolved)

    def run(
        self, main: Clause, levels: Sequence[Level], settings: BeamSettings
    ) -> list[DerivedClause] | None:
        """Search from `main`, applying one of the parents of each level."""
        beam = [SearchState(main.literals, main.variable_count)]
        if lemmas := self._close_state(main, beam[0]):
            return lemmas
        used: set[Clause | RewriteSystem | None] = {None}
        seen: set[tuple[Literal, ...]] = set()
        for level in levels:
            successors = []
            for state in beam:
                found = [*self._iter_successors(state, p, settings.is_exhaustive) for p in level]
                for successor in found:
                    if lemmas := self._close_state(main, successor):
                        return lemmas
                # An earlier inference may have covered this one: it rewrites every occurrence.
                is_optional = settings.is_exhaustive or level[0] in used
                successors += [*found, state] if settings.is_ordered and is_optional else found
            used.update(level)
            successors = successors or beam
            beam = self._select_states(successors, settings, set() if settings.is_ordered else seen)
        return None

    def _iter_successors(
        self, state: SearchState, parent: Clause | RewriteSystem | None, is_exhaustive: bool
    ) -> Iterator[SearchState]:
        size = sum(literal.atom.size for literal in state.literals)
        self._limit.consume(size)
        variable_count = state.variable_count
        inferences: Iterable[Inference]
        if parent is None:
            inferences = iter_unary_inferences(state.literals)
        elif isinstance(parent, RewriteSystem):
            normal = {x: parent.normalize_literal(x, self._limit) for x in state.literals}
            replacements: dict[Literal, PartialTableau] = {
                x: [*found[0], found[1]] for x, found in normal.items() if found
            }
            inferences, parent = [Inference(Unifier(), replacements)], None
        else:
            variable_count += parent.variable_count
            variables = range(state.variable_count, variable_count)
            side = [literal.substitute(variables) for literal in parent.literals]
            inferences = chain(
                iter_paramodulations(state.literals, parent, side, is_exhaustive),
                iter_resolutions(state.literals, parent, side, self._limit),
            )
        for inference in inferences:
            opened = [item for item in inference.apply(state.literals) if type(item) is Literal]
            self._limit.consume(size + sum(literal.atom.size for literal in opened))
            literals = tuple([x for x in dict.fromkeys(opened) if not is_false_inequation(x)])
            yield SearchState(literals, variable_count, inference, parent, state)

    def _select_states(
        self, states: list[SearchState], settings: BeamSettings, seen: set[tuple[Literal, ...]]
    ) -> list[SearchState]:
        if len(states) > settings.beam_width:
            states.sort(key=self._measure_distance)
        selected: list[SearchState] = []
        for state in states:
            if len(selected) == settings.beam_width:
                break
            if (key := rename_variables(state.literals)[0]) not in seen:
                seen.add(key)
                selected.append(state)
        return selected

    def _measure_distance(self, state: SearchState) -> int:
        features = _collect_features(state.literals)
        return len(features - self._useful_features) + len(self._features - features)

    def _close_state(self, main: Clause, state: SearchState) -> list[DerivedClause] | None:
        if not all(x.key in self._keys or is_false_inequation(x) for x in state.literals):
            return None
        if (found := next(self._matcher.iter_matches(state.literals, {}), None)) is None:
            return None
        history = []
        while state.inference and state.previous:
            history.append(state)
            state = state.previous
        return LemmaWriter(self._conclusion, main, history[::-1], found.values).write_lemmas()


def _collect_features(literals: Sequence[Literal]) -> set[int]:
    """Hash each subterm and literal, ignoring the names of variables and the sides of equations."""
    hashes: dict[Term, int] = {}
    for term in iter_subterms([*literal.atom.args for literal in literals]):
        is_variable = isinstance(term, int)
        hashes[term] = 0 if is_variable else hash((term.symbol, *map(hashes.get, term.args)))  # type: ignore[union-attr]
    features = set(hashes.values())
    for literal in literals:
        args = [hashes[arg] for arg in literal.atom.args]
        features.add(hash((literal.key, *(sorted(args) if literal.is_equality else args))))
    return features
