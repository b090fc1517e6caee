"""Induction schemes and case splits: which to try, and their proofs for the kernel.

To prove a clause by induction on `X`, a predicate `p(X)` is defined as that clause for all values
of its other variables. An induction hypothesis is then an assumption `p(t)`.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ilp_tactics.logic.clauses import Clause, Literal, make_equation
from ilp_tactics.logic.formulas import Compound, Connective
from ilp_tactics.logic.many_sorted.sorts import Sort
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.induction import InductionCase, InductionInstance
from ilp_tactics.proofs.traces import IntroducedFormula
from ilp_tactics.search.induction.terms import list_applications, replace_in_literal
from ilp_tactics.search.induction.theorems import (
    DEFINITION,
    Derivation,
    Theorem,
    Use,
    assume_clause,
    conclude_theorem,
    instantiate_theorem,
    refute_propositionally,
    resolve_cases,
)
from ilp_tactics.search.induction.theory import InductiveTheory

_MAX_NESTED_CASES = 12


def create_property_symbol(literals: Sequence[Literal], parameters: Sequence[int]) -> str:
    """Return a symbol that proofs share only where they define it by the same literals."""
    text = Clause([Literal(True, App("p", tuple(parameters))), *literals]).format()
    return f"$def0_{hashlib.blake2b(text.encode(), digest_size=8).hexdigest()}"


class Property:
    """A new predicate of `parameters`: `literals` hold for all values of their other variables."""

    def __init__(self, literals: Sequence[Literal], parameters: Sequence[int]) -> None:
        self.literals, self.parameters = tuple(literals), tuple(parameters)
        self.symbol = create_property_symbol(literals, parameters)
        variables = list_variables([literal.atom for literal in literals])
        self.bound = [variable for variable in variables if variable not in parameters]
        self._clauses: list[Theorem] = []
        # The definition is clausified only if a proof needs it; see `list_introductions`.
        self.elimination = Theorem([~self.apply_to(*self.parameters), *literals])

    def apply_to(self, *arguments: Term) -> Literal:
        return Literal(True, App(self.symbol, arguments))

    def list_introductions(self) -> list[Theorem]:
        """Return for each literal the clause `p(Xs) | ~literal`, with Skolem terms for `bound`."""
        if not self._clauses:
            body = Compound(Connective.FORALL, [Compound(Connective.OR, self.literals)], self.bound)
            meaning = Compound(Connective.IFF, [self.apply_to(*self.parameters), body])
            definition = IntroducedFormula(meaning, DEFINITION)
            elimination, *introductions = definition.clauses
            self.elimination.stated, self.elimination.introduction = elimination, definition
            self._clauses = [assume_clause(clause, definition) for clause in introductions]
        return self._clauses

    def introduce_property(self, refutation: Theorem, *arguments: Term) -> Theorem:
        """From a refutation of the negated literals at `arguments`, derive `p(arguments)`."""
        values = dict[Term, Term](zip(self.parameters, arguments, strict=True))
        instances = [replace_in_literal(literal, values) for literal in self.literals]
        introductions = dict(zip(instances, self.list_introductions(), strict=True))
        derivation: Derivation = [Use(refutation, None)]
        for literal in refutation.literals:
            if literal in introductions:
                derivation += [Use(introductions[literal], 1), ~self.apply_to(*arguments)]
            else:
                derivation.append(~literal)
        return conclude_theorem(derivation)


def conclude_induction(
    claim: Property, cases: Sequence[InductionCase], refutations: Sequence[Theorem]
) -> Theorem:
    """Prove the literals of `claim`, from the refutation of the goal of each case."""
    entry = IntroducedFormula(
        InductionInstance(claim.symbol, tuple(cases)).to_formula(), "induction"
    )
    theorems = [assume_clause(clause, entry) for clause in entry.clauses]
    failures = {
        x.atom: None for t in theorems for x in t.literals if x.key == (False, claim.symbol, 1)
    }
    for case, refutation in zip(cases, refutations, strict=True):
        step = claim.introduce_property(refutation, case.pattern)
        for atom in failures:
            if (values := match_term(case.pattern, atom.args[0])) is not None:
                theorems.append(instantiate_theorem(step, values))
    general = refute_propositionally(theorems, frozenset([~claim.apply_to(0)]))
    renamed = instantiate_theorem(general, {0: claim.parameters[0]})
    hypothesis = claim.elimination.literals[0]
    return resolve_cases(claim.elimination, claim.elimination.literals, {hypothesis: renamed})


def list_patterns(
    theory: InductiveTheory, sort: Sort, taken: set[int], depth: int = 1
) -> list[App]:
    """Return patterns that cover `sort`, whose recursive arguments are split to `depth`."""
    patterns = []
    for symbol, arguments, _ in theory.signature.constructors[sort]:
        choices: list[Sequence[Term]] = [
            list_patterns(theory, sort, taken, depth - 1)
            if depth > 1 and argument == sort
            else [theory.create_variable(argument, taken)]
            for argument in arguments
        ]
        patterns += [App(symbol, choice) for choice in product(*choices)]
    return patterns


def _expose_recursion(theory: InductiveTheory, pattern: App, taken: set[int]) -> list[App]:
    """Split the arguments of another datatype that contains that of `pattern`, as a forest's tree.

    The values inside them then get hypotheses.
    """
    sort = theory.get_sort(pattern)
    choices: list[Sequence[Term]] = [
        list_patterns(theory, inner, taken)
        if isinstance(argument, int) and inner != sort and theory.can_contain(inner, sort)
        else [argument]
        for argument in pattern.args
        for inner in [theory.get_sort(argument)]
    ]
    return [App(pattern.symbol, choice) for choice in product(*choices)]


def iter_schemes(
    theory: InductiveTheory, literals: Sequence[Literal], max_variables: int
) -> Iterator[tuple[int, list[InductionCase]]]:
    """Yield induction variables with their cases, the most promising first.

    A good variable is matched on by definitions wherever it occurs (it is unflawed).
    """
    matched: Counter[int] = Counter()
    passive: Counter[int] = Counter()
    applications = list_applications(literals)
    for term in applications:
        rules = theory.definitions.get(term.symbol, ())
        for index, argument in enumerate(term.args):
            if isinstance(argument, int):
                count = sum(isinstance(rule.head.args[index], App) for rule in rules)
                matched[argument] += (count > 0) + (count == len(rules) > 0)
                passive[argument] += bool(rules) and not count
    variables = [v for v in matched if theory.get_sort(v) in theory.signature.constructors]
    variables.sort(key=lambda v: (not matched[v], passive[v] > 0, -matched[v]))
    if variables and matched[variables[0]]:
        variables = [variable for variable in variables if matched[variable]]
    symbols = theory.collect_dependencies(term.symbol for term in applications)
    skipping = {*_iter_skipping_sorts(theory, symbols)}
    for variable in variables[:max_variables]:
        sort = theory.get_sort(variable)
        for depth in (2, 1) if sort in skipping else (1,):
            taken = set(list_variables([literal.atom for literal in literals]))
            patterns = list_patterns(theory, sort, taken, depth)
            patterns = [*_expose_recursion(theory, pattern, taken) for pattern in patterns]
            if depth == 1 or len(patterns) <= _MAX_NESTED_CASES:
                yield variable, [_make_case(theory, pattern) for pattern in patterns]


def _make_case(theory: InductiveTheory, pattern: App) -> InductionCase:
    parts = iter_subterms(pattern.args, skip_ground=True)
    sort = theory.get_sort(pattern)
    return InductionCase(pattern, tuple([part for part in parts if theory.get_sort(part) == sort]))


def _iter_skipping_sorts(theory: InductiveTheory, symbols: Iterable[str]) -> Iterator[Sort]:
    """Yield the sorts on which a definition recurses below more than one constructor."""
    for rule in [*theory.definitions.get(symbol, ()) for symbol in symbols]:
        for call in rule.calls:
            if call.symbol not in theory.definitions:
                continue
            is_mutual = call.symbol != rule.head.symbol
            if is_mutual and rule.head.symbol not in theory.collect_dependencies([call.symbol]):
                continue
            for pattern, argument in zip(rule.head.args, call.args, strict=False):
                if not isinstance(pattern, App) or argument not in list_variables([pattern]):
                    continue
                if is_mutual or argument not in pattern.args:
                    yield theory.get_sort(pattern)


def list_split_variables(theory: InductiveTheory, goal: Sequence[Literal]) -> list[int]:
    """Return the variables that keep a partly matched definition, or an equation, from reducing."""
    blockers: list[Term] = []
    for term in list_applications(goal):
        for rule in theory.definitions.get(term.symbol, ()):
            match_count, blocking = _compare_pattern(theory, rule.head.args, term.args)
            blockers += blocking[:1] if match_count else []
    for literal in goal:
        if literal.is_equality:
            for side, other in (literal.atom.args, literal.atom.args[::-1]):
                if theory.is_constructed(other) and (literal.positive or isinstance(side, int)):
                    blockers.append(side)
    found = (_find_blocking_variable(theory, term) for term in blockers)
    return list({variable: None for variable in found if variable is not None})


def make_case_assumptions(
    theory: InductiveTheory, variable: int, goal: Sequence[Literal]
) -> list[Literal]:
    taken = set(list_variables([literal.atom for literal in goal]))
    patterns = list_patterns(theory, theory.get_sort(variable), taken)
    return [make_equation(variable, pattern) for pattern in patterns]


def _compare_pattern(
    theory: InductiveTheory, patterns: Sequence[Term], terms: Sequence[Term]
) -> tuple[int, list[Term]]:
    """Return how many constructors match, and the subterms that block; nothing on a clash."""
    match_count, blocking = 0, []
    stack = list(zip(patterns, terms, strict=True))[::-1]
    while stack:
        pattern, term = stack.pop()
        if isinstance(pattern, int):
            continue
        if isinstance(term, App) and term.symbol == pattern.symbol:
            match_count += 1
            stack += list(zip(pattern.args, term.args, strict=True))[::-1]
        elif theory.is_constructed(term):
            return 0, []
        else:
            blocking.append(term)
    return match_count, blocking


def _find_blocking_variable(theory: InductiveTheory, term: Term) -> int | None:
    while isinstance(term, App):
        rules = theory.definitions.get(term.symbol, ())
        blocking = [*_compare_pattern(theory, rule.head.args, term.args)[1] for rule in rules]
        if not blocking:
            return None
        term = Counter(blocking).most_common(1)[0][0]
    return term if theory.get_sort(term) in theory.signature.constructors else None
