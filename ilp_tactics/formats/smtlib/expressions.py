"""Sort checking of SMT-LIB expressions, and their translation to terms and formulas."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ilp_tactics.formats.smtlib.declarations import (
    ARROW,
    BOOL,
    Function,
    format_sort,
    make_theory_error,
)
from ilp_tactics.formats.smtlib.definitions import Expression, collect_free_variables
from ilp_tactics.formats.smtlib.operators import (
    MIN_OPERAND_COUNTS,
    Operators,
    Typed,
    require_sort,
    wrap_term,
)
from ilp_tactics.formats.smtlib.syntax import (
    Atom,
    Group,
    Node,
    ScriptError,
    get_items,
    get_symbol,
    list_bindings,
    make_syntax_error,
)
from ilp_tactics.limits import MAX_FORMULA_DEPTH
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import FALSE, TRUE, Compound, Connective
from ilp_tactics.logic.recursion import Recursion
from ilp_tactics.logic.terms import App, Term, substitute_term
from ilp_tactics.logic.unification import Substitution, match_term

_THEORY_SYMBOLS = {
    "arithmetic": re.compile(r"-?[0-9].*|[-+*/]|[<>]=?|div|mod|abs|(?:to|is)_(?:int|real)"),
    "arrays": re.compile(r"select|store|const"),
    "bit vectors": re.compile(r"#[bx].*|bv[a-z0-9]+|concat|extract|(?:zero|sign)_extend"),
    "strings and sequences": re.compile(r'(?:"|str\.|re\.|seq\.).*', re.DOTALL),
    "floating-point numbers": re.compile(r"fp(?:\..*)?|to_fp"),
}
_QUANTIFIERS = {"forall": Connective.FORALL, "exists": Connective.EXISTS}
_CONNECTIVES = {"not", "and", "or", "=>", "xor", "=", "distinct", *_QUANTIFIERS}


class Elaborator:
    """Reads the expressions of one command, with `parameters` for its sort parameters."""

    def __init__(self, operators: Operators, parameters: Mapping[str, Term]) -> None:
        self._operators, self._parameters = operators, parameters
        self._definitions, self._declarations = operators.definitions, operators.declarations
        self._scope: dict[str, Typed] = {}
        self._depth = 0

    def read_expression(self, node: Node) -> Recursion[Typed]:
        if isinstance(node, Atom):
            return self._read_constant(node)
        is_connective = bool(node.items) and node.items[0] in _CONNECTIVES
        self._depth += is_connective
        if self._depth > MAX_FORMULA_DEPTH:
            raise ScriptError(
                f"the formula nests deeper than the limit of {MAX_FORMULA_DEPTH}", node
            )
        result: Typed = yield from self._read_group(node)
        self._depth -= is_connective
        return result

    def _read_group(self, node: Group) -> Recursion[Typed]:
        head, *rest = get_items(node, "an expression", 2)
        if head in ("_", "as"):
            return self._apply_identifier(node, [], node)
        if head == "!":
            return (yield self.read_expression(rest[0]))  # type: ignore[no-any-return]
        if head in ("let", "match", "lambda", *_QUANTIFIERS):
            if len(rest) != 2:
                raise ScriptError(f"syntax error: {head} takes 2 parts, not {len(rest)}", node)
            read = {"let": self._read_let, "match": self._read_match}.get(str(head))
            return (yield (read or self._read_binder)(node, rest[0], rest[1]))  # type: ignore[no-any-return]
        operands: list[Typed] = []
        for item in rest:
            is_atom = isinstance(item, Atom)
            operands.append(
                self._read_constant(item) if is_atom else (yield self.read_expression(item))  # type: ignore[arg-type]
            )
        function = self._declarations.functions.get(head) if isinstance(head, Atom) else None
        if function and function.inlined_size and head not in self._scope:
            return (yield self._inline_call(function, operands, node))  # type: ignore[no-any-return]
        return self._apply_identifier(head, operands, node)

    def create_variables(self, node: Node) -> dict[str, Typed]:
        """Return a new variable for each of the sorted variables that `node` lists."""
        return {
            name: self.create_variable(self._declarations.parse_sort(sort, self._parameters), name)
            for name, sort in list_bindings(node, "(variable sort)")
        }

    def create_variable(self, sort: Term, node: Node) -> Typed:
        name = self._declarations.instantiate_sort(sort, node)
        return wrap_term(self._definitions.create_variable(name), sort, node)

    @contextmanager
    def bind_names(self, values: Mapping[str, Typed]) -> Iterator[None]:
        shadowed = {name: self._scope[name] for name in values if name in self._scope}
        self._scope.update(values)
        yield
        for name in values:
            del self._scope[name]
        self._scope.update(shadowed)

    def _read_constant(self, name: Atom) -> Typed:
        if (bound := self._scope.get(name)) is not None:
            return Typed(bound.expression, bound.sort, name)
        if name in ("true", "false"):
            return Typed(TRUE if name == "true" else FALSE, BOOL, name)
        return self._apply_identifier(name, [], name)

    def _apply_identifier(self, head: Node, operands: Sequence[Typed], node: Node) -> Typed:
        explicit: list[Term] = []
        result = None
        match head:
            case Atom():
                name = head
                if name in self._scope and operands:
                    value = self._read_constant(name)
                    return self._operators.apply_function_value(value, operands, node)
                if name in MIN_OPERAND_COUNTS and name not in self._declarations.functions:
                    return self._operators.apply_operator(name, operands, node)
                if name.startswith("is-") and name not in self._declarations.functions:
                    tested = Atom(name[3:])
                    tested.position = name.position
                    return self._apply_tester(tested, operands, node)
            case Group(["_", "is", tested]):
                return self._apply_tester(tested, operands, node)
            case Group(["_", Atom() as name, *sorts]):
                self._find_function(name)
                explicit = [self._declarations.parse_sort(s, self._parameters) for s in sorts]
            case Group(["as", Atom() as name, sort]):
                result = self._declarations.parse_sort(sort, self._parameters)
                if name in self._scope and not operands:
                    require_sort(bound := self._read_constant(name), result, "as")
                    return bound
            case _:
                raise make_syntax_error("a function symbol", head)
        function = self._find_function(name)
        sorts_ = self._infer_parameters(function, operands, node, explicit, result)
        symbol = self._declarations.instantiate_function(function, sorts_, node)
        term = App(symbol, tuple([self._operators.to_term(operand) for operand in operands]))
        result = substitute_term(function.result, sorts_)
        if result is BOOL and not function.is_selector:
            return Typed(Literal(True, term), BOOL, node)
        return wrap_term(term, result, node)

    def _find_function(self, name: Atom) -> Function:
        function = self._declarations.functions.get(name)
        if function is not None and function.visible_from <= name.position:
            return function
        for theory, pattern in _THEORY_SYMBOLS.items():
            if pattern.fullmatch(name):
                raise make_theory_error(theory, name)
        raise ScriptError(f"the symbol {get_symbol(name)[:80]} is not declared", name)

    def _infer_parameters(
        self,
        function: Function,
        operands: Sequence[Typed],
        node: Node,
        explicit: Sequence[Term] = (),
        result: Term | None = None,
    ) -> tuple[Term, ...]:
        """Check the sorts of `operands`, and return the sort of each parameter of `function`."""
        name, count = function.name, len(function.parameters)
        if len(operands) != len(function.arguments):
            cause = f"{name} takes {len(function.arguments)} arguments, not {len(operands)}"
            raise ScriptError(f"sort error: {cause}", node)
        if explicit and len(explicit) != count:
            raise ScriptError(f"sort error: {name} has {count} sort parameters", node)
        values: Substitution = dict(enumerate(explicit))
        pairs = list(zip(operands, function.arguments, strict=True))
        if result is not None:
            pairs.append((Typed(TRUE, result, node), function.result))
        for operand, expected in pairs:
            if count and (found := match_term(expected, operand.sort, values)) is not None:
                values = found
            elif operand.sort is not expected:
                known = [values.get(index, index) for index in range(count)]
                require_sort(operand, substitute_term(expected, known), name)
        if len(values) < count:
            cause = f"the sort of {name} is ambiguous here: write (as {name} SORT)"
            raise ScriptError(f"sort error: {cause}", node)
        return tuple([values[index] for index in range(count)])

    def _apply_tester(self, name: Node, operands: Sequence[Typed], node: Node) -> Typed:
        if len(operands) != 1:
            raise ScriptError(f"sort error: a tester takes 1 argument, not {len(operands)}", node)
        function, sorts = self._find_constructor(get_symbol(name), operands[0])
        symbol = self._declarations.instantiate_function(function, sorts, node)
        return self._operators.apply_tester(symbol, operands[0], node)

    def _find_constructor(self, name: Atom, subject: Typed) -> tuple[Function, tuple[Term, ...]]:
        function, sort = self._find_function(name), subject.sort
        if function.selectors is None or match_term(function.result, sort) is None:
            raise ScriptError(f"sort error: {name} is no constructor of {format_sort(sort)}", name)
        assert isinstance(sort, App)
        return function, sort.args

    def _inline_call(
        self, function: Function, operands: Sequence[Typed], node: Node
    ) -> Recursion[Typed]:
        assert function.body is not None and isinstance(node, Group)
        self._find_function(get_symbol(node.items[0]))
        sorts = self._infer_parameters(function, operands, node)
        inner = Elaborator(self._operators, dict(zip(function.parameters, sorts, strict=True)))
        inner._scope = self._share_values(zip(function.variables, operands, strict=True))
        body: Typed = yield inner.read_expression(function.body)
        require_sort(body, substitute_term(function.result, sorts), function.name)
        return body._replace(node=node)

    def _share_values(self, bindings: Iterable[tuple[Atom, Typed]]) -> dict[str, Typed]:
        shared: dict[str, Typed] = {}
        for name, operand in bindings:
            value, result = self._operators.to_value(operand), self._operators.get_result(operand)
            shared[name] = operand._replace(expression=self._definitions.share_value(value, result))
        return shared

    def _read_let(self, _: Group, bindings: Node, body: Node) -> Recursion[Typed]:
        values: list[tuple[Atom, Typed]] = []
        for name, expression in list_bindings(bindings, "(variable expression)"):
            values.append((name, (yield self.read_expression(expression))))
        with self.bind_names(self._share_values(values)):
            return (yield self.read_expression(body))  # type: ignore[no-any-return]

    def _read_binder(self, node: Group, bindings: Node, body: Node) -> Recursion[Typed]:
        get_items(bindings, "a list of (variable sort)", 1)
        parameters = self.create_variables(bindings)
        with self.bind_names(parameters):
            inner: Typed = yield self.read_expression(body)
        variables = [*collect_free_variables(p.expression) for p in parameters.values()]
        if (binder := str(node.items[0])) in _QUANTIFIERS:
            formula = self._operators.to_formula(inner, binder)
            self._definitions.variable_names.update(zip(variables, parameters, strict=True))
            return Typed(Compound(_QUANTIFIERS[binder], [formula], variables), BOOL, node)
        sort = App(ARROW, (*(parameter.sort for parameter in parameters.values()), inner.sort))
        free = collect_free_variables(inner.expression).difference(variables)
        name = self._declarations.instantiate_sort(sort, node)
        closure = Typed(term := self._definitions.create_function(free, name), sort, node)
        self._declarations.closures.append(term.symbol)
        call = self._operators.apply_function_value(closure, list(parameters.values()), node)
        self.define_call(call, inner)
        return closure

    def define_call(self, call: Typed, body: Typed) -> None:
        """State that `call`, the application of a symbol, equals `body`."""
        head = call.expression.atom if isinstance(call.expression, Literal) else call.expression
        assert isinstance(head, App)
        self._definitions.define_function(head, body.expression, self._operators.get_result(body))

    def _read_match(self, node: Group, scrutinee: Node, cases: Node) -> Recursion[Typed]:
        subject: Typed = yield self.read_expression(scrutinee)
        sort = self._declarations.instantiate_sort(subject.sort, node)
        if subject.sort is BOOL or sort not in self._declarations.datatypes:
            cause = f"match needs a datatype, not the sort {format_sort(subject.sort)}"
            raise ScriptError(f"sort error: {cause}", scrutinee)
        shared = self._definitions.share_value(self._operators.to_term(subject), sort)
        assert isinstance(shared, App | int)
        constructors = self._declarations.datatypes[sort]
        patterns = {c.symbol: self._definitions.create_pattern(c) for c in constructors}
        bodies: dict[str, Expression] = {}
        first: Typed | None = None
        for case in get_items(cases, "a list of (pattern expression)", 1):
            if not isinstance(case, Group) or len(case.items) != 2:
                raise make_syntax_error("(pattern expression)", case)
            whole = subject._replace(expression=shared)
            matched, names = self._read_pattern(case.items[0], whole, patterns)
            with self.bind_names(names):
                body: Typed = yield self.read_expression(case.items[1])
            require_sort(body, (first := first or body).sort, "this case of match")
            expression = self._definitions.limit_leaves(
                body.expression, self._operators.get_result(body)
            )
            bodies |= {symbol: expression for symbol in matched if symbol not in bodies}
        if missing := [symbol for symbol in patterns if symbol not in bodies]:
            raise ScriptError(f"match has no case for the constructor {missing[0]}", node)
        assert first is not None
        ordered = [(pattern, bodies[symbol]) for symbol, pattern in patterns.items()]
        result = self._operators.get_result(first)
        return Typed(self._definitions.make_match(shared, sort, ordered, result), first.sort, node)

    def _read_pattern(
        self, node: Node, subject: Typed, patterns: Mapping[str, App]
    ) -> tuple[Iterable[str], dict[str, Typed]]:
        """Return the constructors that the pattern matches, and the values of its variables."""
        if isinstance(node, Atom):
            function = self._declarations.functions.get(node)
            if function is None or function.selectors is None:
                return patterns, {} if node == "_" else {get_symbol(node): subject}
        name, *variables = [node] if isinstance(node, Atom) else get_items(node, "a pattern", 1)
        function, sorts = self._find_constructor(get_symbol(name), subject)
        if len(variables) != len(function.arguments):
            cause = f"{name} takes {len(function.arguments)} arguments, not {len(variables)}"
            raise ScriptError(f"sort error: {cause}", node)
        pattern = patterns[self._declarations.instantiate_function(function, sorts, node)]
        names: dict[str, Typed] = {}
        for variable, term, sort in zip(variables, pattern.args, function.arguments, strict=True):
            if variable in names:
                raise ScriptError(f"{variable} is bound twice", variable)
            if variable != "_":
                names[get_symbol(variable)] = wrap_term(term, substitute_term(sort, sorts), node)
        return [pattern.symbol], names
