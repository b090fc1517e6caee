"""What training learns for the default search: macro rewrites, and a price for each rule.

A model refers to the equations that it was trained on. It serves a problem with the same
equations under any names, or else wherever the problem has some of them under the same names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ilp_tactics.learning.macros import Chain
from ilp_tactics.search.equational.canonical import flatten_terms
from ilp_tactics.search.equational.session import Session
from ilp_tactics.search.equational.theories import Theory


@dataclass(frozen=True, eq=False)
class EquationalModel:
    """Macros are numbered after the theory's equations. A costlier rule is tried later."""

    theory: Theory
    macros: tuple[Chain, ...] = ()
    prices: Mapping[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Translation:
    """The rules and symbols of one theory that another has too, in the numbering of the other."""

    rules: Mapping[int, int]
    names: Mapping[str, str]

    def translate_chain(self, chain: Chain) -> Chain | None:
        try:
            return tuple(
                (self.rules[rule], tuple((self.names[name], index) for name, index in path))
                for rule, path in chain
            )
        except KeyError:
            return None


@lru_cache(maxsize=16)
def compute_translation(source: Theory, target: Theory) -> Translation:
    numbers = range(1, len(source.equations) + 1)
    if source.shape == target.shape:
        same = {rule: rule for number in numbers for rule in (number, -number)}
        return Translation(same, {name: name for name in source.functors})
    target_rules = {}
    for number, equation in enumerate(target.equations, 1):
        target_rules[flatten_terms(equation.sides[::-1])] = -number
        target_rules[flatten_terms(equation.sides)] = number
    rules = {}
    for number, equation in zip(numbers, source.equations, strict=True):
        if rule := target_rules.get(flatten_terms(equation.sides)):
            rules[number], rules[-number] = rule, -rule
    names = {name: target.names[x] for x, name in source.names.items() if x in target.names}
    return Translation(rules, names)


@lru_cache(maxsize=16)
def get_session(theory: Theory, model: EquationalModel | None = None) -> Session:
    if model is None:
        return Session(theory)
    shared = compute_translation(model.theory, theory)
    rules = dict(shared.rules)
    macros: list[Chain] = []
    for number, macro in enumerate(model.macros, len(model.theory.equations) + 1):
        if translated := shared.translate_chain(macro):
            macros.append(translated)
            rules[number] = len(theory.equations) + len(macros)
            rules[-number] = -rules[number]
    prices = [(rules[rule], price) for rule, price in model.prices.items() if rule in rules]
    return Session(theory, tuple(macros), tuple(prices))
