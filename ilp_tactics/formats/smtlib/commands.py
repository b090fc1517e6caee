"""The commands that declare sorts, datatypes and functions."""

from collections.abc import Mapping, Sequence

from ilp_tactics.formats.smtlib.declarations import BOOL, Declarations, Function, SortDeclaration
from ilp_tactics.formats.smtlib.syntax import (
    Atom,
    Group,
    Node,
    ScriptError,
    get_items,
    get_symbol,
    iter_atoms,
    list_bindings,
    make_syntax_error,
    split_parameters,
)
from ilp_tactics.logic.terms import App, Term

_MAX_INLINED_TOKENS = 100
_CORE_SYMBOLS = {"true", "false", "not", "and", "or", "=>", "xor", "=", "distinct", "ite"}
DECLARATION_FORMS = {
    "declare-sort": "name arity",
    "define-sort": "name (parameter ...) sort",
    "declare-datatype": "name (constructor ...)",
    "declare-datatypes": "((name arity) ...) ((constructor ...) ...)",
    "declare-const": "name sort",
    "declare-fun": "name (sort ...) sort",
    "define-const": "name sort expression",
    "define-fun": "name ((variable sort) ...) sort expression",
    "define-fun-rec": "name ((variable sort) ...) sort expression",
    "define-funs-rec": "((name ((variable sort) ...) sort) ...) (expression ...)",
}


def execute_declaration(declarations: Declarations, command: Group) -> None:
    """Execute a command of `DECLARATION_FORMS`, and instantiate what has no sort parameter."""
    reader = _DeclarationReader(declarations, command)
    reader.read_command()
    for sort in reader.sorts:
        if not sort.arity and sort.expansion is None:
            declarations.instantiate_sort(App(str(sort.name)), sort.name)
    for function in reader.functions:
        if not function.parameters and not function.inlined_size:
            declarations.instantiate_function(function, (), function.name)


def declare_function(declarations: Declarations, function: Function) -> None:
    if function.name in declarations.functions or function.name in _CORE_SYMBOLS:
        raise ScriptError(f"the symbol {function.name} is declared twice", function.name)
    declarations.functions[function.name] = function


class _DeclarationReader:
    def __init__(self, declarations: Declarations, command: Group) -> None:
        self._declarations, self._command = declarations, command
        self.sorts: list[SortDeclaration] = []
        self.functions: list[Function] = []

    def read_command(self) -> None:
        command = self._command
        match command.items:
            case ["declare-sort", name, *arity] if len(arity) < 2:
                self._declare_sort(name, _parse_arity(arity[0]) if arity else 0)
            case ["define-sort", name, Group(parameters), body]:
                scope = _number_parameters([get_symbol(parameter) for parameter in parameters])
                self._declare_sort(name, len(scope), self._declarations.parse_sort(body, scope))
            case ["declare-datatype", name, body]:
                sort = self._declare_sort(name, len(split_parameters(body)[0]))
                self._declare_constructors(sort, *split_parameters(body))
            case ["declare-datatypes", Group([Group(), *_]) as names, Group(bodies)]:
                pairs = list_bindings(names, "(name arity)")
                _require_same_length(pairs, bodies, command)
                sorts = [self._declare_sort(name, _parse_arity(arity)) for name, arity in pairs]
                for sort, body in zip(sorts, bodies, strict=True):
                    self._declare_constructors(sort, *split_parameters(body))
            case ["declare-datatypes", Group([]), Group(bodies)]:  # the syntax before version 2.6
                sorts = [self._declare_sort(get_items(b, "a datatype", 2)[0], 0) for b in bodies]
                for sort, body in zip(sorts, bodies, strict=True):
                    del get_items(body, "a datatype")[0]
                    self._declare_constructors(sort, [], body)
            case ["declare-const", name, body]:
                parameters_, result = split_parameters(body)
                self._declare_function(name, parameters_, [], result)
            case ["declare-fun", name, Group(arguments), result]:
                self._declare_function(name, [], arguments, result)
            case ["declare-fun", name, Group(["par", _, Group([Group(arguments), result])]) as par]:
                self._declare_function(name, split_parameters(par)[0], arguments, result)
            case ["define-const", name, result, body]:
                self._define_function([name, Group(command.position), result], body, command.end)
            case ["define-fun", *header, body]:
                self._define_function(header, body, command.end)
                self._decide_inlining(self.functions[0], body)
            case ["define-fun-rec", *header, body]:
                self._define_function(header, body, command.position)
            case ["define-funs-rec", Group(headers), Group(bodies)]:
                _require_same_length(headers, bodies, command)
                for entry, body in zip(headers, bodies, strict=True):
                    parameters_, inner = split_parameters(entry)
                    header = get_items(inner, "(name ((variable sort) ...) sort)")
                    self._define_function(header, body, command.position, parameters_)
            case _:
                raise self._make_form_error()

    def _make_form_error(self) -> ScriptError:
        keyword = str(self._command.items[0])
        return make_syntax_error(f"({keyword} {DECLARATION_FORMS[keyword]})", self._command)

    def _declare_sort(
        self, name: Node, arity: int, expansion: Term | None = None
    ) -> SortDeclaration:
        self.sorts.append(sort := SortDeclaration(get_symbol(name), arity, expansion))
        self._declarations.declare_sort(sort)
        return sort

    def _declare_constructors(
        self, sort: SortDeclaration, parameters: Sequence[Atom], body: Node
    ) -> None:
        if len(parameters) != sort.arity:
            raise ScriptError(f"{sort.name} is declared with {sort.arity} parameters", body)
        scope, position = _number_parameters(parameters), self._command.position
        result = App(str(sort.name), tuple(range(sort.arity)))
        for node in get_items(body, "a list of constructors", 1):
            name, *fields = (
                [node] if isinstance(node, Atom) else get_items(node, "a constructor", 1)
            )
            selectors = []
            for item in fields:
                if not isinstance(item, Group) or len(item.items) != 2:
                    raise make_syntax_error("(selector sort)", item)
                field_sort = self._declarations.parse_sort(item.items[1], scope)
                selector = get_symbol(item.items[0])
                selectors.append(
                    Function(selector, parameters, [result], field_sort, position, is_selector=True)
                )
            arguments = [selector.result for selector in selectors]
            constructor = Function(get_symbol(name), parameters, arguments, result, position)
            constructor.selectors = selectors
            sort.constructors.append(constructor)
            for function in (constructor, *selectors):
                declare_function(self._declarations, function)

    def _declare_function(
        self, name: Node, parameters: Sequence[Atom], arguments: Sequence[Node], result: Node
    ) -> Function:
        scope = _number_parameters(parameters)
        *sorts, last = [self._declarations.parse_sort(s, scope) for s in (*arguments, result)]
        function = Function(get_symbol(name), parameters, sorts, last, self._command.end)
        declare_function(self._declarations, function)
        self.functions.append(function)
        return function

    def _define_function(
        self, header: Sequence[Node], body: Node, visible_from: int, parameters: Sequence[Atom] = ()
    ) -> None:
        match header:
            case [name, Group(["par", _, Group([variables, result])]) as par]:
                parameters = split_parameters(par)[0]
            case [name, variables, result]:
                pass
            case _:
                raise self._make_form_error()
        bindings = list_bindings(variables, "(variable sort)")
        function = self._declare_function(name, parameters, [sort for _, sort in bindings], result)
        function.variables = [variable for variable, _ in bindings]
        function.body, function.visible_from = body, visible_from

    def _decide_inlining(self, function: Function, body: Node) -> None:
        """Inline a small function of Boolean arguments, so that its arguments stay formulas."""
        if BOOL in function.arguments and not function.parameters:
            callees = [self._declarations.functions.get(atom) for atom in iter_atoms(body)]
            size = sum(1 + (callee.inlined_size if callee else 0) for callee in callees)
            function.inlined_size = size if size <= _MAX_INLINED_TOKENS else 0


def _number_parameters(parameters: Sequence[Atom]) -> Mapping[str, Term]:
    scope: dict[str, Term] = {}
    for index, parameter in enumerate(parameters):
        if scope.setdefault(parameter, index) != index:
            raise ScriptError(f"{parameter} is bound twice", parameter)
    return scope


def _parse_arity(node: Node) -> int:
    if not (isinstance(node, Atom) and node.isascii() and node.isdigit() and len(node) < 4):
        raise make_syntax_error("the arity of a sort", node)
    return int(node)


def _require_same_length(names: Sequence[object], bodies: Sequence[Node], command: Group) -> None:
    if len(names) != len(bodies):
        raise ScriptError(f"{len(names)} names are declared, and {len(bodies)} defined", command)
