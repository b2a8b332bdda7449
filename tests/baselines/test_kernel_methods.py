import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import pairwise_distances_argmin
from sklearn.svm import SVC

from ecb.baselines import ClusterKernelClassifier, GaussianSVMClassifier, LaplacianRLSClassifier
from ecb.baselines.graphs import knn_graph, normalized_laplacian


def median_kernel(X):
    return np.exp(-(cdist(X, X) ** 2) / (2 * np.median(pdist(X)) ** 2))


def svm_labels(K, y):
    return SVC(C=10, kernel="precomputed").fit(K[np.ix_(y >= 0, y >= 0)], y[y >= 0]).predict(K[:, y >= 0])


def test_svm_equals_scikit_learns_whatever_the_columns_offsets(blobs):
    X, y, _ = blobs
    moved = X + [0, 1e3, -1e6, 5]
    predicted = GaussianSVMClassifier().fit(moved, y).predict(moved)
    np.testing.assert_array_equal(predicted, svm_labels(median_kernel(X), y))


def test_cluster_kernel_is_the_product_of_two_kernels(blobs):
    X, y, _ = blobs
    model = ClusterKernelClassifier(random_state=0).fit(X, y)
    runs = [pairwise_distances_argmin(model.points_.rows, centers) for centers in model.centers_]
    together = np.mean([run[:, None] == run for run in runs], axis=0)
    assert ((together > 0) & (together < 1)).any()
    np.testing.assert_array_equal(model.predict(X), svm_labels(median_kernel(X) * together, y))


def test_laplacian_rls_solves_the_penalized_least_squares_problem(blobs):
    X, y, _ = blobs
    model = LaplacianRLSClassifier(graph_weight=30, ridge=0.01).fit(X, y)
    K, L = median_kernel(X), normalized_laplacian(knn_graph(model.points_, 5)).toarray()
    J, Y = np.diag(y >= 0), np.where(y[:, None] == model.classes_, 1, -1)
    alpha = np.linalg.solve(J @ K + 0.01 * J.sum() * (np.eye(len(X)) + 30 * L @ L @ K), J @ Y)
    np.testing.assert_allclose(model.dual_coef_, alpha, atol=1e-4)
    np.testing.assert_allclose(model.scores_, K @ alpha, atol=1e-5)
