"""A trained model as text: its parts, and the lemmas that it has for one problem."""

from dataclasses import replace

from ilp_tactics.guidance.lemmas import SELECTED_LEMMA_COUNT
from ilp_tactics.logic.problems import Problem
from ilp_tactics.runs.exports.tptp import format_lemmas
from ilp_tactics.runs.training.models import PARTS_BY_PROVER, Model
from ilp_tactics.tactics.justification import AxiomIndex
from ilp_tactics.tactics.proof_builder import select_needed_lemmas


def describe_model(model: Model) -> str:
    """Return a line for each part of `model`, with its size and the provers that use it."""
    if model.equational:
        equations, macros = model.equational.theory.equations, model.equational.macros
        return f"An equational model: {len(equations)} equations, {len(macros)} macros.\n"
    contents = {
        "ranker": model.ranker and "premise and clause selection",
        "lemmas": model.lemmas and f"{len(model.lemmas.ranked)} clauses",
        "tactic": model.tactic and f"{len(model.tactic)} clauses",
        "guide": model.guide and "a policy and a value model",
    }
    lines = []
    for part, content in contents.items():
        provers = [x for x in PARTS_BY_PROVER if getattr(model.select_parts(x), part)]
        usage = f"used by --prover {', '.join(provers)}" if provers else "left out by validation"
        lines.append(f"{part}: {content}; {usage}\n" if content else f"{part}: none\n")
    return "".join(lines)


def export_model_lemmas(model: Model, problem: Problem) -> str:
    """Export the best lemmas of `model` that the kernel verifies on the axioms of `problem`."""
    if model.lemmas is None:
        return format_lemmas([], "a model")
    active = model.lemmas.activate(problem)
    best = active.ranked[:SELECTED_LEMMA_COUNT]
    index = AxiomIndex(replace(problem, goals=()), select_needed_lemmas(best, active.entries))
    return format_lemmas([lemma for lemma in best if lemma in index.theory], "a model")
