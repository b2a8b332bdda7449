"""Readers that yield a large set's rows a chunk at a time."""

import io
import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ecb.datasets.checks import check_finite, encode, reading
from ecb.datasets.dataset import Chunk
from ecb.datasets.spec import Spec

_CHUNK_BYTES = 1 << 20


def csv_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """Delimited numbers. Columns go by position, because HEPMASS's header does not always fit its rows."""
    from pyarrow import csv, float32

    used = [f"f{column}" for column in range(spec.features + 1)]
    options = (
        csv.ReadOptions(skip_rows=spec.skip, autogenerate_column_names=True, block_size=_CHUNK_BYTES),
        csv.ParseOptions(delimiter=spec.delimiter),
        csv.ConvertOptions(column_types=dict.fromkeys(used, float32()), null_values=["?"]),
    )
    for path in paths:
        with reading(spec, path), csv.open_csv(_decompressed(path), *options) as batches:
            if not 0 <= len(batches.schema) - len(used) <= spec.surplus_columns:
                raise ValueError(f"found {len(batches.schema)} columns instead of {len(used)}")
            for batch in batches:
                table = batch.select(used).to_tensor(null_to_nan=True).to_numpy()
                check_finite(table)
                yield np.delete(table, spec.target, axis=1), encode(table[:, spec.target], spec.classes)


def libsvm_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """LIBSVM text: a label, then `column:value` pairs that count from 1."""
    from sklearn.datasets import load_svmlight_file

    for path in paths:
        with reading(spec, path), io.BufferedReader(_decompressed(path)) as stream:
            while lines := stream.readlines(_CHUNK_BYTES):
                X, labels = load_svmlight_file(
                    io.BytesIO(b"".join(lines)), n_features=spec.features, dtype=np.float32, zero_based=False
                )
                check_finite(X.data)
                yield X.toarray(), encode(labels, spec.classes)


def idx_chunks(spec: Spec, paths: list[Path]) -> Iterator[Chunk]:
    """MNIST's format, as pairs of an image file and a label file."""
    with reading(spec, *paths):
        pairs = list(zip(paths[::2], paths[1::2], strict=True))
    for image_path, label_path in pairs:
        with reading(spec, label_path), _decompressed(label_path) as stream:
            _idx_shape(stream)
            y = encode(np.frombuffer(stream.read(), np.uint8), spec.classes)
        with reading(spec, image_path), _decompressed(image_path) as stream:
            rows, *image = _idx_shape(stream)
            if (rows, math.prod(image)) != (len(y), spec.features):
                raise ValueError(
                    f"expected {len(y):,} images of {spec.features} pixels to match {label_path}"
                )
            for labels in np.array_split(y, 1 + rows * spec.features // _CHUNK_BYTES):
                pixels = np.frombuffer(stream.read(len(labels) * spec.features), np.uint8)
                yield pixels.reshape(len(labels), spec.features), labels


def _idx_shape(stream: Any) -> tuple[int, ...]:
    magic = stream.read(4)
    sizes = stream.read(4 * magic[3]) if len(magic) == 4 else b""
    if magic[:3] != b"\0\0\x08" or not sizes or len(sizes) != 4 * magic[3]:
        raise ValueError("this is not an IDX file of bytes")
    return struct.unpack(f">{magic[3]}I", sizes)


def _decompressed(path: Path) -> Any:
    """A stream of a plain, .gz, .bz2 or .Z file. Arrow's own streams let it read ahead without the GIL."""
    import pyarrow
    from unlzw3 import unlzw

    if path.suffix == ".Z":
        return pyarrow.BufferReader(unlzw(path.read_bytes()))
    return pyarrow.input_stream(path)
