"""The logistic regression that the benchmark and `ecb-label` use as a reference."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from ecb.core.arrays import Array, Matrix
from ecb.core.rules import FLAG, check_values, count, positive

RULES = {"C": positive(), "fit_intercept": FLAG, "tol": positive(), "max_iter": count()}


@dataclass(kw_only=True, eq=False, repr=False)
class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """scikit-learn's logistic regression, with a penalty that is set alike in all its versions.

    `C` weighs the loss against the penalty, and so is the same as giving every row that weight. The
    other parameters are passed on.
    """

    C: float = 1.0
    class_weight: Any = None
    fit_intercept: bool = True
    solver: str = "lbfgs"
    tol: float = 1e-4
    max_iter: int = 100
    random_state: Any = None

    def fit(self, X: Matrix, y: Array) -> Self:
        settings = self.get_params()
        weights = np.full(len(y), settings.pop("C"), dtype=float)
        self.model_ = LogisticRegression(**settings).fit(X, y, sample_weight=weights)
        self.classes_ = self.model_.classes_
        return self

    def check_params(self) -> None:
        check_values(self.get_params(), RULES)

    def predict(self, X: Matrix) -> Array:
        return self.model_.predict(X)

    def predict_proba(self, X: Matrix) -> Array:
        return self.model_.predict_proba(X)
