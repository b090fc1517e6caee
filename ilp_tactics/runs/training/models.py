"""A trained model as the provers use it, built from the files of the model store."""

import hashlib
import math
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ilp_tactics.errors import InputError, UsageError
from ilp_tactics.files.inputs import read_program
from ilp_tactics.files.outputs import write_atomically
from ilp_tactics.formats.prolog.program_writer import format_program
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.guidance import round_files
from ilp_tactics.guidance.guide import Guide
from ilp_tactics.guidance.lemmas import LemmaLibrary
from ilp_tactics.guidance.model_directory import ModelDirectory
from ilp_tactics.guidance.premises import Ranker
from ilp_tactics.guidance.round_files import GUIDE_FILES, TACTIC_FILE
from ilp_tactics.logic.clauses import Clause, make_equation
from ilp_tactics.search.equational.advisors import Advisor, ConstantAdvisor, Goal, RoteAdvisor
from ilp_tactics.search.equational.models import EquationalModel
from ilp_tactics.search.equational.theories import Equation, Theory
from ilp_tactics.tactics.programs import Program

PARTS_BY_PROVER = {
    "auto": ("ranker", "lemmas", "tactic", "guide"),
    "connection": ("tactic",),
    "mcts": ("guide", "tactic"),
    "eprover": ("ranker", "lemmas"),
}
"""The parts of a model that each prover can use, in the order in which they are validated."""


@dataclass(frozen=True, repr=False)
class Model:
    """`paramodulation` says whether rewrites were among the actions that it was trained on.

    `excluded` has a prover and a part for each part that did not help that prover in validation.
    """

    tactic: Program | None = None
    guide: Guide | None = None
    paramodulation: bool = False
    equational: EquationalModel | None = None
    ranker: Ranker | None = None
    lemmas: LemmaLibrary | None = None
    excluded: tuple[tuple[str, str], ...] = ()

    def keep_parts(self, parts: Collection[str]) -> Model:
        """Return the model with only `parts` of the tactic, guide, ranker and lemmas."""
        removed: dict[str, Any] = {x: None for x in PARTS_BY_PROVER["auto"] if x not in parts}
        return replace(self, **removed)

    def select_parts(self, prover: str) -> Model:
        """Return the model with the parts that `prover` can use and that are not `excluded`."""
        parts = PARTS_BY_PROVER.get(prover, ())
        return self.keep_parts([part for part in parts if (prover, part) not in self.excluded])

    def prepare(self) -> None:
        """Load the trees and indices, so that no problem's time goes to that."""
        for part in (self.guide, self.ranker, self.lemmas):
            if part:
                part.load()

    def __repr__(self) -> str:
        tactic = self.tactic and format_program(self.tactic)
        learned = tactic, self.guide, self.equational, self.ranker, self.lemmas
        parts = repr((learned, self.paramodulation, self.excluded))
        return f"<Model {hashlib.blake2b(parts.encode(), digest_size=8).hexdigest()}>"


def read_model(directory: StrPath) -> Model:
    """Return the model in a directory that `train` has written; if unfinished, its best round."""
    store = ModelDirectory(directory)
    manifest = store.read_manifest()
    if manifest.prover not in ("equational", "mcts"):
        raise InputError(f"this model is for the {manifest.prover} prover", str(directory))
    directory = store.get_best_round_directory()
    if manifest.prover == "equational":
        return Model(equational=load_model(directory))
    paramodulation = bool(manifest.settings.get("paramodulation"))
    if manifest.parts is None:
        return read_round(directory, paramodulation)
    if not store.final_directory.is_dir():
        raise InputError(f"{store.final_directory.name} is missing", str(store.path))
    excluded = tuple((score.prover, score.part) for score in manifest.parts if not score.kept)
    return replace(read_round(store.final_directory, paramodulation), excluded=excluded)


def read_round(directory: Path, paramodulation: bool) -> Model:
    tactic = read_program(path) if (path := directory / TACTIC_FILE).exists() else None
    guide = round_files.read_boosters(Guide, directory, *GUIDE_FILES)
    ranker, lemmas = round_files.read_ranker(directory), round_files.read_lemmas(directory)
    return Model(tactic, guide, paramodulation, ranker=ranker, lemmas=lemmas)


def write_round(directory: Path, model: Model) -> None:
    directory.mkdir(exist_ok=True)
    if model.tactic:
        write_atomically(directory / TACTIC_FILE, format_program(model.tactic))
    if model.guide:
        for name, booster in zip(GUIDE_FILES, (model.guide.policy, model.guide.value), strict=True):
            write_atomically(directory / name, booster.content)
    if model.ranker:
        round_files.write_ranker(directory, model.ranker)
    if model.lemmas:
        round_files.write_lemmas(directory, model.lemmas)


def save_model(
    directory: Path, model: EquationalModel, examples: Sequence[tuple[Goal, int]]
) -> None:
    theory = model.theory
    indices = {name: index for index, name in enumerate(theory.names.values())}
    terms, equations = round_files.encode_sides([Goal(*e.sides) for e in theory.equations])
    macros = [
        [(rule, [(indices[name], argument) for name, argument in path]) for rule, path in macro]
        for macro in model.macros
    ]
    costs = list(model.prices.items())
    rules = round_files.StoredRules(list(theory.symbols), terms, equations, macros, costs)
    round_files.write_json(directory / round_files.RULES_FILE, rules)
    round_files.write_distances(directory, examples)


def load_model(directory: Path) -> EquationalModel:
    stored, pairs = round_files.read_rules(directory)
    equations = tuple(Equation(Clause([make_equation(*sides)]), False) for sides in pairs)
    theory = Theory(equations, tuple(stored.symbols))
    names = list(theory.names.values())
    macros = tuple(
        tuple((rule, tuple((names[symbol], i) for symbol, i in path)) for rule, path in macro)
        for macro in stored.macros
    )
    return EquationalModel(theory, macros, dict(stored.costs))


def load_advisor(name: str, directory: Path | None = None) -> Advisor:
    """Return the advisor `constant:D`, or `rote` or `xgboost` from the round in `directory`."""
    kind, _, argument = name.partition(":")
    with suppress(ValueError):
        if kind == "constant" and 0 <= float(argument) < math.inf:
            return ConstantAdvisor(float(argument))
    if name not in ("rote", "xgboost"):
        raise UsageError(f"the advisor is constant:DISTANCE, rote or xgboost, not {name!r}")
    file_name = round_files.DISTANCES_FILE if name == "rote" else round_files.XGBOOST_FILE
    if directory is None or not os.path.lexists(directory / file_name):
        command = "train --prover equational" + " --advisor xgboost" * (name == "xgboost")
        raise UsageError(f"the {name} advisor needs a model from: {command}")
    if name == "xgboost":
        return round_files.read_xgboost_advisor(directory)
    return RoteAdvisor((Goal(*sides), n) for sides, n in round_files.read_distances(directory))
