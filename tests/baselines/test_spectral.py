import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from ecb.baselines.graphs import eigenmap
from ecb.baselines.spectral import minimize_on_sphere


@given(st.integers(0, 999), st.integers(2, 8))
def test_sphere_solution_equals_the_eigenvalue_form(seed, size):
    rng = np.random.default_rng(seed)
    root, b = rng.normal(size=(size, size)), rng.normal(size=size)
    G, identity = root @ root.T, np.eye(size)
    values = np.linalg.eigvals(np.block([[G, -identity], [-np.outer(b, b) / 9, G]]))
    expected = np.linalg.solve(G - values[values.imag == 0].real.min() * identity, b)
    np.testing.assert_allclose(minimize_on_sphere(G, b, 3), expected, atol=1e-5)


def test_eigenmap_solves_the_generalized_problem():
    W = np.random.default_rng(0).random((20, 20))
    W += W.T
    D = np.diag(W.sum(axis=1))
    expected = linalg.eigh(D - W, D)[1][:, 1:5]
    expected /= np.linalg.norm(expected, axis=0)
    np.testing.assert_allclose(abs(eigenmap(sparse.csr_array(W), 4)), abs(expected), atol=1e-9)


def test_eigenmap_of_two_components_tells_them_apart():
    graph = sparse.csr_array(linalg.block_diag(np.ones((4, 4)), np.ones((4, 4))))
    vector = eigenmap(graph, 1)[:, 0]
    np.testing.assert_allclose(vector / vector[0], np.repeat([1, -1], 4))
