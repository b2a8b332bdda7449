"""The MATLAB files of Chapelle, Schölkopf and Zien's benchmark: the data first, then the official splits."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ecb.datasets.checks import encode, reading
from ecb.datasets.dataset import Chunk
from ecb.datasets.sources import Source
from ecb.datasets.spec import Spec

_SYMBOLS = 21
_CHUNK_ROWS = 8192


def read_chapelle(spec: Spec, source: Source) -> tuple[Any, np.ndarray]:
    """Features and labels in the official order, to which the splits refer."""
    path = source.paths[0]
    with reading(spec, path):
        X, labels = _variables(path, "X", "y")
        X = X.tocsr() if hasattr(X, "tocsr") else np.ascontiguousarray(X)
        return X.astype(np.float64, copy=False), encode(labels.ravel(), spec.classes)


def read_splits(spec: Spec, paths: list[Path]) -> dict[int, np.ndarray]:
    """The labelled rows of each official split, by label count."""
    splits = {}
    for path in paths:
        if path.name.startswith("splits"):
            with reading(spec, path):
                (rows,) = _variables(path, "idxLabs")
            splits[rows.shape[1]] = np.ascontiguousarray(rows, dtype=np.int64) - 1
    return splits


def secstr_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """SecStr, one-hot coded as its authors do. The second file holds the extra, unlabelled rows."""
    with reading(spec, paths[0]):
        symbols, labels = _variables(paths[0], "T", "y")
        yield from _one_hot(symbols, encode(labels.ravel(), spec.classes))
    if spec.extra:
        with reading(spec, *paths[1:2]):
            (symbols,) = _variables(paths[1], "T")
            yield from _one_hot(symbols, np.full(len(symbols), -1))


def _one_hot(symbols: np.ndarray, y: np.ndarray) -> Iterator[Chunk]:
    for start in range(0, len(y), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        yield np.hstack([symbols[rows] == symbol for symbol in range(_SYMBOLS)]), y[rows]


def _variables(path: Path, *names: str) -> list[Any]:
    from scipy.io.matlab import MatReadError, loadmat

    try:
        content = loadmat(path, variable_names=names)
    except (MatReadError, TypeError) as error:
        raise ValueError(error) from error
    if missing := [name for name in names if name not in content]:
        raise ValueError(f"there is no variable {missing[0]}")
    return [content[name] for name in names]
