"""What the training problems and their proofs show of a theory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, product

from ilp_tactics.logic.clauses import Clause, Key, Literal, Role, Rule, collect_symbols
from ilp_tactics.logic.equality import SYMMETRY
from ilp_tactics.logic.fingerprints import compute_fingerprint
from ilp_tactics.logic.many_sorted.sorts import Signature, merge_signatures
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Functor, list_functors
from ilp_tactics.proofs.traces import DerivedClause, Extension, Rewrite, Step, Trace
from ilp_tactics.tactics.derivations import list_children

_MAX_PROBLEMS_WITH_UNIQUE_AXIOMS = 4
_MAX_EXTENDING_PROBLEMS = 2
_MAX_FLIPS = 32


@dataclass(frozen=True)
class TrainingData:
    """`axioms` make the theory, and `facts` are the ground units that single problems add.

    `variants` are the axioms in every form in which a problem states them. `uses` counts
    contrapositives in the proofs. `directions` has, for each proof, how often it used each
    equation from left to right, as seen from the left side of its goal.
    """

    axioms: tuple[Clause, ...]
    variants: tuple[Clause, ...]
    facts: tuple[Literal, ...]
    goals: tuple[Literal, ...]
    signature: Signature | None = None
    uses: Counter[Rule] = field(default_factory=Counter)
    directions: tuple[Counter[Rule], ...] = ()

    def make_theory(self, axioms: Iterable[Clause]) -> Problem:
        """A problem with `axioms`, the declarations of the training problems, and no goal."""
        return Problem("the training theory", tuple(axioms), (), signature=self.signature)

    @cached_property
    def entries(self) -> list[Key]:
        """The kinds of goal that a program must accept."""
        return list(dict.fromkeys(goal.key for goal in self.goals))

    @cached_property
    def symbols(self) -> list[Functor]:
        """The function symbols that a goal may contain, without the Skolem symbols."""
        in_goals = list_functors(*goal.atom.args for goal in self.goals)
        in_axioms = list_functors(*x.atom.args for clause in self.axioms for x in clause.literals)
        return [x for x in dict.fromkeys(in_goals + in_axioms) if x[0][0] != "$"]

    def add_proofs(self, traces: Iterable[Trace]) -> TrainingData:
        uses, directions = Counter(self.uses), list(self.directions)
        for trace in traces:
            derived = [entry for entry in trace.entries if isinstance(entry, DerivedClause)]
            steps = Counter(*entry.steps for entry in derived)
            for step, count in steps.items():
                if isinstance(step, Extension | Rewrite):
                    uses[step.clause.get_contrapositive(step.literal)] += count
            directions.append(_count_rewrite_directions(trace.steps))
        return replace(self, uses=uses, directions=tuple(directions))


def collect_training_data(problems: Sequence[Problem], partial: Sequence[Problem]) -> TrainingData:
    """`partial` are the problems of proofs that list only the axioms they used."""
    counts = Counter(*set(map(make_clause_key, problem.axioms)) for problem in problems)
    stated = dict.fromkeys(*problem.axioms for problem in (*problems, *partial))
    shared_symbols = collect_symbols(x for x in stated if counts[make_clause_key(x)] != 1)
    extending_count = sum(
        any(x.variable_count and counts[make_clause_key(x)] == 1 for x in problem.axioms)
        for problem in problems
    )

    def is_hypothesis(clause: Clause) -> bool:
        """Whether `clause` belongs to single problems, and so to no program."""
        count = counts[make_clause_key(clause)]
        if not clause.variable_count:
            return 0 < count <= len(problems) / 2
        if count != 1 or len(problems) == 1:
            return False
        symbols = list_functors(*literal.atom.args for literal in clause.literals)
        has_own_constant = any(not arity and name not in shared_symbols for name, arity in symbols)
        # Where few problems have axioms of their own, those for a new symbol extend the theory.
        has_own_symbol = not collect_symbols([clause]) <= shared_symbols
        if has_own_symbol and extending_count <= _MAX_EXTENDING_PROBLEMS:
            return has_own_constant
        return has_own_constant or len(problems) > _MAX_PROBLEMS_WITH_UNIQUE_AXIOMS

    goals: list[Literal] = []
    hypotheses = dict.fromkeys(filter(is_hypothesis, stated))
    variants = tuple(clause for clause in stated if clause not in hypotheses)
    assumed: list[Clause] = []
    for problem in (*problems, *partial):
        goals += problem.goals[-1].get_body(None) if problem.goals else ()
        assumed += problem.goals[:-1]
    assumed += [clause for clause in hypotheses if not clause.variable_count]
    facts = dict.fromkeys(clause.literals[0] for clause in assumed if len(clause.literals) == 1)
    axioms: dict[object, Clause] = {}
    for clause in variants:
        axioms.setdefault(make_clause_key(clause), clause)
    signature = merge_signatures(problem.signature for problem in problems if problem.signature)
    return TrainingData(tuple(axioms.values()), variants, tuple(facts), tuple(goals), signature)


@lru_cache(maxsize=16384)
def make_clause_key(clause: Clause) -> object:
    """A key that is the same for any order of the literals and of the sides of equations."""
    choices = [(x, x.flip()) if x.is_equality else (x,) for x in clause.literals]
    variants = islice(product(*choices), _MAX_FLIPS)
    return min(compute_fingerprint(Clause(literals)).text for literals in variants)


def _count_rewrite_directions(steps: Sequence[Step]) -> Counter[Rule]:
    """Symmetry reverses the direction of its subproof, and so does rewriting the right side."""
    counts: Counter[Rule] = Counter()
    is_reversed = [False] * len(steps)
    for index, (step, children) in enumerate(zip(steps, list_children(steps), strict=True)):
        if not isinstance(step, Extension | Rewrite):
            continue
        head = step.clause.literals[step.literal]
        is_symmetry = step.clause.role is Role.EQUALITY and step.clause.name == SYMMETRY.name
        for child in children:
            is_reversed[child] = is_reversed[index] != is_symmetry
        if step.clause.role is Role.AXIOM and head.positive and head.is_equality:
            backward = is_reversed[index]
            if isinstance(step, Rewrite):
                backward ^= step.backward ^ (step.position[0] == 1)
            counts[Rule(head.flip() if backward else head)] += 1
    return counts
