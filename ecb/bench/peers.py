"""What a user might run instead of `ecb-label`. Each takes a table, with -1 for its unlabelled rows."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags

from ecb.core.arrays import Array
from ecb.core.rules import check_values, one_of
from ecb.core.workspace import shared
from ecb.errors import InputError
from ecb.methods.logistic import LogisticClassifier
from ecb.tables.text import Embed, load_sentence_model

MAX_ITER = 1000


class _Peer(ClassifierMixin, BaseEstimator):
    """A supervised learner on features that need no label."""

    def fit(self, X: Any, y: Array) -> Self:
        self.learner_ = self._learner().fit(self._features(X)[y >= 0], y[y >= 0])
        self.classes_ = self.learner_.classes_
        return self

    def predict(self, X: Any) -> Array:
        return self.learner_.predict(self._features(X))

    def predict_proba(self, X: Any) -> Array:
        return self.learner_.predict_proba(self._features(X))

    def _learner(self) -> Any:
        raise NotImplementedError

    def _features(self, X: Any) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class SkrubClassifier(_Peer):
    """skrub's `tabular_pipeline` around logistic regression or a random forest.

    Its encoders and scalers learn from the unlabelled rows too.
    """

    learner: str = "logistic"
    random_state: Any = None

    def check_params(self) -> None:
        check_values(self.get_params(), {"learner": one_of("logistic", "forest")})

    def check_available(self) -> None:
        if find_spec("skrub") is None:
            raise InputError("skrub is not installed: install the extra 'peers'")

    def fit(self, X: Any, y: Array) -> Self:
        self.encoder_ = _fit_skrub(_as_frame(X), self._learner(), self.random_state)
        return super().fit(X, y)

    def _learner(self) -> Any:
        if self.learner == "forest":
            return RandomForestClassifier(random_state=self.random_state)
        return LogisticRegression(max_iter=MAX_ITER)

    def _features(self, X: Any) -> Array:
        return _transform(self.encoder_, _as_frame(X))


@dataclass(kw_only=True, eq=False, repr=False)
class EmbeddingClassifier(_Peer):
    """Logistic regression on the sentence vectors of a table's text columns.

    Vectors of unit length have small coordinates, so the usual `C` of 1 would underfit them badly.
    """

    embed: Embed = True
    C: float = 100.0

    def check_available(self) -> None:
        load_sentence_model(self.embed)

    def _learner(self) -> Any:
        return LogisticClassifier(C=self.C, max_iter=MAX_ITER)

    def _features(self, X: Any) -> Array:
        frame, model = _as_frame(X), load_sentence_model(self.embed)
        blocks = []
        for name in frame.select_dtypes("string"):
            positions, texts = pd.factorize(frame[name].fillna(""))
            blocks.append(model.vectors(list(texts))[positions])
        if not blocks:
            raise InputError("the table has no text column to embed")
        return np.hstack(blocks)


def _as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X).rename(columns=str)


@shared
def _fit_skrub(frame: pd.DataFrame, learner: Any, seed: int) -> Any:
    """The steps that skrub puts before this learner."""
    from skrub import tabular_pipeline

    steps = tabular_pipeline(learner)[:-1]
    seeds = {name: seed for name in steps.get_params() if name.endswith("random_state")}
    return steps.set_params(**seeds).fit(frame)


@shared
def _transform(encoder: Any, frame: pd.DataFrame) -> Array:
    return np.asarray(encoder.transform(frame), float)
