"""The one wrapper of XGBoost: training, serialization and prediction of boosted trees."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from ilp_tactics.extras import import_extra


@dataclass(frozen=True, repr=False)
class Booster:
    """`content` is a model in XGBoost's UBJSON format, for tables of `column_count` columns.

    It is loaded at the first prediction, which raises `ValueError` if it is no such model.
    """

    content: bytes
    column_count: int

    def predict(self, table: Any, missing: float = math.nan) -> list[float]:
        """Return the prediction for each row of the dense or sparse `table`."""
        return list(self._model.inplace_predict(table, missing=missing).tolist())

    def compute_scores(self, table: Any) -> Any:
        """Return the sum of the leaves that each row of the dense `table` reaches; 0 is missing.

        This is for a few rows: XGBoost's overhead a call is several times a search step's cost.
        """
        return self._forest.compute_scores(table)

    @cached_property
    def _model(self) -> Any:
        if not self.content:
            raise ValueError("the model is empty")
        xgboost = import_extra("xgboost", "train")
        model = xgboost.Booster({"nthread": 1}, model_file=bytearray(self.content))
        if model.num_features() != self.column_count:
            raise ValueError(f"{model.num_features()} features, expected {self.column_count}")
        return model

    @cached_property
    def _forest(self) -> _Forest:
        learner = msgspec.json.decode(self._model.save_raw("json"))["learner"]
        return _Forest(learner["gradient_booster"]["model"]["trees"])

    def __reduce__(self) -> tuple[type[Booster], tuple[bytes, int]]:
        return Booster, (self.content, self.column_count)

    def __repr__(self) -> str:
        return f"<Booster {hashlib.blake2b(self.content, digest_size=8).hexdigest()}>"


def train_booster(
    tables: Sequence[Any],
    parameters: Mapping[str, Any],
    tree_count: int,
    objective: Callable[[Any, Any], tuple[Any, Any]] | None = None,
    **targets: Sequence[float],
) -> Booster:
    """Train on the rows of the sparse `tables`, on one thread, so that a seed fixes the result."""
    xgboost, sparse = import_extra("xgboost", "train"), import_extra("scipy.sparse", "train")
    data = xgboost.DMatrix(sparse.vstack(tables, format="csr"), nthread=1, **targets)
    model = xgboost.train({**parameters, "nthread": 1}, data, tree_count, obj=objective)
    return Booster(bytes(model.save_raw("ubj")), data.num_col())


class _Forest:
    """Trees as arrays, all traversed at once, one level a pass. A leaf is its own child."""

    def __init__(self, trees: list[dict[str, Any]]) -> None:
        numpy = import_extra("numpy", "train")

        def join_field(field: str) -> Any:
            return numpy.concatenate([tree[field] for tree in trees])

        sizes = [len(tree["left_children"]) for tree in trees]
        self._roots = numpy.cumsum([0, *sizes[:-1]])
        children = numpy.stack([join_field("left_children"), join_field("right_children")], axis=1)
        indices = children + numpy.repeat(self._roots, sizes)[:, None]
        self._children = numpy.where(children < 0, numpy.arange(len(indices))[:, None], indices)
        self._columns = join_field("split_indices")
        self._thresholds = join_field("split_conditions").astype(numpy.float32)  # or leaf scores
        self._right_if_missing = join_field("default_left") == 0
        self._numpy, self._depth = numpy, 0
        level = self._roots
        while len(level := self._children[level[children[level, 0] >= 0]].ravel()):
            self._depth += 1

    def compute_scores(self, table: Any) -> Any:
        numpy, nodes = self._numpy, self._roots
        starts = numpy.arange(0, table.size, table.shape[1])[:, None]
        for _ in range(max(self._depth, 1)):
            values = table.take(starts + self._columns.take(nodes))
            right_if_present = values >= self._thresholds.take(nodes)
            right = numpy.where(values, right_if_present, self._right_if_missing.take(nodes))
            nodes = self._children.take(2 * nodes + right)
        return self._thresholds.take(nodes).sum(axis=1)
