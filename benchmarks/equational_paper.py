"""The table of "Learning to Advise an Equational Prover", with our proofs as training data.

    python benchmarks/equational_paper.py DATA [xgboost] [rote] [constant]

DATA holds the directory `aim`. A failing search takes seconds, so some rows use every n-th problem.
"""

import math
import sys
import time
from pathlib import Path

from ilp_tactics import read_problems
from ilp_tactics.limits import Budget
from ilp_tactics.parallel.batch import Batch
from ilp_tactics.runs.cross_validation import (
    TRAINING_BUDGET,
    learn_rote,
    learn_xgboost,
    make_guided_job,
    remove_solved,
    solve_problems,
)
from ilp_tactics.runs.training.folds import split_into_folds
from ilp_tactics.search.equational.advised import ABSTRACT_TIME, DISTANCE_BOUND
from ilp_tactics.search.equational.advisors import ConstantAdvisor

CONSTANT_STRIDE = 30
XGBOOST_STRIDE = 60


def count_proved(problems, advisor, abstract_time=ABSTRACT_TIME):
    job = make_guided_job(Budget(60, abstract_time), advisor)
    return sum(job.run_guarded(problem).ok for problem in problems)


def print_count(name, count, total):
    seconds = time.process_time()
    print(f"{name}: {count} of {total} ({count / total:.1%})  [{seconds:.0f} s]", flush=True)


def measure_rote(problems, solved, folds):
    print_count("rote", count_proved(problems, learn_rote(solved)), len(problems))
    count = sum(count_proved(fold, learn_rote(remove_solved(solved, fold))) for fold in folds)
    print_count("rote, cross-validated", count, len(problems))


def measure_constant(problems, solved, folds):
    sample = problems[::CONSTANT_STRIDE]
    for distance in range(9, 0, -1):
        print_count(
            f"constant {distance}", count_proved(sample, ConstantAdvisor(distance)), len(sample)
        )


def measure_xgboost(problems, solved, folds):
    sample = set(problems[::XGBOOST_STRIDE])
    errors, first_choice, in_full = [], 0, 0
    for number, fold in enumerate(folds, 1):
        training = remove_solved(solved, fold)
        advisor = learn_xgboost(training)
        seen = {id(each) for each in training}
        examples = [x for each in solved if id(each) not in seen for x in each.on_proof]
        goals, known = zip(*(x for x in examples if x[1] <= DISTANCE_BOUND), strict=True)
        errors += [a - b for a, b in zip(advisor.distances(goals), known, strict=True)]
        first_choice += count_proved(fold, advisor, abstract_time=2)
        in_full += count_proved([problem for problem in fold if problem in sample], advisor)
        done = [problem for tested in folds[:number] for problem in tested]
        print(
            f"After fold {number}: RMSE {math.sqrt(sum(e * e for e in errors) / len(errors)):.3f}"
        )
        print_count("  accuracy", sum(abs(error) < 0.5 for error in errors), len(errors))
        print_count("  proved in abstract time 2", first_choice, len(done))
        print_count(
            "  proved in abstract time 100", in_full, max(1, len(sample.intersection(done)))
        )


def main(data, *parts):
    problems = read_problems(Path(data) / "aim")
    solved = solve_problems(problems, make_guided_job(TRAINING_BUDGET, None), Batch(jobs=1))
    print_count("training proofs", len(solved), len(problems))
    long = sum(len(each.trace.steps) - 2 > DISTANCE_BOUND for each in solved)
    print_count("of these, longer than the distance bound", long, len(solved))
    folds = [[problems[index] for index in fold] for fold in split_into_folds(problems)]
    for part in (measure_xgboost, measure_rote, measure_constant):
        if not parts or part.__name__.removeprefix("measure_") in parts:
            part(problems, solved, folds)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
