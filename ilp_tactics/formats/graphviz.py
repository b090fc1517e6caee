"""Proof export to Graphviz DOT: a node per goal, with dashed edges for reductions and lemmas."""

from itertools import batched

from ilp_tactics.formats.proof_text import assign_clause_labels, describe_step
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.text import make_term_abbreviator
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import Lemma, Reduction

MAX_LINE_LENGTH = 400


def format_dot(proof: Proof) -> str:
    write, shorten = make_term_abbreviator(), make_skolem_abbreviator()
    labels = {clause: clause.name or clause.format(write) for clause in assign_clause_labels(proof)}
    lines = [
        "digraph proof {",
        f"  label={_quote_label(proof.trace.name)}; labelloc=t; ordering=out;",
        '  node [shape=box, fontname="monospace"];',
    ]
    first = 0
    for tableau in proof.tableaux:
        for number, (step, goal) in enumerate(zip(tableau.steps, tableau.goals, strict=True)):
            node = first + number
            heading = [] if goal is None else [f"{number}: {goal.format(write)}"]
            if number:
                lines.append(f"  {first + tableau.parents[number]} -> {node};")
            elif tableau.clause.literals:
                heading.insert(0, f"lemma {tableau.clause.name}: {tableau.clause.format(write)}")
            label = map(shorten, [*heading, describe_step(step, labels)])
            lines.append(f"  {node} [label={_quote_label(*label)}];")
            if isinstance(step, Reduction | Lemma):
                lines.append(f"  {node} -> {first + step.step} [style=dashed, constraint=false];")
        first += len(tableau.steps)
    return "\n".join([*lines, "}\n"])


def _quote_label(*lines: str) -> str:
    """Graphviz gives a meaning to backslashes and to HTML entities, even inside quotes.

    It also limits a node's width, and a string token to 16 kB. So lines are wrapped at
    `MAX_LINE_LENGTH`, and a label with a wrapped line is a concatenation of strings.
    """
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
    wrapped = (
        '\\n" + "'.join(
            "".join(chunk).translate(escapes)
            for chunk in batched(line, MAX_LINE_LENGTH, strict=False)
        )
        for line in lines
    )
    return '"' + "\\n".join(wrapped) + '"'
