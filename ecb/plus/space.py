"""The coordinates that all experts share: scaled columns and their principal components."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from ecb.core.arrays import Array, Matrix, dense
from ecb.core.basis import Frame, in_units, magnitude
from ecb.core.threads import map_rows

DENSE_COLUMNS = 1024  # up to this width, sparse rows are made dense and the components are exact
N_COMPONENTS = 128
N_LEADING = 32  # in a wide table, the later components are mostly noise
KNEE = 1.5  # a column is left about linear within this multiple of its 10% to 90% range
REACH = 8.0  # a value is clipped at about this multiple of the pool's farthest
# A wild row is one of the farthest few, and holds more of the variance than many ordinary rows together.
ORDINARY_QUANTILE = 0.98
WILD_SHARE, WILD_ROWS = 0.1, 100
TILE_VALUES = 2**17  # so many values stay in the cache through the steps of scaling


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

    def thin(self, most: int) -> "Coordinates":
        """At most so many rows, evenly spaced, since a table may be sorted."""
        return self.take(
            np.linspace(0, len(self.components) - 1, min(most, len(self.components))).round().astype(int)
        )

    def take(self, chosen: Array) -> "Coordinates":
        return Coordinates(self.columns[chosen], self.components[chosen])


@dataclass(frozen=True)
class ColumnScaler:
    """Draws in each column's long tails with an arcsinh, and keeps the columns' relative spreads.

    Wide sparse rows are only scaled; `origin` is then None.
    """

    origin: Array | None
    slope: Array
    limit: Array
    gain: Array

    @classmethod
    def fit(cls, pool: Matrix) -> Self:
        if _stays_sparse(pool):
            unit = magnitude(pool)
            rows = in_units(pool.astype(float), unit)
            length = np.sqrt(row_norms(rows, squared=True).mean()) or 1.0
            limit = REACH * max(abs(rows).max() / length, 1.0)
            return cls(None, np.array(1 / (length * unit)), np.array(limit), np.ones(1))
        ordered = np.sort(dense(pool).T.copy())  # NumPy's vectorised sort is quicker than its selection
        low, origin, high = np.percentile(ordered.astype(float), [10, 50, 90], axis=1, overwrite_input=True)
        values = dense(pool) - origin
        unit = magnitude(values)
        values, middle = in_units(values, unit), (high - low) / unit
        spread = values.std(axis=0)
        knee = np.where(middle > 1e-6 * spread, KNEE * middle, 4 * spread)  # a rare indicator has no middle
        slope = np.divide(1, knee, out=np.zeros_like(knee), where=knee > 0)
        values *= slope
        limit = REACH * np.abs(values).max(axis=0)
        compressed = _map_tiles(lambda tile: arcsinh(tile.astype(np.float32)), values).std(0, dtype=float)
        gain = np.divide(
            spread, compressed * linalg.norm(spread), out=np.zeros_like(compressed), where=compressed > 0
        )
        return cls(origin, slope / unit, limit.astype(np.float32), gain.astype(np.float32))

    def apply(self, X: Matrix) -> Matrix:
        if self.origin is not None:
            return _map_tiles(self._compress, dense(X))
        rows = sparse.csr_array(X)
        with np.errstate(over="ignore"):
            data = (rows.data * self.slope).clip(-self.limit, self.limit).astype(np.float32)
        pattern = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)  # as trees need
        return sparse.csr_array((data, *pattern), shape=rows.shape)

    def _compress(self, rows: Array) -> Array:
        with np.errstate(over="ignore"):
            values = rows - self.origin
            values *= self.slope
            scaled = values.astype(np.float32, order="C")
        return self.gain * arcsinh(scaled.clip(-self.limit, self.limit, out=scaled))


def arcsinh(values: Array) -> Array:
    """NumPy vectorises its own only for AVX-512, and is three times slower than this elsewhere."""
    return np.copysign(np.log(np.abs(values) + np.sqrt(values * values + 1)), values)


def _map_tiles(function: Callable[[Array], Array], X: Array) -> Array:
    return map_rows(lambda rows: function(X[rows]), len(X), max(1, TILE_VALUES // X.shape[1]))


@dataclass(frozen=True)
class Space:
    """Turns input rows into `Coordinates`. `variances` are those of the components, largest first."""

    scaler: ColumnScaler
    axes: Array
    center: Array
    variances: Array

    @classmethod
    def fit(cls, pool: Matrix, seed: int) -> Self:
        pool = without_wild_rows(pool)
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

    @property
    def dense_width(self) -> int:
        """How many values a row takes while it is embedded."""
        n_columns, n_components = self.axes.shape
        return n_components if self.scaler.origin is None else n_columns

    def embed(self, X: Matrix) -> Coordinates:
        columns = self.scaler.apply(X)
        return Coordinates(columns, columns @ self.axes - self.center)


def without_wild_rows(X: Matrix) -> Matrix:
    """The rows but those few that lie so far out that they would set the scale of all others."""
    rows = X if _stays_sparse(X) else dense(X)
    squared = dense(Frame.fit(rows).lift(rows)[:, [-2]]).ravel().astype(float)
    ordinary = squared[squared <= np.quantile(squared, ORDINARY_QUANTILE)]
    bound = max(WILD_SHARE * ordinary.sum(), WILD_ROWS * ordinary.mean())
    return X[squared <= bound] if 0 < bound < squared.max() else X


def _stays_sparse(X: Matrix) -> bool:
    return sparse.issparse(X) and X.shape[1] > DENSE_COLUMNS


def lift(points: Array) -> Array:
    """Points that are already centred and of about unit length, in the form that `GaussianBasis` takes."""
    return Frame(np.zeros(1, np.float32), 1.0).lift(points)


def _principal_axes(values: Array) -> tuple[Array, Array]:
    centered = values - values.mean(axis=0, dtype=float)
    variances, axes = np.linalg.eigh(centered.T @ centered / len(values))
    rank = np.clip(np.sum(variances > 1e-9 * variances[-1]), 1, N_COMPONENTS)
    return variances[::-1][:rank].clip(1e-12), axes[:, ::-1][:, :rank]
