"""The cluster assumption: views through Gaussian mixtures."""

from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from sklearn.cluster import kmeans_plusplus

from ecb.core.arrays import Array, draw_seed
from ecb.core.threads import map_tasks
from ecb.plus.discriminant import DiscriminantLearner
from ecb.plus.experts import Learner, View
from ecb.plus.space import Coordinates

SHAPED_DIMENSIONS = 16  # components that clusters with their own covariance see
MAX_CLUSTERS = 128
MAX_ROWS = 5000  # of the pool
# One misplaced cluster spoils a small mixture but not a large one, so starts share a budget of clusters.
MAX_STARTS, STARTED_CLUSTERS = 4, 48
STEPS = 20
MIN_LOG_POSTERIOR = -40  # lower ones give subnormal products, which are slow
# Variances have floors, as shares of a component's mean variance, so that no cluster collapses on copies.
ROUND_FLOOR, SHAPED_FLOOR = 1e-3, 0.01
WHITENING_FLOOR = 0.02


@dataclass(frozen=True)
class MixtureSettings:
    clusters_per_class: int
    round_prior: float
    shaped_prior: float


MIXTURES = (
    MixtureSettings(clusters_per_class=1, round_prior=0.8, shaped_prior=0.3),
    MixtureSettings(clusters_per_class=2, round_prior=0.8, shaped_prior=0.6),
    MixtureSettings(clusters_per_class=4, round_prior=0.2, shaped_prior=0.2),
)


class Mixture(NamedTuple):
    parameters: Array
    posteriors: Array
    likelihood: float


class Components:
    """The principal components as a basis."""

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return rows.components @ coefficients.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Mixtures:
    """The posteriors of several mixtures. Each has one row a cluster, of coefficients on `monomials`."""

    parameters: list[Array]

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        terms = monomials(rows.leading)
        total = np.zeros((len(rows.components), coefficients.shape[1]), np.float32)
        start = 0
        for parameters in self.parameters:
            block = coefficients[start : start + len(parameters)].astype(np.float32)
            if block.any():
                total += expectation(parameters, terms)[0].T @ block
            start += len(parameters)
        return total


def cluster_learners(
    pool: Coordinates, variances: Array, n_classes: int, rng: np.random.Generator
) -> list[Learner]:
    """Two learners that suit classes that are clusters of one shape, and then the mixtures."""
    pool = pool.thin(MAX_ROWS)
    whitening = np.diag((variances + WHITENING_FLOOR * variances.mean()) ** -0.5)
    learners: list[Learner] = [
        DiscriminantLearner.on(pool, prior=0.7),
        View.centered(Components(), whitening, pool, penalty=0.5, prior=2.0),
    ]
    terms, most = monomials(pool.leading), min(MAX_CLUSTERS, len(pool.leading))
    sizes = {min(each.clusters_per_class * n_classes, most): each for each in MIXTURES}
    pairs = map_tasks(partial(fit_mixtures, pool.leading, terms), sizes, rng.spawn(len(sizes)))
    fitted = [parameters for pair in pairs for parameters in pair]
    mixtures, ends = Mixtures(fitted), np.cumsum([len(parameters) for parameters in fitted])
    selections = np.hsplit(np.eye(ends[-1]), ends[:-1])
    priors = [prior for each in sizes.values() for prior in (each.round_prior, each.shaped_prior)]
    for selection, prior in zip(selections, priors, strict=True):
        learners.append(View.centered(mixtures, selection, pool, penalty=0.3, prior=prior))
    return learners


def monomials(components: Array) -> Array:
    """1, each x_i, then each x_i x_j with i <= j, as one column a row: a log density is linear in these."""
    x = np.ascontiguousarray(components.T)
    width = min(len(x), SHAPED_DIMENSIONS)
    terms = np.empty((1 + len(x) + width * (width + 1) // 2, x.shape[1]), np.float32)
    terms[0], terms[1 : 1 + len(x)], start = 1, x, 1 + len(x)
    for i in range(width):
        np.multiply(x[i], x[i:width], out=terms[start : start + width - i])
        start += width - i
    return terms


def expectation(parameters: Array, terms: Array) -> tuple[Array, float]:
    """Posteriors, one column a row, and the mean log likelihood up to terms that all clusters share."""
    values = parameters @ terms[: parameters.shape[1]]
    peak = values.max(axis=0)
    values -= peak
    np.exp(values.clip(MIN_LOG_POSTERIOR, out=values), out=values)
    total = values.sum(axis=0)
    values /= total
    return values, float(np.mean(peak + np.log(total)))


def fit_mixtures(points: Array, terms: Array, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """A mixture of equal round clusters and one of shaped clusters, each the best of a few starts.

    Each step of EM is two float32 products. scikit-learn's `GaussianMixture` loops over the clusters, and
    takes four times as long.
    """
    energy = float(np.mean(points**2)) + 1e-12
    rounds, shapes = [], []
    for _ in range(np.clip(STARTED_CLUSTERS // size, 1, MAX_STARTS)):
        means = kmeans_plusplus(points, size, random_state=draw_seed(rng))[0]
        rounds.append(fit_round(terms, means, energy))
        shapes.append(fit_shaped(terms, rounds[-1].posteriors, points.shape[1], SHAPED_FLOOR * energy))
    likelihood = attrgetter("likelihood")
    return max(rounds, key=likelihood).parameters, max(shapes, key=likelihood).parameters


def fit_round(terms: Array, means: Array, energy: float) -> Mixture:
    """EM for clusters of one size and one variance. `energy` is the mean square of a coordinate."""
    width, variance = means.shape[1], ROUND_FLOOR * energy
    for _ in range(STEPS):
        parameters = np.column_stack([-0.5 * np.sum(means**2, axis=1), means]) / variance
        posteriors, likelihood = expectation(parameters, terms)
        likelihood -= width / 2 * (energy / variance + np.log(variance))  # the terms that clusters share
        sums = posteriors @ terms[: 1 + width].T
        means = sums[:, 1:] / sums[:, :1]
        explained = float(np.sum(means * sums[:, 1:])) / (width * terms.shape[1])
        variance = max(energy - explained, ROUND_FLOOR * energy)
    return Mixture(parameters, posteriors, likelihood)


def fit_shaped(terms: Array, posteriors: Array, width: int, floor: float) -> Mixture:
    """EM for clusters with their own size and covariance, from the given posteriors."""
    for _ in range(STEPS):
        parameters = _shaped_parameters((posteriors @ terms.T).astype(float), width, floor)
        posteriors, likelihood = expectation(parameters, terms)
    return Mixture(parameters, posteriors, likelihood)


def _shaped_parameters(sums: Array, width: int, floor: float) -> Array:
    """The M step for full covariances, from each cluster's sums of monomials."""
    shaped = min(width, SHAPED_DIMENSIONS)
    i, j = np.nonzero(np.tri(shaped).T)
    moments = sums / sums[:, :1]
    means = moments[:, 1 : 1 + shaped]
    covariances = np.empty((len(sums), shaped, shaped))
    covariances[:, i, j] = covariances[:, j, i] = moments[:, 1 + width :] - means[:, i] * means[:, j]
    covariances += floor * np.eye(shaped)
    precisions = np.linalg.inv(covariances)
    linear = np.einsum("kij,kj->ki", precisions, means)
    log_volumes = np.linalg.slogdet(covariances)[1]
    constant = np.log(sums[:, 0]) - (log_volumes + np.sum(linear * means, axis=1)) / 2
    quadratic = precisions[:, i, j] * np.where(i == j, -0.5, -1)
    unused = np.zeros((len(sums), width - shaped))
    return np.column_stack([constant, linear, unused, quadratic]).astype(np.float32)
