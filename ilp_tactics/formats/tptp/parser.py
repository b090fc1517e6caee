"""Parser for one TPTP statement: a `fof` or `cnf` formula, or an `include`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ilp_tactics.errors import InputError
from ilp_tactics.formats.tokens import (
    END,
    NUMBER,
    TokenError,
    Tokens,
    canonicalize_symbol,
    compile_token_pattern,
)
from ilp_tactics.limits import MAX_FORMULA_DEPTH, MAX_TERM_DEPTH, check_time
from ilp_tactics.logic.clauses import EQUALS, Literal, make_equation
from ilp_tactics.logic.distinctness import MAX_PAIRWISE_TERMS, expand_distinct
from ilp_tactics.logic.formulas import FALSE, TRUE, Compound, Connective, Formula, negate_formula
from ilp_tactics.logic.problems import NamedFormula
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Term, make_app
from ilp_tactics.logic.text import unquote_symbol

OTHER_LANGUAGES = {
    "tff": "TFF (typed first-order form)",
    "thf": "THF (typed higher-order form)",
    "tcf": "TCF (typed clause form)",
    "tpi": "TPI (process instructions)",
}
_TOKEN = compile_token_pattern(
    rf"[(),]|\$*+[A-Za-z][A-Za-z0-9_]*+|[-+]?{NUMBER}|<=>|<~>|=>|<=|~[|&]|!="
)
_QUANTIFIERS = {"!": Connective.FORALL, "?": Connective.EXISTS}
_ASSOCIATIVE = {"&": Connective.AND, "|": Connective.OR}
_TRUTH_VALUES = {"$true": TRUE, "$false": FALSE}
_BINARY: dict[str, Callable[[Formula, Formula], Formula]] = {
    "=>": lambda a, b: Compound(Connective.OR, [negate_formula(a), b]),
    "<=": lambda a, b: Compound(Connective.OR, [a, negate_formula(b)]),
    "<=>": lambda a, b: Compound(Connective.IFF, [a, b]),
    "<~>": lambda a, b: negate_formula(Compound(Connective.IFF, [a, b])),
    "~|": lambda a, b: negate_formula(Compound(Connective.OR, [a, b])),
    "~&": lambda a, b: negate_formula(Compound(Connective.AND, [a, b])),
}
_BRACKETS = {"(": ")", "[": "]"}
_ESCAPE = re.compile(r"\\(.)")


@dataclass(frozen=True)
class Annotated:
    """`name` is a symbol, so the integer `1` differs from the atom `'1'`.

    `distinct_terms` are set if `formula` is a `$distinct` of many ground terms and nothing else.
    """

    name: str
    role: str
    formula: Formula
    distinct_terms: list[App] | None
    annotation: Sequence[str]  # the tokens after the formula
    variable_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Include:
    file: str
    selection: frozenset[str] | None


def parse_statement(text: str) -> Annotated | Include:
    return Parser(text).parse_statement()


def parse_literals(text: str) -> list[Literal]:
    """Parse the output of `Clause.format`, which may contain internal `$` symbols."""
    if text == "$false":
        return []
    parser = Parser(text, introduced=True)
    literals: list[Literal] = []
    while not literals or parser.accept("|"):
        negated = parser.accept("~")
        literal = parser.parse_literal()
        literals.append(~literal if negated else literal)
    if parser.peek() != END:
        raise parser.make_syntax_error("'|'")
    return literals


def parse_formula_text(text: str) -> Formula:
    """Parse what `format_formula` writes, which may hold the symbols that we introduce."""
    return Parser(text, introduced=True).parse_whole_formula()


def parse_named_formula(name: str, role: str, text: str) -> NamedFormula:
    """Parse what `format_named_formula` writes."""
    parser = Parser(text)
    formula = parser.parse_whole_formula()
    return NamedFormula(name, role, formula, parser.large_distincts.get(formula))


class Parser(Tokens):
    def __init__(self, text: str, introduced: bool = False) -> None:
        super().__init__(_TOKEN, text)
        self.introduced = introduced
        self.allows_free_variables = True
        self.large_distincts: dict[Formula, list[App]] = {}
        self.variables: dict[str, int] = {}
        self.variable_count = 0
        self.variable_names: dict[int, str] = {}

    def parse_statement(self) -> Annotated | Include:
        keyword = self.peek()
        if keyword in OTHER_LANGUAGES:
            raise self.make_error(f"{OTHER_LANGUAGES[keyword]} is not supported here")
        if keyword not in ("fof", "cnf", "include"):
            raise self.make_syntax_error("fof, cnf or include")
        self.allows_free_variables = keyword == "cnf"
        self.index += 1
        self.expect("(")
        result = self.parse_include() if keyword == "include" else self.parse_annotated()
        self.expect(")")
        self.expect(".")
        return result

    def parse_whole_formula(self) -> Formula:
        # The writer brackets more than the original text may have done.
        formula = run_recursion(self.parse_formula(-MAX_FORMULA_DEPTH))
        if self.peek() != END:
            raise self.make_syntax_error("the end of the formula")
        return formula

    def parse_include(self) -> Include:
        file = unquote_symbol(self.parse_name("a file name in quotes"))
        if not self.accept(",") or self.accept("*"):
            return Include(file, None)
        self.expect("[")
        names: list[str] = []
        while not self.accept("]"):
            if names:
                self.expect(",")
            names.append(self.parse_name("a formula name"))
        return Include(file, frozenset(names))

    def parse_annotated(self) -> Annotated:
        name = self.parse_name("a formula name")
        self.expect(",")
        role = self.parse_name("a role")
        if self.accept("-"):
            self.skip_until(",")
        self.expect(",")
        formula = run_recursion(self.parse_formula(0))
        start = self.index + 1
        if self.accept(","):
            self.skip_until(")")
        annotation = self.tokens[start : self.index]
        names = tuple(self.variable_names.get(index, "") for index in range(self.variable_count))
        return Annotated(name, role, formula, self.large_distincts.get(formula), annotation, names)

    def parse_name(self, expected: str) -> str:
        symbol = self.parse_symbol(self.index, expected)
        self.index += 1
        return symbol

    def skip_until(self, last: str) -> None:
        closers: list[str] = []
        while (token := self.peek()) != last or closers:
            if token in _BRACKETS:
                closers.append(_BRACKETS[token])
            elif closers and token == closers[-1]:
                closers.pop()
            elif token in (END, ".", ")", "]"):
                raise self.make_syntax_error(f"'{closers[-1] if closers else last}'")
            self.index += 1

    def parse_formula(self, depth: int) -> Recursion[Formula]:
        result: Formula = yield self.parse_unit(depth)
        operator = self.peek()
        if operator in _BINARY:
            self.index += 1
            result = _BINARY[operator](result, (yield self.parse_unit(depth)))
        elif operator in _ASSOCIATIVE:
            parts = [result]
            while self.accept(operator):
                parts.append((yield self.parse_unit(depth)))
            result = Compound(_ASSOCIATIVE[operator], parts)
        if (following := self.peek()) in _BINARY or following in _ASSOCIATIVE:
            raise self.make_error(
                f"syntax error: brackets must group '{operator}' and '{following}'"
            )
        return result

    def parse_unit(self, depth: int) -> Recursion[Formula]:
        if depth > MAX_FORMULA_DEPTH:
            raise self.make_error(f"the formula nests deeper than the limit of {MAX_FORMULA_DEPTH}")
        token = self.peek()
        if token == "$distinct":
            return self.parse_distinct()
        if token not in ("(", "~") and token not in _QUANTIFIERS and token not in _TRUTH_VALUES:
            return self.parse_literal()
        self.index += 1
        if token in _TRUTH_VALUES:
            return _TRUTH_VALUES[token]
        if token == "~":
            return negate_formula((yield self.parse_unit(depth + 1)))
        if token == "(":
            inner: Formula = yield self.parse_formula(depth + 1)
            self.expect(")")
            return inner
        names = self.parse_bound_names()
        shadowed = {name: self.variables[name] for name in names if name in self.variables}
        bound = [self.declare_variable(name) for name in names]
        body = yield self.parse_unit(depth + 1)
        for name in names:
            del self.variables[name]
        self.variables.update(shadowed)
        return Compound(_QUANTIFIERS[token], [body], bound)

    def parse_distinct(self) -> Formula:
        self.index += 1
        self.expect("(")
        terms = [self.parse_term()]
        while self.accept(","):
            terms.append(self.parse_term())
        self.expect(")")
        self.variable_count += 1
        formula = expand_distinct(terms, self.variable_count - 1)
        ground_terms = [term for term in terms if isinstance(term, App) and term.ground]
        if len(ground_terms) == len(terms) > MAX_PAIRWISE_TERMS:
            self.large_distincts[formula] = ground_terms
        return formula

    def parse_bound_names(self) -> list[str]:
        self.expect("[")
        names: dict[str, None] = {}
        while not names or self.accept(","):
            if not "A" <= self.peek()[:1] <= "Z":
                raise self.make_syntax_error("a variable")
            names[self.peek()] = None
            self.index += 1
        self.expect("]")
        self.expect(":")
        return list(names)

    def declare_variable(self, name: str) -> int:
        self.variables[name] = self.variable_count
        self.variable_names[self.variable_count] = name
        self.variable_count += 1
        return self.variables[name]

    def add_free_variable(self, index: int) -> int:
        name = self.tokens[index]
        if not self.allows_free_variables:
            raise self.make_error(
                f"the variable {name} is free in the formula {self.tokens[2]}: check the brackets, "
                f"since a quantifier binds tighter than a binary connective, or add ![{name}]:",
                index,
            )
        return self.declare_variable(name)

    def make_case_error(self, index: int) -> TokenError:
        name = self.tokens[index]
        return self.make_error(
            f"syntax error: {name} starts with an upper-case letter, so it is a variable; "
            f"write a predicate or function in lower case, or in quotes as '{name}'",
            index,
        )

    def parse_literal(self) -> Literal:
        start = self.index
        if "A" <= self.peek() < "[" and self.tokens[start + 1] not in (EQUALS, "!="):
            raise self.make_case_error(start)
        left = self.parse_term()
        if (operator := self.peek()) in (EQUALS, "!="):
            self.index += 1
            return make_equation(left, self.parse_term(), operator == EQUALS)
        if isinstance(left, int) or left.symbol[0] in '"-0123456789':
            raise self.make_syntax_error("a formula", start)
        return Literal(True, left)

    def parse_term(self) -> Term:
        tokens, index = self.tokens, self.index
        symbols: list[str] = []  # of the open terms, outermost first
        arguments: dict[int, list[Term]] = {}  # by depth, those before the current argument
        term: Term
        while True:
            token = tokens[index]
            if tokens[index + 1] == "(":
                plain = "a" <= token < "{"
                symbols.append(token if plain else self.parse_symbol(index, "a function"))
                index += 2
                if not len(symbols) & 0x7F:
                    self.check_limits(len(symbols), index)
                continue
            if "A" <= token < "[":
                known = self.variables.get(token)
                term = self.add_free_variable(index) if known is None else known
            else:
                term = App(self.parse_symbol(index, "a term"))
            index += 1
            while symbols and tokens[index] == ")":
                args = arguments.pop(len(symbols), None)
                term = make_app(symbols.pop(), (*args, term) if args else (term,))
                index += 1
            if not symbols:
                self.index = index
                return term
            if tokens[index] != ",":
                raise self.make_syntax_error("',' or ')'", index)
            (args := arguments.setdefault(len(symbols), [])).append(term)
            if not len(args) & 0x3FF:
                check_time()
            index += 1

    def check_limits(self, depth: int, index: int) -> None:
        check_time()
        if depth > MAX_TERM_DEPTH:
            raise self.make_error(f"a term nests deeper than the limit of {MAX_TERM_DEPTH}", index)

    def check_escapes(self, index: int) -> None:
        """TPTP escapes only the backslash and the enclosing quote."""
        token = self.tokens[index]
        quote = token[0]
        # Stored traces write a newline as `\n`, and keep a distinct object as it was spelled.
        if self.introduced and quote == '"':
            return
        for character in _ESCAPE.findall(token):
            if character not in ("\\", quote) and not (self.introduced and character == "n"):
                raise self.make_error(
                    f"syntax error: \\{character} is an illegal escape in a quoted name; "
                    f"TPTP allows only \\\\ and \\{quote}",
                    index,
                )

    def parse_symbol(self, index: int, expected: str) -> str:
        token = self.tokens[index]
        if token.startswith("$") and len(token) > 1:
            if self.introduced and token[1].islower():
                return token
            raise self.make_error(
                f"{token} is not supported here: it is an interpreted symbol", index
            )
        if "A" <= token < "[" and self.tokens[index + 1] == "(":
            raise self.make_case_error(index)
        if "\\" in token:
            self.check_escapes(index)
        try:
            symbol = canonicalize_symbol(token)
        except InputError as error:
            raise self.make_error(error.cause, index) from None
        if symbol is None:
            raise self.make_syntax_error(expected, index)
        return symbol
