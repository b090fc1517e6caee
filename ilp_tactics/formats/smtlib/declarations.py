"""The sorts and functions that a script declares, and their monomorphic instances.

A sort expression is a term, whose variables are sort parameters. Each instance of a polymorphic
declaration that the script uses becomes a sort or a symbol of its own, such as `'cons<Nat>'`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ilp_tactics.formats.smtlib.syntax import (
    Atom,
    Group,
    Node,
    ScriptError,
    get_symbol,
    make_syntax_error,
)
from ilp_tactics.limits import MAX_INSTANCES, MAX_SORT_SIZE
from ilp_tactics.logic.many_sorted.sorts import (
    PREDICATE,
    Constructor,
    Datatype,
    Rank,
    Signature,
    Sort,
)
from ilp_tactics.logic.terms import App, Term, substitute_term
from ilp_tactics.logic.text import format_term, quote_name, unquote_symbol

BOOL = App("Bool")
ARROW = "=>"
TRUE_TERM, FALSE_TERM = App("true"), App("false")
_THEORY_SORTS = {
    **dict.fromkeys(["Int", "Real"], "arithmetic"),
    **dict.fromkeys(["String", "RegLan", "Seq"], "strings and sequences"),
    **dict.fromkeys(["FloatingPoint", "RoundingMode"], "floating-point numbers"),
    **dict.fromkeys(["Float16", "Float32", "Float64", "Float128"], "floating-point numbers"),
    "Array": "arrays",
    "BitVec": "bit vectors",
    "Set": "sets",
    "Bag": "bags",
    "FiniteField": "finite fields",
}


@dataclass(eq=False)
class Function:
    """A declared function. Tokens from the index `visible_from` on may refer to it."""

    name: Atom
    parameters: Sequence[Atom]
    arguments: Sequence[Term]
    result: Term
    visible_from: int
    variables: Sequence[Atom] = ()
    body: Node | None = None
    selectors: Sequence[Function] | None = None  # those of a constructor
    is_selector: bool = False
    inlined_size: int = 0  # the tokens in `body` with its inlined calls, if calls are inlined


@dataclass(eq=False)
class SortDeclaration:
    """An uninterpreted sort, an abbreviation of `expansion`, or a datatype."""

    name: Atom
    arity: int
    expansion: Term | None = None
    constructors: list[Function] = field(default_factory=list)


def make_theory_error(theory: str, node: Atom) -> ScriptError:
    cause = f"the theory of {theory} is not supported, only uninterpreted sorts and datatypes"
    return ScriptError(f"{node[:40]}: {cause}", node)


class Declarations:
    def __init__(self) -> None:
        self.sorts: dict[str, SortDeclaration] = {}
        self.functions: dict[str, Function] = {}
        self.sort_names: dict[App, Sort] = {}
        self.datatypes: dict[Sort, tuple[Constructor, ...]] = {}
        self.constructor_sorts: dict[str, Sort] = {}
        self.ranks: dict[str, Rank] = {}
        self.selectors: dict[str, tuple[str, int]] = {}
        self.instances: dict[tuple[Function, tuple[Term, ...]], str] = {}
        self.undefined: list[tuple[Function, tuple[Term, ...]]] = []
        self.closures: list[str] = []
        self.is_complete = True
        self._taken_symbols = {TRUE_TERM.symbol, FALSE_TERM.symbol}
        self._taken_sorts: set[str] = set()
        self._instance_count = 0

    def declare_sort(self, declaration: SortDeclaration) -> None:
        if declaration.name in self.sorts or declaration.name in (BOOL.symbol, ARROW):
            raise ScriptError(f"the sort {declaration.name} is declared twice", declaration.name)
        self.sorts[declaration.name] = declaration

    def parse_sort(self, node: Node, parameters: Mapping[str, Term], depth: int = 0) -> Term:
        match node:
            case Group(["_", Atom() as name, *_]) if name in _THEORY_SORTS:
                raise make_theory_error(_THEORY_SORTS[name], name)
            case Group([first, *operands]) if operands:
                name = get_symbol(first)
            case Atom():
                if node in parameters:
                    return parameters[node]
                name, operands = get_symbol(node), []
            case _:
                raise make_syntax_error("a sort", node)
        if name == BOOL.symbol and not operands:
            return BOOL
        if (declaration := self.sorts.get(name)) is None and not (name == ARROW and operands[1:]):
            if name in _THEORY_SORTS:
                raise make_theory_error(_THEORY_SORTS[name], name)
            raise ScriptError(f"the sort {name} is not declared", name)
        if declaration and declaration.arity != len(operands):
            cause = f"the sort {name} takes {declaration.arity} arguments, not {len(operands)}"
            raise ScriptError(cause, node)
        _check_sort_size(depth, node)
        arguments = tuple([self.parse_sort(operand, parameters, depth + 1) for operand in operands])
        sort: Term = App(str(name), arguments)
        if declaration and declaration.expansion is not None:
            sort = substitute_term(declaration.expansion, arguments)
        _check_sort_size(1 if isinstance(sort, int) else sort.size, node)
        return sort

    def instantiate_sort(self, sort: Term, node: Node) -> Sort:
        """Return the name of the ground `sort`, and declare it and the sorts of its fields."""
        assert isinstance(sort, App)
        if sort not in self.sort_names:
            pending: list[App] = []
            self._name_sort(sort, node, pending)
            while pending:
                self._instantiate_datatype(pending.pop(), node, pending)
        return self.sort_names[sort]

    def instantiate_function(self, function: Function, sorts: tuple[Term, ...], node: Node) -> str:
        """Return the symbol of `function` with `sorts` for its parameters."""
        if (function, sorts) in self.instances:
            return self.instances[function, sorts]
        arguments = [substitute_term(sort, sorts) for sort in function.arguments]
        result = substitute_term(function.result, sorts)
        if function.is_selector or function.selectors is not None:
            self.instantiate_sort(arguments[0] if function.is_selector else result, node)
            return self.instances[function, sorts]
        symbol = self._name_instance(function, sorts, node)
        names = [self.instantiate_sort(sort, node) for sort in arguments]
        self.ranks[symbol] = Rank(tuple(names), self.instantiate_result(result, node))
        if function.body is not None:
            self.undefined.append((function, sorts))
        return symbol

    def instantiate_result(self, sort: Term, node: Node) -> Sort:
        return PREDICATE if sort is BOOL else self.instantiate_sort(sort, node)

    def create_symbol(self, name: str) -> str:
        return _create_unique_name(name, self._taken_symbols)

    def build_signature(self) -> Signature:
        return Signature(
            tuple([sort for sort in self.sort_names.values() if sort not in self.datatypes]),
            tuple([Datatype(*item) for item in self.datatypes.items()]),
            tuple(self.ranks.items()),
            tuple([name for sort, name in self.sort_names.items() if sort.symbol == ARROW]),
            tuple(self.closures),
            self.is_complete,
        )

    def _name_sort(self, sort: Term, node: Node, pending: list[App]) -> Sort:
        assert isinstance(sort, App)
        if sort not in self.sort_names:
            _check_sort_size(sort.size, node)
            self._count_instance(sort.args, node)
            self.sort_names[sort] = _create_unique_name(_format_name(sort), self._taken_sorts)
            pending.append(sort)
        return self.sort_names[sort]

    def _instantiate_datatype(self, sort: App, node: Node, pending: list[App]) -> None:
        constructors = []
        if sort is BOOL:
            constructors = [Constructor(FALSE_TERM.symbol), Constructor(TRUE_TERM.symbol)]
        for function in self.sorts[sort.symbol].constructors if sort.symbol in self.sorts else ():
            symbol = self._name_instance(function, sort.args, node)
            fields = [substitute_term(argument, sort.args) for argument in function.arguments]
            selectors = [self._name_instance(s, sort.args, node) for s in function.selectors or ()]
            self.selectors |= {name: (symbol, index) for index, name in enumerate(selectors)}
            arguments = [self._name_sort(argument, node, pending) for argument in fields]
            constructors.append(Constructor(symbol, tuple(arguments), tuple(selectors)))
        if constructors:
            self.datatypes[self.sort_names[sort]] = tuple(constructors)
            self.constructor_sorts |= {c.symbol: self.sort_names[sort] for c in constructors}

    def _name_instance(self, function: Function, sorts: tuple[Term, ...], node: Node) -> str:
        self._count_instance(sorts, node)
        symbol = self.create_symbol(_format_name(App(str(function.name), sorts)))
        self.instances[function, sorts] = symbol
        return symbol

    def _count_instance(self, sorts: Sequence[Term], node: Node) -> None:
        self._instance_count += bool(sorts)
        if self._instance_count > MAX_INSTANCES:
            cause = (
                f"polymorphic declarations have more instances than the limit of {MAX_INSTANCES}"
            )
            raise ScriptError(cause, node)


def format_sort(sort: Term) -> str:
    """Return `sort` in SMT-LIB's syntax, with capital letters for parameters."""
    if isinstance(sort, int) or not sort.args:
        return format_term(sort)
    return f"({sort.symbol} {' '.join(map(format_sort, sort.args))})"


def _format_name(instance: Term) -> str:
    assert isinstance(instance, App)
    name = "fun" if instance.symbol == ARROW else instance.symbol.strip("|")
    return f"{name}<{','.join(map(_format_name, instance.args))}>" if instance.args else name


def _create_unique_name(name: str, taken: set[str]) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    symbol = quote_name(name)
    if symbol in taken:
        symbol = quote_name(f"{name}#{len(taken)}")
    while symbol in taken:
        symbol = quote_name(unquote_symbol(symbol) + "#")
    taken.add(symbol)
    return symbol


def _check_sort_size(size: int, node: Node) -> None:
    if size > MAX_SORT_SIZE:
        raise ScriptError(f"a sort has more symbols than the limit of {MAX_SORT_SIZE}", node)
