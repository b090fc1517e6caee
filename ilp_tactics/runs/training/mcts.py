"""A round of training for the tree search: search, learn a tactic, fit the models, validate."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ilp_tactics.files.inputs import Item, load_item_problem
from ilp_tactics.guidance.features import Row
from ilp_tactics.guidance.fitting import build_examples, fit_guide
from ilp_tactics.guidance.guide import Guide
from ilp_tactics.guidance.model_directory import ModelDirectory, PartScore, RoundRow
from ilp_tactics.limits import Budget, limit_time
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Trace
from ilp_tactics.runs.learn import learn_in_detail
from ilp_tactics.runs.prove import ProveJob
from ilp_tactics.runs.train import Settings
from ilp_tactics.runs.training.models import PARTS_BY_PROVER, Model, read_round, write_round
from ilp_tactics.runs.training.refutations import (
    MAX_ATTEMPTS_PER_PASS,
    ProofStore,
    collect_results,
    find_refutations,
    fit_preselection,
    make_budget,
)
from ilp_tactics.runs.training.validation import PartValidator
from ilp_tactics.search.matrix import Matrix
from ilp_tactics.search.mcts import TreeSearch, list_choices
from ilp_tactics.search.outcomes import Status
from ilp_tactics.search.portfolio import Portfolio
from ilp_tactics.search.strategy import SearchResult
from ilp_tactics.tactics.programs import Program

TREE_SEARCH_BUDGET = Budget(steps=500)
SCHEDULE_BUDGET = Budget(steps=20_000)
_MIN_PROBLEMS_FOR_HOLDOUT = 50
_MAX_VALIDATION_PROBLEMS = 60
_VALIDATION_E_STEPS = 40_000
_MAX_TREE_SEARCH_PROBLEMS = 200
_MAX_REMAINDER = 200
_PASSES_PER_ROUND = 3
_MIN_PASS_YIELD = 0.1
_TABLEAU_STEPS = 50_000
_MAX_PLAIN_PROOF_STEPS = 300


class MctsTrainer:
    """Holds out a tenth of the problems. With few problems, it validates on the training set."""

    def __init__(
        self, problems: list[Problem], settings: Settings, store: ModelDirectory, batch: Batch
    ) -> None:
        self.settings, self.store, self.batch = settings, store, batch
        count = len(problems) // 10 if len(problems) >= _MIN_PROBLEMS_FOR_HOLDOUT else 0
        count = min(count, _MAX_VALIDATION_PROBLEMS)
        held_out = set(random.Random(settings.seed).sample(range(len(problems)), count))
        self.problems = [p for index, p in enumerate(problems) if index not in held_out]
        self.validation = [problems[index] for index in sorted(held_out)] or problems
        self._has_holdout = bool(held_out)
        self._has_eprover = shutil.which("eprover") is not None
        self._refutations = ProofStore(store, "refutations")
        self._tableaux = ProofStore(store, "proofs")

    def run_round(self, number: int) -> RoundRow:
        model, seed = self._read_round(number - 1), self.settings.seed
        refutations = self._extend_refutations(number, model)
        indices = self._sample_problems(number, refutations)
        budget = self.settings.budget.or_else(TREE_SEARCH_BUDGET)
        job = _ExploreJob(budget, "mcts", model=model.select_parts("mcts"))
        results = self._collect(job, [self.problems[index] for index in indices], "tree search")
        explored = dict(zip(indices, results, strict=True))
        proofs = self._find_shortest_proofs(number, job.model, explored, refutations)
        model = Model(self._learn_tactic(proofs), paramodulation=model.paramodulation)
        model = replace(model, guide=self._fit_guide(model, budget, proofs, explored))
        validated = self._collect(replace(job, model=model), self.validation, "validating")
        solved = self._list_solved(proofs | refutations)
        write_round(self.store.get_round_directory(number), fit_preselection(model, solved, seed))
        return {
            "searched": sum(result.ok for result in results),
            "searched_of": len(results),
            "proofs": len(solved),
            "proofs_of": len(self.problems),
            "tactic_clauses": len(model.tactic or ()),
            "validation": sum(result.ok for result in validated),
            "validation_of": len(self.validation),
        }

    def finish_model(self, round_count: int, best: int) -> list[PartScore]:
        """Validate each part with each prover, if problems are held out, and write the final model.

        That has the tactic and guide of round `best`. The ranker and the lemmas are those of the
        last round, fitted again with the proofs that validation has found.
        """
        last = self._read_round(round_count)
        model = replace(self._read_round(best), ranker=last.ranker, lemmas=last.lemmas)
        scores = []
        if self._has_holdout:
            validator = PartValidator(model, self.validation, self.batch)
            scores = validator.score_parts(self._make_validation_budgets())
            proofs = self._tableaux.read_proofs(round_count)
            solved = self._list_solved(proofs | self._refutations.read_proofs(round_count))
            solved += [(self.validation[n], proof) for n, proof in sorted(validator.proofs.items())]
            model = fit_preselection(model, solved, self.settings.seed)
        shutil.rmtree(self.store.final_directory, ignore_errors=True)
        write_round(self.store.final_directory, model)
        return scores

    def _make_validation_budgets(self) -> dict[str, Budget]:
        provers = [prover for prover in PARTS_BY_PROVER if prover != "eprover" or self._has_eprover]
        defaults = {prover: make_budget(prover, _VALIDATION_E_STEPS) for prover in provers}
        defaults["mcts"] = TREE_SEARCH_BUDGET
        return {prover: self.settings.budget.or_else(budget) for prover, budget in defaults.items()}

    def _read_round(self, number: int) -> Model:
        """Round 0 has no files, and gives the empty model."""
        return read_round(self.store.get_round_directory(number), self.settings.paramodulation)

    def _collect(self, job: Job, problems: Sequence[Problem], stage: str) -> list[Result]:
        return collect_results(self.batch, job, problems, stage)

    def _list_solved(self, proofs: dict[int, Trace]) -> list[tuple[Problem, Trace]]:
        return [(self.problems[index], proofs[index]) for index in sorted(proofs)]

    def _extend_refutations(self, number: int, model: Model) -> dict[int, Trace]:
        """Return the proofs so far. Each pass uses the lemmas and ranker of those before it."""
        known = self._refutations.read_proofs(number - 1)
        model = model.keep_parts(("ranker", "lemmas"))
        for index in range(_PASSES_PER_ROUND):
            if index:
                model = fit_preselection(model, self._list_solved(known), self.settings.seed)
            found = self._run_pass((number - 1) * _PASSES_PER_ROUND + index, known, model)
            for problem_index, trace in found.items():
                self._refutations.write_proof(number, problem_index, trace)
            attempt_count = min(len(self.problems) - len(known), MAX_ATTEMPTS_PER_PASS)
            known |= found
            if len(found) <= _MIN_PASS_YIELD * attempt_count or len(known) == len(self.problems):
                break
        return known

    def _run_pass(self, index: int, known: dict[int, Trace], model: Model) -> dict[int, Trace]:
        """Return the new proofs of pass `index`. With E, the portfolio tries a small remainder."""
        found: dict[int, Trace] = {}
        for prover in ("eprover", "auto") if self._has_eprover else ("auto",):
            job = ProveJob(self.settings.budget, prover, model=model)
            found |= find_refutations(
                self.problems, known | found, index, job, self.settings.seed, self.batch
            )
            if len(self.problems) - len(known | found) > _MAX_REMAINDER:
                break
        return found

    def _sample_problems(self, number: int, refutations: dict[int, Trace]) -> list[int]:
        """Return the indices of the problems for the tree search, preferring provable ones."""
        generator = random.Random(f"{self.settings.seed} {number}")
        order = generator.sample(range(len(self.problems)), len(self.problems))
        order.sort(key=lambda index: index not in refutations)
        return sorted(order[:_MAX_TREE_SEARCH_PROBLEMS])

    def _find_shortest_proofs(
        self, number: int, model: Model, explored: dict[int, Result], refutations: dict[int, Trace]
    ) -> dict[int, Trace]:
        """Return the shortest proof of each problem so far, for the tactic and the guide.

        A schedule tries the rest of `explored`: on the axioms of a refutation where there is one.
        """
        proofs = self._tableaux.read_proofs(number - 1)
        found = {index: result.trace for index, result in explored.items() if result.trace}
        has_program = model.tactic is not None and not model.tactic.tactics
        unproved = {
            index: _restrict_axioms(self.problems[index], refutations.get(index))
            for index in explored.keys() - proofs.keys() - found.keys()
            if index in refutations or has_program
        }
        job = _ScheduleJob(self.settings.budget.or_else(SCHEDULE_BUDGET), "mcts", model=model)
        results = self._collect(job, list(unproved.values()), "finding tableaux")
        found |= {n: x.trace for n, x in zip(unproved, results, strict=True) if x.trace}
        for index, trace in found.items():
            if index not in proofs or _rank_proof(trace) < _rank_proof(proofs[index]):
                proofs[index] = trace
                self._tableaux.write_proof(number, index, trace)
        return dict(sorted(proofs.items()))

    def _learn_tactic(self, proofs: dict[int, Trace]) -> Program | None:
        if not proofs:
            return None
        # The unused axioms of a problem are negative examples.
        traces = [replace(t, unused=p.goals + p.axioms) for p, t in self._list_solved(proofs)]
        return learn_in_detail(traces, None, "auto", ProveJob(), self.batch).program or None

    def _fit_guide(
        self, model: Model, budget: Budget, proofs: dict[int, Trace], explored: dict[int, Result]
    ) -> Guide | None:
        dead_ends = {index: result.data for index, result in explored.items() if result.data}
        items = [
            _TrainingExample(
                p.name, p.axioms, p.goals, proof=proofs.get(n), dead_ends=dead_ends.get(n, [])
            )
            for n, p in enumerate(self.problems)
            if n in proofs or n in dead_ends
        ]
        results = self._collect(
            _ExamplesJob(budget, "mcts", model=model), items, "rewriting proofs"
        )
        return fit_guide([e for result in results for e in result.data or ()], self.settings.seed)


class _ExploreJob(ProveJob):
    """The data of a failed search is the features of the states that it selected."""

    def run(self, item: Item) -> Result:
        with limit_time(self.budget.seconds):
            matrix = self.build_matrix(load_item_problem(item))
            outcome, rows = TreeSearch(self.model.guide).explore(matrix, self.budget.steps)
        return replace(_make_result(matrix, outcome), data=rows or None)


class _ScheduleJob(ProveJob):
    """Saturation takes no tactic, so it does not run once there is one."""

    def run(self, item: Item) -> Result:
        with limit_time(self.budget.seconds):
            matrix = self.build_matrix(load_item_problem(item))
            prover = "connection" if self.model.tactic else "auto"
            outcome = Portfolio(prover, equational_first=False).search(matrix, self.budget.steps)
            if outcome.trace and outcome.trace.lemmas:
                outcome = replace(outcome, trace=_find_tableau(matrix, outcome.trace))
        return _make_result(matrix, outcome)


def _find_tableau(matrix: Matrix, trace: Trace) -> Trace:
    """The guide learns from single tableaux: search for one among the axioms that `trace` uses."""
    reduced = Matrix(_restrict_axioms(matrix.problem, trace), matrix.paramodulation)
    return Portfolio("connection").search(reduced, _TABLEAU_STEPS).trace or trace


def _restrict_axioms(problem: Problem, trace: Trace | None) -> Problem:
    """Return `problem` with only the axioms that `trace` uses; with all if it is None."""
    used = set(trace.clauses if trace else problem.axioms)
    return Problem(problem.name, tuple(x for x in problem.axioms if x in used), problem.goals)


def _rank_proof(trace: Trace) -> tuple[bool, int]:
    return bool(trace.lemmas), trace.step_count


@dataclass(frozen=True, kw_only=True)
class _TrainingExample(Problem):
    proof: Trace | None
    dead_ends: list[Row]


class _ExamplesJob(ProveJob):
    """Extracts examples from a proof with tactic calls, and from the plain proof too."""

    def run(self, item: Item) -> Result:
        assert isinstance(item, _TrainingExample)
        examples = [build_examples([], item.dead_ends)]
        if item.proof:
            matrices = [self.build_matrix(item)]
            if matrices[0].actives and len(item.proof.steps) <= _MAX_PLAIN_PROOF_STEPS:
                matrices.append(Matrix(item, self.model.paramodulation))
            choice_lists = (
                list_choices(matrix, item.proof, self.budget.steps) for matrix in matrices
            )
            examples += [build_examples(choice_list, []) for choice_list in choice_lists]
        return Result(item.name, Status.VALID, data=examples)


def _make_result(matrix: Matrix, outcome: SearchResult) -> Result:
    trace = outcome.trace and verify_proof(outcome.trace).trace
    return Result(matrix.problem.name, outcome.status, steps=outcome.steps, trace=trace)
