"""Conjectures from a stuck goal. Each is a generalization that passes the tests.

The operators drop assumptions, replace subterms by variables, rename the occurrences of a variable
apart, and take the lgg with other stuck goals. Before them, the goal may be rewritten by one of its
equations (cross-fertilization), or lose the context that the sides of its claim share.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from ilp_tactics.learning.lgg import lgg
from ilp_tactics.logic.clauses import Literal, make_equation
from ilp_tactics.logic.equality import REFLEXIVITY, make_congruence_axiom
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables, replace_at
from ilp_tactics.logic.unification import Substitution, match_term
from ilp_tactics.search.induction.evaluation import Tester
from ilp_tactics.search.induction.rewriting import Steps, derive_by_steps, make_assumed_step
from ilp_tactics.search.induction.simplification import Goal
from ilp_tactics.search.induction.terms import (
    get_size,
    iter_positions,
    replace_in_literal,
    replace_subterms,
)
from ilp_tactics.search.induction.theorems import (
    Derivation,
    Trail,
    Use,
    assume_clause,
    conclude_theorem,
)
from ilp_tactics.search.induction.theory import InductiveTheory

_MAX_CORES = 2
_MAX_RENAMING_TESTS = 40
_MAX_REMEMBERED_GOALS = 12


def pack_goal(goal: Sequence[Literal]) -> App:
    """Return `goal` as one term, so that matching and the lgg treat it position by position."""
    return App("", tuple([literal.atom for literal in goal]))


def normalize_goal(theory: InductiveTheory, goal: Sequence[Literal]) -> tuple[Goal, Substitution]:
    """Return a variant of `goal` that its variants mostly share, and the renaming back."""
    oriented = [
        literal.flip()
        if literal.is_equality and _make_key(literal.atom.args[0]) < _make_key(literal.atom.args[1])
        else literal
        for literal in goal
    ]
    oriented.sort(key=lambda literal: (not literal.positive, _make_key(literal.atom)))
    taken: set[int] = set()
    renaming = {
        variable: theory.create_variable(theory.get_sort(variable), taken)
        for variable in list_variables([pack_goal(oriented)])
    }
    renamed = dict.fromkeys(literal.substitute(renaming) for literal in oriented)
    return tuple(renamed), {new: old for old, new in renaming.items()}


def _make_key(term: Term) -> tuple[object, ...]:
    if isinstance(term, int):
        return (0,)
    return term.size, term.symbol, *map(_make_key, term.args)


class Generalizer:
    def __init__(self, theory: InductiveTheory, tester: Tester) -> None:
        self._theory, self._tester = theory, tester
        self._stuck_goals: dict[tuple[object, ...], list[Goal]] = {}

    def list_conjectures(self, goal: Goal) -> list[tuple[Goal, Goal, Trail]]:
        """Return triples: a conjecture, an instance, and the trail from `goal` to it."""
        is_tested = self._tester.is_unsatisfiable_on_tests(goal)
        found: dict[Goal, tuple[Goal, Trail]] = {}
        fallbacks: dict[Goal, tuple[Goal, Trail]] = {}
        for variant, trail in self._iter_variants(goal, is_tested):
            for core in self._iter_cores(variant) if is_tested else [variant]:
                general = self._generalize_subterms(core, is_tested)
                if is_tested:
                    found.setdefault(self._rename_apart(general), (core, trail))
                    for common in self._list_common_generalizations(general):
                        found.setdefault(common, (core, trail))
                fallbacks.setdefault(general, (core, trail))
                fallbacks.setdefault(core, (core, trail))
        ranked = sorted(found, key=lambda conjecture: (len(conjecture), pack_goal(conjecture).size))
        ranked += sorted(fallbacks, key=lambda conjecture: pack_goal(conjecture).size)
        return [
            (conjecture, *(fallbacks | found)[conjecture]) for conjecture in dict.fromkeys(ranked)
        ]

    def _iter_variants(self, goal: Goal, is_tested: bool) -> Iterator[tuple[Goal, Trail]]:
        """Yield consequences of `goal` that still seem contradictory, and `goal` itself."""
        variants: list[tuple[Goal, Trail]] = [(goal, [])]
        for equation in goal:
            if equation.positive and equation.is_equality:
                variants += _iter_fertilized(goal, equation)
        for variant, trail in variants:
            if not is_tested:
                yield variant, trail
            elif self._tester.is_unsatisfiable_on_tests(variant):
                if (cancelled := self._cancel_context(variant, trail)) is not None:
                    yield cancelled
                yield variant, trail

    def _cancel_context(self, goal: Goal, trail: Trail) -> tuple[Goal, Trail] | None:
        """Replace `f(s, u) != f(t, u)` by `s != t`, as deeply as the tests allow."""
        for index, literal in enumerate(goal):
            left, right = literal.atom.args if literal.key == (False, "=", 2) else (0, 0)
            if isinstance(left, int) or isinstance(right, int) or left.symbol != right.symbol:
                continue
            pairs = list(zip(left.args, right.args, strict=True))
            if len(different := [pair for pair in pairs if pair[0] != pair[1]]) != 1:
                continue
            inner = make_equation(*different[0])
            smaller = (*goal[:index], ~inner, *goal[index + 1 :])
            if self._tester.is_unsatisfiable_on_tests(smaller):
                congruence = assume_clause(make_congruence_axiom(left.symbol, len(pairs)))
                identity = Use(assume_clause(REFLEXIVITY), 0)
                derivation: Derivation = [Use(congruence, 0)]
                derivation += [identity if a == b else inner for a, b in pairs]
                longer = [*trail, (~inner, conclude_theorem(derivation, ~literal))]
                return self._cancel_context(smaller, longer) or (smaller, longer)
        return None

    def _iter_cores(self, goal: Goal) -> Iterator[Goal]:
        """Yield the subsets to generalize. The last is minimal once its subterms are variables."""
        yield from (cores := self._list_cores(goal))
        if len(cores[0]) < len(goal):
            general = self._generalize_subterms(goal, is_tested=True)
            core = self._list_cores(general)[0]
            yield tuple([goal[general.index(literal)] for literal in core])

    def _list_cores(self, goal: Goal) -> list[Goal]:
        """Return minimal subsets of `goal` that seem contradictory."""
        is_contradictory = self._tester.is_unsatisfiable_on_tests
        ordered = sorted(goal, key=lambda literal: literal.atom.size)
        cores: list[Goal] = []
        for count in (1, 2):
            for subset in combinations(ordered, count):
                if is_contradictory(subset) and not any({*core} <= {*subset} for core in cores):
                    cores.append(subset)
        if not cores:
            for literal in reversed(list(ordered)):
                if is_contradictory(rest := [other for other in ordered if other != literal]):
                    ordered = rest
            cores.append(tuple(ordered))
        return cores[:_MAX_CORES]

    def _generalize_subterms(self, goal: Goal, is_tested: bool) -> Goal:
        """Replace subterms by variables, the largest first. Untested, only the repeated calls."""
        arguments = [*literal.atom.args for literal in goal]
        subterms = [term for term in iter_subterms(arguments) if isinstance(term, App)]
        taken = set(list_variables(arguments))
        for term in sorted(subterms, key=lambda term: -term.size):
            count = sum(1 for _ in iter_positions(pack_goal(goal), term))
            if count == 0 or (not is_tested and (count < 2 or self._theory.is_constructed(term))):
                continue
            variable = self._theory.create_variable(self._theory.get_sort(term), set(taken))
            general = tuple([replace_in_literal(literal, {term: variable}) for literal in goal])
            if not is_tested or self._tester.is_unsatisfiable_on_tests(general):
                goal = general
                taken.add(variable)
        return goal

    def _rename_apart(self, goal: Goal) -> Goal:
        """Give some occurrences of a repeated variable a variable of their own."""
        packed = pack_goal(goal)
        variables = list_variables([packed])
        for variable in variables:
            positions = list(iter_positions(packed, variable))
            if len(positions) < 3:
                continue
            new = self._theory.create_variable(self._theory.get_sort(variable), set(variables))
            subsets = (
                *combinations(positions, n) for n in (1, 2, 3) if 2 * n <= len(positions) + 1
            )
            for subset in islice(subsets, _MAX_RENAMING_TESTS):
                renamed = packed
                for position in subset:
                    renamed = replace_at(renamed, position, new)
                if self._tester.is_unsatisfiable_on_tests(general := _unpack_goal(renamed, goal)):
                    return self._rename_apart(general)
        return goal

    def _list_common_generalizations(self, goal: Goal) -> list[Goal]:
        """Return the lggs of `goal` with earlier stuck goals that are strictly more general."""
        earlier = self._stuck_goals.setdefault(_outline_goal(goal), [])
        packed, results = pack_goal(goal), []
        for other in earlier:
            common = lgg(packed, pack_goal(other))
            values = match_term(common, packed)
            if values is None or match_term(packed, common) is not None:
                continue
            taken: set[int] = set()
            renaming: dict[Term, Term] = {
                variable: self._theory.create_variable(self._theory.get_sort(value), taken)
                for variable, value in values.items()
            }
            general = _unpack_goal(replace_subterms(common, renaming), goal)
            if self._tester.is_unsatisfiable_on_tests(general):
                results.append(general)
        if goal not in earlier:
            earlier[:] = [goal, *earlier][:_MAX_REMEMBERED_GOALS]
        return results[:1]


def _outline_goal(goal: Goal) -> tuple[object, ...]:
    """Return the signs and the top two levels of symbols, which goals must share for an lgg."""
    return tuple(
        (literal.key, *(getattr(argument, "symbol", "") for argument in literal.atom.args[:1]))
        for literal in goal
    )


def _unpack_goal(packed: Term, original: Goal) -> Goal:
    assert isinstance(packed, App)
    pairs = zip(original, packed.args, strict=True)
    return tuple([Literal(literal.positive, atom) for literal, atom in pairs])  # type: ignore[arg-type]


def _iter_fertilized(goal: Goal, equation: Literal) -> Iterator[tuple[Goal, Trail]]:
    """Yield `goal` without `equation`, once that has rewritten an argument of another literal."""
    for backward in (False, True):
        source, target = equation.atom.args[:: -1 if backward else 1]
        for literal in goal:
            if literal == equation or (literal.is_equality and literal.positive):
                continue
            sides = Counter(position[0] for position in iter_positions(literal.atom, source))
            for side in sides:
                atom = literal.atom
                steps: Steps = ()
                for position in iter_positions(literal.atom.args[side], source, (side,)):
                    atom = replace_at(atom, position, target)
                    nested: Steps = (make_assumed_step(equation, backward),)
                    for index in reversed(position):
                        nested = ((index, nested),)
                    steps += nested
                if get_size(atom) <= 3 * get_size(literal.atom):
                    new = Literal(literal.positive, atom)
                    theorem = conclude_theorem(derive_by_steps(steps, [~new]), ~literal)
                    rest = [new if x == literal else x for x in goal if x != equation]
                    yield tuple(rest), [(new, theorem)]
