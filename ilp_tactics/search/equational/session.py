"""Calls of the Prolog modules, with the right theory loaded."""

import itertools
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ilp_tactics.engine import prolog
from ilp_tactics.learning.macros import Chain
from ilp_tactics.logic.terms import App, Functor, Term
from ilp_tactics.search.equational.theories import Theory, encode_terms


@dataclass(frozen=True, eq=False)
class Session:
    """A theory with learned `macros`, numbered after its equations, and `costs` of rules."""

    theory: Theory
    macros: tuple[Chain, ...] = ()
    costs: tuple[tuple[int, int], ...] = ()

    @cached_property
    def _key(self) -> int:
        """Prolog keeps what it derives from a theory for as long as the key stays the same."""
        return _allocate_key(self.theory.shape, self.macros, self.costs)

    def call(self, module: str, predicate: str, *arguments: Any, steps: int | None) -> prolog.Reply:
        """Call `predicate(Arguments..., +Budget, -Outcome)` of `interpreter/equational/MODULE`."""
        with prolog.exclusive:
            loaded = prolog.run_search("equational/equations", "is_loaded", self._key, steps=None)
            if loaded.status != "yes":
                self._load()
            return prolog.run_search(f"equational/{module}", predicate, *arguments, steps=steps)

    def _load(self) -> None:
        names = self.theory.names
        prolog.call_predicate(
            "equational/equations",
            "load_theory",
            self._key,
            [(name, arity) for (_, arity), name in names.items()],
            encode_terms([*e.sides for e in self.theory.equations], names),
            [encode_chain(macro) for macro in self.macros],
            list(self.costs),
        )


def encode_chain(chain: Chain) -> Any:
    return [(rule, list(path)) for rule, path in chain]


def decode_sides(tokens: list[str | int], symbols: Mapping[str, Functor]) -> tuple[Term, Term]:
    """Two terms in the encoding of `postfix.pl`."""
    stack: list[Term] = []
    for token in tokens:
        if isinstance(token, int):
            stack.append(token)
            continue
        symbol, arity = symbols[token]
        first = len(stack) - arity
        stack[first:] = (App(symbol, tuple(stack[first:])),)
    return stack[0], stack[1]


_keys = itertools.count()


@lru_cache(maxsize=16)
def _allocate_key(*_contents: Hashable) -> int:
    return next(_keys)
