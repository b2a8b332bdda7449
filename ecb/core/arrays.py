"""Array types and small operations that every method needs."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import row_norms

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a dense array or a CSR matrix


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def row_max(values: Array) -> Array:
    """Row maxima as a column. NumPy reduces a short last axis slowly, so reduce a transposed copy."""
    return np.ascontiguousarray(values.T).max(axis=0)[:, None]


def row_sum(values: Array) -> Array:
    """Row sums as a column, by a product, for the same reason as `row_max`."""
    return values @ np.ones((values.shape[1], 1), values.dtype)


def softmax(logits: Array) -> Array:
    """Eq. 8, for each row. Several times quicker than scipy's on few columns."""
    values = np.exp(logits - row_max(logits))
    values /= row_sum(values)
    return values


def one_hot(codes: Array, n_classes: int) -> Array:
    """Class indicators; the row of an unlabelled code (-1) is all zero."""
    return (codes[:, None] == np.arange(n_classes)).astype(float)


def squared_distances(first: Matrix, second: Matrix) -> Array:
    """Like scikit-learn's function, whose validation would cost more than a small fit."""
    values = dense(first @ second.T)
    values *= -2
    values += row_norms(first, squared=True)[:, None]
    values += row_norms(second, squared=True)
    return np.maximum(values, 0, out=values)


def sample(population: Array, size: int, rng: np.random.Generator) -> Array:
    """At most `size` members, drawn without replacement and kept in their order."""
    if len(population) <= size:
        return population
    return population[np.sort(rng.choice(len(population), size, replace=False))]


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31 - 1))
