"""Opening a table by its file name, and naming the file in whatever goes wrong."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet
from python_calamine import CalamineError

from ecb.errors import InputError
from ecb.tables.delimited import DelimitedTable
from ecb.tables.options import Options
from ecb.tables.source import Table
from ecb.tables.workbook import WorkbookTable

_DAMAGE = (
    csv.Error,
    EOFError,
    OSError,
    CalamineError,
    lzma.LZMAError,
    pa.ArrowInvalid,
    zipfile.BadZipFile,
    zlib.error,
)
_PLAIN_TYPES = {
    pa.string_view(): pa.string(),
    pa.binary_view(): pa.binary(),
}  # Arrow cannot select from views


class ParquetTable(Table):
    """Columns keep their stored types."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            stored = parquet.read_schema(stream)
        super().__init__(path, stored.names)
        index = (stored.pandas_metadata or {}).get("index_columns", [])
        self.index_names = [
            name
            for name, written in zip(self.names, self.header, strict=True)
            if written in index or written.startswith("__index_level_")
        ]
        self._schema = pa.schema(
            field.with_type(_PLAIN_TYPES.get(field.type, field.type)) for field in stored
        )

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        with pa.OSFile(str(self.path)) as stream:
            file, count = parquet.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False), 0
            for batch in file.iter_batches(self.chunk_rows):
                count += len(batch)
                block = pa.Table.from_batches([batch])
                yield (
                    block if block.schema == self._schema else block.cast(self._schema),
                    count / file.metadata.num_rows,
                )


def open_table(path: Path, wanted: Collection[str], options: Options) -> Table:
    """Open a file whose header has the `wanted` names. Any ending but these is read as delimited text."""
    if not path.is_file():
        raise InputError("not a regular file" if path.exists() else "no such file")
    if not path.stat().st_size:
        raise InputError("the file is empty")
    if path.suffix.lower() in (".parquet", ".pq"):
        return ParquetTable(path)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        return WorkbookTable(path, wanted, options.sheet)
    return DelimitedTable(path, wanted, options.encoding)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Start each error with the file's name, and turn the errors of a damaged file into one line."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error.cause}", error.remedy) from None
    except _DAMAGE as error:
        if getattr(error, "errno", None):  # the system's own errors, such as a full disk, explain themselves
            raise
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: the file is cut off, damaged or wrongly named ({cause})") from None
