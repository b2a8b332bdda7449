"""Any method fitted to encoded rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecb.core.arrays import Array, one_hot, softmax
from ecb.errors import InputError
from ecb.methods import tuning
from ecb.methods.method import Method


@dataclass(frozen=True)
class Model:
    """A fitted estimator, with the encoded rows `X` and the `codes` that it was fitted to."""

    method: Method
    estimator: Any
    X: Array
    codes: Array

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def probabilities(self, X: Array) -> Array:
        """Class probabilities of encoded rows, or the nearest thing that the estimator offers."""
        if self.gives_probabilities:
            # Label spreading gives NaN to a row that no label reaches.
            return np.nan_to_num(self.estimator.predict_proba(X), nan=1 / (self.codes.max() + 1))
        if hasattr(self.estimator, "decision_function"):
            margins = self.estimator.decision_function(X)
            return softmax(margins if margins.ndim == 2 else np.column_stack([-margins, margins]))
        return one_hot(self.estimator.predict(X), self.codes.max() + 1)


def fit_model(method: Method, X: Array, codes: Array, seed: int) -> Model:
    estimator = method.build(seed=seed)
    with fitting(method):
        tuning.fit(method, estimator, X, codes)
    return Model(method, estimator, X, codes)


@contextmanager
def fitting(method: Method) -> Iterator[None]:
    """Turn an estimator's refusal, such as of too few rows, into one line."""
    try:
        yield
    except (ValueError, MemoryError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{method.name} cannot fit this table ({cause}); try another --algo") from error
