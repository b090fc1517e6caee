"""Operations on the prover's small terms. They recurse, so callers bound the size of terms."""

from collections.abc import Iterable, Iterator, Mapping

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.terms import App, Position, Term, iter_subterms
from ilp_tactics.logic.unification import Substitution

MAX_TERM_SIZE = 600


def match_arguments(pattern: App, arguments: tuple[Term, ...], values: Substitution) -> bool:
    """Extend `values` in place so that the arguments of `pattern` become `arguments`.

    This is the inner loop of rewriting and of evaluation, where `match_term` takes twice the time.
    """
    for index, expected in enumerate(pattern.args):
        actual = arguments[index]
        if type(expected) is not App:
            if values.setdefault(expected, actual) != actual:
                return False
        elif (
            type(actual) is not App
            or actual.symbol != expected.symbol
            or (expected.args and not match_arguments(expected, actual.args, values))
        ):
            return False
    return True


def replace_subterms(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace the outermost occurrences of the keys of `replacements`."""
    if (replacement := replacements.get(term)) is not None:
        return replacement
    if isinstance(term, int) or not term.args:
        return term
    return App(term.symbol, tuple([replace_subterms(arg, replacements) for arg in term.args]))


def replace_in_literal(literal: Literal, replacements: Mapping[Term, Term]) -> Literal:
    arguments = [replace_subterms(argument, replacements) for argument in literal.atom.args]
    return Literal(literal.positive, App(literal.atom.symbol, tuple(arguments)))


def iter_positions(term: Term, subterm: Term, prefix: Position = ()) -> Iterator[Position]:
    """Yield the positions of `subterm` in `term`, from left to right."""
    if term == subterm:
        yield prefix
    elif isinstance(term, App):
        for index, argument in enumerate(term.args):
            yield from iter_positions(argument, subterm, (*prefix, index))


def contains_subterm(term: Term, subterm: Term) -> bool:
    return term == subterm or (
        isinstance(term, App) and any(contains_subterm(arg, subterm) for arg in term.args)
    )


def list_applications(literals: Iterable[Literal]) -> list[App]:
    """Return the distinct applications in `literals`, atoms included, innermost first."""
    terms = iter_subterms([literal.atom for literal in literals])
    return [term for term in terms if isinstance(term, App)]


def get_size(term: Term) -> int:
    return 1 if isinstance(term, int) else term.size
