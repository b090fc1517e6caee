"""Using a quantified hypothesis: its instances are chosen by matching its subterms to the goal."""

from collections.abc import Sequence
from itertools import islice, product

from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.terms import App, Term, list_variables, substitute_term
from ilp_tactics.logic.unification import Substitution
from ilp_tactics.search.induction.rewriting import Context
from ilp_tactics.search.induction.schemes import Property
from ilp_tactics.search.induction.terms import list_applications, match_arguments
from ilp_tactics.search.induction.theorems import Theorem, instantiate_theorem
from ilp_tactics.search.induction.theory import InductiveTheory

_MAX_INSTANCES = 3


def list_instances(
    theory: InductiveTheory,
    context: Context,
    claim: Property,
    hypothesis: Literal,
    goal: Sequence[Literal],
) -> list[Theorem]:
    """Return the instances of `hypothesis`, an atom of `claim`, that share most with `goal`."""
    present = list_variables([literal.atom for literal in goal])
    taken = set(present)
    values: Substitution = dict(zip(claim.parameters, hypothesis.atom.args, strict=True))
    unknowns = [theory.create_variable(theory.get_sort(v), taken) for v in claim.bound]
    values.update(zip(claim.bound, unknowns, strict=True))
    body = [context.normalize_literal(literal.substitute(values))[0] for literal in claim.literals]
    triggers = [
        term
        for term in list_applications(body)
        if term.symbol != "=" and not theory.is_constructed(term)
    ]
    triggers.sort(key=lambda term: -term.size)
    anchors = set(list_variables(hypothesis.atom.args))
    targets = list_applications(goal)
    fixed: Substitution = {variable: variable for variable in present}
    found: dict[tuple[Term, ...], int] = {}
    for trigger in triggers:
        variables = set(list_variables([trigger]))
        if variables.isdisjoint(unknowns) or (anchors and variables.isdisjoint(anchors)):
            continue
        for partial in _list_matches(trigger, targets, fixed):
            for complete in _complete_match(triggers, targets, partial):
                complete = {v: v for v in unknowns} | complete
                shared = [t.size for t in triggers if substitute_term(t, complete) in targets]
                found[tuple([complete[v] for v in unknowns])] = sum(shared)
    best = sorted(found, key=lambda choice: -found[choice])[:_MAX_INSTANCES]
    if len(claim.literals) > 1:
        best = [choice for choice in best if found[choice] == found[best[0]]]
    if not best:
        # Without a trigger, try the goal's own variables: the same ones first.
        options = [
            sorted(
                (v for v in present if theory.get_sort(v) == theory.get_sort(old)), key=old.__ne__
            )
            or [new]
            for old, new in zip(claim.bound, unknowns, strict=True)
        ]
        best = list(islice(product(*options), _MAX_INSTANCES if len(options) == 1 else 1))
    return [
        instantiate_theorem(claim.elimination, values | dict(zip(claim.bound, choice, strict=True)))
        for choice in best
    ]


def _list_matches(trigger: App, targets: Sequence[App], known: Substitution) -> list[Substitution]:
    return [
        values
        for target in targets
        if target.symbol == trigger.symbol
        and match_arguments(trigger, target.args, values := dict(known))
    ]


def _complete_match(
    triggers: Sequence[App], targets: Sequence[App], known: Substitution
) -> list[Substitution]:
    """Bind more variables with each trigger that has some and matches."""
    matches = [known]
    for trigger in triggers:
        if any(variable not in matches[0] for variable in list_variables([trigger])):
            extended = [*_list_matches(trigger, targets, values) for values in matches]
            matches = extended[:_MAX_INSTANCES] or matches
    return matches
