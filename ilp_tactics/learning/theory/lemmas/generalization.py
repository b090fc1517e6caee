"""Explanation-based generalization: the most general clause that the steps of a proof prove.

Steps record no substitutions. Replaying them against literals that are only variables therefore
composes the clauses used into one, and keeps nothing that the proof does not need.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import App, Term, iter_subterms, make_most_general
from ilp_tactics.proofs.replay import Replay
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    Lemma,
    Premise,
    ProofEntry,
    Reduction,
    Start,
    Step,
    Trace,
    count_subgoals,
)


def compose_steps(literals: Sequence[Literal], steps: Sequence[Step]) -> DerivedClause | None:
    """The most general clause with the predicates of `literals` that `steps` prove.

    Returns None if a rewrite step needs more of its goal than the other steps instantiate.
    """
    offsets = accumulate((len(literal.atom.args) for literal in literals), initial=0)
    general = [
        Literal(positive, make_most_general(atom.symbol, len(atom.args), offset))
        for (positive, atom), offset in zip(literals, offsets, strict=False)
    ]
    return _instantiate_clause(Clause(general), steps)


def generalize_refutation(
    trace: Trace, assumptions: Sequence[Clause], constants: Collection[Term]
) -> list[ProofEntry]:
    """Discharge the ground unit `assumptions`: the last entry is the clause of their negations.

    Every lemma that depends on an assumption gets its negation as a further literal. `constants`,
    which only the assumptions mention, become variables. The result is not verified.
    """
    entries: list[ProofEntry] = []
    discharged: dict[Clause, tuple[Clause, list[Clause]]] = {}
    for assumption in assumptions:
        positive, atom = assumption.literals[0]
        literal = Literal(positive, make_most_general(atom.symbol, len(atom.args)))
        discharged[assumption] = Clause([~literal, literal]), [assumption]
    for entry in trace.entries:
        if not isinstance(entry, DerivedClause) or discharged.keys().isdisjoint(entry.parents):
            entries.append(entry)
            continue
        inherited = {*discharged[parent][1] for parent in entry.parents if parent in discharged}
        needed = [assumption for assumption in assumptions if assumption in inherited]
        literals = [*(~assumption.literals[0] for assumption in needed), *entry.clause.literals]
        steps = _discharge_steps(entry, needed, discharged)
        lemma = compose_steps(literals, steps) or _instantiate_clause(
            replace_constants(literals, constants, entry.clause.variable_count), steps
        )
        if lemma is None:
            return []
        tautologies = (discharged[x][0] for x in needed if discharged[x][0] in lemma.parents)
        entries += [*(DerivedClause(clause, (Premise(0),)) for clause in tautologies), lemma]
        discharged.setdefault(entry.clause, (lemma.clause, needed))
    return entries


def _discharge_steps(
    entry: DerivedClause,
    needed: list[Clause],
    discharged: dict[Clause, tuple[Clause, list[Clause]]],
) -> list[Step]:
    """Each use of a discharged clause opens its added literals, which premises close."""
    steps: list[Step] = []
    new_indices: list[int] = []
    # For each open goal, the steps that come before the step that closes it, or after the last.
    pending: list[list[Step]] = [[], []]
    for step in entry.steps:
        steps += pending.pop()
        new_indices.append(len(steps))
        subgoals: list[list[Step]] = [[] for _ in range(count_subgoals(step))]
        if isinstance(step, Premise):
            steps.append(Premise(step.index + len(needed)))
        elif isinstance(step, Reduction | Lemma):
            steps.append(type(step)(new_indices[step.step]))
        elif step.clause not in discharged:
            steps.append(step)
        elif isinstance(step, Extension) and step.clause in needed:
            steps.append(Premise(needed.index(step.clause)))
        elif not (
            isinstance(step, Start) and step.clause == needed[-1] and not entry.clause.literals
        ):
            clause, added = discharged[step.clause]
            premises: list[Step] = [Premise(needed.index(assumption)) for assumption in added]
            if isinstance(step, Start):
                steps += [Start(clause), *premises]
            else:
                steps.append(replace(step, clause=clause, literal=step.literal + len(added)))
                if isinstance(step, Extension):
                    steps += premises
                elif len(subgoals) > 1:
                    subgoals[1] = premises
                else:
                    pending[-1][:0] = premises
        pending += reversed(subgoals)
    return steps + pending.pop()


def _instantiate_clause(clause: Clause, steps: Sequence[Step]) -> DerivedClause | None:
    """The most general instance of `clause` that `steps` prove."""
    replay, literals = Replay(clause), list(clause.literals)
    try:
        for step in steps:
            replay.apply(step)
        if not isinstance(steps[0], Start):
            literals[-1] = replay.get_goal(0)
        for index, number in {
            step.index: n for n, step in enumerate(steps) if isinstance(step, Premise)
        }.items():
            literals[index] = ~replay.get_goal(number)
    except InvalidProofError:
        return None
    return DerivedClause(Clause(literals), tuple(steps))


def replace_constants(
    literals: Sequence[Literal], constants: Collection[Term], first_variable: int
) -> Clause:
    replaced: dict[Term, Term] = {}
    for term in iter_subterms(literal.atom for literal in literals):
        if isinstance(term, int):
            replaced[term] = term
        elif term in constants:
            replaced[term] = first_variable + len(replaced)
        else:
            replaced[term] = App(term.symbol, tuple(replaced[argument] for argument in term.args))
    return Clause(
        Literal(positive, App(atom.symbol, tuple(replaced[argument] for argument in atom.args)))
        for positive, atom in literals
    )
