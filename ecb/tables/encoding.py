"""From a typed data frame to the finite, scaled matrix that the estimators take."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from ecb.core.arrays import Array

MAX_LEVELS = 50
MAX_DEVIATIONS = 100.0


def make_encoder() -> ColumnTransformer:
    """An unfitted transformer for frames of floats and categoricals, and for any of their rows.

    Missing numbers take the median. Numbers are standardised, but indicators stay 0 or 1: scaled, a rare
    one would outweigh every other column. A category becomes indicators, with the rarest levels pooled.
    """
    impute = SimpleImputer(strategy="median", keep_empty_features=True)
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_LEVELS, sparse_output=False
    )
    return ColumnTransformer(
        [
            ("measures", make_pipeline(impute, StandardScaler(), FunctionTransformer(_clip)), _measures),
            ("indicators", make_pipeline(impute, FunctionTransformer(_clip)), _indicators),
            ("categories", make_pipeline(FunctionTransformer(_codes), one_hot), _categories),
        ]
    )


def _sorted(names: pd.Index) -> list[str]:
    """By name, so that the order of the columns in a file changes no result."""
    return sorted(names, key=lambda name: (name.casefold(), name))


def _categories(frame: pd.DataFrame) -> list[str]:
    return _sorted(frame.select_dtypes("category").columns)


def _indicators(frame: pd.DataFrame) -> list[str]:
    numbers = frame.select_dtypes("number")
    return _sorted(numbers.columns[((numbers == 0) | (numbers == 1) | numbers.isna()).all()])


def _measures(frame: pd.DataFrame) -> list[str]:
    return _sorted(frame.select_dtypes("number").columns.difference(_indicators(frame)))


def _codes(frame: pd.DataFrame) -> Array:
    return np.column_stack([frame[name].cat.codes for name in frame])


def _clip(values: Array) -> Array:
    """A wild value outside the fitted rows must not overflow single precision."""
    return np.clip(values, -MAX_DEVIATIONS, MAX_DEVIATIONS)
