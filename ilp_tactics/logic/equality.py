"""The axioms of equality, and the unique name axioms of TPTP's distinct objects and numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from ilp_tactics.limits import check_time, iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Literal, Role, make_equation
from ilp_tactics.logic.terms import App, Term, get_functor, list_functors, make_most_general
lazy from ilp_tactics.logic.skolems import is_skolem

_WIDE_SKOLEM_ARITY = 300
_MAX_DIRECTLY_CODED_CONSTANTS = 256

REFLEXIVITY = Clause([make_equation(0, 0)], "reflexivity", Role.EQUALITY)
SYMMETRY = Clause([make_equation(0, 1), ~make_equation(1, 0)], "symmetry", Role.EQUALITY)
TRANSITIVITY = Clause(
    [make_equation(0, 1), ~make_equation(0, 2), ~make_equation(2, 1)], "transitivity", Role.EQUALITY
)


def _make_argument_disequations(arity: int) -> list[Literal]:
    check_time()
    return [~make_equation(index, arity + index) for index in range(arity)]


@lru_cache(maxsize=4096)
def make_congruence_axiom(symbol: str, arity: int) -> Clause:
    """`f(X...) = f(Y...) :- X = Y, ...`"""
    head = make_equation(make_most_general(symbol, arity), make_most_general(symbol, arity, arity))
    literals = [head, *_make_argument_disequations(arity)]
    return Clause(literals, f"congruence of {symbol}", Role.EQUALITY)


@lru_cache(maxsize=4096)
def make_substitutivity_axiom(symbol: str, arity: int) -> Clause:
    """`p(Y...) :- X = Y, ..., p(X...)`"""
    literals = [
        Literal(True, make_most_general(symbol, arity, arity)),
        *_make_argument_disequations(arity),
        Literal(False, make_most_general(symbol, arity)),
    ]
    return Clause(literals, f"congruence of {symbol}", Role.EQUALITY)


def make_equality_axioms(literals: Sequence[Literal]) -> list[Clause]:
    """Return the equality axioms for the symbols of `literals`; none if equality does not occur.

    Completeness needs none for Skolem symbols, since the axioms could be added before
    Skolemization. They are omitted for the widest of those, where they would dominate the matrix.
    """
    if not any(literal.is_equality for literal in literals):
        return []
    predicates = dict.fromkeys(get_functor(x.atom) for x in literals if not x.is_equality)
    functions = list_functors(arg for literal in literals for arg in literal.atom.args)
    return [
        REFLEXIVITY,
        SYMMETRY,
        TRANSITIVITY,
        *(make_substitutivity_axiom(*p) for p in predicates if _should_add_congruence(*p)),
        *(make_congruence_axiom(*f) for f in functions if _should_add_congruence(*f)),
    ]


def _should_add_congruence(symbol: str, arity: int) -> bool:
    return arity > 0 and (arity < _WIDE_SKOLEM_ARITY or not is_skolem(symbol))


def find_equality_axiom(clause: Clause) -> Clause | None:
    """Return the equality axiom equal to `clause`, or None. Any `t = t` is reflexivity."""
    match clause.literals:
        case [Literal(True, App(symbol="=", args=[left, right]))] if left == right:
            return Clause(clause.literals, REFLEXIVITY.name, Role.EQUALITY)
        case [Literal(True, App(symbol="=", args=[App(args=[_, *_]) as left, _])), *_]:
            candidates = [make_congruence_axiom(*get_functor(left))]
        case [Literal(True, App(args=[_, *_]) as atom) as head, *_] if not head.is_equality:
            candidates = [make_substitutivity_axiom(*get_functor(atom))]
        case _:
            candidates = [SYMMETRY, TRANSITIVITY]
    return next((axiom for axiom in candidates if axiom == clause), None)


def make_distinctness_axioms(constants: Iterable[str]) -> list[Clause]:
    """Return the unique name axioms for distinct objects, and for numbers of one kind.

    Each gets a binary code, stated by new predicates, where pairs would take n² clauses.
    """
    return [
        Clause(literals, f"distinct {kind}s")
        for kind, terms in group_distinct_constants(constants).items()
        for literals in iterate_with_time_checks(encode_distinct_bits(kind, terms))
    ]


def group_distinct_constants(constants: Iterable[str]) -> dict[str, list[App]]:
    """Return the distinct objects and the numbers among `constants`, by kind."""
    kinds: dict[str, list[App]] = defaultdict(list)
    for symbol in sorted(constants):
        if symbol[0] == '"':
            kinds["object"].append(App(symbol))
        elif symbol[0] in "-0123456789":
            kind = "rational" if "/" in symbol else "real" if "." in symbol else "integer"
            kinds[kind].append(App(symbol))
    return kinds


def encode_distinct_bits(kind: str, constants: list[App]) -> Iterator[list[Literal]]:
    """Yield clauses that entail `$KIND_bitK(c)` if bit K of c's index is set, else its negation.

    Few constants get one unit per bit. Many get one unit each, `$KIND_code(c, Digits...)`, and two
    rules per bit. The digits are the first two constants, which are distinct in every model.
    """
    bits = range((len(constants) - 1).bit_length())

    def build_bit_literal(term: Term, bit: int, value: int) -> Literal:
        return Literal(bool(value), App(f"${kind}_bit{bit}", (term,)))

    if len(constants) <= _MAX_DIRECTLY_CODED_CONSTANTS:
        for code, constant in enumerate(constants):
            yield from ([build_bit_literal(constant, bit, code >> bit & 1)] for bit in bits)
        return
    for code, constant in enumerate(constants):
        digits = [constants[code >> bit & 1] for bit in bits]
        yield [Literal(True, App(f"${kind}_code", (constant, *digits)))]
    for bit, value in product(bits, (0, 1)):
        pattern = [constants[value] if other == bit else other + 1 for other in bits]
        condition = Literal(False, App(f"${kind}_code", (0, *pattern)))
        yield [build_bit_literal(0, bit, value), condition]
