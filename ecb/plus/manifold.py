"""The manifold assumption: views through the smoothest functions on neighbour graphs."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import linalg, sparse

from ecb.core.arrays import Array, Matrix, sample
from ecb.core.basis import GaussianBasis
from ecb.core.threads import map_tasks
from ecb.plus.diffusion import graph_learners
from ecb.plus.experts import Learner, View
from ecb.plus.neighbors import Neighbors
from ecb.plus.space import Coordinates, lift

MAX_ROWS = 5000  # of the pool; the landmarks would blur a finer graph, which is left to diffusion
N_LANDMARKS = 1500
N_EIGENVECTORS = 64
LANDMARKS_IN_REACH = 10  # about how many landmarks a landmark's Gaussian spans
LANDMARK_WIDTH = 0.45  # times the sum of its own reach and the mean reach
MIN_WIDTH = 0.01  # copies have a reach of 0
FILTER_PASSES = 4
MAX_DEGREE = 40
MAX_LOG_GROWTH = 8  # of one pass of the filter, so that the slower vectors stay within float32's precision


@dataclass(frozen=True)
class Graph:
    neighbors: int
    sharpness: float  # the farthest neighbour weighs about exp(-sharpness)
    one_way: float  # the share of its weight that an edge keeps if only one of its ends chose it
    penalty: float
    prior: float


GRAPHS = (
    Graph(neighbors=5, sharpness=3.0, one_way=0.05, penalty=0.01, prior=0.6),
    Graph(neighbors=10, sharpness=3.0, one_way=1.0, penalty=0.1, prior=2.0),
    Graph(neighbors=50, sharpness=1.0, one_way=1.0, penalty=0.3, prior=2.0),
)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Gaussian functions around pool rows. They carry a graph's eigenvectors to any row."""

    softness: float
    gaussians: GaussianBasis

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return self.gaussians.combine(_lift(rows, self.softness), coefficients)


def manifold_learners(
    pool: Coordinates, variances: Array, n_classes: int, rng: np.random.Generator
) -> list[Learner]:
    return [
        *graph_learners(pool, variances, rng),
        *_eigenvector_views(pool.thin(MAX_ROWS), variances, n_classes, rng),
    ]


def _eigenvector_views(
    pool: Coordinates, variances: Array, n_classes: int, rng: np.random.Generator
) -> list[View]:
    """One view for each graph: its eigenvectors, as fitted by one shared set of landmarks."""
    leading = variances[: pool.leading.shape[1]]
    softness = float(leading @ leading / leading.sum())  # larger in few dimensions, where length matters
    lifted = _lift(pool, softness)
    neighbors = Neighbors.find(lifted[:, :-2], max(graph.neighbors for graph in GRAPHS))
    adjacencies = [_adjacency(neighbors, graph) for graph in GRAPHS]
    embeddings = np.hstack(map_tasks(partial(_embed, n_classes), adjacencies, rng.spawn(len(GRAPHS))))
    chosen = sample(np.arange(len(lifted)), N_LANDMARKS, rng)
    rank = round(LANDMARKS_IN_REACH * len(lifted) / len(chosen))
    reach = neighbors.distances[:, :rank][:, -1]
    widths = LANDMARK_WIDTH * (reach[chosen] + reach.mean()) + MIN_WIDTH
    gaussians = GaussianBasis.around(lifted[chosen], widths)
    mappings = _regress(gaussians, lifted, embeddings)
    landmarks = Landmarks(softness, gaussians)
    return map_tasks(
        lambda mapping, graph: View.centered(landmarks, mapping, pool, graph.penalty, graph.prior),
        np.hsplit(mappings, len(GRAPHS)),
        GRAPHS,
    )


def smoothest(walk: Matrix, count: int, rng: np.random.Generator) -> Array:
    """Leading eigenvectors of a symmetric matrix with eigenvalues in [-1, 1], largest first.

    Chebyshev-filtered subspace iteration: unlike Lanczos, it takes a bounded time and finds every copy
    of the eigenvalue 1, which a graph has once for each of its parts.
    """
    n_rows = walk.shape[0]
    if n_rows <= 4 * count:
        return np.linalg.eigh(walk.toarray())[1][:, ::-1][:, :count]
    vectors, cut = rng.standard_normal((n_rows, count + count // 4), np.float32), 0.0
    for _ in range(FILTER_PASSES):
        # Twice the map of the unwanted eigenvalues, [-1, cut], to [-1, 1].
        step = ((4 * walk + 2 * (1 - cut) * sparse.eye_array(n_rows)) / (1 + cut)).astype(np.float32)
        log_growth = np.arccosh((3 - cut) / (1 + cut))  # of the eigenvalue 1, for each degree
        previous, vectors = vectors, step @ vectors / 2
        for _ in range(int(min(MAX_DEGREE, MAX_LOG_GROWTH / log_growth))):
            previous, vectors = vectors, step @ vectors - previous
        span = linalg.qr(vectors, mode="economic", check_finite=False)[0]
        values, rotation = np.linalg.eigh(span.T @ (walk @ span))
        vectors, cut = span @ rotation, float(np.clip(values[0], 0, 0.999))
    return vectors[:, ::-1][:, :count]


def _lift(rows: Coordinates, softness: float) -> Array:
    """Leading components, drawn towards the unit sphere: near to cosine distance, but one to one."""
    points = rows.leading
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points) + softness)
    return lift(points / lengths[:, None])


def _regress(gaussians: GaussianBasis, lifted: Array, embeddings: Array) -> Array:
    """Ridge regression of the embeddings on the Gaussian functions."""

    def moments(points: Array, goals: Array) -> Array:
        values = gaussians.values(points).astype(float)
        return np.hstack([values.T @ values, values.T @ goals])

    halves = map_tasks(moments, np.array_split(lifted, 2), np.array_split(embeddings, 2))
    gram, matches = np.hsplit(np.add(*halves), [len(halves[0])])
    gram[np.diag_indices_from(gram)] += 1e-4 * gram.diagonal().mean()
    return linalg.cho_solve(linalg.cho_factor(gram), matches)


def _adjacency(neighbors: Neighbors, graph: Graph) -> Matrix:
    chosen = neighbors.edges(graph.neighbors, graph.sharpness)
    return graph.one_way * (chosen + chosen.T) + 2 * (1 - graph.one_way) * chosen.minimum(chosen.T)


def _embed(n_classes: int, adjacency: Matrix, rng: np.random.Generator) -> Array:
    """Random-walk eigenvectors, each divided by its rank, so that the few smoothest count most."""
    scaling = adjacency.sum(axis=1)[:, None] ** -0.5
    walk = (adjacency * scaling * scaling.T).tocsr().astype(np.float32)
    vectors = smoothest(walk, N_EIGENVECTORS, rng) * scaling
    vectors /= np.sqrt(np.mean(vectors**2, axis=0))
    ranks = np.arange(vectors.shape[1]).clip(max(1, n_classes / 6))  # many classes need many vectors alike
    return ((vectors - vectors.mean(axis=0)) / ranks).astype(np.float32)
