"""Fitting a method to the labelled rows of a table and a bounded sample of the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ecb.core.arrays import Array, sample
from ecb.errors import InputError
from ecb.labeling.model import Model, fit_model
from ecb.methods.method import Method
from ecb.tables.columns import CategoryColumn, read_frame
from ecb.tables.encoding import make_encoder
from ecb.tables.formats import reading
from ecb.tables.levels import COMMON_LEVELS
from ecb.tables.survey import MAX_LABELED_CELLS, SAMPLE_CELLS, Survey

MAX_FEATURES = 10_000
QUADRATIC_BYTES = 1e9
BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class TableModel:
    encoder: Any
    model: Model

    def probabilities(self, frame: pd.DataFrame) -> Array:
        # Categories widen a chunk up to fifty times, so it is encoded a block at a time.
        step = max(1, BLOCK_CELLS // self.model.X.shape[1])
        blocks = (frame.iloc[start : start + step] for start in range(0, len(frame), step))
        return np.concatenate([self.model.probabilities(self.encoder.transform(block)) for block in blocks])


def fit_table(found: Survey, method: Method, seed: int) -> TableModel:
    estimator = method.build(seed=seed)
    labeled, unlabeled = np.flatnonzero(found.codes >= 0), np.flatnonzero(found.codes < 0)
    with reading(found.table.path):
        room = _room(found, estimator, len(labeled), len(unlabeled))
        chosen = np.union1d(labeled, sample(unlabeled, room, np.random.default_rng(seed)))
        frame = read_frame(found.schema.columns, found.sample.take(chosen))
    # With neither a label nor a value, a row would only add a false cluster at the medians.
    useful = (found.codes[chosen] >= 0) | frame.notna().any(axis=1).to_numpy()
    encoder, codes = make_encoder(), found.codes[chosen][useful]
    return TableModel(encoder, fit_model(method, encoder.fit_transform(frame[useful]), codes, seed))


def _room(found: Survey, estimator: Any, n_labeled: int, n_unlabeled: int) -> int:
    """How many unlabelled rows to fit on: fewer for a wide table or a quadratic method."""
    width = sum(
        min(len(column.levels), COMMON_LEVELS) if isinstance(column, CategoryColumn) else 1
        for column in found.schema.columns
    )
    limit = min(MAX_FEATURES, MAX_LABELED_CELLS // n_labeled)
    if width > limit:
        raise InputError(
            f"the columns and their categories make {width:,} features, and the limit with {n_labeled:,} "
            f"labelled rows is {limit:,}; leave some out with --ignore"
        )
    room = min(n_unlabeled, SAMPLE_CELLS // width)
    while room and hasattr(estimator, "check_size"):
        try:
            estimator.check_size(n_labeled + room, QUADRATIC_BYTES)
            break
        except MemoryError:
            room = room * 3 // 4
    return room
