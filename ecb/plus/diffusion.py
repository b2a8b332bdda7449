"""The manifold assumption on the whole graph: labels that diffuse along each row's true neighbours."""

from dataclasses import dataclass

import numpy as np

from ecb.core.arrays import Array, Matrix
from ecb.plus.experts import Examples, Expert, Fit, Learner, count_folds, deal_folds
from ecb.plus.kernels import KernelLearner, whitening_metric
from ecb.plus.neighbors import NeighborIndex, Neighbors
from ecb.plus.space import Coordinates

N_NEIGHBORS = 10
SHARPNESS = 5.0
PERSISTENCE = 0.995  # the chance that a walk from a label takes one more step
TOLERANCE = 0.02  # of the iteration, relative to its start; only the order of the classes matters much
SIZE_POWER = 0.5  # a class's share of the labels counts only in part, as its density already reflects it
UNREACHED = 1e-6  # the density of every class in a part of the graph that has no label
PRIOR = 1.5
# With one label a class nothing can be held out, and the ridge experts have too little to fit.
LONE_LABEL_PRIOR = 10.0
SHAPE_NEIGHBORS, SHAPE_ROWS = 5, 3000  # pairs of neighbours that show how rows differ locally


def graph_learners(pool: Coordinates, variances: Array, rng: np.random.Generator) -> list[Learner]:
    """Diffusion, and a kernel that discounts the directions in which neighbours differ."""
    points = pool.components
    neighbors = Neighbors.find(points, N_NEIGHBORS)
    edges = neighbors.edges(N_NEIGHBORS, SHARPNESS)
    some = slice(None, None, 1 + len(points) // SHAPE_ROWS)
    differences = points[some, None] - points[neighbors.indices[some, :SHAPE_NEIGHBORS]]
    metric = whitening_metric(differences.reshape(-1, points.shape[1]), variances, shrinkage=0.3, floor=1e-6)
    return [
        DiffusionLearner(edges + edges.T, NeighborIndex.build(points, neighbors, rng)),
        KernelLearner(metric, width=1.0, penalty=0.05, prior=2.0),
    ]


@dataclass(frozen=True, eq=False)
class Densities:
    """Class probabilities from what has diffused to each pool row from each class's labels, as a basis."""

    index: NeighborIndex
    sums: Array
    counts: Array

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        sums = self.index.average(rows.components, self.sums)
        return _probabilities(sums, self.counts) @ coefficients


@dataclass(frozen=True)
class DiffusionLearner:
    """Each label starts at its row's neighbours in the pool, so the graph never depends on the labels."""

    adjacency: Matrix
    index: NeighborIndex

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        """Diffusion is linear in the labels: each fold is diffused once, and the other folds read it."""
        codes, indicators = examples.codes, examples.indicators.astype(np.float32)
        folds = deal_folds(codes, count_folds(len(codes)), rng)
        weights = self.index.weights(examples.rows.components)
        sums = np.zeros((weights.shape[1], examples.n_classes), np.float32)
        held_sums, held_counts = np.zeros(indicators.shape), np.zeros(indicators.shape)
        for fold in np.unique(folds):
            inside = folds == fold
            present, counts = np.unique(codes[inside], return_counts=True)
            diffused = diffuse(self.adjacency, weights[inside].T @ indicators[inside][:, present])
            sums[:, present] += diffused
            others = np.ix_(~inside, present)
            held_sums[others] += weights[~inside] @ diffused
            held_counts[others] += counts
        held_out = _probabilities(held_sums, held_counts) - 1 / examples.n_classes
        basis = Densities(self.index, sums, indicators.sum(axis=0))
        prior = PRIOR + LONE_LABEL_PRIOR * np.mean(basis.counts[codes] == 1)
        return Expert(Fit.of_probabilities(basis, examples.n_classes), held_out.astype(np.float32), prior)


def diffuse(adjacency: Matrix, sources: Array) -> Array:
    """Where walks from `sources` end, relative to where endless walks do. Each column is one source."""
    degrees = adjacency.sum(axis=1)[:, None]
    return smooth(adjacency, sources * (degrees.sum() / degrees), PERSISTENCE).clip(0)


def smooth(adjacency: Matrix, values: Array, persistence: float) -> Array:
    """Solves x = (1 - persistence) values + persistence P x, where P averages over a row's neighbours.

    Chebyshev iteration takes all columns at once, which scipy's sparse iterative solvers do not.
    """
    step = (adjacency * (persistence / adjacency.sum(axis=1))[:, None]).tocsr().astype(np.float32)
    start = ((1 - persistence) * values).astype(np.float32)
    rate = persistence / (1 + np.sqrt(1 - persistence**2))  # by which each step cuts the error
    previous, current, momentum = np.zeros_like(start), start, 2.0
    for _ in range(int(np.log(TOLERANCE) / np.log(rate)) + 1):
        momentum = 1 / (1 - persistence**2 * momentum / 4)
        following = step @ current
        following += start
        following -= previous
        following *= momentum
        following += previous
        previous, current = current, following
    return current


def _probabilities(sums: Array, counts: Array) -> Array:
    """Long walks blur the classes together, so their mean densities are squared."""
    densities = sums / counts.clip(1).astype(float) + UNREACHED
    odds = densities**2 * (counts + 1e-9) ** SIZE_POWER
    return odds / odds.sum(axis=1, keepdims=True)
