"""The working pool: the bounded set of rows that a model is fitted on."""

import numpy as np

from ecb.core.arrays import Array, Matrix, sample


def draw_pool(X: Matrix, codes: Array, size: int | None, rng: np.random.Generator) -> tuple[Matrix, Array]:
    """Every labelled row and at most `size` unlabelled ones, in their order. None keeps all rows.

    When all rows fit, `X` itself comes back, so that label-free work on it can be shared.
    """
    unlabeled = np.flatnonzero(codes < 0)
    if size is None or len(unlabeled) <= size:
        return X, codes
    rows = np.union1d(np.flatnonzero(codes >= 0), sample(unlabeled, size, rng))
    return X[rows], codes[rows]
