"""The scikit-learn interface that every semi-supervised estimator here shares."""

from abc import ABCMeta, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
import psutil
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ecb.core.arrays import Array, Matrix
from ecb.core.labels import encode_labels, split_targets
from ecb.core.rules import Rule, check_values
from ecb.core.threads import map_rows, own_threads
from ecb.errors import InputError


class LabeledScoreMixin(ClassifierMixin):
    """For a classifier whose `y` may hold None, NaN or the `unlabeled` mark."""

    unlabeled: Any

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the labelled rows."""
        known, labels = split_targets(y, self.unlabeled)
        if not known.any():
            raise InputError("y has no labelled rows to score")
        check_consistent_length(X, known)
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(accuracy_score(labels, self.predict(X)[known], sample_weight=weights))


class SemiSupervisedClassifier(LabeledScoreMixin, BaseEstimator, metaclass=ABCMeta):
    """Validates input, decodes labels and predicts in blocks of rows on all allowed threads.

    A subclass takes `unlabeled` and `random_state`, and supplies `_fit` and `_predict_proba`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    transduction_ : ndarray of shape (n_rows,)
        A label for every training row. Given labels are kept.
    """

    random_state: Any
    _rules: ClassVar[dict[str, Rule]] = {}
    _square_arrays: ClassVar[float] = 0  # how many m×m float64 arrays a quadratic method holds at once

    @abstractmethod
    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        """Learn from float32 or float64 rows (dense or CSR) and class codes, -1 where unlabelled."""

    @abstractmethod
    def _predict_proba(self, X: Matrix) -> Array:
        """Class probabilities of one block of rows. May be called from several threads at once."""

    def _predict_codes(self, X: Matrix) -> Array:
        return self._predict_proba(X).argmax(axis=1)

    def _transduce(self, X: Matrix) -> Array:
        """The class code of each training row. A transductive method returns its own solution."""
        return map_rows(lambda rows: self._predict_codes(X[rows]), X.shape[0])

    def check_params(self) -> None:
        """Raise an error that names the first parameter with an invalid value."""
        check_values(vars(self), self._rules)

    def check_size(self, n_rows: int, max_bytes: float | None = None) -> None:
        """Raise `MemoryError`, with the size needed, if a quadratic method cannot fit `n_rows`."""
        needed = 8 * self._square_arrays * n_rows**2
        allowed = max_bytes or psutil.virtual_memory().total
        if needed > allowed:
            raise MemoryError(
                f"{type(self).__name__} is quadratic: {n_rows:,} rows need {needed / 1e9:,.1f} GB, "
                f"and {allowed / 1e9:,.1f} GB are allowed"
            )

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to all rows. Unlabelled rows have None, NaN or the `unlabeled` mark in `y`."""
        self.check_params()
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        X = self._validate(X, reset=True)
        self.classes_, codes = encode_labels(y, self.unlabeled)
        check_consistent_length(X, codes)
        self.check_size(X.shape[0])
        with own_threads():
            self._fit(X, codes, self._generator())
            self.transduction_ = self.classes_[np.where(codes < 0, self._transduce(X), codes)]
        return self

    def predict_proba(self, X: Any) -> Array:
        """Class probabilities, in the order of `classes_`."""
        X = self._validate(X)
        return map_rows(lambda rows: self._predict_proba(X[rows]), X.shape[0])

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        X = self._validate(X)
        return self.classes_[map_rows(lambda rows: self._predict_codes(X[rows]), X.shape[0])]

    def _validate(self, X: Any, reset: bool = False) -> Matrix:
        if not reset:
            check_is_fitted(self)
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
        if sparse.issparse(X) and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        return X

    def _generator(self) -> np.random.Generator:
        if isinstance(self.random_state, int | np.integer | np.random.Generator):
            return np.random.default_rng(self.random_state)
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
