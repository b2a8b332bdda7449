"""The rows that a model is fitted on: every labelled one and as many others as there is room for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ecb.core.arrays import Array, sample
from ecb.errors import InputError, Remedy
from ecb.tables.encoding import Encoder
from ecb.tables.survey import MAX_LABELED_CELLS, SAMPLE_CELLS, Survey
from ecb.tables.text import Embed

MAX_FEATURES = 10_000
QUADRATIC_BYTES = 1e9


@dataclass(frozen=True)
class EncodedSample:
    """Rows as features `X`, with their class `codes` and their `numbers` in the table, from 1."""

    encoder: Encoder
    X: Array
    codes: Array
    numbers: Array


def encode_sample(found: Survey, embed: Embed, seed: int, estimator: Any = None) -> EncodedSample:
    """Fit an encoder to the survey's rows, or to fewer if the table is wide or the `estimator` quadratic."""
    labeled, unlabeled = np.flatnonzero(found.codes >= 0), np.flatnonzero(found.codes < 0)
    encoder = Encoder(embed)
    width = encoder.expected_width(found.schema.read(found.sample.take(np.arange(1))))
    room = _room(width, estimator, len(labeled), len(unlabeled))
    chosen = np.union1d(labeled, sample(unlabeled, room, np.random.default_rng(seed)))
    frame = found.schema.read(found.sample.take(chosen))
    # With neither a label nor a value, a row would only add a false cluster at the medians.
    useful = (found.codes[chosen] >= 0) | frame.notna().any(axis=1).to_numpy()
    codes, numbers = found.codes[chosen[useful]], found.sample.numbers[chosen[useful]]
    return EncodedSample(encoder, encoder.fit_transform(frame[useful], codes), codes, numbers)


def _room(width: int, estimator: Any, n_labeled: int, n_unlabeled: int) -> int:
    """How many unlabelled rows fit beside the labelled ones."""
    limit = min(MAX_FEATURES, MAX_LABELED_CELLS // max(1, n_labeled))
    if width > limit:
        raise InputError(
            f"the columns and their categories make {width:,} features, and the limit with {n_labeled:,} "
            f"labelled rows is {limit:,}",
            Remedy("leave some out with", "ignore"),
        )
    room = min(n_unlabeled, SAMPLE_CELLS // width)
    while room and hasattr(estimator, "check_size"):
        try:
            estimator.check_size(n_labeled + room, QUADRATIC_BYTES)
            break
        except MemoryError:
            room = room * 3 // 4
    return room
