"""From a typed data frame to the finite, scaled matrix that the estimators take."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd

from ecb.core.arrays import Array, sample
from ecb.core.threads import own_threads
from ecb.tables.levels import (
    COMMON_LEVELS,
    FEW_LEVELS,
    LABELED_LEVELS,
    PROFILE_WIDTH,
    LevelIndicators,
    LevelProfiles,
)
from ecb.tables.ngrams import N_DIRECTIONS, NgramModel
from ecb.tables.scaling import NumberFeatures
from ecb.tables.text import USUAL_EMBEDDING_WIDTH, Embed, TextFeatures, load_sentence_model
from ecb.tables.weighing import weigh_groups

TEXT_WEIGHT = 6.0  # before any label, a view of a text varies about as much as four numbers
RARE_LEVEL_CELLS = 50_000_000  # bounds the memory that indicators of rare levels take in a long table
WEIGHING_ROWS = 400  # the time to weigh the groups is cubic in the labelled rows that it uses


class Features(Protocol):
    """A fitted block of features."""

    @property
    def sources(self) -> list[str]:
        """The name of the column behind each feature."""

    def transform(self, frame: pd.DataFrame) -> Array: ...


@dataclass
class Group:
    """Blocks of features that share one weight."""

    blocks: list[Features]
    weight: float = 1.0

    def transform(self, frame: pd.DataFrame) -> Array:
        features = np.hstack([block.transform(frame) for block in self.blocks], dtype=np.float32)
        features *= np.float32(np.sqrt(self.weight))
        return features


class Encoder:
    """Turns frames of floats, categoricals and strings into single-precision features.

    Parameters
    ----------
    embed : bool, str or Path, default=None
        Adds a sentence embedding of each text: True, a hub name or a folder.

    Attributes
    ----------
    groups_ : list of Group
        The features that the labels weigh together. A table of numbers and small categories has one.
    sources_ : list of str
        The name of the column behind each feature.
    """

    def __init__(self, embed: Embed = None) -> None:
        self.embed = embed

    def fit(self, frame: pd.DataFrame, codes: Array | None = None) -> Self:
        """`codes` are the rows' classes, with -1 for an unlabelled row."""
        codes = np.full(len(frame), -1) if codes is None else np.asarray(codes)
        numbers, categories, texts = _names_by_kind(frame)
        with own_threads():
            self.groups_ = _column_groups(frame, numbers, categories, codes >= 0)
            self.groups_ += _text_groups(frame[texts], self.embed)
            if len(self.groups_) > 1 and codes.max() >= 0:
                self._weigh(frame[codes >= 0], codes[codes >= 0])
        self.sources_ = [name for group in self.groups_ for block in group.blocks for name in block.sources]
        return self

    def fit_transform(self, frame: pd.DataFrame, codes: Array | None = None) -> Array:
        return self.fit(frame, codes).transform(frame)

    def transform(self, frame: pd.DataFrame) -> Array:
        return np.hstack([group.transform(frame) for group in self.groups_])

    def expected_width(self, frame: pd.DataFrame) -> int:
        """About how many features the columns will make, judged by their types alone."""
        numbers, categories, texts = _names_by_kind(frame)
        counts = [len(frame[name].cat.categories) for name in categories]
        levels = sum(min(count, COMMON_LEVELS) + PROFILE_WIDTH * (count > FEW_LEVELS) for count in counts)
        text_width = N_DIRECTIONS + (USUAL_EMBEDDING_WIDTH if self.embed else 0)
        return len(numbers) + levels + text_width * len(texts)

    def _weigh(self, labeled: pd.DataFrame, codes: Array) -> None:
        # Copies of a row agree in every group, and would favour the group that tells most rows apart.
        distinct = np.flatnonzero(~pd.util.hash_pandas_object(labeled, index=False).duplicated())
        chosen = sample(distinct, WEIGHING_ROWS, np.random.default_rng(0))
        features = [group.transform(labeled.iloc[chosen]) for group in self.groups_]
        for group, factor in zip(self.groups_, weigh_groups(features, codes[chosen]), strict=True):
            group.weight *= factor


def _column_groups(
    frame: pd.DataFrame, numbers: list[str], categories: list[str], labeled: Array
) -> list[Group]:
    """Numbers with the categories of few levels; the other categories; and the profiles of those."""
    plain: list[Features] = [NumberFeatures.fit(frame[numbers])] if numbers else []
    wide: list[Features] = []
    n_rare = min(LABELED_LEVELS, RARE_LEVEL_CELLS // len(frame))
    for name in categories:
        indicators = LevelIndicators.fit(frame[name], labeled, n_rare // len(categories))
        (plain if len(indicators.levels) <= FEW_LEVELS else wide).append(indicators)
    profiles: list[Features] = []
    if plain and wide:
        context = Group(plain).transform(frame)
        context -= context.mean(axis=0, dtype=float)
        profiles = [LevelProfiles.fit(frame[block.sources[0]], context) for block in wide]
    return [Group(blocks) for blocks in (plain, wide, profiles) if blocks]


def _text_groups(texts: pd.DataFrame, embed: Embed) -> list[Group]:
    """A group for each column's n-grams, and one for its embedding."""
    views = []
    if embed and not texts.empty:
        model = load_sentence_model(embed)
        views = [TextFeatures(name, model) for name in texts]
    for name, column in texts.items():
        views.append(TextFeatures(name, NgramModel.fit(column.dropna().unique().tolist() or [""])))
    return [Group([view], TEXT_WEIGHT) for view in views]


def _names_by_kind(frame: pd.DataFrame) -> tuple[list[str], list[str], list[str]]:
    """Numbers, categories and texts, each by name, so that the order of a file's columns changes nothing."""
    types = dict(sorted(frame.dtypes.items(), key=lambda column: (column[0].casefold(), column[0])))
    categories = [name for name, dtype in types.items() if isinstance(dtype, pd.CategoricalDtype)]
    texts = [name for name, dtype in types.items() if isinstance(dtype, pd.StringDtype)]
    others = {*categories, *texts}
    return [name for name in types if name not in others], categories, texts
