"""The model store: the directory that `train` writes, with a subdirectory for each round.

The manifest is written last, so it lists only rounds whose files are complete.
"""

from pathlib import Path
from typing import Literal

import msgspec

from ilp_tactics.errors import InputError
from ilp_tactics.files.outputs import write_atomically
from ilp_tactics.formats.sources import StrPath, read_source
from ilp_tactics.formats.versions import MODEL_VERSION, require_version

type RoundRow = dict[str, int | float]
"""The metrics of a round. The highest `validation` marks the best round, the latest on a tie.

A count `NAME` of proved problems is plotted if `NAME_of` gives how many were tried.
"""


class Versioned(msgspec.Struct, kw_only=True):
    """The field that every JSON file of a model has."""

    version: int = MODEL_VERSION


class PartScore(msgspec.Struct, frozen=True):
    """How many validation problems `prover` proves without and with a `part` of the model."""

    prover: str
    part: str
    proved_without: int
    proved_with: int
    kept: bool


class Manifest(msgspec.Struct, kw_only=True):
    """`inputs` is a digest of the training problems.

    `parts` is None until the last of `rounds` is validated and the final directory is complete.
    """

    format: Literal["ilp-tactics-model"]
    version: int
    prover: str
    inputs: str
    settings: dict[str, bool | int | float | str | None]
    rounds: list[RoundRow] = []
    best: int = 0
    parts: list[PartScore] | None = None


def read_versioned_json[Stored](path: Path, stored_type: type[Stored], error_prefix: str) -> Stored:
    """Decode the file `path` as a `stored_type`, unless a newer release has written it."""
    text = read_source(path).text
    try:
        require_version("model", msgspec.json.decode(text, type=Versioned).version, MODEL_VERSION)
        return msgspec.json.decode(text, type=stored_type)
    except InputError as error:
        raise error.with_location(str(path)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{error_prefix}: {error}", str(path)) from None


class ModelDirectory:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.manifest_path = self.path / "model.json"
        self.final_directory = self.path / "final"

    def get_round_directory(self, number: int) -> Path:
        """Rounds count from 1."""
        return self.path / f"round-{number}"

    def read_manifest(self) -> Manifest:
        if not self.manifest_path.exists():
            raise InputError("this is not a directory that `train` has written", str(self.path))
        return read_versioned_json(self.manifest_path, Manifest, "not the manifest of a model")

    def write_manifest(self, manifest: Manifest) -> None:
        content = msgspec.json.format(msgspec.json.encode(manifest))
        write_atomically(self.manifest_path, content + b"\n")

    def get_best_round_directory(self) -> Path:
        best = self.read_manifest().best
        if not self.get_round_directory(best).is_dir():
            cause = (
                f"round-{best} is missing" if best else "no round is finished; run `train` again"
            )
            raise InputError(cause, str(self.path))
        return self.get_round_directory(best)
