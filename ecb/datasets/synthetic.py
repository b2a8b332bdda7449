"""Generated two-class data for timing. It says nothing about accuracy on the sets whose shapes it has."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ecb.datasets.dataset import Chunk
from ecb.datasets.spec import Spec

_CLUSTERS = 8
_CHUNK_ROWS = 1 << 15
_CENTER_DISTANCE = 4.5
_LABEL_NOISE = 0.05


def synthetic_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """Overlapping Gaussian clusters of alternating class, with some labels flipped.

    A smaller set is the first rows of a larger one, so timings at several sizes share one problem.
    """
    rng = np.random.default_rng(spec.seed)
    # Scaled so that the overlap does not vanish as features are added.
    spread = _CENTER_DISTANCE / np.sqrt(2 * spec.features)
    centers = rng.normal(0, spread, (_CLUSTERS, spec.features)).astype(np.float32)
    widths = rng.uniform(0.7, 1.3, centers.shape).astype(np.float32)
    cluster_rng, feature_rng, noise_rng = rng.spawn(3)
    for start in range(0, spec.rows, _CHUNK_ROWS):
        rows = min(_CHUNK_ROWS, spec.rows - start)
        cluster = cluster_rng.integers(_CLUSTERS, size=rows)
        X = (
            feature_rng.standard_normal((rows, spec.features), np.float32) * widths[cluster]
            + centers[cluster]
        )
        yield X, (cluster + (noise_rng.random(rows) < _LABEL_NOISE)) % 2
