import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from ecb.datasets import fingerprint

tables = arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-9, 9))


@given(tables)
def test_fingerprint_ignores_layout(X):
    assert fingerprint(X) == fingerprint(np.asfortranarray(X)) == fingerprint(X.astype(">f8"))
    assert fingerprint(sparse.csr_matrix(X)) == fingerprint(sparse.coo_array(X))


@given(tables, st.integers(0, 1000))
def test_fingerprint_sees_any_changed_value(X, position):
    changed = X.copy()
    changed.flat[position % X.size] += 1
    assert fingerprint(changed) != fingerprint(X)
    assert fingerprint(sparse.csr_array(changed)) != fingerprint(sparse.csr_array(X))


def test_fingerprint_sees_shapes_boundaries_and_the_last_block():
    x, long = np.arange(6), np.zeros(1_100_000, np.int8)
    found = [fingerprint(x), fingerprint(x.reshape(2, 3)), fingerprint(x[:2], x[2:]), fingerprint(long)]
    long[-1] = 1
    assert len({*found, fingerprint(long)}) == 5


def test_fingerprint_goes_by_value_not_by_bits():
    assert fingerprint(np.array([0.0, np.nan])) == fingerprint(-np.array([0.0, np.nan]))
    first, second = (np.array([f"row {n}" for n in range(3)], dtype=object) for _ in range(2))
    assert fingerprint(first) == fingerprint(second) != fingerprint(first[::-1])
