"""Imputation and scaling, fitted on a split's training rows only."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

Scaling = Literal["standard", "numeric", "none"]

STATISTIC_ROWS = 200_000
BLOCK_ROWS = 16_384


def prepare(
    X: Any, train: np.ndarray, test: np.ndarray, scaling: str, codes: np.ndarray | None = None
) -> tuple[Any, Any]:
    """Finite training and test matrices. Sparse rows stay raw.

    A table goes through its encoder, which weighs its columns by `codes`: the training rows' visible
    labels, with -1 for the hidden ones.
    """
    if isinstance(X, pd.DataFrame):
        from ecb.tables.encoding import Encoder

        encoder = Encoder()
        rows = encoder.fit_transform(X.iloc[train], codes)
        return rows, encoder.transform(X.iloc[test]) if len(test) else rows[:0]
    if sparse.issparse(X):
        return X[train], X[test]
    step = math.ceil(len(train) / STATISTIC_ROWS)
    scaler = Scaler.fit(X[train[::step]], scaling)
    return scaler.take(X, train), scaler.take(X, test)


@dataclass(frozen=True)
class Scaler:
    """Fills missing values with the mean, then standardises: every column, none, or all but indicators."""

    mean: np.ndarray
    shift: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, rows: np.ndarray, scaling: str) -> Self:
        known = ~np.isnan(rows)
        mean = np.nansum(rows, axis=0, dtype=float) / np.maximum(known.sum(axis=0), 1)
        spread = np.where(known, rows, mean).std(axis=0)
        scaled = np.full(len(mean), scaling != "none")
        if scaling == "numeric":
            scaled = ~((rows == 0) | (rows == 1) | ~known).all(axis=0)
        varies = spread > 1e-12 * np.abs(mean)
        parts = (mean, np.where(scaled, mean, 0), np.where(scaled & varies, spread, 1))
        return cls(*(part.astype(np.result_type(rows, np.float32)) for part in parts))

    def take(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The transformed rows, in blocks, so that a large set is copied only once."""
        result = np.empty((len(rows), X.shape[1]), self.mean.dtype)
        for start in range(0, len(rows), BLOCK_ROWS):
            block = X[rows[start : start + BLOCK_ROWS]]
            result[start : start + BLOCK_ROWS] = (
                np.where(np.isnan(block), self.mean, block) - self.shift
            ) / self.spread
        return result
