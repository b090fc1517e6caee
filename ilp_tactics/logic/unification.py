"""First-order matching, and unification with structure sharing (Boyer and Moore)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ilp_tactics.limits import iterate_with_time_checks
from ilp_tactics.logic.terms import App, Term, list_variables, make_app

type Substitution = dict[int, Term]
type OffsetTerm = tuple[Term, int]
"""A term, and the offset that its variables have among all those of a `Bindings`."""
type _Instances = dict[OffsetTerm, App | None]  # None while the arguments are being built

# Only unification of shared or cyclic terms meets a pair twice, so a short one records no pairs.
_MAX_UNRECORDED_PAIRS = 32


class CyclicTermError(Exception):
    """The occurs check failed: a variable occurs in its own value."""


def match_term(
    pattern: Term, target: Term, known: Substitution | None = None
) -> Substitution | None:
    """Extend `known` so that it maps the pattern to the target, whose variables stay fixed."""
    values = dict(known) if known else {}
    seen: dict[App, Term] = {}
    stack = [(pattern, target)]
    while stack:
        pattern, target = stack.pop()
        if isinstance(pattern, int):
            if values.setdefault(pattern, target) != target:
                return None
        elif pattern.ground or pattern in seen:
            if seen.get(pattern, pattern) is not target:
                return None
        elif (
            isinstance(target, int)
            or pattern.symbol != target.symbol
            or len(pattern.args) != len(target.args)
        ):
            return None
        else:
            seen[pattern] = target
            stack += zip(pattern.args, target.args, strict=True)
    return values


def is_generalization(general: Term, specific: Term) -> bool:
    return match_term(general, specific) is not None


def unify_terms(left: Term, right: Term) -> Substitution | None:
    """Return the most general unifier, with a value for every variable of `left` and `right`."""
    variables = list_variables([left, right])
    bindings = Bindings()
    bindings.allocate_variables(max(variables, default=-1) + 1)
    if not bindings.unify((left, 0), (right, 0)):
        return None
    try:
        return dict(zip(variables, bindings.resolve((v, 0) for v in variables), strict=True))
    except CyclicTermError:
        return None


def can_unify_apart(left: Term, right: Term) -> bool:
    """Return whether `left` and `right` unify after renaming their variables apart."""
    bindings = Bindings()
    counts = [(t, max(list_variables([t]), default=-1) + 1) for t in (left, right)]
    terms = [(term, bindings.allocate_variables(count)) for term, count in counts]
    try:
        return bindings.unify(*terms) and bool(bindings.resolve(terms))
    except CyclicTermError:
        return False


class Bindings:
    """A triangular substitution over clause instances, renamed apart by offset without copying.

    The occurs check is left to `resolve`: done at each binding, it makes long proofs quadratic.
    """

    def __init__(self) -> None:
        # The value of a variable is an `OffsetTerm`. Two lists take half the memory of its pairs.
        self._terms: list[Term | None] = []
        self._offsets: list[int] = []

    def allocate_variables(self, count: int) -> int:
        """Allocate `count` new variables and return their offset."""
        offset = len(self._terms)
        self._terms += (None,) * count
        self._offsets += (0,) * count
        return offset

    def allocate_bound_variables(self, values: Sequence[OffsetTerm]) -> int:
        """Make one new variable for each value, bound to it, and return their offset."""
        self._terms += [term for term, _ in values]
        self._offsets += [offset for _, offset in values]
        return len(self._terms) - len(values)

    def walk(self, offset_term: OffsetTerm) -> OffsetTerm:
        """Follow bindings to an unbound variable or an `App`."""
        term, offset = offset_term
        while isinstance(term, int) and (value := self._terms[term + offset]) is not None:
            offset = self._offsets[term + offset]
            term = value
        return term, offset

    def unify(self, first: OffsetTerm, second: OffsetTerm) -> bool:
        """Bind variables so that the terms are equal. After a failure the bindings are invalid."""
        return self.unify_all(first[:1], first[1], second[:1], second[1])

    def unify_all(
        self, lefts: Sequence[Term], left_base: int, rights: Sequence[Term], right_base: int
    ) -> bool:
        """`unify` each of `lefts`, at the offset `left_base`, with its counterpart in `rights`."""
        # Replay spends its time here and in `_resolve_term`, so neither calls `walk`.
        terms, offsets = self._terms, self._offsets
        left: Any
        right: Any
        seen: set[tuple[Term, int, Term, int]] = set()
        pair_count = 0
        stack: list[tuple[App, int, App, int]] = []
        while True:
            index = 0
            for left in lefts:
                right, left_offset, right_offset = rights[index], left_base, right_base
                index += 1  # noqa: SIM113 (`enumerate` and `zip` cost more than a short loop)
                # After these loops, an unbound variable has its offset added.
                while type(left) is int:
                    if (term := terms[left := left + left_offset]) is None:
                        break
                    left, left_offset = term, offsets[left]
                while type(right) is int:
                    if (term := terms[right := right + right_offset]) is None:
                        break
                    right, right_offset = term, offsets[right]
                if type(right) is not App:
                    # Binding the newer variable to the older keeps chains short.
                    if type(left) is App:
                        terms[right], offsets[right] = left, left_offset
                    elif left != right:
                        terms[max(left, right)] = min(left, right)
                elif type(left) is not App:
                    terms[left], offsets[left] = right, right_offset
                elif left is not right or not (left.ground or left_offset == right_offset):
                    stack.append((left, left_offset, right, right_offset))
            if not stack:
                return True
            left, left_base, right, right_base = pair = stack.pop()
            lefts, rights = left.args, right.args
            if (
                left.symbol != right.symbol
                or len(lefts) != len(rights)
                or (left.ground and right.ground)
            ):
                return False
            if (pair_count := pair_count + 1) > _MAX_UNRECORDED_PAIRS:
                if pair in seen:
                    lefts = ()
                seen.add(pair)

    def resolve(self, offset_terms: Iterable[OffsetTerm]) -> list[Term]:
        """Apply the bindings to `offset_terms`. An unbound variable has its offset added."""
        instances: _Instances = {}
        return [self._resolve_term(offset_term, instances) for offset_term in offset_terms]

    def resolve_variables(self) -> tuple[Term, ...]:
        """Return the value of every variable, as `resolve` gives it."""
        instances: _Instances = {}
        results: list[Any] = self._terms.copy()
        pending = [v for v, term in enumerate(results) if type(term) is not App or not term.ground]
        offsets = self._offsets
        for variable in iterate_with_time_checks(pending):
            known = instances.get((results[variable], offsets[variable]))
            results[variable] = known or self._resolve_term((variable, 0), instances)
        return tuple(results)

    def _resolve_term(self, root: OffsetTerm, instances: _Instances) -> Term:
        terms, offsets = self._terms, self._offsets
        stack: list[tuple[Any, Iterator[Any], list[Term]]] = []
        # The term that is being built, its arguments that remain, and those that are resolved.
        parent: Any = root
        remaining: Iterator[Any] = iter(root[:1])
        args: list[Term] = []
        while True:
            for term in remaining:
                offset = parent[1]
                while type(term) is int and (value := terms[term := term + offset]) is not None:
                    term, offset = value, offsets[term]
                if type(term) is not App or term.ground:
                    args.append(term)
                elif (key := (term, offset)) not in instances:
                    instances[key] = None
                    stack.append((parent, remaining, args))
                    parent, remaining, args = key, iter(term.args), []
                    break
                elif (known := instances[key]) is None:
                    raise CyclicTermError
                else:
                    args.append(known)
            else:
                if not stack:
                    return args[0]
                instances[parent] = built = make_app(parent[0].symbol, tuple(args))
                parent, remaining, args = stack.pop()
                args.append(built)
