"""The learner of Zombori and Urban: one lgg for each contrapositive, ordered, then pruned."""

from collections.abc import Iterable

from ilp_tactics.learning.lgg import lgg
from ilp_tactics.learning.order import order
from ilp_tactics.learning.specialize import Example
from ilp_tactics.logic.clauses import Rule
from ilp_tactics.tactics.programs import Program, ProgramClause


def generalize(examples: Iterable[Example]) -> Program:
    """Return the ordered, unpruned program for `examples`."""
    clauses: dict[Rule, ProgramClause] = {}
    for example in examples:
        sources: tuple[str, ...]
        rule, sources, uses = example.instance, (example.source,), 1
        if known := clauses.get(example.contrapositive):
            rule, sources, uses = lgg(known.rule, rule), min(known.sources, sources), known.uses + 1
        clauses[example.contrapositive] = ProgramClause(rule, sources, uses)
    return Program(tuple(order(clauses.values())))
