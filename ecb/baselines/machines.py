"""A support vector machine on a kernel that is already computed."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from ecb.core.arrays import Array, one_hot

SVM_WIDTH = 1.0  # median distances
SVM_COST = 10.0


@dataclass(frozen=True)
class Machine:
    """libsvm's one-versus-one machines as one matrix, so that prediction is a single product."""

    classes: Array
    support: Array
    coefficients: Array  # a row for each pair of classes, positive towards the first
    intercepts: Array

    @classmethod
    def fit(cls, gram: Array, rows: Array, codes: Array, weights: Array, cost: float) -> Self:
        """Train on `rows`, given their kernel matrix, codes and weights. One class gives a constant."""
        classes, inverse = np.unique(codes, return_inverse=True)
        if len(classes) == 1:
            return cls(classes, rows[:0], np.empty((0, 0)), np.empty((0, 1)))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svm = SVC(C=cost, kernel="precomputed", random_state=_unused_state()).fit(gram, inverse, weights)
        first, second = _pairs(len(classes))
        owner = inverse[svm.support_]
        coefficients = svm.dual_coef_[second - 1] * (owner == first[:, None])
        coefficients += svm.dual_coef_[first] * (owner == second[:, None])
        sign = -1 if len(classes) == 2 else 1  # scikit-learn reverses libsvm's sign for two classes
        coefficients = (sign * coefficients).astype(gram.dtype)
        return cls(classes, rows[svm.support_], coefficients, sign * svm.intercept_[:, None])

    def predict(self, kernel: Array) -> Array:
        """The codes for a kernel block with a row for each training point and a column for each query."""
        wins = self._margins(kernel) > 0
        if len(self.classes) == 2:
            return np.where(wins[0], self.classes[0], self.classes[1])
        first, second = (one_hot(side, len(self.classes)) for side in _pairs(len(self.classes)))
        # Each pair's vote goes to its second class, and moves to the first where that wins.
        votes = second.sum(axis=0) + wins.T @ (first - second)
        return self.classes[votes.argmax(axis=1)]

    def lead(self, kernel: Array, codes: Array) -> Array:
        """For each query, the least margin of the class in `codes` over another class."""
        margins = self._margins(kernel)
        first, second = (self.classes[side][:, None] == codes for side in _pairs(len(self.classes)))
        return np.select([first, second], [margins, -margins], np.inf).min(axis=0)

    def _margins(self, kernel: Array) -> Array:
        return self.coefficients @ kernel[self.support] + self.intercepts


@cache
def _pairs(n_classes: int) -> tuple[Array, ...]:
    return np.triu_indices(n_classes, 1)


@cache
def _unused_state() -> np.random.RandomState:
    """SVC draws a seed that only its probabilities use. This spares NumPy's global state, cheaply."""
    return np.random.RandomState(0)
