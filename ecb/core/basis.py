"""Gaussian basis functions as one float32 product and one in-place exponential."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.introspect import opt_func_info
from scipy import sparse
from sklearn.utils.extmath import row_norms

from ecb.core.arrays import Array, Matrix, dense

TILE_VALUES = 2**16  # a tile of kernel values stays in the L2 cache
MIN_EXPONENT = -60.0  # lower ones give subnormal products, which are slow
FAR = 1e9  # coordinates are clipped here, in units of the scale, so that squares stay finite
SCALE_ROWS = 256
FEW_ROWS = 32  # BLAS sums so few rows in another order; float64 keeps that from showing
# NumPy's exp2 is twice as quick as its exp where it is vectorised (AVX-512), and far slower elsewhere.
_EXP2_KERNELS = opt_func_info("^exp2$").get("exp2", {}).get("ff", {})
_HAS_QUICK_EXP2 = "baseline" not in _EXP2_KERNELS.get("current", "baseline")
_EXP, _UNIT = (np.exp2, 1 / np.log(2)) if _HAS_QUICK_EXP2 else (np.exp, 1.0)


@dataclass(frozen=True)
class Frame:
    """Coordinates in which float32 is accurate: the median at the origin, typical distances near 1.

    Sparse rows cannot be centred, so they stay in float64 and `origin` is None.
    """

    origin: Array | None
    scale: float
    columns: Array | None = None  # if set, other columns of sparse rows count towards |x|² only

    @classmethod
    def fit(cls, X: Matrix) -> Self:
        rows = X[:: math.ceil(X.shape[0] / SCALE_ROWS)].astype(float)
        origin = None if sparse.issparse(X) else np.median(rows, axis=0).astype(X.dtype)
        if origin is not None:
            rows -= origin
        unit = magnitude(rows)
        return cls(origin, unit * (median_distance(in_units(rows, unit)) or 1.0))

    def lift(self, X: Matrix) -> Matrix:
        """Each row as (x, |x|², 1) in this frame: the form that `GaussianBasis` takes."""
        if self.origin is None:
            rows = in_units(sparse.csr_array(X, dtype=float), self.scale)
            tail = np.column_stack([row_norms(rows, squared=True), np.ones(rows.shape[0])])
            rows = rows if self.columns is None else rows[:, self.columns]
            return sparse.hstack([rows, sparse.csr_array(tail)], format="csr")
        with np.errstate(over="ignore"):
            centred = dense(X) - self.origin
            centred *= 1 / self.scale
        np.clip(centred, -FAR, FAR, out=centred)
        lifted = np.ones((X.shape[0], X.shape[1] + 2), np.float32)
        lifted[:, :-2] = centred
        lifted[:, -2] = np.einsum("ij,ij->i", centred, centred)
        return lifted


def magnitude(rows: Matrix) -> float:
    """A power of two near a typical row's largest value. In that unit squares neither vanish nor overflow."""
    peaks = dense(abs(rows).max(axis=1)).ravel()
    return 2.0 ** math.floor(math.log2(np.median(peaks[peaks > 0]))) if peaks.any() else 1.0


def in_units(rows: Matrix, unit: float) -> Matrix:
    """The rows divided by `unit`, and no further out than FAR."""
    with np.errstate(over="ignore"):
        scaled = rows / unit
    values = scaled.data if sparse.issparse(scaled) else scaled
    values.clip(-FAR, FAR, out=values)
    return scaled


def median_distance(rows: Matrix) -> float:
    """The median Euclidean distance between distinct rows of a small sample; 0 if all are equal."""
    rows = rows.astype(float)
    gram = dense(rows @ rows.T)
    norms = gram.diagonal()
    sums = norms[:, None] + norms
    squared = sums - 2 * gram
    squared = squared[squared > 1e-14 * sums]
    return float(np.sqrt(np.median(squared))) if len(squared) else 0.0


@dataclass(frozen=True)
class GaussianBasis:
    """The functions exp(-|x - c|² / 2w²). A lifted row times `exponents` gives their exponents."""

    exponents: Matrix
    reach: float  # rows of a smaller norm cannot produce an exponent below MIN_EXPONENT

    @classmethod
    def around(cls, centers: Matrix, widths: Array) -> Self:
        """One function for each lifted row of `centers`; `widths` are in the frame's units."""
        n_features = centers.shape[1] - 2
        swapped = centers[:, np.append(np.arange(n_features), [n_features + 1, n_features])]
        factors = np.ones(n_features + 2, centers.dtype)
        factors[-2:] = -0.5  # x·c - |x|²/2 - |c|²/2
        precisions = (_UNIT / widths**2).astype(centers.dtype)
        exponents = swapped.T * factors[:, None] * precisions
        radii = np.sqrt(dense(centers[:, [n_features]])).ravel()
        reach = np.min(np.sqrt(-2 * MIN_EXPONENT) * widths - radii, initial=np.inf)
        return cls(exponents.tocsr() if sparse.issparse(centers) else np.ascontiguousarray(exponents), reach)

    def values(self, lifted: Matrix) -> Array:
        """Every function at every lifted row, in float32."""
        return self._tile(lifted, self._is_near(lifted))

    def combine(self, lifted: Matrix, weights: Array) -> Array:
        """`values(lifted) @ weights`, in tiles."""
        n_rows, near = lifted.shape[0], self._is_near(lifted)
        if n_rows <= FEW_ROWS:
            return (self._tile(lifted.astype(float), near) @ weights.astype(float)).astype(np.float32)
        weights = weights.astype(np.float32, copy=False)
        # Slicing sparse rows is slow, and wide rows make the product the cost: both want taller tiles.
        least = 1024 if sparse.issparse(lifted) else min(max(32, 2 * lifted.shape[1]), 1024)
        step = max(least, TILE_VALUES // max(1, len(weights)))
        result = np.empty((n_rows, weights.shape[1]), np.float32)
        for start in range(0, n_rows, step):
            rows = slice(start, start + step)
            np.matmul(self._tile(lifted[rows], near), weights, out=result[rows])
        return result

    def _is_near(self, lifted: Matrix) -> bool:
        return not sparse.issparse(lifted) and bool(np.sqrt(lifted[:, -2].max(initial=0)) < self.reach)

    def _tile(self, lifted: Matrix, near: bool) -> Array:
        values = dense(lifted @ self.exponents)
        if not near:
            values.clip(float(_UNIT * MIN_EXPONENT), 0.0, out=values)
        values = values.astype(np.float32, copy=False)
        return _EXP(values, out=values)
