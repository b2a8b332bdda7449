import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist, pdist

from ecb.core.basis import Frame, GaussianBasis, median_distance


@given(st.integers(0, 99), st.sampled_from([1e-6, 1, 1e6]), st.sampled_from([0, 1e6]), st.booleans())
def test_values_match_the_plain_expression(seed, scale, offset, is_sparse):
    rng = np.random.default_rng(seed)
    X = scale * (rng.normal(size=(1100, 4)) + offset)
    rows = sparse.csr_array(X) if is_sparse else X
    frame, widths, weights = Frame.fit(rows), rng.uniform(0.1, 2, 80), rng.normal(size=(80, 3))
    basis = GaussianBasis.around(frame.lift(rows[:80]), widths)
    expected = np.exp(-cdist(X, X[:80], "sqeuclidean") / (2 * (frame.scale * widths) ** 2))
    tolerance = 3e-2 if is_sparse and offset else 2e-5  # sparse rows cannot be centred
    assert_allclose(basis.values(frame.lift(rows)), expected, atol=tolerance)
    assert_allclose(basis.combine(frame.lift(rows), weights), expected @ weights, atol=10 * tolerance)


@pytest.mark.parametrize("distance", [1e3, 1e30, 1e300])
def test_far_rows_give_zero(distance):
    X = np.random.default_rng(0).normal(size=(20, 3))
    frame = Frame.fit(X)
    values = GaussianBasis.around(frame.lift(X), np.ones(20)).values(frame.lift(distance + X))
    assert_allclose(values, 0, atol=1e-20)


def test_median_distance_ignores_repeats():
    X = np.random.default_rng(0).normal(size=(11, 3))
    assert median_distance(np.repeat(X, 3, axis=0)) == pytest.approx(np.median(pdist(X)))
    assert median_distance(np.full((5, 3), 0.1)) == 0
