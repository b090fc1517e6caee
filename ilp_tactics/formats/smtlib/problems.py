"""From a script to a problem: its assertions, its conjecture, and the definitions that they use.

SMT-LIB has no conjectures. A script states one by asserting its negation, so one negated assertion
is read as the conjecture. Which one is chosen does not affect what follows from the script.
"""

import re
from collections.abc import Sequence
from itertools import islice, product

from ilp_tactics.errors import InputError
from ilp_tactics.formats.digests import compute_digest
from ilp_tactics.formats.smtlib.commands import (
    DECLARATION_FORMS,
    declare_function,
    execute_declaration,
)
from ilp_tactics.formats.smtlib.declarations import BOOL, Declarations, Function
from ilp_tactics.formats.smtlib.definitions import Definitions
from ilp_tactics.formats.smtlib.expressions import Elaborator
from ilp_tactics.formats.smtlib.operators import Operators, Typed, require_sort
from ilp_tactics.formats.smtlib.syntax import (
    LAYOUT,
    Atom,
    Group,
    Node,
    ScriptError,
    get_items,
    get_symbol,
    iter_commands,
    iter_nodes,
    split_parameters,
)
from ilp_tactics.formats.sources import Source
from ilp_tactics.logic.clauses import Literal, Role
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    collect_formula_symbols,
    negate_formula,
    strip_quantifiers,
)
from ilp_tactics.logic.many_sorted.datatypes import find_base_constructors
from ilp_tactics.logic.many_sorted.relativization import SortedFormula, build_sorted_problem
from ilp_tactics.logic.many_sorted.sorts import Datatype
from ilp_tactics.logic.problems import CONJECTURE, Problem
from ilp_tactics.logic.recursion import run_recursion
from ilp_tactics.logic.terms import App, Term, substitute_term
from ilp_tactics.logic.text import unquote_symbol

_IGNORED_PREFIXES = ("set-", "get-", "echo")
_UNSUPPORTED = {
    **dict.fromkeys(["push", "pop", "reset", "reset-assertions"], "a script states one problem"),
    **dict.fromkeys(["declare-codatatype", "declare-codatatypes"], "values must be finite"),
}
_MAX_ASSERTION_INSTANCES = 64


def read_smtlib(source: Source) -> Problem:
    script = _Script(has_labels=":named" in source.text)
    if re.fullmatch(LAYOUT, source.text):
        raise InputError("the file holds no command", source.path)
    try:
        for command in iter_commands(source.text):
            if get_items(command, "a command in parentheses", 1)[0] == "exit":
                break
            assert isinstance(command, Group)
            script.execute_command(command)
        return script.build_problem(source.path, compute_digest(source))
    except ScriptError as error:
        raise source.make_error(error.cause, error.find_offset(source.text)) from None


class _Script:
    def __init__(self, has_labels: bool) -> None:
        self._declarations = Declarations()
        self._definitions = Definitions(self._declarations)
        self._operators = Operators(self._definitions)
        self._formulas = self._definitions.formulas
        self._assertion_indices: list[int] = []
        self._polymorphic_assertions: list[tuple[list[Atom], Node]] = []
        self._has_labels, self._is_checked = has_labels, False
        self._assertion_count = 0

    def execute_command(self, command: Group) -> None:
        keyword = get_symbol(command.items[0])
        if keyword.startswith(_IGNORED_PREFIXES):
            return
        if keyword in _UNSUPPORTED:
            raise ScriptError(f"{keyword} is not supported: {_UNSUPPORTED[keyword]}", keyword)
        if self._is_checked and keyword != "check-sat":
            raise ScriptError(f"{keyword} follows check-sat: a script states one problem", keyword)
        match command.items:
            case _ if keyword in DECLARATION_FORMS:
                execute_declaration(self._declarations, command)
            case ["assert", Group(["par", _, _]) as body]:
                self._polymorphic_assertions.append(split_parameters(body))
            case ["assert", body]:
                self._add_assertion(body, {})
            case ["prove" | "assert-not", body]:
                parameters, body = split_parameters(body)
                self._add_assertion(body, self._create_sorts(parameters), CONJECTURE)
            case ["check-sat"]:
                self._is_checked = True
            case ["check-sat-assuming", Group(assumptions)]:
                for assumption in assumptions:
                    self._add_assertion(assumption, {})
                self._is_checked = True
            case _:
                raise ScriptError(f"syntax error: no command has the form of {keyword}", command)
        self._define_instances()

    def build_problem(self, name: str, digest: str) -> Problem:
        self._instantiate_assertions()
        if self._operators.testers:
            used = {*collect_formula_symbols(stated.formula) for stated in self._formulas}
            for tester in sorted(used.intersection(self._operators.testers)):
                self._operators.define_tester(tester)
        self._choose_conjecture()
        formulas = list(map(self._name_variables, self._formulas))
        signature = self._declarations.build_signature()
        self._check_unused_declarations()
        return build_sorted_problem(name, formulas, signature, digest)

    def _name_variables(self, stated: SortedFormula) -> SortedFormula:
        """Keep the names of the conjecture's variables, for a counterexample or an answer."""
        if stated.role != CONJECTURE:
            return stated
        variables, _ = strip_quantifiers(stated.formula, Connective.FORALL)
        variables = variables or strip_quantifiers(stated.formula, Connective.EXISTS)[0]
        names = [str(self._definitions.variable_names[variable]) for variable in variables]
        return stated._replace(variable_names=tuple(names))

    def _create_sorts(self, parameters: Sequence[Atom]) -> dict[str, Term]:
        """Return a new uninterpreted sort for each of `parameters`."""
        sorts: dict[str, Term] = {}
        for parameter in parameters:
            name = str(parameter)
            while name in self._declarations.sorts or name == BOOL.symbol:
                name += "'"
            sorts[parameter] = App(name)
        return sorts

    def _add_assertion(self, node: Node, sorts: dict[str, Term], role: str = Role.AXIOM) -> None:
        self._assertion_count += 1
        name = CONJECTURE if role == CONJECTURE else f"assertion_{self._assertion_count}"
        match node:
            case Group(["!", _, ":named", Atom() as label, *_]):
                name = label.strip("|")
        self._definitions.owner = name
        elaborator = Elaborator(self._operators, sorts)
        if self._has_labels and not sorts:
            self._declare_labels(node)
        if role == CONJECTURE or not self._add_definition(node, elaborator):
            typed = run_recursion(elaborator.read_expression(node))
            formula = self._operators.to_formula(typed, "an assertion")
            self._assertion_indices.append(len(self._formulas))
            self._formulas.append(
                SortedFormula(name, role, formula, self._definitions.variable_sorts)
            )

    def _declare_labels(self, assertion: Node) -> None:
        """`(! formula :named p)` declares `p`, which is defined only if the script uses it."""
        for node in iter_nodes(assertion):
            match node:
                case Group(["!", body, ":named", label, *_]):
                    function = Function(get_symbol(label), (), (), BOOL, node.end, body=body)
                    declare_function(self._declarations, function)

    def _add_definition(self, node: Node, elaborator: Elaborator) -> bool:
        """Read `(forall (...) (= (f ...) (ite ...)))` like a `define-fun`, a case an equation."""
        match node:
            case Group(
                [
                    "forall",
                    bindings,
                    Group(["=", Group([Atom() as name, *_]) as left, Group() as right]),
                ]
            ) if right.items[:1] in (["ite"], ["match"], ["let"]):
                function = self._declarations.functions.get(name)
            case _:
                return False
        if not function or function.is_selector or function.inlined_size:
            return False
        self._definitions.owner = name.strip("|")
        with elaborator.bind_names(elaborator.create_variables(bindings)):
            call = run_recursion(elaborator.read_expression(left))
            body = run_recursion(elaborator.read_expression(right))
        require_sort(body, call.sort, "=")
        elaborator.define_call(call, body)
        return True

    def _define_instances(self) -> None:
        while self._declarations.undefined:
            function, sorts = self._declarations.undefined.pop()
            assert function.body is not None
            symbol = self._declarations.instances[function, sorts]
            self._definitions.owner = unquote_symbol(symbol)
            parameters = dict[str, Term](zip(function.parameters, sorts, strict=True))
            elaborator = Elaborator(self._operators, parameters)
            variables: dict[str, Typed] = {
                name: elaborator.create_variable(substitute_term(sort, sorts), name)
                for name, sort in zip(function.variables, function.arguments, strict=True)
            }
            with elaborator.bind_names(variables):
                body = run_recursion(elaborator.read_expression(function.body))
            require_sort(body, substitute_term(function.result, sorts), function.name)
            head = App(symbol, tuple(map(self._operators.to_term, variables.values())))
            elaborator.define_call(body._replace(expression=head), body)

    def _instantiate_assertions(self) -> None:
        """Assert each polymorphic formula for the sorts that other instances have as parameters."""
        if not self._polymorphic_assertions:
            return
        used = list(dict.fromkeys([*sorts for _, sorts in self._declarations.instances]))
        for parameters, body in self._polymorphic_assertions:
            self._declarations.is_complete = False
            choices = product(
                used or self._create_sorts(parameters).values(), repeat=len(parameters)
            )
            for choice in islice(choices, _MAX_ASSERTION_INSTANCES):
                self._add_assertion(body, dict(zip(parameters, choice, strict=True)))
        self._define_instances()

    def _choose_conjecture(self) -> None:
        """Prefer a negated universal formula, then a negated one about constants, then the last."""
        if any(stated.role == CONJECTURE for stated in self._formulas):
            return
        constants = {s for s, rank in self._declarations.ranks.items() if not rank.arguments}

        def rank_assertion(index: int) -> tuple[bool, bool, int]:
            claim = negate_formula(formula := self._formulas[index].formula)
            if isinstance(formula, Compound):
                claim = formula.parts[0]
            is_universal = isinstance(claim, Compound) and claim.connective is Connective.FORALL
            is_particular = bool(constants and constants & collect_formula_symbols(claim))
            return is_universal, is_particular, index

        negated = [i for i in self._assertion_indices if _is_negation(self._formulas[i].formula)]
        if negated:
            stated = self._formulas[index := max(negated, key=rank_assertion)]
            formula = stated.formula
            claim = ~formula if isinstance(formula, Literal) else formula.parts[0]
            self._formulas[index] = stated._replace(role=CONJECTURE, formula=claim)

    def _check_unused_declarations(self) -> None:
        """Check the definitions that have no instance, and that every datatype has a value."""
        declarations = self._declarations
        instantiated = {function for function, _ in declarations.instances}
        for function in declarations.functions.values():
            is_label = not function.arguments and not function.parameters
            if function not in instantiated and function.body is not None and not is_label:
                sorts = tuple(self._create_sorts(function.parameters).values())
                declarations.instantiate_function(function, sorts, function.name)
        self._define_instances()
        inhabited = find_base_constructors([Datatype(*d) for d in declarations.datatypes.items()])
        for sort, name in declarations.sort_names.items():
            if name in declarations.datatypes and name not in inhabited:
                node = declarations.sorts[sort.symbol].name
                raise ScriptError(f"the datatype {node} has no finite value", node)


def _is_negation(formula: Formula) -> bool:
    if isinstance(formula, Literal):
        return not formula.positive
    return formula.connective is Connective.NOT
