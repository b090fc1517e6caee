"""Lean proofs of introduced formulas: definitions, Skolem axioms and inductions."""

from ilp_tactics.formats.lean.clausification import format_case_split, skolemize_quantifier
from ilp_tactics.formats.lean.syntax import (
    Printer,
    VariableSorts,
    format_application,
    format_projection,
    format_variable,
    get_condition,
)
from ilp_tactics.formats.lean.theorems import Theorems
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.formulas import Compound, Connective, Formula, strip_quantifiers
from ilp_tactics.logic.many_sorted.sorts import PREDICATE
from ilp_tactics.logic.terms import App, Term, list_variables
from ilp_tactics.proofs.induction import InductionInstance, list_operands, parse_induction
from ilp_tactics.proofs.introduction import find_skolem_terms
from ilp_tactics.proofs.traces import IntroducedFormula


def prove_introduction(theorems: Theorems, entry: IntroducedFormula) -> str:
    """Define the new symbols of `entry`, and return a proof of its formula, as an argument."""
    printer, sorts = theorems.definitions, theorems.statement.infer_sorts(entry.formula)
    variables, body = strip_quantifiers(entry.formula, Connective.FORALL)
    assert isinstance(body, Compound)
    if (condition := get_condition(body)) is None:
        head, meaning = body.parts
        assert isinstance(head, Literal)
        printer.define_symbol(head.atom, PREDICATE, printer.format_formula(meaning, sorts), sorts)
        proof = "Iff.rfl"
    elif instance := parse_induction(entry.formula):
        proof = _prove_induction(theorems, instance, condition, sorts)
    else:
        proof = _prove_skolem_axiom(theorems, condition, body.parts[1], sorts)
    proof = "".join(f"fun {format_variable(v)} => " for v in variables) + proof
    claim = printer.format_formula(entry.formula, sorts)
    return f"({theorems.add_theorem('Intro', '', claim, proof, entry.name)})"


def _prove_skolem_axiom(
    theorems: Theorems, existential: Formula, instance: Formula, sorts: VariableSorts
) -> str:
    assert isinstance(existential, Compound)
    witnesses, body = strip_quantifiers(existential, Connective.EXISTS)
    count = len(witnesses) - len(strip_quantifiers(instance, Connective.EXISTS)[0])
    if witnesses[count:]:
        body = Compound(Connective.EXISTS, [body], witnesses[count:])
    values: dict[int, Term] = {variable: variable for variable in existential.free}
    for variable in witnesses[:count]:  # One that does not occur in `body` has no Skolem term.
        symbol = theorems.definitions.names.generate_identifier("Unused")
        values[variable] = App(f"${symbol}", tuple(sorted(existential.free)))
    values |= find_skolem_terms(existential, instance)
    formula = Compound(Connective.EXISTS, [body], witnesses[:count])
    return skolemize_quantifier(theorems, formula, values, sorts)


def _prove_induction(
    theorems: Theorems, instance: InductionInstance, premise: Formula, sorts: VariableSorts
) -> str:
    """Declare the induction as a recursive theorem, with one `match` alternative for each case."""
    printer, statement = theorems.definitions, theorems.statement
    patterns = Printer(printer.format_sort, lambda f, _: f".{statement.datatypes.constructors[f]}")
    recursion = f"{printer.names.get_next_identifier('Induction')} M A P0"
    variable = 0
    alternatives = [f"match {format_variable(variable)} with"]
    formulas = list_operands(premise, Connective.AND)
    for index, (formula, case) in enumerate(zip(formulas, instance.cases, strict=True)):
        variables, body = strip_quantifiers(formula, Connective.FORALL)
        step = f"P0{format_projection(len(formulas), index)}"
        step = format_application(step, *map(format_variable, variables))
        if isinstance(body, Compound) and get_condition(body):
            step = f"(Logic.imp {step})"
        cases = [f"H ({recursion} {printer.format_term(term)})" for term in case.hypotheses]
        values = printer.format_arbitrary_values(
            {*variables} - {*list_variables([case.pattern])}, sorts
        )
        proof = f"Logic.by_contra fun P1 => {values}{format_case_split(step, [*cases, 'P1 H'])}"
        alternatives.append(f"| {patterns.format_term(case.pattern)} => {proof}")
    (sort,) = statement.get_rank((instance.predicate, 1)).arguments
    binders = f" (P0 : {printer.format_formula(premise, sorts)})"
    binders += printer.format_binders([variable], {variable: sort})
    claim = printer.format_literal(instance.apply_predicate(variable))
    return theorems.add_theorem("Induction", binders, claim, "\n  ".join(alternatives))
