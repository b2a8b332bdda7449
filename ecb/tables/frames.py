"""A pandas data frame as a table, so that it is typed and read by the same rules as a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.tables.columns import UnreadableCells
from ecb.tables.options import Options
from ecb.tables.schema import Schema
from ecb.tables.source import Table
from ecb.tables.survey import Sampler, Survey, choose_columns, resolve_columns
from ecb.tables.target import Target


class FrameTable(Table):
    """A data frame, or whatever pandas makes one of. Column names count as text, and the index is unused."""

    def __init__(self, data: Any) -> None:
        frame = _as_frame(data)
        if frame.empty:
            raise InputError(f"the table is empty: it has {len(frame)} rows and {frame.shape[1]} columns")
        header = [str(name).strip() or f"column {i}" for i, name in enumerate(frame.columns, 1)]
        super().__init__(Path("data frame"), header)
        self.n_rows = len(frame)
        self._cells = pa.table([_stored(column) for _, column in frame.items()], names=self.names)

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        yield self._cells, 1.0


def survey_frame(data: Any, codes: Array, options: Options, seed: int = 0) -> Survey:
    """As `survey`, for a frame without its target. `codes` holds each row's class from 0, or -1.

    The sample and the schema are those of a file with the same cells. The classes are the codes as text.
    """
    table, codes = FrameTable(data), np.asarray(codes)
    options, sampler = resolve_columns(options, table), Sampler(len(table.names), seed)
    if len(codes) != table.n_rows:
        raise InputError(f"the table has {table.n_rows:,} rows, and there are {len(codes):,} labels")
    for rows in table.chunks():
        sampler.add(rows, codes[rows.numbers - 1] >= 0)
    sample, classes = sampler.rows(), [str(code) for code in range(codes.max() + 1)]
    sampled_codes = codes[sample.numbers - 1]
    schema = choose_columns(table, sample, sampled_codes, len(codes), options)
    return Survey(table, options, len(codes), sample, classes, sampled_codes, schema, Target(options.target))


def read_raw_frame(schema: Schema, data: Any, unreadable: UnreadableCells | None = None) -> pd.DataFrame:
    """The typed frame of any rows that have the schema's columns, in any order."""
    return pd.concat([schema.read(rows, unreadable) for rows in FrameTable(data).chunks()], ignore_index=True)


def _as_frame(data: Any) -> pd.DataFrame:
    if sparse.issparse(data):
        raise InputError("a sparse matrix is not a table; give it to an estimator such as ECBPlusClassifier")
    try:
        return pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"a {type(data).__name__} cannot be read as a table ({error})") from None


def _stored(column: pd.Series) -> pa.Array:
    """Numbers, truth values and times keep their type, as in Parquet. All else is text, as in CSV."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy(np.int32)
        levels = pa.chunked_array([_stored(pd.Series(column.cat.categories))]).combine_chunks()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), levels)
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype.kind == "f":
        return pa.array(column.to_numpy(float, na_value=np.nan), from_pandas=True)
    if isinstance(column.dtype, np.dtype) and not column.dtype.isnative:  # as FITS and HDF5 files give
        column = column.astype(column.dtype.newbyteorder())
    if column.dtype.kind in "biumM" or isinstance(column.dtype, pd.StringDtype):
        return pa.array(column, from_pandas=True)
    return pa.array([str(value) for value in column], pa.string(), mask=column.isna().to_numpy())
