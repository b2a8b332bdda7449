import numpy as np
import pytest
from sklearn.decomposition import PCA

from ecb.plus import space
from ecb.plus.space import ColumnScaler, Space


def test_arcsinh_is_numpys_to_single_precision():
    values = np.float32(np.r_[0, np.logspace(-8, 12, 200), -np.logspace(-8, 12, 200)])
    np.testing.assert_allclose(space.arcsinh(values), np.arcsinh(values), rtol=1e-6, atol=2e-7)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_scaling_is_the_plain_formula_in_any_tiles(dtype, monkeypatch):
    X = (np.random.default_rng(0).lognormal(size=(500, 3)) * [1, 10, 0.1]).astype(dtype)
    low, middle, high = np.percentile(X, [10, 50, 90], axis=0)
    drawn_in = np.arcsinh((X - middle) / (space.KNEE * (high - low)))
    expected = drawn_in / drawn_in.std(axis=0) * X.std(axis=0) / np.linalg.norm(X.std(axis=0))
    monkeypatch.setattr(space, "TILE_VALUES", 100)
    np.testing.assert_allclose(ColumnScaler.fit(X).apply(X), expected, atol=1e-5)


def test_the_components_are_the_principal_ones():
    X = np.random.default_rng(0).normal(size=(300, 4)) * [4, 3, 2, 1]
    rows = Space.fit(X, seed=0).embed(X)
    np.testing.assert_allclose(abs(rows.components), abs(PCA().fit_transform(rows.columns)), atol=1e-4)
