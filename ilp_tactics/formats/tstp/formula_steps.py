"""The part of a derivation before the clauses: inputs, definitions, and steps between formulas.

Each such step is checked against its parents, whatever its rule is called. The clauses of the
parents must subsume every branch of the conclusion. A symbol that occurs in no input and no
earlier formula may stand for a Skolem function or a name of those clauses.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.tstp.definitions import Expansion, NameSupply
from ilp_tactics.formats.tstp.inferences import derive_from_ground_instances
from ilp_tactics.formats.tstp.limits import SearchLimitError, WorkLimit
from ilp_tactics.formats.tstp.normal_forms import convert_to_nnf, list_disjuncts
from ilp_tactics.formats.tstp.parser import Node, Origin
from ilp_tactics.formats.tstp.subsumption import ClauseIndex
from ilp_tactics.logic.clauses import EQUALS, Clause, Literal, make_equation
from ilp_tactics.logic.clausify import clausify_formula
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    close_universally,
    get_free_variables,
    list_atoms,
    negate_formula,
    standardize_formula,
    strip_quantifiers,
)
from ilp_tactics.logic.terms import App, Functor, get_functor, list_functors

_BASE_WORK = 1_000_000
_WORK_PER_SYMBOL = 200


@dataclass(eq=False)
class Line:
    """A node with what it asserts. A conjecture asserts that not all conjectures hold."""

    node: Node
    parents: list[Line]
    formula: Formula
    defined: App | None = None
    """What a definition defines. `meaning` is then equivalent, or equal, to it."""
    meaning: Formula | None = None
    new_functors: set[Functor] = field(default_factory=set)
    """The symbols that a step between formulas introduces."""

    @cached_property
    def nnf(self) -> Formula:
        return convert_to_nnf(self.formula)

    @cached_property
    def clause(self) -> Clause | None:
        literals = list_disjuncts(self.nnf)
        return None if literals is None else Clause(literals, self.node.name)

    @cached_property
    def atoms(self) -> list[App]:
        return list_atoms(self.formula)

    @cached_property
    def functors(self) -> set[Functor]:
        return set(list_functors(self.atoms))

    @cached_property
    def index(self) -> ClauseIndex:
        return ClauseIndex(clausify_formula(self.formula))

    @cached_property
    def is_clause_step(self) -> bool:
        """Whether a clause is inferred from clauses, and perhaps from definitions besides."""
        premises = list_premises(self)
        return bool(self.clause and premises and all(premise.clause for premise in premises))

    @contextmanager
    def limit_work(self) -> Iterator[WorkLimit]:
        """Give the search for this line a limit, which grows with the size of the step."""
        size = sum(atom.size for line in (self, *self.parents) for atom in line.atoms)
        try:
            yield WorkLimit(_BASE_WORK + _WORK_PER_SYMBOL * size * (len(self.node.inference) + 1))
        except SearchLimitError:
            raise self.make_error(" within the search limit") from None

    def make_error(self, suffix: str = "") -> InvalidProofError:
        parents = ", ".join(self.node.parents) or "no parents"
        return InvalidProofError(f"{self.node.name} cannot be derived from {parents}{suffix}")


def check_formula_steps(nodes: Sequence[Node]) -> list[Line]:
    """Return the lines of a derivation, or raise `InvalidProofError`. Clause steps go unchecked."""
    lines: dict[str, Line] = {}
    conjectures = [close_universally(node.formula) for node in nodes if node.is_conjecture]
    negated = standardize_formula(negate_formula(Compound(Connective.AND, conjectures)))
    for node in nodes:
        formula = negated if node.is_conjecture else close_universally(node.formula)
        if node.name in lines:
            parts = [lines[node.name].formula, formula]
            lines[node.name].formula = standardize_formula(Compound(Connective.AND, parts))
            continue
        parents = [lines[name] for name in node.parents]
        # Skolemization is checked without the instances of the axiom of choice that it cites.
        lines[node.name] = Line(node, [p for p in parents if not _split_choice_axiom(p)], formula)
    known = {*line.functors for line in lines.values() if line.node.origin is Origin.INPUT}
    for line in lines.values():
        if antecedent := _split_choice_axiom(line):
            _check_step(line, [ClauseIndex(clausify_formula(antecedent))], line.functors - known)
            continue
        if line.node.origin is Origin.INTRODUCED:
            _read_definition(line, known)
        elif line.node.origin is Origin.INFERRED and not line.is_clause_step:
            line.new_functors = line.functors - known
            _check_step(line, _iter_premise_indexes(line), line.new_functors)
        known |= line.functors
    return [line for line in lines.values() if not _split_choice_axiom(line)]


def _split_choice_axiom(line: Line) -> Formula | None:
    """For an introduced `![Xs]: ((?[Ys]: F) => G)`, return the tautology with `F` for `G`."""
    if line.node.origin is not Origin.INTRODUCED:
        return None
    match strip_quantifiers(line.formula, Connective.FORALL)[1]:
        case Compound(
            connective=Connective.OR,
            parts=[Compound(connective=Connective.NOT, parts=[condition]) as negated, _],
        ) if strip_quantifiers(condition, Connective.EXISTS)[0]:
            return standardize_formula(Compound(Connective.OR, [negated, condition]))
    return None


def _read_definition(line: Line, known: set[Functor]) -> None:
    """Recognize a definition of a new symbol. Any other clause must be an axiom of equality."""
    for defined, meaning in _iter_definition_forms(line):
        if _can_define(defined, meaning, known):
            line.defined = defined
            line.meaning = None if defined not in line.atoms else meaning
            return
    if not line.clause:
        raise InvalidProofError(
            f"{line.node.name} is neither a Skolem axiom nor a definition of a new symbol "
            "whose arguments are the free variables of its right side"
        )


def _iter_definition_forms(line: Line) -> Iterator[tuple[App, Formula]]:
    """Match `p(Xs) <=> F`, `f(Xs) = t`, and `F | ~p(Xs)`, half of an equivalence."""
    match strip_quantifiers(line.formula, Connective.FORALL)[1]:
        case Literal(True, App(symbol="=", args=[left, right])):
            for term, value in ((left, right), (right, left)):
                if isinstance(term, App):
                    yield term, make_equation(value, value)
        case Compound(connective=Connective.IFF, parts=[Literal(positive, atom), meaning]):
            yield atom, meaning if positive else negate_formula(meaning)
        case Compound(connective=Connective.OR, parts=[*others, Literal(positive, atom)]):
            meaning = Compound(Connective.OR, others)
            if bound := [variable for variable in meaning.free if variable not in atom.args]:
                meaning = Compound(Connective.FORALL, [meaning], bound)
            yield atom, negate_formula(meaning) if positive else meaning


def _can_define(term: App, meaning: Formula, known: set[Functor]) -> bool:
    variables = {arg for arg in term.args if isinstance(arg, int)}
    return (
        len(variables) == len(term.args)
        and variables.issuperset(get_free_variables(meaning))
        and term.symbol != EQUALS
        and get_functor(term) not in known
        and get_functor(term) not in list_functors(list_atoms(meaning))
    )


def _iter_premise_indexes(line: Line) -> Iterator[ClauseIndex]:
    premises = list_premises(line)
    if len(premises) == 1:
        yield premises[0].index
    else:
        yield ClauseIndex([*premise.index.clauses for premise in premises])
    miniscoped = [convert_to_nnf(premise.formula, miniscope=True) for premise in premises]
    yield ClauseIndex([*clausify_formula(formula) for formula in miniscoped])


def list_premises(line: Line) -> list[Line]:
    """Return the parents, without the definitions that the step only folds into the others."""
    return [parent for parent in line.parents if not parent.meaning] or line.parents[:1]


def _check_step(line: Line, indexes: Iterable[ClauseIndex], unknown: set[Functor]) -> None:
    names = NameSupply("0")
    definitions = []
    premises = list_premises(line)
    for parent in line.parents:
        if parent.defined and parent.meaning and parent not in premises:
            definitions += names.define_atom(parent.defined, convert_to_nnf(parent.meaning), "")
    if line.clause:
        target = line.clause.literals
    else:
        target = (Literal(True, names.make_atom(())),)
        definitions += names.define_atom(target[0].atom, line.nnf, "")
    with line.limit_work() as limit:
        expansion = Expansion(target, definitions, limit)
        for index in indexes:
            if expansion.close_branches(index, unknown):
                return
            if line.clause and derive_from_ground_instances(line.clause, index.clauses, limit):
                return
        raise line.make_error()
