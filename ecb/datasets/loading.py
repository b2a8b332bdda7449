"""From a description to arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ecb.datasets.cache import cached_arrays
from ecb.datasets.chapelle import read_chapelle, read_splits, secstr_chunks
from ecb.datasets.checks import check_fingerprint, check_shape
from ecb.datasets.dataset import Dataset, Progress, fingerprint
from ecb.datasets.sources import Source, open_source
from ecb.datasets.spec import Spec, parse_spec, read_spec
from ecb.datasets.streams import csv_chunks, idx_chunks, libsvm_chunks
from ecb.datasets.synthetic import synthetic_chunks
from ecb.datasets.text import read_text, text_chunks

_WHOLE_READERS = {"text": read_text, "chapelle": read_chapelle}
_CHUNK_READERS = {
    "large_text": text_chunks,
    "csv": csv_chunks,
    "libsvm": libsvm_chunks,
    "idx": idx_chunks,
    "secstr": secstr_chunks,
    "synthetic": synthetic_chunks,
}


def load(name: str, **options: Any) -> tuple[Any, np.ndarray]:
    """The raw features and the labels (0 to c - 1) of a data set, downloaded if need be.

    `options` replace keys of the set's YAML file, such as `extra=True` for SecStr.

    Examples
    --------
    >>> X, y = load("wdbc")
    >>> X.shape
    (569, 30)
    """
    dataset = open_dataset(read_spec(name) | options, large_downloads=True)
    return dataset.X, dataset.y


def open_dataset(
    spec: Mapping[str, Any], *, large_downloads: bool = False, progress: Progress | None = None
) -> Dataset:
    """Open the data set that `spec`, the content of a YAML file, describes.

    `large_downloads` allows downloads over 100 MB. `progress` is called while downloading and while
    parsing a large set. Raises `MissingDataError` if no source has the set, and `InputError` for a
    wrong key or a damaged file.
    """
    if spec.get("format") == "table":
        from ecb.datasets.own_table import open_table_dataset

        return open_table_dataset(spec)
    checked = parse_spec(spec)
    progress = progress or (lambda description, done, total: None)
    if not checked.files:
        return _read(checked, Source([]), progress)
    with open_source(checked, large_downloads, progress) as source:
        return _read(checked, source, progress)


def _read(spec: Spec, source: Source, progress: Progress) -> Dataset:
    if spec.format == "frame":
        from ecb.datasets.frames import open_frame

        return open_frame(spec, source)
    splits = read_splits(spec, source.paths) if spec.format in ("chapelle", "secstr") else {}
    if read := _CHUNK_READERS.get(spec.format):
        X, y, found = cached_arrays(spec, source.paths, read, list(splits.values()), progress)
    else:
        X, y = _WHOLE_READERS[spec.format](spec, source)
        check_shape(spec, source.paths, X.shape)
        found = fingerprint(X, y, *splits.values())
        check_fingerprint(spec, source.paths, found)
    return Dataset(spec.name, X, y, found, splits, spec.n_test)
