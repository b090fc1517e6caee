"""Deterministic serialization of programs as annotated Prolog."""

from collections.abc import Iterator

from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.formats.versions import PROGRAM_VERSION
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import make_most_general
from ilp_tactics.logic.text import quote_name
from ilp_tactics.proofs.traces import (
    EMPTY_CLAUSE,
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
    Step,
)
from ilp_tactics.tactics.derivations import Derivation
from ilp_tactics.tactics.listing import (
    format_headings,
    format_literal,
    format_provenance,
    format_rule,
    format_strategies,
    get_taken_names,
)
from ilp_tactics.tactics.programs import Program


def format_program(program: Program) -> str:
    taken = get_taken_names(program)
    axioms = _number_clauses(program)
    lines = [
        "% A tactic program of ilp_tactics.",
        *(f"%@ {x}." for x in _format_header(program, axioms)),
    ]
    opening = format_headings(program)
    for number, clause in enumerate(program.clauses):
        lines += ["", opening[number].rstrip()] if number in opening else []
        annotations = format_provenance(clause)
        if clause.derivation is not None:
            annotations += f"%@ derivation({_format_steps(clause.derivation, axioms)}).\n"
        lines += ["", annotations + format_rule(clause.rule, taken)]
    return "\n".join(lines) + "\n"


def _number_clauses(program: Program) -> dict[Clause, int]:
    """Number the clauses that lemmas and derivations refer to."""
    clauses: list[Clause] = []
    for lemma in program.lemmas:
        clauses += (*lemma.parents, lemma.clause) if isinstance(lemma, DerivedClause) else ()
    for clause in program.clauses:
        clauses += DerivedClause(EMPTY_CLAUSE, clause.derivation or ()).parents
    return {clause: number for number, clause in enumerate(dict.fromkeys(clauses), 1)}


def _format_header(program: Program, axioms: dict[Clause, int]) -> Iterator[str]:
    taken = get_taken_names(program)
    yield f"format({PROGRAM_VERSION})"
    for helper in program.helpers:
        call = format_literal(helper(*range(helper.arity)))
        yield f"helper({call}, {format_literal(helper.meaning, taken)})"

    def format_clause(clause: Clause) -> str:
        literals = ", ".join(format_literal(literal, taken) for literal in clause.literals)
        return f"{axioms[clause]}, {quote_name(clause.name)}, [{literals}]"

    derived = {lemma.clause for lemma in program.lemmas if isinstance(lemma, DerivedClause)}
    yield from (f"axiom({format_clause(clause)})" for clause in axioms if clause not in derived)
    for lemma in program.lemmas:
        if isinstance(lemma, DerivedClause):
            yield f"lemma({format_clause(lemma.clause)}, {_format_steps(lemma.steps, axioms)})"
        else:
            text = quote_name(format_formula(lemma.formula))
            yield f"introduction({quote_name(lemma.name)}, {text})"
    yield from format_strategies(program)
    if program.compiled:
        yield "run(compiled)"
    if program.measures is not None:
        sizes = []
        for measure in program.measures:
            positive, symbol, arity = measure.key
            call = format_literal(Literal(positive, make_most_general(symbol, arity)), taken)
            sizes.append(f"size({call}, {list(measure.arguments)})")
        yield f"terminates([{', '.join(sizes)}])"


def _format_steps(steps: Derivation, axioms: dict[Clause, int]) -> str:
    return f"[{', '.join(_format_step(step, axioms) for step in steps)}]"


def _format_step(step: Step, axioms: dict[Clause, int]) -> str:
    match step:
        case Premise(index):
            return f"premise({index})"
        case Reduction(ancestor):
            return f"reduction({ancestor})"
        case Lemma(sibling):
            return f"lemma({sibling})"
        case Start(clause):
            return f"start({axioms[clause]})"
        case Extension(clause, literal):
            return f"extension({axioms[clause]},{literal})"
        case Rewrite(clause, literal, backward, position):
            direction = "r2l" if backward else "l2r"
            return f"rewrite({axioms[clause]},{literal},{direction},{list(position)})"
