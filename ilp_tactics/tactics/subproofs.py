"""Proofs that are directed acyclic graphs: a subproof that is used twice becomes a lemma.

So does each case of a split. A run reports only which rules it applied, and the lemma is the most
general clause that they prove: a literal, under the assumptions that the subproof uses.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ilp_tactics.limits import check_time, iterate_with_time_checks
from ilp_tactics.logic.clauses import Clause, Key, Literal, Rule
from ilp_tactics.logic.terms import App, make_most_general
from ilp_tactics.logic.unification import Bindings, OffsetTerm
from ilp_tactics.proofs.traces import Extension, Lemma, Premise, Reduction, Start, Step
from ilp_tactics.tactics.derivations import Derived


@dataclass(frozen=True, eq=False, repr=False)
class Subproof:
    """A step that closes its goal by `steps`, which have no reduction and no rewrite."""

    steps: Sequence[RunStep]


@dataclass(frozen=True)
class Assumption:
    """The goal is the literal that the enclosing case at `depth` assumes."""

    depth: int
    positive: bool


@dataclass(frozen=True)
class Discharge:
    """The first step of a case: assume the negation of the goal, which has `key`, at `depth`.

    A `Start` or a `Contradiction` follows.
    """

    depth: int
    key: Key


@dataclass(frozen=True)
class Contradiction:
    """Open a literal, which an assumption or a case closes, and then its complement."""


type RunStep = Step | Derived | Subproof | Assumption | Discharge | Contradiction
type LemmaSink = Callable[[Clause, Sequence[Step | Derived]], None]
type _References = Mapping[Subproof, Sequence[RunStep]]

_CONCLUSION = -1  # in place of a depth, for the goal of a subproof that is not a case


def expand_subproofs(steps: Sequence[RunStep], add_lemma: LemmaSink) -> list[Step | Derived]:
    """Return `steps` without subproofs. Each is inlined, or passed to `add_lemma`."""
    if Subproof not in map(type, steps):
        return list(steps)  # type: ignore[arg-type]
    references: dict[Subproof, Sequence[RunStep]] = {}
    for subproof in _list_lemma_subproofs(steps):
        check_time()
        inlined = list(_inline_subproofs(subproof.steps, references))
        references[subproof] = _add_subproof_lemma(inlined, len(references) + 1, add_lemma)
    expanded: list[RunStep] = []
    new_indices = []
    for step in steps:
        new_indices.append(len(expanded))
        if isinstance(step, Reduction | Lemma):
            expanded.append(type(step)(new_indices[step.step]))
        else:
            expanded += _inline_subproofs([step], references)
    return expanded  # type: ignore[return-value]


def _list_lemma_subproofs(steps: Sequence[RunStep]) -> list[Subproof]:
    """Return the cases, and the subproofs with several uses and several steps, callees first."""
    use_counts: Counter[Subproof] = Counter()
    postorder: list[Subproof] = []
    stack = [(Subproof(steps), iter(steps))]
    while stack:
        for step in stack[-1][1]:
            if type(step) is Subproof:
                use_counts[step] += 1
                if use_counts[step] == 1:
                    stack.append((step, iter(step.steps)))
                    break
        else:
            postorder.append(stack.pop()[0])
    return [
        subproof
        for subproof in postorder
        if isinstance(subproof.steps[0], Discharge)
        or (use_counts[subproof] > 1 and not _is_single_step(subproof))
    ]


def _is_single_step(subproof: Subproof) -> bool:
    return len(subproof.steps) == 1 and not isinstance(subproof.steps[0], Subproof)


def _inline_subproofs(steps: Sequence[RunStep], references: _References) -> Iterator[RunStep]:
    stack = list(reversed(steps))
    while stack:
        if not isinstance(step := stack.pop(), Subproof):
            yield step
        elif step in references:
            yield from references[step]
        else:
            stack += reversed(step.steps)


def _add_subproof_lemma(steps: list[RunStep], number: int, add_lemma: LemmaSink) -> list[RunStep]:
    """Add the lemma that `steps` prove, and return the steps that use it in their place."""
    literals = _compute_literals(steps)
    own_depth = last_depth = _CONCLUSION
    match steps:
        case [Discharge(own_depth), Contradiction(), Assumption(last_depth), *steps]:
            pass
        case [Discharge(own_depth), Contradiction(), Extension(clause, index), *rest]:
            assumed, proof = rest[: len(clause.literals) - 1], rest[len(clause.literals) - 1 :]
            steps = [Start(clause), *assumed[:index], *proof, *assumed[index:]]
        case [Discharge(own_depth), *steps]:
            pass
    depths = sorted(literals, key=lambda depth: (depth == last_depth, depth))
    name = f"{'answer' if own_depth == _CONCLUSION else 'case'} {number}"
    clause = Clause([literals[depth] for depth in depths], name)
    premises = {depth: Premise(index) for index, depth in enumerate(depths)}
    add_lemma(clause, [premises[x.depth] if type(x) is Assumption else x for x in steps])  # type: ignore[misc]
    assumptions = [Assumption(d, not literals[d].positive) for d in depths if d != own_depth]
    return [Extension(clause, depths.index(own_depth)), *assumptions]


def _compute_literals(steps: Sequence[RunStep]) -> dict[int, Literal]:
    """Return the literals of the most general clause that `steps` prove, by their depths."""
    bindings = Bindings()
    goals: list[OffsetTerm] = []
    found: dict[int, tuple[bool, OffsetTerm]] = {}
    if not isinstance(steps[0], Discharge):
        goals.append((0, bindings.allocate_variables(1)))
        first = steps[0]
        positive = first.positive if type(first) is Assumption else _get_rule(first).head.positive
        found[_CONCLUSION] = positive, goals[0]
    for step in iterate_with_time_checks(steps):
        if type(step) is Assumption:
            goal = goals.pop()
            bindings.unify(goal, found.setdefault(step.depth, (not step.positive, goal))[1])
        elif type(step) is Discharge:
            positive, symbol, arity = step.key
            atom = make_most_general(symbol, arity), bindings.allocate_variables(arity)
            found[step.depth] = positive, atom
        elif type(step) is Contradiction:
            goals += [(0, bindings.allocate_variables(1))] * 2
        elif type(step) is Start:
            offset = bindings.allocate_variables(step.clause.variable_count)
            goals += [(literal.atom, offset) for literal in reversed(step.clause.literals)]
        else:
            rule = _get_rule(step)
            offset = bindings.allocate_variables(rule.variable_count)
            bindings.unify(goals.pop(), (rule.head.atom, offset))
            goals += [(literal.atom, offset) for literal in reversed(rule.body)]
    atoms = bindings.resolve(atom for _, atom in found.values())
    return {
        depth: Literal(positive, atom)
        for (depth, (positive, _)), atom in zip(found.items(), atoms, strict=True)
        if isinstance(atom, App)
    }


def _get_rule(step: RunStep) -> Rule:
    if isinstance(step, Extension):
        return step.clause.get_contrapositive(step.literal)
    assert isinstance(step, Derived) and step.rule is not None
    return step.rule
