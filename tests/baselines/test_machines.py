import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ecb.baselines.machines import Machine


@given(st.integers(0, 999), st.integers(2, 6))
def test_votes_equal_libsvms(seed, n_classes):
    rng = np.random.default_rng(seed)
    kernel = rbf_kernel(rng.normal(size=(90, 3)))
    rows, codes, weights = np.arange(0, 90, 3), 2 * (np.arange(30) % n_classes), rng.uniform(0.5, 3, 30)
    gram = kernel[np.ix_(rows, rows)]
    expected = SVC(C=3, kernel="precomputed").fit(gram, codes, weights).predict(kernel[:, rows])
    np.testing.assert_array_equal(Machine.fit(gram, rows, codes, weights, 3).predict(kernel), expected)


def test_one_class_gives_a_constant():
    machine = Machine.fit(np.eye(2), np.arange(2), np.array([4, 4]), np.ones(2), 1)
    assert machine.predict(np.ones((2, 3))).tolist() == [4, 4, 4]
