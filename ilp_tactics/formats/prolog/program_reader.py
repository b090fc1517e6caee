"""Reading program files: plain Prolog, with what Prolog need not see in `%@` annotations."""

import re
from collections.abc import Iterator
from dataclasses import replace
from heapq import merge
from operator import itemgetter

from ilp_tactics.errors import InputError
from ilp_tactics.formats.prolog.builtins import DECLARATIONS
from ilp_tactics.formats.prolog.goals import GoalReader, strip_negations
from ilp_tactics.formats.prolog.parser import (
    LIST,
    get_list_items,
    list_conjuncts,
    parse_natural,
    parse_term,
    quote_symbol,
    read_terms,
)
from ilp_tactics.formats.prolog.strategies import parse_strategy
from ilp_tactics.formats.prolog.tokens import OperatorTable, create_operator_table, find_comments
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError
from ilp_tactics.formats.versions import PROGRAM_VERSION, require_version
from ilp_tactics.logic.clauses import Clause, Literal, Rule
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.formulas import Formula
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, iter_subterms, list_variables
from ilp_tactics.logic.text import unquote_symbol
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Lemma,
    Premise,
    ProofEntry,
    Reduction,
    Rewrite,
    Start,
    Step,
)
from ilp_tactics.tactics.derivations import Derivation
from ilp_tactics.tactics.listing import BUILT_IN, RESERVED
from ilp_tactics.tactics.paths import MAX_PATHS, count_paths
from ilp_tactics.tactics.programs import (
    CUT,
    HELPER_MARK,
    Helper,
    Measure,
    NamedTactic,
    Program,
    ProgramClause,
)
lazy from ilp_tactics.formats.tptp.parser import parse_formula_text

_ANNOTATION = re.compile(r"%@\s*(?:[a-z]+|best_first)\(")
_UNANNOTATED = ProgramClause(Rule(CUT))
_UNSUPPORTED_HEADS = {
    ("-->", 2): "a grammar rule (-->)",
    ("=>", 2): "a single-sided unification rule (=>)",
    **{(name, 2): f"a clause for '{name}'" for name in (",", ";", "|", "->", ":-")},
    ("\\+", 1): "a clause for '\\+'",
    ("!", 0): "a clause for '!'",
}


def parse_program(source: Source) -> Program:
    annotations = [(offset, term, True) for term, offset in _iter_annotations(source)]
    clauses = [(offset, term, False) for term, offset in _read_clauses(source)]
    reader = _Reader(_find_defined([x[1] for x in clauses], [x[1] for x in annotations]))
    line, counted = 1, 0
    for offset, term, is_annotation in merge(annotations, clauses, key=itemgetter(0)):
        line, counted = line + source.text.count("\n", counted, offset), offset
        try:
            if is_annotation:
                reader.annotate(term)
            else:
                reader.add_clause(term, line)
        except InputError as error:
            raise error.with_location(source.path, line) from None
    helpers, tactics = tuple(reader.helpers.values()), tuple(reader.tactics)
    rules, lemmas = tuple(reader.clauses), tuple(reader.lemmas)
    return replace(reader.program, clauses=rules, helpers=helpers, tactics=tactics, lemmas=lemmas)


def parse_rule(text: str) -> Rule:
    """Parse one clause in program file syntax, including its full stop."""
    clauses = parse_program(Source("<text>", text)).clauses
    if len(clauses) != 1:
        raise InputError(f"one clause is expected, and there are {len(clauses)}")
    return clauses[0].rule


def _read_clauses(source: Source) -> Iterator[tuple[Term, int]]:
    """Yield each clause with its offset. Only operator declarations have an effect."""
    operators = create_operator_table()
    for term, offset in read_terms(source, operators, bare_atoms=True):
        if isinstance(term, int) or get_functor(term) not in ((":-", 1), ("?-", 1)):
            yield term, offset
            continue
        try:
            for goal in list_conjuncts(term.args[0]):
                _apply_declaration(goal, operators)
        except InputError as error:
            raise source.make_error(error.cause, offset) from None


def _apply_declaration(goal: Term, operators: OperatorTable) -> None:
    if isinstance(goal, int) or goal.symbol not in DECLARATIONS:
        name = "call/1" if isinstance(goal, int) else f"{goal.symbol}/{len(goal.args)}"
        raise InputError(f"a directive is not allowed to run {name}: this file is read as data")
    for term in iter_subterms([goal]) if goal.symbol in ("op", "module") else ():
        match term:
            case App(symbol="op", args=[priority, specifier, App() as names]):
                for atom in names.args if names.symbol == LIST else [names]:
                    if isinstance(atom, App) and get_functor(atom) == (":", 2):
                        atom = atom.args[1]
                    operators.declare(
                        parse_natural(priority), _parse_name(specifier), _parse_name(atom)
                    )


def _split_clause(term: Term) -> tuple[Term, Term]:
    is_rule = isinstance(term, App) and get_functor(term) == (":-", 2)
    return term.args if is_rule else (term, App("true"))  # type: ignore[union-attr, return-value]


def _find_defined(clauses: list[Term], annotations: list[Term]) -> set[Functor]:
    """Return the predicates that a file defines or states axioms about: they shadow built-ins."""
    heads = [_split_clause(clause)[0] for clause in clauses]
    stated: list[Term] = []
    defined: set[Functor] = set()
    for annotation in annotations:
        match annotation:
            case App(symbol="axiom" | "lemma", args=[_, _, App() as literals, *_]):
                stated += literals.args
            case App(symbol="helper", args=[head, _]):
                stated.append(head)
            case App(symbol="tactic"):  # a library also runs the clauses of each problem
                defined |= {key for key in BUILT_IN if key[0].isidentifier()} | {("=", 2)}
    for index, literal in enumerate(heads + stated):
        if isinstance(atom := strip_negations(literal)[1], App):
            defined.add(get_functor(atom))
            if get_functor(atom) == ("eq", 2) and index < len(heads):
                defined.add(("=", 2))
    return defined


def _iter_annotations(source: Source) -> Iterator[tuple[Term, int]]:
    for comment, offset in find_comments(source.text):
        if _ANNOTATION.match(comment):
            try:
                for term in list_conjuncts(parse_term(comment[2:], {}, ".", bare_atoms=True)):
                    if isinstance(term, App) and get_functor(term) == ("format", 1):
                        require_version("program", parse_natural(term.args[0]), PROGRAM_VERSION)
                    else:
                        yield term, offset
            except (TokenError, InputError) as error:
                raise source.make_error(error.cause, offset) from None


class _Reader:
    def __init__(self, defined: set[Functor]) -> None:
        self.program = Program(())
        self.clauses: list[ProgramClause] = []
        self.helpers: dict[Functor, Helper] = {}
        self.goals = GoalReader(defined, self.helpers)
        self.tactics: list[NamedTactic] = []
        self.axioms: dict[int, Clause] = {}
        self.lemmas: list[ProofEntry] = []
        self.next_clause = _UNANNOTATED

    def add_clause(self, term: Term, line: int) -> None:
        head, body = _split_clause(term)
        if isinstance(head, App) and get_functor(head) in _UNSUPPORTED_HEADS:
            raise InputError(f"{_UNSUPPORTED_HEADS[get_functor(head)]} is not supported")
        unsupported = self.goals.unsupported = []
        rule = Rule(self.goals.read_literal(head), self.goals.read_body(body))
        if count_paths(rule.body) > MAX_PATHS:
            unsupported.append(f"a body with more than {MAX_PATHS} paths through its disjunctions")
        refusal = f"not supported: {', '.join(dict.fromkeys(unsupported))}" if unsupported else None
        self.clauses.append(replace(self.next_clause, rule=rule, line=line, refusal=refusal))
        self.next_clause = _UNANNOTATED

    def annotate(self, term: Term) -> None:
        match term:
            case App(symbol="from", args=[sources]):
                self.next_clause = replace(
                    self.next_clause, sources=tuple(map(_parse_name, get_list_items(sources)))
                )
            case App(symbol="used", args=[count]):
                self.next_clause = replace(self.next_clause, uses=parse_natural(count))
            case App(symbol="derivation", args=[steps]):
                self.next_clause = replace(
                    self.next_clause, derivation=self.parse_derivation(steps)
                )
            case App(symbol="axiom", args=[number, name, literals]):
                self.declare_clause(number, name, literals)
            case App(symbol="lemma", args=[number, name, literals, steps]):
                clause = self.declare_clause(number, name, literals)
                self.lemmas.append(DerivedClause(clause, self.parse_derivation(steps)))
            case App(symbol="introduction", args=[name, text]):
                self.lemmas.append(IntroducedFormula(_parse_formula(text), _parse_name(name)))
            case App(symbol="helper", args=[App() as head, meaning]):
                self.add_helper(head, self.goals.read_problem_literal(meaning))
            case App(symbol="tactic", args=[name, goal, App(symbol="saved", args=[count])]):
                self.tactics.append(
                    NamedTactic(
                        _parse_name(name), self.goals.read_literal(goal).key, parse_natural(count)
                    )
                )
            case App(symbol="table" | "split" | "congruence" | "best_first" | "cases"):
                strategies = (*self.program.strategies, parse_strategy(term, self.goals))
                self.program = replace(self.program, strategies=strategies)
            case App(symbol="run", args=[App(symbol="compiled")]):
                self.program = replace(self.program, compiled=True)
            case App(symbol="terminates", args=[measures]):
                self.program = replace(
                    self.program, measures=tuple(map(self.parse_measure, get_list_items(measures)))
                )
            case _:
                raise InputError(f"{term!r} is not a known annotation")

    def declare_clause(self, number: Term, name: Term, literals: Term) -> Clause:
        stated = map(self.goals.read_problem_literal, get_list_items(literals))
        clause = Clause(stated, _parse_name(name))
        self.axioms[parse_natural(number)] = find_equality_axiom(clause) or clause
        return clause

    def add_helper(self, head: App, meaning: Literal) -> None:
        arity = len(head.args)
        if self.clauses or get_functor(head) in RESERVED or get_functor(head) in self.helpers:
            raise InputError("a helper needs a new name, declared before the first clause")
        if (
            head.args != tuple(range(arity))
            or max(list_variables([meaning.atom]), default=-1) >= arity
        ):
            raise InputError(
                "a helper's arguments are distinct variables, all those of its meaning"
            )
        self.helpers[get_functor(head)] = Helper(
            HELPER_MARK + quote_symbol(head.symbol), arity, meaning
        )

    def parse_derivation(self, steps: Term) -> Derivation:
        return tuple(map(self.parse_step, get_list_items(steps)))

    def parse_step(self, term: Term) -> Step:
        match term:
            case App(symbol="premise", args=[index]):
                return Premise(parse_natural(index))
            case App(symbol="reduction", args=[step]):
                return Reduction(parse_natural(step))
            case App(symbol="lemma", args=[step]):
                return Lemma(parse_natural(step))
            case App(symbol="start", args=[axiom]):
                return Start(self.get_axiom(axiom))
            case App(symbol="extension", args=[axiom, literal]):
                return Extension(self.get_axiom(axiom), parse_natural(literal))
            case App(
                symbol="rewrite", args=[axiom, literal, App(symbol="l2r" | "r2l" as direction), at]
            ):
                position = tuple(map(parse_natural, get_list_items(at)))
                return Rewrite(
                    self.get_axiom(axiom), parse_natural(literal), direction == "r2l", position
                )
        raise InputError(f"{term!r} is not a step of a derivation")

    def get_axiom(self, number: Term) -> Clause:
        if parse_natural(number) not in self.axioms:
            raise InputError(f"axiom {parse_natural(number)} is not declared above")
        return self.axioms[parse_natural(number)]

    def parse_measure(self, term: Term) -> Measure:
        match term:
            case App(symbol="size", args=[call, arguments]):
                return Measure(
                    self.goals.read_literal(call).key,
                    tuple(map(parse_natural, get_list_items(arguments))),
                )
        raise InputError(f"{term!r} is not a measure")


def _parse_formula(text: Term) -> Formula:
    try:
        return parse_formula_text(_parse_name(text))
    except TokenError as error:
        raise InputError(error.cause) from None


def _parse_name(term: Term) -> str:
    if isinstance(term, int) or term.args:
        raise InputError("a name is expected")
    return unquote_symbol(term.symbol)
