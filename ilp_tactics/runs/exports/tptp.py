"""A problem, and a program's lemmas, as TPTP formulas."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ilp_tactics.errors import escape_controls
from ilp_tactics.formats.tptp.writer import format_formula, format_named_formula
from ilp_tactics.logic.clauses import Clause, collect_symbols
from ilp_tactics.logic.formulas import Compound, get_free_variables, iter_subformulas
from ilp_tactics.logic.problems import NamedFormula, Problem
from ilp_tactics.logic.terms import App, substitute_term
from ilp_tactics.logic.text import format_term, quote_name
from ilp_tactics.search.programs.clause_proofs import ProvingTactic
from ilp_tactics.tactics.activation import Tactic, activate_unverified
from ilp_tactics.tactics.lemma_selection import (
    list_applied_lemmas,
    list_composed_clauses,
    list_recorded_axioms,
)
from ilp_tactics.tactics.programs import Program

_VARIABLE = re.compile(r"[A-Z][A-Za-z0-9_]*")


def export_lemmas(program: Program, problem: Problem | None) -> str:
    """Export the lemmas that follow from the axioms of `problem`, else from those recorded."""
    if problem is None:
        active = Tactic(program).activate(Problem("", list_recorded_axioms(program), ()))
    else:
        active = ProvingTactic(program).activate(replace(problem, goals=()))
    own = {*lemma.clauses for lemma in active.program.lemmas}
    candidates = [
        *filter(own.__contains__, list_applied_lemmas(active)),
        *list_composed_clauses(active),
    ]
    stated = replace(activate_unverified(program), lemmas=program.lemmas)
    comment = ""
    if skipped := {*list_applied_lemmas(stated)} - {*candidates}:
        advice = "" if problem else " A proof by induction needs the datatypes of --problem."
        comment = f"% {len(skipped)} more did not verify.{advice}\n"
    return format_lemmas([] if program.tactics else candidates, "a tactic program", comment)


def format_lemmas(clauses: Iterable[Clause], origin: str, comment: str = "") -> str:
    """Leave out those of `clauses` with a Skolem symbol or a defined predicate of ours."""
    lemmas = [
        lemma
        for lemma in dict.fromkeys(clauses)
        if not any(symbol[0] == "$" for symbol in collect_symbols([lemma]))
    ]
    header = f"% {len(lemmas)} verified lemma{'s' * (len(lemmas) != 1)} of {origin}.\n{comment}"
    return header + "".join(
        f"cnf(learned_lemma{number}, axiom, {lemma.format()}).\n"
        for number, lemma in enumerate(lemmas, 1)
    )


def export_problem(problem: Problem) -> str:
    """Export the stated formulas, or the clauses of a problem that has no formulas."""
    if not problem.formulas:
        return _format_clauses(problem.axioms, "axiom") + _format_clauses(
            problem.goals, "negated_conjecture"
        )
    return "".join([*_describe_signature(problem), *map(_format_statement, problem.formulas)])


def _describe_signature(problem: Problem) -> list[str]:
    if problem.signature is None:
        return []
    lines = ["The formulas are shown without the sorts of their variables."]
    for sort, constructors in problem.signature.datatypes:
        lines.append(f"datatype {sort} = {' | '.join(x.symbol for x in constructors)}")
    for (symbol, _), rank in problem.signature.ranks.items():
        arguments = f"({' * '.join(rank.arguments)}) > " if rank.arguments else ""
        lines.append(f"{symbol}: {arguments}{rank.result}")
    return [f"% {escape_controls(line)}\n" for line in lines]


def _format_statement(stated: NamedFormula) -> str:
    """Variables keep their names, if these are all valid in TPTP."""
    names = stated.variable_names
    compounds = (part for part in iter_subformulas(stated.formula) if isinstance(part, Compound))
    is_complete = all(variable < len(names) for part in compounds for variable in part.bound)
    if stated.distinct_terms or not (
        names and is_complete and all(map(_VARIABLE.fullmatch, names))
    ):
        text = format_named_formula(stated)
    else:
        values = [App(name) for name in names]
        text = format_formula(
            stated.formula, lambda x: format_term(substitute_term(x, values)), names.__getitem__
        )
    language = "cnf" if get_free_variables(stated.formula) else "fof"
    return f"{language}({quote_name(stated.name)}, {stated.role}, {text}).\n"


def _format_clauses(clauses: Iterable[Clause], role: str) -> str:
    return "".join(
        f"cnf({quote_name(clause.name or f'{role}{number}')}, {role}, {clause.format()}).\n"
        for number, clause in enumerate(clauses, 1)
    )
