"""How much each group of features should count in a distance, judged by the labelled rows."""

import numpy as np
from scipy import optimize
from sklearn.metrics.pairwise import euclidean_distances

from ecb.core.arrays import Array, one_hot

PRIOR_SPREAD = 1.5  # of a weight's logarithm
MAX_LOG_WEIGHT = 3.0
# The logarithms are halved. A group that does not part the labelled classes may still part a class that has
# no label yet, so rows that are far away in it alone must stay far.
TRUST = 0.5
LOG_SIGNAL_BOUNDS = (-6.0, 4.0)
LOG_NOISE_BOUNDS = (-3.0, 1.0)


def weigh_groups(groups: list[Array], codes: Array) -> Array:
    """A factor for each group's squared distances: 1 unless the labels say otherwise.

    The class indicators are taken for a Gaussian process whose covariance is a weighted sum of one Gaussian
    kernel a group. The weights are its most probable ones. They are few and held towards 1, so that
    cross-validation on the weighted features stays honest.
    """
    variances = np.array([group.var(axis=0, dtype=float).sum() for group in groups])
    varying = np.flatnonzero(variances > 1e-9)
    weights = np.ones(len(groups))
    if len(varying) < 2 or len(np.unique(codes)) < 2:
        return weights
    kernels = np.array([_kernel(groups[i], variances[i]) * variances[i] / variances.sum() for i in varying])
    bounds = [(-MAX_LOG_WEIGHT, MAX_LOG_WEIGHT)] * len(varying) + [LOG_SIGNAL_BOUNDS, LOG_NOISE_BOUNDS]
    best = optimize.minimize(
        _loss, np.zeros(len(bounds)), (kernels, _contrasts(codes)), jac=True, bounds=bounds, tol=1e-5
    )
    weights[varying] = np.exp(TRUST * best.x[:-2])
    return weights


def _kernel(group: Array, variance: float) -> Array:
    """Wide enough to be nearly linear in many dimensions, and still to see a curved border in a few."""
    return np.exp(-euclidean_distances(group.astype(float), squared=True) / (2 * variance))


def _contrasts(codes: Array) -> Array:
    """The centred class indicators, as c - 1 columns with a mean variance of 1."""
    classes, positions = np.unique(codes, return_inverse=True)
    indicators = one_hot(positions, len(classes))
    left, strengths, _ = np.linalg.svd(indicators - indicators.mean(axis=0), full_matrices=False)
    contrasts = (left * strengths)[:, :-1]
    return contrasts / contrasts.std()


def _loss(logs: Array, kernels: Array, targets: Array) -> tuple[float, Array]:
    """Minus the log posterior, and its gradient. `logs` has the weights, the signal and the noise."""
    log_weights, log_signal, log_noise = logs[:-2], logs[-2], logs[-1]
    scales, noise, (n_rows, n_targets) = np.exp(log_weights + log_signal), np.exp(log_noise), targets.shape
    covariance = np.tensordot(scales, kernels, 1) + noise * np.eye(n_rows)
    precision = np.linalg.inv(covariance)
    solved = precision @ targets
    misfit = np.sum(targets * solved) + n_targets * np.linalg.slogdet(covariance)[1]
    penalty = np.sum(log_weights**2) / PRIOR_SPREAD**2
    by_covariance = n_targets * precision - solved @ solved.T
    by_scales = scales * np.tensordot(kernels, by_covariance)
    by_weights = by_scales + 2 * log_weights / PRIOR_SPREAD**2
    return (misfit + penalty) / 2, np.r_[by_weights, by_scales.sum(), noise * by_covariance.trace()] / 2
