"""Goals with known distances: training data for advisors, from proofs and from random walks.

A known distance is the length of some proof, so the true one may be smaller.
"""

import random
from collections.abc import Iterator, Sequence

from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import Term, iter_subterms, list_variables, substitute_term
from ilp_tactics.proofs.replay import iter_selected_goals
from ilp_tactics.proofs.traces import Rewrite, Trace
from ilp_tactics.search.equational.advised import DISTANCE_BOUND
from ilp_tactics.search.equational.advisors import Goal
from ilp_tactics.search.equational.paramodulants import Paramodulants
from ilp_tactics.search.equational.theories import Task, build_task, get_sides

type DistanceExample = tuple[Goal, int]

_MAX_WALK_LENGTH = 6
_MAX_GOAL_SIZE = 200


def list_proof_examples(trace: Trace) -> list[DistanceExample]:
    """Each goal of a chain of rewrites, with the number of rewrites after it."""
    rewrites = trace.steps[1:-1]
    if trace.lemmas or not all(isinstance(step, Rewrite) for step in rewrites):
        return []
    goals = (Goal(*goal.atom.args) for goal, _ in iter_selected_goals(trace))
    return [(goal, len(rewrites) - done) for done, goal in enumerate(goals)]


def iter_detour_examples(
    problem: Problem, on_proof: Sequence[DistanceExample], count: int, rng: random.Random
) -> Iterator[DistanceExample]:
    """For each goal of a proof, `count` paramodulants off the proof, which are one step farther.

    Half are among the smallest, since those are the ones that an advisor tends to underestimate.
    """
    task = build_task(problem)
    known = {goal for goal, _ in on_proof}
    for goal, distance in on_proof:
        if 0 < distance <= DISTANCE_BOUND and _is_small(goal):
            options = Paramodulants(task, goal)
            for number in range(count if options else 0):
                index_limit = len(options) if number % 2 else min(len(options), 20)
                if (detour := options.build_goal(rng.randrange(index_limit))) not in known:
                    yield detour, distance + 1


def list_walk_examples(problem: Problem, count: int, rng: random.Random) -> list[DistanceExample]:
    """Synthetic goals: a side of the problem's goal, and a term of a random walk from there."""
    task = build_task(problem)
    sides = (side for goal in task.goals for side in get_sides(goal.clause))
    starts = [side for side in sides if not list_variables([side]) and _is_small(Goal(side, side))]
    examples: list[DistanceExample] = []
    for _ in range(count if starts else 0):
        start = rng.choice(starts)
        examples += [
            (Goal(start, term), n) for n, term in enumerate(_iter_random_walk(task, start, rng), 1)
        ]
        if len(examples) >= count:
            break
    return examples


def _iter_random_walk(task: Task, start: Term, rng: random.Random) -> Iterator[Term]:
    """Draw an equation first and then a position, so that those matching everywhere are rare."""
    seen, term, parts = {start}, start, list(iter_subterms([start]))
    for _ in range(rng.randint(1, _MAX_WALK_LENGTH)):
        options = Paramodulants(task, Goal(term, 0))
        if not options:
            return
        rules: dict[int, list[int]] = {}
        for index, rule in enumerate(options.rules):
            rules.setdefault(rule, []).append(index)
        rewritten = options.build_goal(rng.choice(rng.choice(list(rules.values())))).left
        term = substitute_term(
            rewritten, {v: rng.choice(parts) for v in list_variables([rewritten])}
        )
        if term in seen or not _is_small(Goal(start, term)):
            return
        seen.add(term)
        yield term


def _is_small(goal: Goal) -> bool:
    return sum(side.size for side in goal if not isinstance(side, int)) <= _MAX_GOAL_SIZE
