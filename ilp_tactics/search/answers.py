"""Answer extraction (Green): the witness that a proof gives for an existential conjecture.

Each use of a clause of the negated conjecture `![Xs]: ~F` instantiates `Xs`. If all these
instances unify to `ts`, the proof refutes `~F[ts]` alone, so `F[ts]` is a theorem. Otherwise it
shows only a disjunction of instances, and there is no answer.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.clausify import clausify_with_variables
from ilp_tactics.logic.formulas import Compound, Connective, negate_formula, strip_quantifiers
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, Problem
from ilp_tactics.logic.terms import App, Term, list_functors, list_variables, substitute_term
from ilp_tactics.logic.text import abbreviate_term, format_term, format_variable
from ilp_tactics.logic.unification import Bindings, CyclicTermError
from ilp_tactics.logic.variable_names import name_variables
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import Extension, Rewrite, Start

type Answer = dict[str, str]
"""The witness of each variable, by its name, in TPTP syntax."""

MAX_WITNESS_SIZE = 500_000


class _Dependency(NamedTuple):
    """Every instance of `clause[values]` follows from the axioms and that of `~F[witnesses]`."""

    values: tuple[Term, ...]
    witnesses: tuple[Term, ...]
    variable_count: int


def find_question(problem: Problem) -> NamedFormula | None:
    """Return the conjecture if it is the only one and starts with an existential quantifier."""
    match [stated for stated in problem.formulas if stated.role == CONJECTURE]:
        case [NamedFormula(formula=Compound(connective=Connective.EXISTS, free=())) as question]:
            return question
    return None


def extract_answer(proof: Proof, problem: Problem) -> Answer | None:
    """Return None unless `proof` has one witness for each variable, in the problem's symbols."""
    if (question := find_question(problem)) is None:
        return None
    variables = strip_quantifiers(question.formula, Connective.EXISTS)[0]
    clauses = clausify_with_variables(negate_formula(question.formula))
    dependencies: dict[Clause, _Dependency | None] = {
        clause: _make_dependency((*own,), (*variables,)) for clause, own in clauses.items()
    }
    independent = set(problem.axioms)
    dependencies = {key: value for key, value in dependencies.items() if key not in independent}
    for tableau in proof.tableaux:
        if tableau.clause in independent or tableau.clause in dependencies:
            continue
        uses = [
            (step.clause, values)
            for step, values in zip(tableau.steps, tableau.substitutions, strict=True)
            if isinstance(step, Start | Extension | Rewrite) and step.clause in dependencies
        ]
        if uses:
            dependencies[tableau.clause] = _unify_uses(tableau.clause, uses, dependencies)
        else:
            independent.add(tableau.clause)
    root = dependencies.get(proof.refutation.clause)
    if root is None or any(symbol[0] == "$" for symbol, _ in list_functors(root.witnesses)):
        return None
    known_names = dict(enumerate(question.variable_names))
    names = [known_names.get(variable) or format_variable(variable) for variable in variables]
    return _format_answer(names, root.witnesses)


def _unify_uses(
    clause: Clause,
    uses: list[tuple[Clause, tuple[Term, ...]]],
    dependencies: Mapping[Clause, _Dependency | None],
) -> _Dependency | None:
    """Return the dependency of the lemma `clause`, or None if `uses` need several witnesses."""
    bindings = Bindings()
    used_variables = list_variables(value for _, values in uses for value in values)
    bindings.allocate_variables(max([clause.variable_count, *(v + 1 for v in used_variables)]))
    first = None
    for parent, values in uses:
        if (dependency := dependencies[parent]) is None:
            return None
        offset = bindings.allocate_variables(dependency.variable_count)
        first = first or (dependency.witnesses, offset)
        if not (
            bindings.unify_all(values, 0, dependency.values, offset)
            and bindings.unify_all(*first, dependency.witnesses, offset)
        ):
            return None
    assert first is not None
    try:
        # This is the occurs check, which must also cover the variables that are not returned.
        resolved = bindings.resolve_variables()
    except CyclicTermError:
        return None
    witnesses = bindings.resolve((witness, first[1]) for witness in first[0])
    return _make_dependency(resolved[: clause.variable_count], (*witnesses,))


def _make_dependency(values: tuple[Term, ...], witnesses: tuple[Term, ...]) -> _Dependency:
    renaming = {old: new for new, old in enumerate(list_variables([*values, *witnesses]))}
    return _Dependency(
        tuple(substitute_term(value, renaming) for value in values),
        tuple(substitute_term(witness, renaming) for witness in witnesses),
        len(renaming),
    )


def _format_answer(names: list[str], witnesses: tuple[Term, ...]) -> Answer:
    """A variable in a witness stands for any term, and gets a name that is not among `names`."""
    renaming = name_variables(witnesses, names)
    answer = {}
    for name, witness in zip(names, witnesses, strict=True):
        term = substitute_term(witness, renaming)
        is_huge = isinstance(term, App) and term.size > MAX_WITNESS_SIZE
        answer[name] = abbreviate_term(term) if is_huge else format_term(term)
    return answer
