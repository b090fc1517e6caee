"""Terms, formulas and problems as Python expressions. A name is never parsed: any text is valid."""

from collections.abc import Iterable, Mapping
from itertools import count

from ilp_tactics.errors import UsageError
from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.limits import MAX_FORMULA_DEPTH, MAX_TERM_DEPTH
from ilp_tactics.logic import formulas, terms
from ilp_tactics.logic.clauses import Literal, Role, make_equation
from ilp_tactics.logic.formulas import Compound, Connective, negate_formula
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, Problem, build_problem
from ilp_tactics.logic.terms import App
from ilp_tactics.logic.text import abbreviate_term, quote_name

type Argument = Term | int
"""An `int` is a TPTP number: a constant that differs from every other number."""

_next_variable = count()
_variable_numbers: dict[str, int] = {}
_variable_names: dict[int, str] = {}


class Term:
    """A first-order term. `==` compares structure; `Equals` states an equation."""

    def __init__(self, value: terms.Term, depth: int = 0) -> None:
        if depth > MAX_TERM_DEPTH:
            raise UsageError(f"a term nests deeper than the limit of {MAX_TERM_DEPTH}")
        self._value, self._depth = value, depth

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return _format_term(self._value)


class Variable(Term):
    """Variables with the same `name` are the same variable."""

    def __init__(self, name: str) -> None:
        self.name = _validate_name(name)
        self._number = _variable_numbers.setdefault(name, next(_next_variable))
        _variable_names[self._number] = name
        super().__init__(self._number)


class Constant(Term):
    def __init__(self, name: str) -> None:
        super().__init__(App(quote_name(_validate_name(name))))


class _Symbol:
    def __init__(self, name: str) -> None:
        self._symbol = quote_name(_validate_name(name))

    def __repr__(self) -> str:
        return self._symbol

    def _apply_to(self, arguments: Iterable[Argument]) -> tuple[App, int]:
        """Return the application and its depth."""
        operands = [_convert_argument(argument) for argument in arguments]
        depth = max((operand._depth + 1 for operand in operands), default=0)
        return App(self._symbol, tuple(operand._value for operand in operands)), depth


class Function(_Symbol):
    """A function symbol. Calling it on terms gives a term."""

    def __call__(self, *arguments: Argument) -> Term:
        return Term(*self._apply_to(arguments))


class Predicate(_Symbol):
    """A predicate symbol. Calling it on terms gives a formula."""

    def __call__(self, *arguments: Argument) -> Formula:
        return Formula(Literal(True, self._apply_to(arguments)[0]))


class Formula:
    """A first-order formula. `~`, `&` and `|` are `Not`, `And` and `Or`."""

    def __init__(self, value: formulas.Formula, depth: int = 0) -> None:
        if depth > MAX_FORMULA_DEPTH:
            raise UsageError(f"a formula nests deeper than the limit of {MAX_FORMULA_DEPTH}")
        self._value, self._depth = value, depth

    def __invert__(self) -> Formula:
        return Not(self)

    def __and__(self, other: Formula) -> Formula:
        return And(self, other)

    def __or__(self, other: Formula) -> Formula:
        return Or(self, other)

    def __bool__(self) -> bool:
        raise UsageError("a formula has no truth value: write ~, & and | for not, and and or")

    def __repr__(self) -> str:
        return format_formula(self._value, _format_term, _variable_names.__getitem__)


class Equals(Formula):
    def __init__(self, left: Argument, right: Argument) -> None:
        sides = (_convert_argument(side)._value for side in (left, right))
        super().__init__(make_equation(next(sides), next(sides)))


class Not(Formula):
    def __init__(self, operand: Formula) -> None:
        super().__init__(negate_formula(_validate_formula(operand)._value), operand._depth + 1)


class _Compound(Formula):
    def __init__(
        self, connective: Connective, operands: Iterable[Formula], bound: Iterable[Variable] = ()
    ) -> None:
        operands = [_validate_formula(operand) for operand in operands]
        compound = Compound(connective, [x._value for x in operands], [x._number for x in bound])
        super().__init__(compound, max((operand._depth + 1 for operand in operands), default=0))


class And(_Compound):
    """`And()` is true."""

    def __init__(self, *operands: Formula) -> None:
        super().__init__(Connective.AND, operands)


class Or(_Compound):
    """`Or()` is false."""

    def __init__(self, *operands: Formula) -> None:
        super().__init__(Connective.OR, operands)


class Implies(_Compound):
    def __init__(self, condition: Formula, conclusion: Formula) -> None:
        super().__init__(Connective.OR, [Not(condition), conclusion])


class Iff(_Compound):
    def __init__(self, left: Formula, right: Formula) -> None:
        super().__init__(Connective.IFF, [left, right])


class ForAll(_Compound):
    def __init__(self, variables: Variable | Iterable[Variable], body: Formula) -> None:
        super().__init__(Connective.FORALL, [body], _list_bound_variables(variables))


class Exists(_Compound):
    def __init__(self, variables: Variable | Iterable[Variable], body: Formula) -> None:
        super().__init__(Connective.EXISTS, [body], _list_bound_variables(variables))


def make_problem(
    axioms: Iterable[Formula] | Mapping[str, Formula],
    conjecture: Formula | None = None,
    name: str = "problem",
) -> Problem:
    """The free variables of an axiom are universal. A mapping gives the axioms their names."""
    if not isinstance(axioms, Iterable):
        raise UsageError(f"axioms is a list or a dict of formulas, not {type(axioms).__name__}")
    if not isinstance(axioms, Mapping):
        axioms = {f"axiom{number}": axiom for number, axiom in enumerate(axioms, 1)}
    stated = [_name_formula(key, Role.AXIOM, axiom) for key, axiom in axioms.items()]
    if conjecture is not None:
        if free := list(formulas.get_free_variables(_validate_formula(conjecture)._value)):
            raise UsageError(
                f"the variable {_variable_names[min(free)]} is free in the conjecture: "
                "bind it with ForAll or Exists"
            )
        stated.append(_name_formula("goal", CONJECTURE, conjecture))
    return build_problem(_validate_name(name), stated)


def _name_formula(name: str, role: str, formula: Formula) -> NamedFormula:
    closed = formulas.close_universally(_validate_formula(formula)._value)
    compounds = (part for part in formulas.iter_subformulas(closed) if isinstance(part, Compound))
    names = tuple(_variable_names[variable] for part in compounds for variable in part.bound)
    standardized = formulas.standardize_formula(closed)
    return NamedFormula(_validate_name(name), role, standardized, variable_names=names)


def _list_bound_variables(variables: Variable | Iterable[Variable]) -> list[Variable]:
    bound = list(variables) if isinstance(variables, Iterable) else [variables]
    if not bound or not all(isinstance(variable, Variable) for variable in bound):
        raise UsageError(f"a quantifier binds a Variable or a list of them, not {variables!r}")
    return list(dict.fromkeys(bound))


def _convert_argument(argument: Argument) -> Term:
    if type(argument) is int:
        return Term(App(str(argument)))
    if not isinstance(argument, Term):
        advice = ": wrap a name in Constant or Variable" if isinstance(argument, str) else ""
        raise UsageError(f"an argument is a term or an int, not {type(argument).__name__}{advice}")
    return argument


def _validate_formula(formula: Formula) -> Formula:
    if not isinstance(formula, Formula):
        advice = ": write an equation as Equals(left, right)" if isinstance(formula, bool) else ""
        raise UsageError(f"a formula is expected, not {type(formula).__name__}{advice}")
    return formula


def _validate_name(name: str) -> str:
    if not (isinstance(name, str) and name and name.isprintable()) or "\ufffd" in name:
        raise UsageError(f"a name is a non-empty string of printable characters, not {name!r}")
    return name


def _format_term(term: terms.Term) -> str:
    names = {variable: App(_variable_names[variable]) for variable in terms.list_variables([term])}
    return abbreviate_term(terms.substitute_term(term, names))
