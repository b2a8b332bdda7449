"""Features of a text column, from its character n-grams or from a pretrained sentence model."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.tables.source import Progress

Embed: TypeAlias = bool | str | os.PathLike[str] | None

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
USUAL_EMBEDDING_WIDTH = 384
PROGRESS_TEXTS = 500


class TextModel(Protocol):
    @property
    def width(self) -> int: ...

    def vectors(self, texts: list[str]) -> Array:
        """A vector of at most unit length for each of one or more distinct texts."""


@dataclass(frozen=True)
class TextFeatures:
    """One view of a text column. A blank cell has the zero vector."""

    name: str
    model: TextModel

    @property
    def sources(self) -> list[str]:
        return [self.name] * self.model.width

    def transform(self, frame: pd.DataFrame) -> Array:
        positions, texts = frame[self.name].factorize()
        vectors = np.zeros((len(texts) + 1, self.model.width), np.float32)  # a blank's position is -1
        if len(texts):
            vectors[:-1] = self.model.vectors(texts.tolist())
        return vectors[positions]


def load_sentence_model(embed: Embed) -> TextModel:
    """The model that `embed` names, downloaded if need be."""
    name = DEFAULT_MODEL if embed is True else embed
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"embed must be True, a model's name or a folder, not {embed!r}")
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports its use to Microsoft
    try:
        from ecb.tables.embedding import SentenceModel
    except ImportError as error:
        raise InputError(
            f"embedding text needs the text extra: pip install 'ecb-bench[text]' ({error})"
        ) from error
    folder = Path(name).expanduser()
    return SentenceModel(str(folder.resolve() if folder.is_dir() else name))


def embed_ahead(model: TextModel, frame: pd.DataFrame, progress: Progress) -> None:
    """Put a typed frame's texts in the cache of vectors, with the progress that a fit cannot report."""
    texts = frame.select_dtypes("string").stack().dropna().unique().tolist()
    for start in range(0, len(texts), PROGRESS_TEXTS):
        progress(start / len(texts))
        model.vectors(texts[start : start + PROGRESS_TEXTS])
