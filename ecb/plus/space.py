"""The coordinates that all experts share: scaled columns and their principal components."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from ecb.core.arrays import Array, Matrix, dense
from ecb.core.basis import Frame

FAR = 1e6  # values are clipped here, in units of a typical row's length, so that float32 stays finite
DENSE_COLUMNS = 1024  # up to this width, sparse rows are made dense and the components are exact
N_COMPONENTS = 128
N_LEADING = 32  # in a wide table, the later components are mostly noise
KNEE = 1.5  # a column is left about linear within this multiple of its 10% to 90% range


@dataclass(frozen=True)
class Coordinates:
    """A block of rows in float32, with a mean squared length of 1 on the pool."""

    columns: Matrix
    components: Array

    @property
    def leading(self) -> Array:
        """The components that distances use. In a narrow table any may matter; a wide one is denoised."""
        if self.components.shape[1] <= 2 * N_LEADING:
            return self.components
        return self.components[:, :N_LEADING]


@dataclass(frozen=True)
class ColumnScaler:
    """Draws in each column's long tails with an arcsinh, and keeps the columns' relative spreads.

    Wide sparse rows are only scaled; `origin` is then None.
    """

    origin: Array | None
    slope: Array
    gain: Array

    @classmethod
    def fit(cls, pool: Matrix) -> Self:
        if sparse.issparse(pool) and pool.shape[1] > DENSE_COLUMNS:
            length = np.sqrt(row_norms(pool.astype(float), squared=True).mean())
            return cls(None, np.array(1 / (length or 1.0)), np.ones(1))
        values = dense(pool).astype(float)
        low, origin, high = np.percentile(values, [10, 50, 90], axis=0)
        values -= origin
        spread = values.std(axis=0)
        knee = np.where(high - low > 1e-6 * spread, KNEE * (high - low), 4 * spread)
        slope = np.divide(1, knee, out=np.zeros_like(knee), where=knee > 0)
        compressed = np.arcsinh(values * slope).std(axis=0)
        gain = np.divide(
            spread, compressed * linalg.norm(spread), out=np.zeros_like(compressed), where=compressed > 0
        )
        return cls(origin, slope, gain.astype(np.float32))

    def apply(self, X: Matrix) -> Matrix:
        with np.errstate(over="ignore"):
            if self.origin is None:
                rows = sparse.csr_array(X)
                data = (rows.data * self.slope).clip(-FAR, FAR).astype(np.float32)
                pattern = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)  # as trees need
                return sparse.csr_array((data, *pattern), shape=rows.shape)
            values = dense(X) - self.origin
            values *= self.slope
            compressed = values.astype(np.float32, order="C")
        np.arcsinh(compressed.clip(-FAR, FAR, out=compressed), out=compressed)
        compressed *= self.gain
        return compressed


@dataclass(frozen=True)
class Space:
    """Turns input rows into `Coordinates`. `variances` are those of the components, largest first."""

    scaler: ColumnScaler
    axes: Array
    center: Array
    variances: Array

    @classmethod
    def fit(cls, pool: Matrix, seed: int) -> Self:
        scaler = ColumnScaler.fit(pool)
        columns = scaler.apply(pool)
        if columns.shape[1] > DENSE_COLUMNS:
            span = randomized_svd(columns, N_COMPONENTS, n_iter=6, random_state=seed)[2].T
            variances, rotation = _principal_axes(columns @ span)
            axes = span @ rotation
        else:
            variances, axes = _principal_axes(columns)
        axes = np.ascontiguousarray(axes, np.float32)
        return cls(scaler, axes, (columns @ axes).mean(axis=0), variances)

    def embed(self, X: Matrix) -> Coordinates:
        columns = self.scaler.apply(X)
        return Coordinates(columns, columns @ self.axes - self.center)


def lift(points: Matrix) -> Matrix:
    """Points that are already centred and of about unit length, in the form that `GaussianBasis` takes."""
    return Frame(None if sparse.issparse(points) else np.zeros(1, np.float32), 1.0).lift(points)


def _principal_axes(values: Array) -> tuple[Array, Array]:
    centered = values - values.mean(axis=0, dtype=float)
    variances, axes = np.linalg.eigh(centered.T @ centered / len(values))
    rank = np.clip(np.sum(variances > 1e-9 * variances[-1]), 1, N_COMPONENTS)
    return variances[::-1][:rank].clip(1e-12), axes[:, ::-1][:, :rank]
