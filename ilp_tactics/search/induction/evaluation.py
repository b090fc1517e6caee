"""Testing on small values, as in QuickCheck: a term is evaluated on all test cases at once.

Values are ground constructor terms. A value is None, and so unknown, if it is too large, if its
recursion is too deep, or if an axiom that is no definition may constrain it. Where nothing gives a
value, as for a selector on another constructor, a pseudorandom one is chosen: any is a model.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.many_sorted.datatypes import find_base_constructors
from ilp_tactics.logic.many_sorted.sorts import PREDICATE, Sort
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import format_term, quote_name, unquote_symbol
from ilp_tactics.search.induction.budgets import StepCounter
from ilp_tactics.search.induction.terms import match_arguments
from ilp_tactics.search.induction.theory import InductiveTheory

type Value = App | bool | None

_MAX_VALUE_SIZE = 150
_MAX_CALL_DEPTH = 90
_MAX_CACHED_VECTORS = 10_000
_MAX_CACHED_CALLS = 100_000
_POOL_SIZE = 40
_TESTS_PER_STEP = 40


class _Table(dict[tuple[Value, ...], Value]):
    """The memoized graph of one function."""

    def __init__(self, symbol: str, compute: Callable[[str, tuple[Any, ...]], Value]) -> None:
        self._symbol, self._compute = symbol, compute

    def __missing__(self, arguments: tuple[Value, ...]) -> Value:
        value = None if None in arguments else self._compute(self._symbol, arguments)
        if len(self) > _MAX_CACHED_CALLS:
            self.clear()
        self[arguments] = value
        return value


class Evaluator:
    """One interpretation of the symbols. Those in `constrained` have only their defined values."""

    def __init__(self, theory: InductiveTheory, counter: StepCounter) -> None:
        self.theory, self.counter = theory, counter
        self.constrained: set[str] = set()
        self._constructors = theory.constructors.union(theory.signature.closures)
        self._tables: dict[str, _Table] = {}
        self._bases = find_base_constructors(theory.signature.datatypes)
        self._pools: dict[tuple[Sort, int], list[App]] = {}
        self._depth = 0

    def get_table(self, symbol: str) -> _Table:
        if symbol not in self._tables:
            self._tables[symbol] = _Table(symbol, self._compute_call)
        return self._tables[symbol]

    def get_pool(self, sort: Sort, max_size: int) -> list[App]:
        """Return random values of `sort`, each with at most `max_size` recursive constructors."""
        if (sort, max_size) not in self._pools:
            rng = random.Random(f"{sort} {max_size}")
            sizes = [index % (max_size + 1) for index in range(_POOL_SIZE)]
            pool = [self._generate_value(sort, size, max_size, rng) for size in sizes]
            self._pools[sort, max_size] = pool
        return self._pools[sort, max_size]

    def _generate_value(self, sort: Sort, size: int, max_size: int, rng: random.Random) -> App:
        self.counter.add_steps()
        if sort not in self._bases:
            return App(quote_name(f"{unquote_symbol(sort)}!{rng.randrange(max(2, max_size + 1))}"))
        constructors = self.theory.signature.constructors[sort]
        if size > 0:
            compound = [c for c in constructors if sort in c.arguments]
            constructor = rng.choice(compound or constructors)
        elif max_size > 0:
            constructor = rng.choice([c for c in constructors if sort not in c.arguments])
        else:
            constructor = self._bases[sort]
        count, inner_size = constructor.arguments.count(sort), min(max_size, 3)
        cuts = (
            [0, *sorted(rng.randrange(size) for _ in range(count - 1)), size - 1] if count else []
        )
        arguments = []
        for argument in constructor.arguments:
            if argument == sort:
                part = cuts.pop() - cuts[-1]
                arguments.append(self._generate_value(sort, part, max_size, rng))
            else:
                bound = max(0, inner_size - self.theory.can_contain(argument, sort))
                arguments.append(self._generate_value(argument, rng.randint(0, bound), bound, rng))
        return App(constructor.symbol, tuple(arguments))

    def _compute_call(self, symbol: str, arguments: tuple[Any, ...]) -> Value:
        self.counter.add_steps()
        if symbol in self._constructors:
            term = App(symbol, arguments)
            return term if term.size <= _MAX_VALUE_SIZE else None
        if symbol == "=":
            return arguments[0] is arguments[1]
        if self._depth > _MAX_CALL_DEPTH:
            return None
        self._depth += 1
        try:
            return self._apply_definition(symbol, arguments)
        finally:
            self._depth -= 1

    def _apply_definition(self, symbol: str, arguments: tuple[Any, ...]) -> Value:
        for rule in self.theory.definitions.get(symbol, ()):
            values: dict[int, Any] = {}
            if not match_arguments(rule.head, arguments, values):
                continue
            for positive, atom in rule.conditions:
                if (truth := self._evaluate_term(atom, values)) is None:
                    return None
                if truth != positive:
                    break
            else:
                if rule.value is None:
                    return rule.positive
                return self._evaluate_term(rule.value, values)
        if symbol in self.constrained or symbol not in self.theory.ranks:
            return None
        rng = random.Random(format_term(App(symbol, arguments)))
        sort = self.theory.ranks[symbol].result
        return rng.random() < 0.5 if sort == PREDICATE else rng.choice(self.get_pool(sort, 2))

    def _evaluate_term(self, term: Term, values: dict[int, Value]) -> Value:
        if isinstance(term, int):
            return values[term]
        arguments = [
            values[a] if type(a) is int else self._evaluate_term(a, values) for a in term.args
        ]
        return self.get_table(term.symbol)[tuple(arguments)]


class Tester:
    """Test cases: `counts[size]` of them give each variable a value of at most that size.

    A set of test cases is an integer with one byte for each.
    """

    def __init__(self, evaluator: Evaluator, counts: dict[int, int], seed: int = 0) -> None:
        self._evaluator, self._counts, self._seed = evaluator, counts, seed
        self.test_count = sum(counts.values())
        self.all_tests = int.from_bytes(b"\1" * self.test_count, "little")
        self._vectors: dict[Term, Sequence[Value]] = {}
        self._outcomes: dict[Literal, int] = {}

    def evaluate_term(self, term: Term) -> Sequence[Value]:
        if (vector := self._vectors.get(term)) is None:
            if isinstance(term, int):
                vector = self._generate_vector(term)
            else:
                vector = self.apply_symbol(term.symbol, list(map(self.evaluate_term, term.args)))
            if len(self._vectors) > _MAX_CACHED_VECTORS:
                self._vectors.clear()
                self._outcomes.clear()
            self._vectors[term] = vector
        return vector

    def apply_symbol(self, symbol: str, vectors: Sequence[Sequence[Value]]) -> tuple[Value, ...]:
        self._evaluator.counter.add_steps(1 + self.test_count // _TESTS_PER_STEP)
        if symbol == "=":
            return tuple([a and b and a is b for a, b in zip(*vectors, strict=True)])
        table = self._evaluator.get_table(symbol)
        if not vectors:
            return (table[()],) * self.test_count
        return tuple(map(table.__getitem__, zip(*vectors, strict=True)))

    def find_satisfying(self, literals: Iterable[Literal]) -> int:
        """Return the test cases on which all of `literals` are known to hold."""
        tests = self.all_tests
        for literal in literals:
            if literal not in self._outcomes:
                flags = [value is literal.positive for value in self.evaluate_term(literal.atom)]
                self._outcomes[literal] = int.from_bytes(bytes(flags), "little")
            if not (tests := tests & self._outcomes[literal]):
                break
        return tests

    def is_unsatisfiable_on_tests(self, assumptions: Sequence[Literal]) -> bool:
        """Whether no test satisfies `assumptions`, and many are known to violate one."""
        if self.find_satisfying(assumptions):
            return False
        violating = 0
        for assumption in assumptions:
            violating |= self.find_satisfying([~assumption])
        return 3 * violating.bit_count() >= self.test_count

    def list_values(self, variables: Iterable[int], tests: int) -> list[dict[int, App]]:
        """Return the values of `variables` in each of `tests`."""
        vectors: dict[int, Any] = {variable: self.evaluate_term(variable) for variable in variables}
        flags = tests.to_bytes(self.test_count, "little")
        indices = [index for index, flag in enumerate(flags) if flag]
        return [{v: vector[index] for v, vector in vectors.items()} for index in indices]

    def _generate_vector(self, variable: int) -> list[Value]:
        rng, sort = (
            random.Random(f"{self._seed} {variable}"),
            self._evaluator.theory.get_sort(variable),
        )
        pools = [(self._evaluator.get_pool(sort, size), n) for size, n in self._counts.items()]
        return [*rng.choices(pool, k=count) for pool, count in pools]
