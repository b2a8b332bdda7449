"""Methods that spread the labels along a graph."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from ecb.baselines.base import TransductiveBaseline
from ecb.baselines.geometry import TINY, Points, kernel, nearest, neighborhood_radius
from ecb.baselines.graphs import edges, green_function, knn_graph
from ecb.core.arrays import Array, Matrix, softmax
from ecb.core.rules import Rule, count, one_of, positive
from ecb.core.workspace import shared

HARMONIC_RIDGE = 1e-8  # makes the Laplacian invertible, so that one inverse serves every set of labels
MIN_WEIGHT = 1e-10  # keeps outliers attached
MIN_POISSON_STEPS = 50
CLASS_PRIOR = one_of("labeled", "uniform", None)


def normalize_masses(beliefs: Array, codes: Array, class_prior: str | None) -> Array:
    """Scale each class's total belief on the unlabelled rows to its share of the labels, or to be equal."""
    if class_prior is None:
        return beliefs
    masses = np.bincount(codes[codes >= 0]) if class_prior == "labeled" else 1
    return beliefs * masses / (beliefs[codes < 0].sum(axis=0) + TINY)


@shared
def complete_graph(points: Points, width: float) -> tuple[Array, Array]:
    """Gaussian weights between all points, and the square roots of their degrees as a column."""
    graph = np.maximum(kernel(points, width * neighborhood_radius(points, 10)), MIN_WEIGHT)
    np.fill_diagonal(graph, 0)
    return graph, np.sqrt(graph.sum(axis=1, keepdims=True))


@dataclass(kw_only=True, eq=False, repr=False)
class QuadraticCriterionClassifier(TransductiveBaseline):
    """QC+CMN: the harmonic solution on a complete graph, with class mass normalisation. Quadratic.

    Parameters
    ----------
    width : float, default=1/3
        Of the Gaussian weights, in median distances to the tenth neighbour.
    class_prior : {"labeled", "uniform", None}, default="labeled"
        The class masses: the shares among the labels, equal, or left as they are.
    """

    width: float = 1 / 3
    class_prior: str | None = "labeled"

    _rules: ClassVar[dict[str, Rule]] = {"width": positive(), "class_prior": CLASS_PRIOR}
    _square_arrays: ClassVar[float] = 6

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        labeled, given = codes >= 0, self._indicators(codes[codes >= 0])
        graph, roots = complete_graph(self.points_, self.width)
        green = green_function(graph, HARMONIC_RIDGE)[:, labeled]
        sources = np.linalg.solve(green[labeled], roots[labeled] * given)  # reproduce the labels exactly
        harmonic = (green @ sources / roots).clip(0, 1)
        return normalize_masses(harmonic, codes, self.class_prior)


@dataclass(kw_only=True, eq=False, repr=False)
class DiscreteRegClassifier(TransductiveBaseline):
    """Discrete regularisation: scores (L + μI)⁻¹ Y for the normalised Laplacian L. Quadratic.

    Parameters
    ----------
    n_neighbors : int, default=10
    label_weight : float, default=0.05
        μ.
    """

    n_neighbors: int = 10
    label_weight: float = 0.05

    _rules: ClassVar[dict[str, Rule]] = {"n_neighbors": count(), "label_weight": positive()}
    _square_arrays: ClassVar[float] = 2.5

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        green = green_function(knn_graph(self.points_, self.n_neighbors), self.label_weight)
        return green[:, codes >= 0] @ self._indicators(codes[codes >= 0])


@shared
def regions(points: Points, n_neighbors: int) -> tuple[Matrix, Matrix]:
    """The operators that average over a region's members, and over the regions that hold a point."""
    members = np.column_stack([np.arange(len(points)), nearest(points, n_neighbors)[1]])
    over_members = edges(np.full(members.shape, 1 / members.shape[1]), members)
    return over_members, (sparse.diags_array(1 / over_members.sum(axis=0)) @ over_members.T).tocsr()


@dataclass(kw_only=True, eq=False, repr=False)
class DataDependentRegClassifier(TransductiveBaseline):
    """Data-dependent (information) regularisation. A region is a point with its neighbours.

    Parameters
    ----------
    n_neighbors : int, default=10
    n_steps : int, default=50
        Alternations between the class distributions of the regions and of the points.
    class_prior : {"labeled", "uniform", None}, default=None
        As in `QuadraticCriterionClassifier`.
    """

    n_neighbors: int = 10
    n_steps: int = 50
    class_prior: str | None = None

    _rules: ClassVar[dict[str, Rule]] = {
        "n_neighbors": count(),
        "n_steps": count(),
        "class_prior": CLASS_PRIOR,
    }

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        over_members, over_regions = regions(self.points_, self.n_neighbors)
        labeled = np.flatnonzero(codes >= 0)
        given = self._indicators(codes[labeled])
        beliefs = np.full((len(codes), len(self.classes_)), 1 / len(self.classes_))
        for _ in range(self.n_steps):
            beliefs[labeled] = given
            beliefs = softmax(over_regions @ np.log(over_members @ beliefs + TINY))
        return normalize_masses(beliefs, codes, self.class_prior)


@shared
def random_walk(graph: Matrix) -> tuple[Matrix, Array]:
    """The transition matrix and the degrees."""
    degrees = graph.sum(axis=1)
    return (sparse.diags_array(1 / degrees) @ graph).tocsr(), degrees


@dataclass(kw_only=True, eq=False, repr=False)
class PoissonClassifier(TransductiveBaseline):
    """Poisson learning (Calder, Cook, Thorpe and Slepčev, 2020) on a sparse graph of exact neighbours.

    Parameters
    ----------
    n_neighbors : int, default=10
    max_iter : int, default=1000
        The iteration ends sooner, though not before 50 steps, once a walk from the labels has mixed.

    Attributes
    ----------
    n_iter_ : int
    """

    n_neighbors: int = 10
    max_iter: int = 1000

    _rules: ClassVar[dict[str, Rule]] = {"n_neighbors": count(), "max_iter": count()}

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        walk, degrees = random_walk(knn_graph(self.points_, self.n_neighbors))
        labeled = codes >= 0
        given = self._indicators(codes[labeled])
        # The last column is the walk's distribution over the degrees, which the same product advances.
        source = np.zeros((len(codes), len(self.classes_) + 1))
        source[labeled, :-1] = (given - given.mean(axis=0)) / degrees[labeled, None]
        state = np.zeros_like(source)
        state[:, -1] = labeled / labeled.sum() / degrees
        stationary = degrees / degrees.sum()
        self.n_iter_ = 0
        while self.n_iter_ < self.max_iter:
            distribution = state[:, -1] * degrees
            has_mixed = abs(distribution - stationary).max() <= 1 / len(codes)
            if has_mixed and self.n_iter_ >= MIN_POISSON_STEPS:
                break
            state = source + walk @ state
            self.n_iter_ += 1
        return state[:, :-1]
