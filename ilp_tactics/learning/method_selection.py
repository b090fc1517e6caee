"""Learning method selection: whether problems share one small theory or have differing axioms."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.fingerprints import compute_fingerprint
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Functor, list_functors
from ilp_tactics.proofs.traces import Rewrite, Trace
from ilp_tactics.tactics.schemas import is_equality_axiom

_TINY_AXIOM_COUNT = 12
_SMALL_AXIOM_COUNT = 200
_MIN_SHARED_FRACTION = 0.9


def has_differing_axioms(sample: Sequence[Problem | Trace]) -> bool:
    """Return whether many inputs have unique axioms, or none has most of the axioms of `sample`.

    The result is False if nearly all inputs share half of their axioms and few goals use a symbol
    of the others. Ground axioms are ignored. It is also False for a small theory whose proofs
    mostly rewrite, since a library's clauses do not.
    """
    traces = [item for item in sample if isinstance(item, Trace)]
    rewriting = sum(any(isinstance(step, Rewrite) for step in trace.steps) for trace in traces)
    problems = [item.problem() if isinstance(item, Trace) else item for item in sample]
    theories = list(map(_collect_axiom_fingerprints, problems))
    counts = Counter(*theory for theory in theories)
    max_axiom_count = _SMALL_AXIOM_COUNT if 2 * rewriting > len(sample) else _TINY_AXIOM_COUNT
    if len(counts) <= max_axiom_count:
        return False
    shared = {axiom for axiom, n in counts.items() if n > _MIN_SHARED_FRACTION * len(theories)}
    mostly_shared = 2 * len(shared) * len(theories) >= counts.total()
    if mostly_shared and len(shared) <= _SMALL_AXIOM_COUNT:
        specific_count = sum(_has_problem_specific_symbol(problem, shared) for problem in problems)
        if 3 * specific_count < len(problems):
            return False
    unique_count = sum(any(counts[axiom] == 1 for axiom in theory) for theory in theories)
    max_union_size = max(_SMALL_AXIOM_COUNT, 2 * max(map(len, theories)))
    return unique_count >= max(2, len(theories) / 3) or len(counts) > max_union_size


def _collect_axiom_fingerprints(problem: Problem) -> set[str]:
    nonground = (clause for clause in problem.axioms if clause.variable_count)
    return {compute_fingerprint(c).text for c in nonground if not is_equality_axiom(c)}


def _has_problem_specific_symbol(problem: Problem, shared: set[str]) -> bool:
    """Return whether a goal symbol occurs in non-ground axioms, but in none of `shared`."""
    nonground = [clause for clause in problem.axioms if clause.variable_count]
    common = _collect_symbols(c for c in nonground if compute_fingerprint(c).text in shared)
    return bool(_collect_symbols(problem.goals) & _collect_symbols(nonground) - common)


def _collect_symbols(clauses: Iterable[Clause]) -> set[Functor]:
    return set(list_functors(literal.atom for clause in clauses for literal in clause.literals))
