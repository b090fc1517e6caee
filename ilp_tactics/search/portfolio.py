"""The schedule of each prover: the strategies for a problem, and their shares of the budget."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ilp_tactics.engine import prolog
from ilp_tactics.guidance.lemmas import LemmaLibrary
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import list_functors
from ilp_tactics.search.case_splitting import CaseSplitting
from ilp_tactics.search.connection import COMPLETE_SEARCH, Deepening
from ilp_tactics.search.eprover import EProver
from ilp_tactics.search.equational.models import EquationalModel
from ilp_tactics.search.equational.portfolio import EquationalPortfolio, is_purely_equational
from ilp_tactics.search.equational.theories import is_unit_equality, list_equational_goals
from ilp_tactics.search.learned_stages import iter_learned_stages
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.mcts import TreeGuide, TreeSearch
from ilp_tactics.search.saturation import Saturation
from ilp_tactics.search.scheduler import Stage, run_schedule
from ilp_tactics.search.strategy import SearchResult
lazy from ilp_tactics.search.induction.strategy import Induction

_MAX_EQUATIONAL_ARITY = 256  # the equational search compiles code quadratic in each arity
_BY_WEIGHT = Saturation("maximal", "kbo", ("weight",) * 9 + ("age",), conjecture_weight=5)
_CONNECTION_STAGES = (
    Stage(Deepening("restricted"), 0.2, 20_000),
    Stage(Deepening("limited", from_conjecture=False), 0.3),
    Stage(Deepening("restricted"), 0.3),
    Stage(Deepening("limited"), 0.4),
    Stage(Deepening("restricted", from_conjecture=False), 0.3),
)
_AUTO_STAGES = (
    Stage(Deepening("restricted"), 0.1, 10_000),
    Stage(COMPLETE_SEARCH, 0.05, 5_000),
    Stage(
        Saturation("maximal", "kbo", relevant_clauses=100, eliminate_variables=False), 0.15, 1_500
    ),
    Stage(Saturation("largest", "kbo", relevant_clauses=100), 0.15, 1_500),
    Stage(Saturation("maximal", "lpo", relevant_clauses=100), 0.15, 1_000),
    Stage(CaseSplitting(Saturation("maximal", "kbo", zero_weight_unary=True)), 0.5, 100_000),
    Stage(replace(_BY_WEIGHT, cost_scale=15), 0.35),
    Stage(Saturation("specific", "kbo", relevant_clauses=400, cost_scale=30), 0.35),
    Stage(Saturation("maximal", "lpo", relevant_clauses=200, cost_scale=30), 0.4),
    Stage(Saturation("largest", "kbo", ("weight", "conjecture", "age"), conjecture_weight=20), 0.5),
    Stage(Deepening("restricted"), 0.5),
)


@dataclass(frozen=True)
class Portfolio:
    """The strategy of a `prover`: `auto`, `connection`, `mcts`, `equational` or `eprover`."""

    prover: str = "auto"
    guide: TreeGuide | None = None
    equational_model: EquationalModel | None = None
    lemmas: LemmaLibrary | None = None
    equational_first: bool = True

    def load_modules(self) -> None:
        """Load the Prolog code now, so that it does not count against a problem's time limit."""
        prolog.start_engine("connection/iterative_deepening")
        if self.prover == "mcts" or self.guide:
            prolog.start_engine("connection/mcts")
        if self.prover in ("auto", "equational"):
            EquationalPortfolio().load_modules()

    def search(self, matrix: Matrix, step_limit: int | None) -> SearchResult:
        return run_schedule(matrix, self.iter_stages(matrix), step_limit)

    def iter_stages(self, matrix: Matrix) -> Iterator[Stage]:
        equational = EquationalPortfolio(self.equational_model)
        if self.prover == "mcts":
            yield Stage(TreeSearch(self.guide))
        elif self.prover == "eprover":
            yield from iter_learned_stages(self.prover, matrix, self.lemmas)
            yield Stage(EProver())
        elif self.prover == "equational":
            yield Stage(equational)
        elif self.prover == "connection":
            yield from _iter_general_stages(matrix, _CONNECTION_STAGES)
        else:
            yield from iter_learned_stages(self.prover, matrix, self.lemmas)
            stage = self.equational_first and _make_equational_stage(matrix.problem, equational)
            first = [stage] if stage else []
            if matrix.problem.has_datatypes:
                first = [Stage(Induction(), 0.3, 10_000), Stage(Induction(), 0.9), *first]
            elif first:
                yield first.pop()
            guided = [Stage(TreeSearch(self.guide), 0.8)] if self.guide else []
            yield from _iter_general_stages(matrix, [*first, *_AUTO_STAGES, *guided])


def _make_equational_stage(problem: Problem, strategy: EquationalPortfolio) -> Stage | None:
    """The share of the equational prover grows with the fraction of clauses that it can use."""
    clauses = problem.goals + problem.axioms
    equations = [clause for clause in clauses if is_unit_equality(clause, True)]
    goals = list_equational_goals(problem)
    if not (equations and goals) or (problem.goals and goals[0] not in problem.goals):
        return None
    atoms = [clause.literals[0].atom for clause in (*equations, *goals)]
    if any(arity > _MAX_EQUATIONAL_ARITY for _, arity in list_functors(atoms)):
        return None
    if is_purely_equational(problem):
        return Stage(strategy)
    return Stage(strategy, 0.7) if 2 * len(atoms) >= len(clauses) else Stage(strategy, 0.1, 3000)


def _iter_general_stages(matrix: Matrix, stages: Sequence[Stage]) -> Iterator[Stage]:
    """The short `stages`, then the long ones, then the complete connection search.

    A tactic has stages of its own, so that the others find what they would without it. They grow
    only while its calls run out of budget. A library, whose calls are short, gets one short stage.
    """
    matrix.load()
    tactic, needs_more = Deepening("full", with_tactic=True), False
    if matrix.actives:
        yield Stage(tactic, 0.1, 10_000)
        if needs_more := _has_out_of_budget_calls():
            yield Stage(tactic, 0.3, 1_000_000)
            needs_more = _has_out_of_budget_calls()
    yield from (stage for stage in stages if stage.max_steps < math.inf)
    if not all(active.origins for active in matrix.actives):
        yield Stage(tactic, 0.5 if needs_more else 0.1)
    if matrix.paramodulation:
        yield Stage(Deepening("limited", equality_axioms=False), 0.4)
    yield from (stage for stage in stages if stage.max_steps == math.inf)
    yield Stage(COMPLETE_SEARCH)


def _has_out_of_budget_calls() -> bool:
    reply = prolog.run_search("connection/tactic_step", "out_of_budget_calls", steps=None)
    return bool(reply.data)
