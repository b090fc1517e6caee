"""`train --prover equational`: each round proves with the last model, and learns the next."""

import shutil
from dataclasses import dataclass

from ilp_tactics.guidance.model_directory import ModelDirectory, RoundRow
from ilp_tactics.guidance.round_files import XGBOOST_FILE, write_xgboost_advisor
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.runs.cross_validation import (
    TRAINING_BUDGET,
    learn_model,
    learn_xgboost,
    make_guided_job,
    remove_solved,
    solve_problems,
)
from ilp_tactics.runs.train import Settings
from ilp_tactics.runs.training.folds import split_into_folds
from ilp_tactics.runs.training.models import load_model, save_model


@dataclass
class EquationalTrainer:
    problems: list[Problem]
    settings: Settings
    store: ModelDirectory
    batch: Batch

    def run_round(self, number: int) -> RoundRow:
        budget = self.settings.budget.or_else(TRAINING_BUDGET)
        get_directory = self.store.get_round_directory
        previous = load_model(get_directory(number - 1)) if number > 1 else None
        solved = solve_problems(self.problems, make_guided_job(budget, previous), self.batch)
        model = learn_model(solved)
        save_model(get_directory(number), model, [*each.on_proof for each in solved])
        # The advisor is trained once: it takes minutes, and later rounds add few proofs.
        if self.settings.advisor and number == 1:
            write_xgboost_advisor(get_directory(1), learn_xgboost(solved))
        elif self.settings.advisor:
            shutil.copy(get_directory(1) / XGBOOST_FILE, get_directory(number))
        # The metrics come from a second model, trained without the validation fold.
        folds = split_into_folds(self.problems, seed=self.settings.seed)
        fold = [self.problems[index] for index in folds[-1]]
        validation_model = learn_model(remove_solved(solved, fold))
        results = self.batch.collect(make_guided_job(budget, validation_model), fold, "validating")
        untrained = self.batch.collect(make_guided_job(budget, None), fold, "validating")
        return {
            "training": len(solved),
            "training_of": len(self.problems),
            "validation": sum(result.ok for result in results),
            "validation_of": len(fold),
            "validation_steps": sum(result.steps for result in results),
            "untrained_steps": sum(result.steps for result in untrained),
            "macros": len(model.macros),
        }
