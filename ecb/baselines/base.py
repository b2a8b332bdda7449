"""The two ways in which the comparison methods reach rows that they were not trained on."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecb.baselines.geometry import TINY, Points, place, points_of, search_index
from ecb.core.arrays import Array, Matrix, one_hot, row_sum, softmax
from ecb.core.estimator import SemiSupervisedClassifier
from ecb.core.labels import UNLABELED
from ecb.core.threads import map_rows

VOTERS = 5
QUERY_ROWS = 2048  # bounds the kernel block that a prediction holds


@dataclass(kw_only=True, eq=False, repr=False)
class Baseline(SemiSupervisedClassifier):
    """Scores every training row for every class.

    Attributes
    ----------
    scores_ : ndarray of shape (n_rows, n_classes)
        The method's own solution; `transduction_` is its arg max on the unlabelled rows.
    """

    unlabeled: Any = UNLABELED
    random_state: Any = None

    @abstractmethod
    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        """The scores of the training rows, whose geometry is in `points_`."""

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        self.points_: Points = points_of(X)
        self.scores_ = self._solve(X, codes, rng)

    def _transduce(self, X: Matrix) -> Array:
        return self.scores_.argmax(axis=1)

    def _indicators(self, codes: Array) -> Array:
        return one_hot(codes, len(self.classes_))

    def _signs(self, codes: Array) -> Array:
        """One-versus-rest targets: ±1, or 0 where unlabelled. Two classes need only one column."""
        signs = (2 * self._indicators(codes) - 1) * (codes >= 0)[:, None]
        return signs[:, 1:] if len(self.classes_) == 2 else signs


def class_scores(margins: Array) -> Array:
    """A column for each class from the solutions to the problems of `Baseline._signs`."""
    return np.hstack([-margins, margins]) if margins.shape[1] == 1 else margins


class TransductiveBaseline(Baseline):
    """A new row gets the votes of its five nearest training rows, weighted by inverse squared distance."""

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        super()._fit(X, codes, rng)
        self.index_ = search_index(self.points_)

    def _predict_proba(self, X: Matrix) -> Array:
        rows = place(self.points_.frame, X)
        distances, neighbors = self.index_.kneighbors(rows, min(VOTERS, len(self.points_)))
        ballots = self.transduction_[neighbors][:, :, None] == self.classes_
        votes = np.einsum("ij,ijk->ik", 1 / (distances**2 + TINY), ballots)
        return votes / row_sum(votes)


class InductiveBaseline(Baseline):
    """Learns a function of the rows. Probabilities are the softmax of its scores, uncalibrated."""

    @abstractmethod
    def _scores(self, X: Matrix) -> Array:
        """A score for each row and class."""

    def _predict_proba(self, X: Matrix) -> Array:
        return softmax(map_rows(lambda rows: self._scores(X[rows]), X.shape[0], QUERY_ROWS))
