import numpy as np
import pytest
from scipy import special, stats
from sklearn.mixture import GaussianMixture

from ecb.core.arrays import one_hot
from ecb.plus import clusters


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_shaped_mixture_equals_scikit_learns(table, pool):
    points, groups = pool.components.astype(float), table[1]
    covariances = [np.cov(points[groups == k].T, bias=True) + 0.01 * np.eye(5) for k in range(3)]
    plain = GaussianMixture(
        3,
        reg_covar=0.01,
        tol=0,
        max_iter=clusters.STEPS - 1,  # our first step leads to its start
        weights_init=np.bincount(groups) / len(groups),
        means_init=[points[groups == k].mean(axis=0) for k in range(3)],
        precisions_init=np.linalg.inv(covariances),
    )
    mixture = clusters.fit_shaped(clusters.monomials(points), one_hot(groups, 3).T, width=5, floor=0.01)
    np.testing.assert_allclose(mixture.posteriors.T, plain.fit(points).predict_proba(points), atol=1e-3)


def test_round_mixture_equals_plain_em(pool):
    """scikit-learn has no mixture whose clusters share one variance."""
    points = pool.components.astype(float)
    energy = np.mean(points**2)
    means, variance = points[:3], clusters.ROUND_FLOOR * energy
    for _ in range(clusters.STEPS):
        densities = [stats.multivariate_normal(mean, variance).logpdf(points) for mean in means]
        posteriors = special.softmax(densities, axis=0)
        means = posteriors @ points / posteriors.sum(axis=1, keepdims=True)
        variance = np.sum(posteriors * np.sum((points - means[:, None]) ** 2, axis=2)) / points.size
    mixture = clusters.fit_round(clusters.monomials(points), points[:3], energy)
    np.testing.assert_allclose(mixture.posteriors, posteriors, atol=1e-3)
