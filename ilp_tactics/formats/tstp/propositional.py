"""Propositional reasoning on instances of clauses: DPLL with backjumping, which writes lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.proofs.traces import DerivedClause, Extension, Premise, Start, Step


class Instance(NamedTuple):
    """`literals` are those of `clause`, in order, under a substitution."""

    clause: Clause
    literals: tuple[Literal, ...]


def derive_propositionally(
    target: Sequence[Literal], instances: Iterable[Instance], name: str, limit: WorkLimit
) -> list[DerivedClause] | None:
    """Return lemmas of which the last is `target`, or None if `instances` do not entail it."""
    return _Solver(name, limit).solve(target, instances)


class _Solver:
    def __init__(self, name: str, limit: WorkLimit) -> None:
        self._name, self._limit = name, limit
        self._lemmas: list[DerivedClause] = []
        self._instances: list[Instance] = []
        self._occurrences: dict[Literal, list[Instance]] = defaultdict(list)
        # The trail: each false literal, with the instance that implies its negation, if any.
        self._reasons: dict[Literal, Instance | None] = {}

    def solve(
        self, target: Sequence[Literal], instances: Iterable[Instance]
    ) -> list[DerivedClause] | None:
        for instance in dict.fromkeys(instances):
            self._add_instance(instance)
        self._reasons.update(dict.fromkeys(target))
        decisions: list[Literal] = []
        pending = self._instances[::-1]
        while True:
            conflict = self._propagate(pending)
            if conflict is None:
                if (decision := self._choose_literal()) is None:
                    return None
                decisions.append(decision)
                self._reasons[decision] = None
                pending = list(self._occurrences[decision])
                continue
            steps = self._explain_conflict(conflict)
            support = [step for step in dict.fromkeys(steps) if isinstance(step, Literal)]
            involved = [decision for decision in decisions if decision in support]
            if not involved:
                self._add_lemma(target, steps)
                return self._lemmas
            pending = [self._add_lemma(support, steps)]
            self._add_instance(pending[0])
            del decisions[decisions.index(involved[-1]) :]
            while self._reasons.popitem()[0] != involved[-1]:
                pass

    def _add_instance(self, instance: Instance) -> None:
        self._instances.append(instance)
        for literal in instance.literals:
            self._occurrences[literal].append(instance)

    def _list_unassigned(self, instance: Instance) -> list[Literal] | None:
        """Return the distinct literals that have no value, or None if one is true."""
        self._limit.consume()
        unassigned = [literal for literal in instance.literals if literal not in self._reasons]
        if any(~literal in self._reasons for literal in unassigned):
            return None
        return list(dict.fromkeys(unassigned))

    def _propagate(self, pending: list[Instance]) -> Instance | None:
        """Propagate units, and return an instance that is false, if there is one."""
        while pending:
            instance = pending.pop()
            match self._list_unassigned(instance):
                case []:
                    return instance
                case [literal]:
                    self._reasons[~literal] = instance
                    pending += self._occurrences[~literal]
        return None

    def _choose_literal(self) -> Literal | None:
        """Return a literal to make false. Clauses with a false first literal have priority."""
        relevant = (i for i in self._instances if i.literals[0] in self._reasons)
        for instances in (relevant, self._instances):
            for instance in instances:
                if (unassigned := self._list_unassigned(instance)) is not None:
                    return ~unassigned[0] if unassigned else ~instance.literals[0]
        return None

    def _explain_conflict(self, conflict: Instance) -> list[Step | Literal]:
        """Return a tableau in which each assumed literal stands for its `Premise` step.

        An implied literal that is used twice gets a lemma, so that the tableau stays linear.
        """
        use_counts = Counter(conflict.literals)
        reasons: dict[Literal, Instance] = {}
        for literal, reason in reversed(self._reasons.items()):
            if reason and use_counts[literal]:
                reasons[literal] = reason
                use_counts.update(reason.literals)
        for literal, reason in reversed(list(reasons.items())):
            if use_counts[literal] > 1 and any(other in reasons for other in reason.literals):
                steps = _expand_reasons(reason, reasons)
                support = [step for step in dict.fromkeys(steps) if isinstance(step, Literal)]
                reasons[literal] = self._add_lemma(support, steps)
        return _expand_reasons(conflict, reasons)

    def _add_lemma(self, literals: Sequence[Literal], steps: list[Step | Literal]) -> Instance:
        self._limit.consume(len(steps))
        premises = {literal: Premise(index) for index, literal in enumerate(literals)}
        clause = Clause(literals, self._name)
        closed = tuple([premises[s] if isinstance(s, Literal) else s for s in steps])
        self._lemmas.append(DerivedClause(clause, closed))
        return Instance(clause, tuple(literals))


def _expand_reasons(start: Instance, reasons: dict[Literal, Instance]) -> list[Step | Literal]:
    steps: list[Step | Literal] = [Start(start.clause)]
    stack = list(start.literals[::-1])
    while stack:
        literal = stack.pop()
        if reason := reasons.get(literal):
            index = reason.literals.index(~literal)
            steps.append(Extension(reason.clause, index))
            stack += reason.literals[:index:-1] + reason.literals[:index][::-1]
        else:
            steps.append(literal)
    return steps
