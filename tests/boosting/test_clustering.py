import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import Birch
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from ecb.boosting.clustering import DiagonalMixture, landmark_spectrum
from ecb.boosting.structure import find_clusters, lift_rows
from tests import transcription as paper
from tests.toy import blobs


def test_embedding_matches_a_dense_svd():
    rows = lift_rows(blobs(300, spread=3)[0])[1]
    landmarks, affinities, projection = landmark_spectrum(rows, 30, 0)
    found = normalize(affinities @ projection[:, :3])
    expected = paper.lsc_embedding(rows[:, :-2], landmarks.centers, 3)
    assert_allclose(found @ found.T, expected @ expected.T, atol=1e-3)


def test_the_mixture_gives_the_posteriors_of_scikit_learn():
    X = blobs(spread=3)[0]
    mixture = GaussianMixture(4, covariance_type="diag", random_state=0).fit(X)
    assert_allclose(DiagonalMixture.of(mixture).posteriors(X), mixture.predict_proba(X), atol=1e-10)


def test_lsc_separates_rings_although_their_graph_is_disconnected():
    X, truth = make_circles(1000, noise=0.03, factor=0.3, random_state=0)
    assert adjusted_rand_score(truth, find_clusters(X, "lsc", 2, 200, 0).assignment) == 1


@pytest.mark.parametrize(
    "clusterer", ["lsc", "kmeans", GaussianMixture(3), Birch(threshold=0.2, n_clusters=3)]
)
def test_every_clusterer_finds_blobs(clusterer):
    X, truth, _ = blobs(spread=0.5)
    clusters = find_clusters(X, clusterer, 3, 20, 0)
    assert_allclose(clusters.posteriors.sum(axis=1), 1, atol=1e-6)
    assert adjusted_rand_score(truth, clusters.assignment) == 1
