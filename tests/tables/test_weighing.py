import numpy as np
from scipy import optimize, stats

from ecb.tables import weighing
from ecb.tables.weighing import weigh_groups


def test_the_loss_is_a_gaussian_likelihood_and_has_the_right_gradient():
    rng = np.random.default_rng(0)
    roots, targets, logs = rng.normal(size=(2, 8, 3)), rng.normal(size=(8, 2)), rng.normal(size=4)
    kernels = roots @ roots.transpose(0, 2, 1)

    def minus_log_posterior(logs):
        first, second, signal, noise = np.exp(logs)
        covariance = signal * (first * kernels[0] + second * kernels[1]) + noise * np.eye(8)
        prior = stats.norm(0, weighing.PRIOR_SPREAD).logpdf(logs[:2]).sum()
        return -stats.multivariate_normal(cov=covariance).logpdf(targets.T).sum() - prior

    loss, gradient = weighing._loss(logs, kernels, targets)
    at_zero = weighing._loss(np.zeros(4), kernels, targets)[0]
    np.testing.assert_allclose(loss - at_zero, minus_log_posterior(logs) - minus_log_posterior(np.zeros(4)))
    np.testing.assert_allclose(gradient, optimize.approx_fprime(logs, minus_log_posterior), atol=1e-4)


def test_a_narrow_group_that_parts_the_classes_by_a_curve_outweighs_wide_noise():
    rng = np.random.default_rng(0)
    narrow, wide = rng.normal(size=(100, 2)), rng.normal(size=(100, 384)) / 10
    weights = weigh_groups([narrow, wide], (narrow.prod(axis=1) > 0).astype(int))
    assert weights[0] > 3 * weights[1]


def test_without_evidence_the_weights_stay_one():
    varying, constant = np.random.default_rng(0).normal(size=(10, 2)), np.ones((10, 2))
    assert weigh_groups([varying, varying**2], np.zeros(10, int)).tolist() == [1, 1]
    assert weigh_groups([varying, constant, varying**2], np.arange(10) % 2)[1] == 1
