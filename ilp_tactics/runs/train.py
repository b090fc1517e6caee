"""`train`: rounds of search and learning, recorded so that an interrupted run resumes."""

import hashlib
import io
import shutil
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import msgspec

from ilp_tactics.errors import UsageError
from ilp_tactics.extras import import_extra
from ilp_tactics.files.inputs import Inputs, Item, list_items, load_item_problem
from ilp_tactics.files.outputs import require_writable, write_atomically
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.formats.versions import MODEL_VERSION
from ilp_tactics.guidance.model_directory import Manifest, ModelDirectory, RoundRow
from ilp_tactics.limits import Budget
from ilp_tactics.logic.problems import Problem
from ilp_tactics.parallel.batch import Batch, WorkerOptions
from ilp_tactics.parallel.jobs import Job
from ilp_tactics.parallel.results import Result
from ilp_tactics.search.outcomes import Status
lazy from ilp_tactics.runs.training.equational import EquationalTrainer
lazy from ilp_tactics.runs.training.mcts import MctsTrainer

DEFAULT_ROUNDS = 3
_PROVERS = ("mcts", "equational")


@dataclass(frozen=True)
class Settings:
    """The settings that a round depends on, besides the problems and the earlier rounds."""

    prover: str = "mcts"
    budget: Budget = Budget()
    seed: int = 0
    paramodulation: bool = False
    advisor: str | None = None

    def __post_init__(self) -> None:
        if self.prover not in _PROVERS:
            raise UsageError(f"the prover is one of {', '.join(_PROVERS)}, not {self.prover!r}")
        if self.advisor is not None and (self.prover, self.advisor) != ("equational", "xgboost"):
            raise UsageError("the one advisor to train is xgboost, for the equational prover")
        if not 0 <= self.seed < 2**31:
            raise UsageError(f"the seed is a number from 0 to {2**31 - 1}, not {self.seed}")


def train(
    problems: Inputs,
    output: StrPath,
    *,
    prover: str = "mcts",
    rounds: int = DEFAULT_ROUNDS,
    seed: int = 0,
    paramodulation: bool = False,
    advisor: str | None = None,
    time_limit: float | None = None,
    step_limit: int | None = None,
    **workers: Unpack[WorkerOptions],
) -> list[RoundRow]:
    """Train into the directory `output`, and return a row for each round. Bad inputs warn."""
    settings = Settings(prover, Budget(time_limit, step_limit), seed, paramodulation, advisor)
    batch = Batch(**workers)
    require_writable(output, is_directory=True)
    loaded_problems, errors = read_training_problems(list_items(problems, [output]), batch)
    for error in errors:
        warnings.warn(f"skipped {error.message}", stacklevel=2)
    return list(iter_training_rounds(loaded_problems, output, rounds, settings, batch))


def read_training_problems(
    items: Sequence[Item], batch: Batch
) -> tuple[list[Problem], list[Result]]:
    """Return the problems in `items`, and the error result of each other item."""
    results = replace(batch, retry_lost=True).collect(_ReadJob(), items, "reading")
    errors = [result for result in results if result.data is None]
    if len(errors) == len(results):
        causes = [error.message for error in errors[:10] if error.message]
        raise UsageError("\n".join([*causes, "there is no problem to train on"]))
    return [result.data for result in results if result.data is not None], errors


def iter_training_rounds(
    problems: list[Problem], output: StrPath, rounds: int, settings: Settings, batch: Batch
) -> Iterator[RoundRow]:
    """Yield the rows of an earlier run, then the row of each new round as it ends.

    After the last row, validate the parts of the model.
    """
    if rounds < 1:
        raise UsageError(f"the number of rounds must be at least 1, not {rounds}")
    for module in ("xgboost", "matplotlib"):
        import_extra(module, "train")
    store = ModelDirectory(output)
    manifest = _load_or_create_manifest(store, problems, settings)
    yield from manifest.rounds
    trainer_type = EquationalTrainer if settings.prover == "equational" else MctsTrainer
    trainer = trainer_type(problems, settings, store, replace(batch, retry_lost=True))
    for number in range(len(manifest.rounds) + 1, rounds + 1):
        started = time.monotonic()
        shutil.rmtree(store.get_round_directory(number), ignore_errors=True)
        store.get_round_directory(number).mkdir()
        # A round reads the files of the earlier ones, and writes its own.
        row: RoundRow = {"round": number, **trainer.run_round(number)}
        manifest.rounds.append(row | {"seconds": round(time.monotonic() - started, 1)})
        manifest.best = int(max(reversed(manifest.rounds), key=lambda r: r["validation"])["round"])
        write_atomically(store.path / "curve.png", _plot_learning_curve(manifest.rounds))
        manifest.version, manifest.parts = MODEL_VERSION, None
        store.write_manifest(manifest)
        yield manifest.rounds[-1]
    if manifest.parts is None and isinstance(trainer, MctsTrainer):
        manifest.parts = trainer.finish_model(len(manifest.rounds), manifest.best)
        manifest.version = MODEL_VERSION
        store.write_manifest(manifest)


def _load_or_create_manifest(
    store: ModelDirectory, problems: list[Problem], settings: Settings
) -> Manifest:
    digest = hashlib.blake2b(digest_size=8)
    for problem in problems:
        clauses = (clause.format() for clause in problem.goals + problem.axioms)
        digest.update("\n".join([*clauses, ""]).encode(errors="replace"))
    expected = Manifest(
        format="ilp-tactics-model",
        version=MODEL_VERSION,
        prover=settings.prover,
        inputs=digest.hexdigest(),
        settings={
            "time_limit": settings.budget.seconds,
            "step_limit": settings.budget.steps,
            "seed": settings.seed,
            "paramodulation": settings.paramodulation,
            **({"advisor": True} if settings.advisor else {}),
        },
    )
    if not store.manifest_path.exists():
        if store.path.is_dir() and any(store.path.glob("[!.]*")):
            raise UsageError(f"{store.path} holds other files than a model; name a new directory")
        store.write_manifest(expected)
    stored = store.read_manifest()
    initial = msgspec.structs.replace(stored, version=MODEL_VERSION, rounds=[], best=0, parts=None)
    if initial != expected:
        cause = "holds a model of other problems or settings"
        raise UsageError(f"{store.path} {cause}; name a new directory")
    return stored


def _plot_learning_curve(rows: list[RoundRow]) -> bytes:
    figure = import_extra("matplotlib.figure", "train").Figure(figsize=(6, 4), layout="tight")
    axes = figure.subplots()
    numbers = [row["round"] for row in rows]
    for name in rows[0]:
        if (total := f"{name}_of") in rows[0]:
            percentages = [100 * row[name] / max(row[total], 1) for row in rows]
            axes.plot(numbers, percentages, marker="o", label=name, clip_on=False)
    axes.set(xlabel="round", ylabel="% of problems proved", xticks=numbers, ylim=(0, 100))
    axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


@dataclass(frozen=True)
class _ReadJob(Job):
    def run(self, item: Item) -> Result:
        problem = load_item_problem(item)
        return Result(problem.name, Status.VALID, data=problem)
