"""Explanations for reports: why each candidate clause was kept or pruned, and sample instances."""

from collections import defaultdict
from collections.abc import Sequence

from ilp_tactics.learning.specialize import examples
from ilp_tactics.logic.clauses import Rule
from ilp_tactics.logic.unification import is_generalization
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.tactics.programs import Program, ProgramClause

SAMPLES_PER_CLAUSE = 3
_MAX_SAMPLED_STEPS = 3000


def explain_selection(candidates: Program, program: Program) -> dict[Rule, str]:
    reasons = {c.rule: "pruned: no covered problem needs it" for c in candidates.clauses}
    for clause in program.clauses:
        if clause.derivation is None:
            reasons[clause.rule] = "kept: a covered problem is lost without it"
        elif clause.uses:
            reasons[clause.rule] = "kept: the program's proofs of the training problems use it"
        else:
            reasons[clause.rule] = "kept: unused so far, but a case that larger problems may reach"
    return reasons


def sample_instances(candidates: Program, traces: Sequence[Trace]) -> dict[Rule, list[Rule]]:
    """Return instances of each clause of `candidates`, from the shortest of `traces`."""
    by_source: dict[str, dict[Rule, None]] = defaultdict(dict)
    steps = 0
    for trace in sorted(traces, key=lambda trace: len(trace.steps)):
        if (steps := steps + len(trace.steps)) > _MAX_SAMPLED_STEPS:
            break
        for example in examples([trace]):
            by_source[example.source][example.instance] = None
    terms = {x: x.to_term() for instances in by_source.values() for x in instances}

    def select_samples(clause: ProgramClause) -> list[Rule]:
        by_name = [x for name in clause.sources for x in by_source[name]]
        rule = clause.rule.to_term()  # other problems may call the axiom something else
        return by_name or [x for x, term in terms.items() if is_generalization(rule, term)]

    return {
        clause.rule: select_samples(clause)[:SAMPLES_PER_CLAUSE] for clause in candidates.clauses
    }
