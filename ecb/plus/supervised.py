"""The experts that learn from the labelled rows alone: logistic regression, kernel ridge and trees."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ecb.core.arrays import Array, softmax
from ecb.plus.experts import Examples, Expert, Fit, Learner, count_folds, cross_fit, deal_folds
from ecb.plus.forest import tree_learners
from ecb.plus.kernels import KernelLearner, class_metric, relevance_metric
from ecb.plus.space import Coordinates

MAX_FOLDS = 5
ABSENT_LOGIT = -30  # of a class that a fold lacks


def label_learners(examples: Examples, variances: Array) -> list[Learner]:
    learners = [
        *tree_learners(examples),
        LogisticLearner(focus=0, prior=3.0),
        LogisticLearner(focus=1, prior=2.0),
        KernelLearner(partial(class_metric, variances), width=1.0, penalty=0.08, prior=1.0),
    ]
    if sparse.issparse(examples.rows.columns):
        return learners  # on wide sparse columns a kernel is slow, and no better than a linear model
    return [
        *learners,
        KernelLearner(partial(relevance_metric, 0), width=1.4, penalty=1.0, prior=4.0),
        KernelLearner(partial(relevance_metric, 1), width=1.0, penalty=0.5, prior=2.0),
        KernelLearner(partial(relevance_metric, 3), width=1.0, penalty=0.5, prior=1.0),
    ]


@dataclass(frozen=True, eq=False)
class Logistic:
    """The class probabilities of a logistic regression, as a basis."""

    slopes: Array
    offsets: Array

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return softmax(rows.columns @ self.slopes + self.offsets) @ coefficients.astype(np.float32)


@dataclass(frozen=True)
class LogisticLearner:
    """With a `focus` of 0 (see `relevance_metric`), the default model on columns of unit mean variance."""

    focus: float
    prior: float

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        folds = deal_folds(examples.codes, min(MAX_FOLDS, count_folds(len(examples.codes))), rng)
        return cross_fit(self.fit, examples, folds, examples.trust * self.prior)

    def fit(self, examples: Examples) -> Fit:
        columns, present = examples.rows.columns, np.unique(examples.codes)
        slopes = np.zeros((columns.shape[1], examples.n_classes), np.float32)
        offsets = np.full(examples.n_classes, ABSENT_LOGIT, np.float32)
        offsets[present] = 0
        if len(present) > 1:
            scales = relevance_metric(self.focus, examples).scales * columns.shape[1] ** 0.5
            model = LogisticRegression(tol=1e-3).fit(columns * scales, examples.codes)
            fitted = present[-len(model.coef_) :]  # two classes share one row of coefficients
            slopes[:, fitted], offsets[fitted] = (scales * model.coef_).T, model.intercept_
        return Fit.of_probabilities(Logistic(slopes, offsets), examples.n_classes)
