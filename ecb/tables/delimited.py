"""CSV and TSV files, compressed or not. Every cell is read as text, so it can be written back unchanged."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow import csv as arrow_csv

from ecb.errors import InputError, Remedy
from ecb.tables.header import SEARCHED_ROWS, locate, quote
from ecb.tables.source import Table, drop_empty_rows

DELIMITERS = ",;\t|"
BLOCK_CHARS = 8_000_000
MAX_QUOTED_CHARS = 64_000_000
_LAST_CELL = "\x00end of block"


def _only_member(stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
    if len(names) != 1:
        raise InputError(f"the archive holds {len(names)} files; unpack the one with the table")
    return archive.open(names[0])


DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
    ".zst": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[tuple[IO[str], IO[bytes]]]:
    """The text of a file, and the file itself, whose position measures progress."""
    with path.open("rb") as raw:
        stream = DECOMPRESSORS.get(path.suffix.lower(), lambda plain: plain)(raw)
        try:
            with io.TextIOWrapper(stream, encoding, newline="") as text:
                yield text, raw
        except UnicodeError:
            remedy = Remedy("name its encoding, as in", "encoding", "cp1252", "utf-16")
            raise InputError(f"this is not {encoding} text", remedy) from None


def _first_records(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The records in some lines, and the line on which each ends."""
    reader, records, ends = csv.reader(lines, delimiter=delimiter), [], []
    with suppress(csv.Error):  # a cell too long for the csv module is no column name
        for record in reader:
            records.append(record)
            ends.append(reader.line_num)
    return records or [[]], ends or [0]


class DelimitedTable(Table):
    """The delimiter is the one under which a row at the top has the `wanted` column names."""

    delimiter: str

    def __init__(self, path: Path, wanted: Collection[str], encoding: str) -> None:
        self._encoding = encoding
        with _open_text(path, encoding) as (text, _):
            lines = io.StringIO(text.read(1_000_000), newline="").readlines()[:SEARCHED_ROWS] or [""]
        # The output is UTF-8, which a spreadsheet that saves another encoding knows only by that mark.
        self.byte_order_mark = lines[0].startswith("\ufeff") or codecs.lookup(encoding).name != "utf-8"
        lines[0] = lines[0].removeprefix("\ufeff")
        readings = {delimiter: _first_records(lines, delimiter) for delimiter in DELIMITERS}
        headers = {delimiter: locate(records, wanted) for delimiter, (records, _) in readings.items()}
        self.delimiter = max(headers, key=lambda delimiter: headers[delimiter][0])
        (records, ends), (_, index) = readings[self.delimiter], headers[self.delimiter]
        self._header_end = ends[index]
        super().__init__(path, records[index], title_rows=index)

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        size, count = self.path.stat().st_size, 0
        with _open_text(self.path, self._encoding) as (text, raw):
            list(islice(text, self._header_end))
            while block := text.read(BLOCK_CHARS) + text.readline():
                while (cells := self._parse(block, count)) is None:
                    more = text.read(len(block)) + text.readline()
                    if not more or len(block) > MAX_QUOTED_CHARS:
                        raise InputError('a quote (") is never closed: the file is cut off, or one is stray')
                    block += more
                count += len(cells)
                yield cells, raw.tell() / size

    def _parse(self, block: str, rows_before: int) -> pa.Table | None:
        """The rows of a block of lines, or None if it ends inside a quoted cell.

        Arrow lets an open quote swallow the remaining lines, so a row of our own tests for that.
        """
        faults: list[Any] = []

        def skip(row: Any) -> str:
            if not faults and row.text.replace(self.delimiter, "").strip():
                faults.append(row)
            return "skip"

        data = f"{block}\n{self.delimiter * (len(self.names) - 1)}{_LAST_CELL}\n".encode()
        cells = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=self.names, block_size=len(data) + 1, use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter, newlines_in_values=True, invalid_row_handler=skip
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(self.names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        if not len(cells) or cells.columns[-1][-1].as_py() != _LAST_CELL:
            return None
        for row in faults:
            short = row.actual_columns < row.expected_columns
            remedy = "is the file cut off?" if short else f"quote cells that hold {self.delimiter!r}"
            raise InputError(
                f"data row {rows_before + row.number:,} has {row.actual_columns} cells and the header "
                f"{row.expected_columns}: {quote(row.text)}; {remedy}"
            )
        return drop_empty_rows(cells.slice(0, len(cells) - 1))
