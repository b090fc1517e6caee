"""A proof for people: each lemma once, as a chain of equations or as a tree of goals.

Terms are abbreviated and indentation is bounded, so the text is linear in the number of steps.
"""

from collections.abc import Callable, Iterator

from ilp_tactics.errors import escape_controls
from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.equality import SYMMETRY
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.terms import Term
from ilp_tactics.logic.text import make_term_abbreviator
from ilp_tactics.proofs.checker import Tableau
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import (
    Extension,
    IntroducedFormula,
    Lemma,
    Premise,
    Reduction,
    Rewrite,
    Start,
    Step,
)
from ilp_tactics.tactics.derivations import list_children

type Write = Callable[[Term], str]

_MAX_INDENTATION = 20


def format_proof(proof: Proof) -> str:
    write, trace = make_term_abbreviator(), proof.trace
    labels = assign_clause_labels(proof)

    def format_clause(clause: Clause) -> str:
        return f"{labels[clause]}  {clause.format(write)}" + (clause.name and f"   % {clause.name}")

    lines = [f"Proof of {trace.name}: {trace.step_count} steps", ""]
    lines += map(format_clause, trace.clauses)
    tableaux = iter(proof.tableaux)
    for entry in trace.entries:
        lines.append("")
        if isinstance(entry, IntroducedFormula):
            lines.append(f"Introduce {entry.name}: {format_formula(entry.formula, write)}")
            lines += map(format_clause, entry.clauses)
            continue
        if trace.lemmas:
            is_last = entry is trace.entries[-1]
            lines.append("Refutation" if is_last else f"Lemma {format_clause(entry.clause)}")
        tableau = next(tableaux)
        lines += (_format_chain if _is_chain(tableau) else _format_tree)(tableau, labels, write)
    return make_skolem_abbreviator()("\n".join(map(escape_controls, lines))) + "\n"


def assign_clause_labels(proof: Proof) -> dict[Clause, str]:
    """Label the problem's clauses c1, c2, ..., and those that the proof adds l1, l2, ..."""
    inputs = proof.trace.clauses
    labels = {clause: f"c{number}" for number, clause in enumerate(inputs, 1)}
    for clause in (*lemma.clauses for lemma in proof.trace.lemmas):
        labels.setdefault(clause, f"l{len(labels) - len(inputs) + 1}")
    return labels


def describe_step(action: Step, labels: dict[Clause, str]) -> str:
    match action:
        case Reduction(step):
            return f"contradicts goal {step}"
        case Lemma(step):
            return f"proved as goal {step}"
        case Premise():
            return "assumed"
        case Start(clause):
            return f"start with {labels[clause]}"
        case Extension(clause):
            return f"by {labels[clause]}"
        case Rewrite(clause, _, backward):
            return f"rewrite by {labels[clause]}" + ", right to left" * backward


def _format_tree(proof: Tableau, labels: dict[Clause, str], write: Write) -> Iterator[str]:
    """An only subgoal stands right below its goal. Several branch off to the right."""
    steps = proof.steps
    children = list_children(steps)
    margins = [""] * len(steps)
    width = len(str(len(steps) - 1))
    opening = describe_step(steps[0], labels)
    root = proof.goals[0]
    yield f"{0:>{width}}  " + (f"{root.format(write)}   [{opening}]" if root else opening)
    for number, goal in enumerate(proof.goals):
        if not number or goal is None:
            continue
        parent = proof.parents[number]
        margin, siblings = margins[parent], children[parent]
        branch = below = origin = ""
        if len(siblings) > 1 and len(margin) >= 3 * _MAX_INDENTATION:
            origin = f"(subgoal of {parent}) "
        elif len(siblings) > 1:
            branch, below = ("`- ", "   ") if number == siblings[-1] else ("|- ", "|  ")
        margins[number] = margin + below
        text = f"{origin}{goal.format(write)}   [{describe_step(steps[number], labels)}]"
        yield f"{number:>{width}}  {margin}{branch}{text}"


def _is_chain(proof: Tableau) -> bool:
    """Whether one equation is rewritten, with no conditions, until a unit clause closes it."""
    steps = proof.steps
    return all(goal.positive and goal.is_equality for goal in filter(None, proof.goals)) and all(
        parent == number - 1
        and not isinstance(step, Reduction | Lemma | Premise)
        and (len(step.clause.literals) == 1 or step == Extension(SYMMETRY, 0))
        for number, (step, parent) in enumerate(zip(steps, proof.parents, strict=True))
    )


def _format_chain(proof: Tableau, labels: dict[Clause, str], write: Write) -> Iterator[str]:
    """The left side's terms in the order of the proof, then the right side's in reverse."""
    equations = [goal.atom.args for goal in proof.goals if goal is not None]
    if not equations:
        yield describe_step(proof.steps[0], labels)
        return
    from_left: list[tuple[Term, Clause]] = []
    from_right: list[tuple[Term, Clause]] = []
    left = 0  # the side on which the first equation's left side now stands
    for number, step in enumerate(proof.steps[-len(equations) :]):
        assert isinstance(step, Extension | Rewrite)
        if isinstance(step, Extension) and len(step.clause.literals) > 1:
            left = 1 - left
        elif isinstance(step, Extension):
            from_left.append((equations[number][1 - left], step.clause))
        elif step.position[0] == left:
            from_left.append((equations[number + 1][left], step.clause))
        else:
            from_right.append((equations[number][1 - left], step.clause))
    last = equations[0][0]
    yield f"  {write(last)}"
    for term, clause in from_left + from_right[::-1]:
        if term != last:
            yield f"= {write(term)}   [by {labels[clause]}]"
        last = term
