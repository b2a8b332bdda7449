"""Arrays with a column for each class.

Probabilities sum to 1 over the classes, and a network's weights, outputs and errors to 0. So the large
products leave out the last class, which with two classes halves them. The arrays are column-major,
because NumPy is slow along a short axis.
"""

import numpy as np

from ecb.core.arrays import Array

BLOCK_VALUES = 2**17  # a block stays in the cache, and outlasts a handover between threads


def with_last_class(others: Array, total: float = 0.0, dtype: type = np.float32) -> Array:
    """The columns of all classes but the last, followed by the one that brings each row to `total`."""
    values: Array = np.empty((len(others), others.shape[1] + 1), dtype, order="F")
    values[:, :-1] = others
    np.subtract(total, values[:, :-1].sum(axis=1), out=values[:, -1])
    return values


def empty_columns(n_rows: int, n_classes: int) -> Array:
    return np.empty((n_rows, n_classes), np.float32, order="F")


def block_rows(values: Array) -> int:
    """How many rows of `values` a thread should take at once for plain arithmetic."""
    return max(1, BLOCK_VALUES // values.shape[1])
