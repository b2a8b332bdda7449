"""An opened data set and the hash that identifies its content."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Progress = Callable[[str, int, int | None], None]
"""Called with a description, the amount done and the total, if that is known."""

Chunk = tuple[np.ndarray, np.ndarray]
"""The features and labels of consecutive rows."""

_HASHED_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Dataset:
    """Raw features and labels.

    Attributes
    ----------
    X : array, read-only float32 memory map, CSR matrix or data frame of shape (n_rows, n_features)
        Missing values are NaN.
    y : integer array of shape (n_rows,)
        Classes 0 to c - 1, and -1 for a row whose class nobody knows.
    fingerprint : str
        Hash of `X`, `y` and the official splits.
    official_splits : dict
        For each label count, the 0-based labelled rows, of shape (n_splits, count).
    n_test : int or None
        The last `n_test` rows are the official test set.
    """

    name: str
    X: Any
    y: np.ndarray
    fingerprint: str
    official_splits: dict[int, np.ndarray] = field(default_factory=dict)
    n_test: int | None = None


def fingerprint(*arrays: Any) -> str:
    """A short hash of the shapes, types and values of dense or sparse arrays, whatever their layout."""
    digest = hashlib.sha256()
    for array in arrays:
        if hasattr(array, "tocsr"):
            array = array.tocsr(copy=True)
            array.sum_duplicates()
            array.eliminate_zeros()
            digest.update(f"sparse{tuple(map(int, array.shape))}".encode())
            parts = [array.indptr.astype(np.int64), array.indices.astype(np.int64), array.data]
        else:
            parts = [np.atleast_1d(np.asarray(array))]
        for part in parts:
            digest.update(f"{part.dtype.name}{part.shape}".encode())
            step = max(1, _HASHED_AT_ONCE // max(1, part[:1].size))
            for start in range(0, len(part), step):
                digest.update(_canonical_bytes(part[start : start + step]))
    return digest.hexdigest()[:16]


def _canonical_bytes(block: np.ndarray) -> bytes:
    if block.dtype.kind == "O":  # The array's own bytes are addresses.
        return "".join(f"{value!r}," for value in block.flat).encode()
    if block.dtype.kind == "f":  # Zero and NaN each have several bit patterns.
        block = block + 0
        block[np.isnan(block)] = np.nan
    return block.astype(block.dtype.newbyteorder("<"), copy=False).tobytes()
