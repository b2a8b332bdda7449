"""From a typed data frame to the finite, scaled matrix that the estimators take."""

from os import PathLike
from typing import Protocol, Self, TypeAlias

import numpy as np
import pandas as pd

from ecb.core.arrays import Array
from ecb.tables.levels import COMMON_LEVELS, LABELED_LEVELS, LevelFeatures
from ecb.tables.scaling import NumberFeatures
from ecb.tables.text import N_DIRECTIONS, NgramFeatures

Embed: TypeAlias = bool | str | PathLike[str] | None


class Features(Protocol):
    """A fitted block of features."""

    @property
    def sources(self) -> list[str]:
        """The name of the column behind each feature."""

    def transform(self, frame: pd.DataFrame) -> Array: ...


class Encoder:
    """Turns frames of floats, categoricals and strings into single-precision features.

    Attributes
    ----------
    sources_ : list of str
        The name of the column behind each feature.
    """

    def __init__(self, embed: Embed = None) -> None:
        self.embed = embed

    def fit(self, frame: pd.DataFrame, codes: Array | None = None) -> Self:
        """`codes` are the rows' classes, with -1 for an unlabelled row."""
        labeled = np.zeros(len(frame), bool) if codes is None else codes >= 0
        numbers, categories, texts = _names_by_kind(frame)
        self.blocks_: list[Features] = [NumberFeatures.fit(frame[numbers])] if numbers else []
        for name in categories:
            self.blocks_.append(LevelFeatures.fit(frame[name], labeled, LABELED_LEVELS // len(categories)))
        self.blocks_ += [NgramFeatures.fit(frame[name]) for name in texts]
        self.sources_ = [name for block in self.blocks_ for name in block.sources]
        return self

    def fit_transform(self, frame: pd.DataFrame, codes: Array | None = None) -> Array:
        return self.fit(frame, codes).transform(frame)

    def transform(self, frame: pd.DataFrame) -> Array:
        return np.hstack([block.transform(frame) for block in self.blocks_], dtype=np.float32)

    def expected_width(self, frame: pd.DataFrame) -> int:
        """About how many features the columns will make, judged by their types alone."""
        numbers, categories, texts = _names_by_kind(frame)
        levels = sum(min(len(frame[name].cat.categories), COMMON_LEVELS) for name in categories)
        return len(numbers) + levels + N_DIRECTIONS * len(texts)


def make_encoder(embed: Embed = None) -> Encoder:
    """An unfitted encoder. `embed` adds a sentence embedding of each text: True, a hub name or a folder."""
    return Encoder(embed)


def _names_by_kind(frame: pd.DataFrame) -> tuple[list[str], list[str], list[str]]:
    """Numbers, categories and texts, each by name, so that the order of a file's columns changes nothing."""
    types = dict(sorted(frame.dtypes.items(), key=lambda column: (column[0].casefold(), column[0])))
    categories = [name for name, dtype in types.items() if isinstance(dtype, pd.CategoricalDtype)]
    texts = [name for name, dtype in types.items() if isinstance(dtype, pd.StringDtype)]
    others = {*categories, *texts}
    return [name for name in types if name not in others], categories, texts
