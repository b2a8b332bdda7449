"""The model of `ecb-label` as a scikit-learn estimator of raw data frames."""

import warnings
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ecb.core.arrays import Array
from ecb.core.estimator import LabeledScoreMixin
from ecb.core.labels import UNLABELED, encode_labels, split_targets
from ecb.core.rules import FLAG, check_values
from ecb.errors import InputError
from ecb.labeling.model import fit_model
from ecb.labeling.sample import encode_sample
from ecb.methods.method import load_method
from ecb.plus.estimate import Predictions
from ecb.tables.columns import UnreadableCells
from ecb.tables.frames import FrameTable, survey_frame
from ecb.tables.options import Options
from ecb.tables.survey import Survey
from ecb.tables.target import usual_marks
from ecb.tables.text import Embed

BLOCK_CELLS = 4_000_000  # features that are held at once in predicting


class TableClassifier(LabeledScoreMixin, BaseEstimator):
    """Classifies the rows of a data frame of numbers, dates, categories, text and blanks from few labels.

    This is the model that `ecb-label` fits: the same table and seed give the same predictions.

    Parameters
    ----------
    algo : str, default="ecb_plus"
        A method's name, YAML file or import path.
    balance : bool, default=False
        Whether to minimise the mean of the classes' errors, which finds more of a rare class.
    embed : bool, str or path, default=None
        A sentence embedding of the text columns: True for the default model, or a hub name or a folder.
    ignore : list of column names, default=()
        Columns to leave out.
    categorical : list of column names, default=()
        Columns to read as categories, though they look like numbers, dates or identifiers.
    decimal : {"point", "comma"}, default=None
        Settles a text such as ``1,234``, if no other cell does.
    dates : {"day-first", "month-first"}, default=None
        Settles a text such as ``01/02/2024``, if no other cell of its column does.
    unlabeled : default=-1
        The label that means "no label", as None and NaN always do. Beside the default, so does ``?``.
    random_state : int, RandomState or None, default=0
        The seed of the sample and the model.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    transduction_ : ndarray of shape (n_rows,)
        A label for every training row. Given labels are kept.
    error_estimate_ : float
        The share of the unlabelled rows expected to be wrong. NaN if no honest figure exists.
    error_interval_ : (float, float)
        Its 90% interval, or (0, 1).
    schema_ : Schema
        The `columns` in use, and the reason why each other column is `ignored`.

    Examples
    --------
    >>> plants = pd.DataFrame({"height": ["2 m", "3 m", "30 m", "32 m"], "leaf": ["a", "a", "b", "b"]})
    >>> TableClassifier("logistic").fit(plants, ["bush", None, "tree", None]).transduction_.tolist()
    ['bush', 'bush', 'tree', 'tree']
    """

    def __init__(
        self,
        algo: str = "ecb_plus",
        *,
        balance: bool = False,
        embed: Embed = None,
        ignore: Sequence[Any] = (),
        categorical: Sequence[Any] = (),
        decimal: str | None = None,
        dates: str | None = None,
        unlabeled: Any = UNLABELED,
        random_state: Any = 0,
    ) -> None:
        self.algo = algo
        self.balance = balance
        self.embed = embed
        self.ignore = ignore
        self.categorical = categorical
        self.decimal = decimal
        self.dates = dates
        self.unlabeled = unlabeled
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to all rows. Unlabelled rows have None, NaN or the `unlabeled` mark in `y`."""
        if y is None:
            raise InputError("TableClassifier requires y to be passed, but the target y is None")
        classes, codes = encode_labels(self.without_marks(y), self.unlabeled)
        seed = fixed_seed(self.random_state)
        found = survey_frame(X, codes, self.reading_options(X, y), seed)
        self.fit_survey(found, seed)
        self.classes_ = classes
        self.transduction_ = np.where(codes < 0, self.predict(X), classes[codes])
        return self

    def without_marks(self, y: Any) -> Any:
        """`y` with None for the marks that the command takes for no label, unless `unlabeled` is set."""
        values = np.array(y, dtype=object)
        marks = usual_marks(list({value for value in values.flat if isinstance(value, str)}))
        if not marks or self.unlabeled != UNLABELED:
            return y
        values[pd.Series(values.ravel()).isin(marks).to_numpy().reshape(values.shape)] = None
        return values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the labelled rows."""
        return super().score(X, self.without_marks(y), sample_weight)

    def reading_options(self, X: Any, y: Any) -> Options:
        """How to read `X`. A column that has the name and the labels of `y` is left out."""
        ignore = _names(self.ignore)
        if isinstance(X, pd.DataFrame) and isinstance(y, pd.Series) and self._holds_labels(X.get(y.name), y):
            ignore += (str(y.name),)
        return Options("", ignore, _names(self.categorical), decimal=self.decimal, dates=self.dates)

    def _holds_labels(self, column: Any, y: pd.Series) -> bool:
        if not isinstance(column, pd.Series) or len(column) != len(y):
            return False
        known, _ = split_targets(self.without_marks(y), self.unlabeled)
        return bool(column[known].notna().all()) and column[known].tolist() == y[known].tolist()

    def fit_survey(self, found: Survey, seed: int) -> Self:
        """Fit to a table that has been surveyed already, as a file too large for memory is."""
        check_values({"balance": self.balance}, {"balance": FLAG})
        method = load_method(self.algo)
        self.classes_, self.schema_ = np.array(found.classes), found.schema
        self.feature_names_in_ = np.array(found.table.names, dtype=object)
        self.n_features_in_ = len(found.table.names)
        self.sample_ = encode_sample(found, self.embed, seed, method.build(seed=seed))
        self.model_ = fit_model(method, self.sample_.X, self.sample_.codes, seed, self.balance)
        self.error_estimate_, self.error_interval_ = self.model_.estimate.error, self.model_.estimate.interval
        return self

    def predict(self, X: Any) -> Array:
        """The class of each row. Columns are found by name, in any order."""
        codes = [self.model_.predict(block) for block in self._encode_raw(X)]
        return self.classes_[np.concatenate(codes)]

    def predict_proba(self, X: Any) -> Array:
        """Calibrated class probabilities, in the order of `classes_`."""
        return np.concatenate([self.model_.probabilities(block) for block in self._encode_raw(X)])

    def unfamiliar(self, X: Any) -> Array:
        """Which rows are unlike every labelled row, so that no label speaks for them."""
        return np.concatenate([self.model_.unfamiliar(block) for block in self._encode_raw(X)])

    def classify(self, typed: pd.DataFrame) -> tuple[Predictions, Array]:
        """The predictions for rows that `schema_` has read, and which of the rows are unfamiliar."""
        parts, unfamiliar = zip(*map(self.model_.classify, self._encode(typed)), strict=True)
        probabilities = np.concatenate([part.probabilities for part in parts])
        decisions = np.concatenate([part.decisions for part in parts])
        return Predictions(probabilities, decisions), np.concatenate(unfamiliar)

    def _encode_raw(self, X: Any) -> Iterator[Array]:
        check_is_fitted(self)
        table, unreadable = FrameTable(self._with_names(X)), UnreadableCells()
        for rows in table.chunks():
            yield from self._encode(self.schema_.read(rows, unreadable))
        for note in unreadable.notes(table.n_rows, is_whole_file=False):
            warnings.warn(str(note), stacklevel=3)

    def _with_names(self, X: Any) -> Any:
        """An array has no names, so its columns must be those of the fitted table, in order."""
        if not isinstance(X, np.ndarray | list):
            return X
        frame = pd.DataFrame(X)
        if not isinstance(frame.columns, pd.RangeIndex):  # records name their fields
            return frame
        if frame.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {frame.shape[1]} features, but TableClassifier is expecting {self.n_features_in_} "
                "features as input"
            )
        return frame.set_axis(self.feature_names_in_, axis="columns")

    def _encode(self, typed: pd.DataFrame) -> Iterator[Array]:
        """Text and categories widen a row hundreds of times, so rows are encoded a block at a time."""
        step = max(1, BLOCK_CELLS // self.sample_.X.shape[1])
        for start in range(0, len(typed), step):
            yield self.sample_.encoder.transform(typed.iloc[start : start + step])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags


def fixed_seed(random_state: Any) -> int:
    """A whole number stands for itself, as it does in the command."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31 - 1))
    drawn = check_random_state(random_state).randint(2**31 - 1)
    return int(random_state if isinstance(random_state, Integral) else drawn)


def _names(columns: Sequence[Any]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(map(str, columns))
