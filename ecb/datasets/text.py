"""Small delimited text files, as UCI and KEEL publish them."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ecb.datasets.checks import check_finite, encode, reading
from ecb.datasets.dataset import Chunk
from ecb.datasets.sources import Source
from ecb.datasets.spec import Spec


def read_text(spec: Spec, source: Source) -> tuple[np.ndarray, np.ndarray]:
    """Features and labels, in an order that does not depend on the source."""
    tables = [_read_cells(spec, source, path) for path in source.paths]
    with reading(spec, *source.paths):
        X, y = _apply_rule(spec, np.concatenate(tables, axis=int(spec.side_by_side)))
    # Sorting undoes the source's order, and shuffling keeps slices representative.
    # RandomState, unlike Generator, is promised never to change its stream.
    order = np.lexsort((y, *X.T))[np.random.RandomState(0).permutation(len(y))]
    return X[order], y[order]


def text_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """For a file that is slow to parse, and so goes through the cache."""
    yield read_text(spec, Source(paths))


def _read_cells(spec: Spec, source: Source, path: Path) -> np.ndarray:
    package = source.package
    with reading(spec, path), warnings.catch_warnings(action="ignore", category=UserWarning):
        cells = np.loadtxt(
            path,
            dtype=object,
            converters=str.strip,
            delimiter=None if spec.delimiter == " " else spec.delimiter,
            quotechar='"',
            comments="@",  # KEEL's header
            skiprows=package.skip if package else spec.skip,
            encoding="utf-8-sig",
            ndmin=2,
        )
        if not cells.size:
            raise ValueError("there are no rows")
        if package and package.labels:
            cells[:, -1] = [str(package.labels.get(label, label)) for label in cells[:, -1]]
        if package and package.columns:
            absent = np.full(len(cells), "?", dtype=object)
            cells = np.column_stack([absent if at is None else cells[:, at] for at in package.columns])
    return cells


def _apply_rule(spec: Spec, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = cells.shape[1]
    for column in (spec.target, *spec.drop):
        if not -width <= column < width:
            raise ValueError(f"there is no column {column}: splitting at {spec.delimiter!r} gives {width}")
    for label in spec.drop_classes:
        cells = cells[cells[:, spec.target] != str(label)]
    y = encode(cells[:, spec.target], spec.classes)
    if spec.one_hot:
        columns = np.delete(np.arange(width), [spec.target, *spec.drop])
        blocks = [
            cells[:, [at]].astype(float) if at in spec.numeric else _one_hot(cells[:, at]) for at in columns
        ]
        return np.hstack(blocks, dtype=float), y
    cells = np.delete(cells, [spec.target, *spec.drop], axis=1)
    for word, value in {"?": np.nan, **spec.codes}.items():
        cells[cells == word] = value
    X = cells.astype(np.float64)
    check_finite(X)
    return X, y


def _one_hot(column: np.ndarray) -> np.ndarray:
    values = sorted(set(column))
    return column[:, None] == np.array(values, dtype=object)
