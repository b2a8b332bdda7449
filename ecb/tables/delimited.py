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
    try:
        return archive.open(names[0])
    except RuntimeError:  # also the parent of NotImplementedError, which an unknown compression raises
        raise InputError("the archive is encrypted, or packed in an unusual way; unpack it first") from None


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


def _has_row_names(header: list[str], lines: list[str], delimiter: str) -> bool:
    """R starts each row with its name, and gives that column no cell in the header."""
    names, ends_filled = set(), False
    with suppress(csv.Error):
        for row in filter(any, csv.reader(lines[:-1], delimiter=delimiter)):  # the last line may be cut short
            if len(row) != len(header) + 1 or row[0] in names:
                return False
            names.add(row[0])
            ends_filled |= bool(row[-1].strip())
    return ends_filled  # otherwise the rows just end in a delimiter


class DelimitedTable(Table):
    """The delimiter is the one under which a row at the top has the `wanted` column names."""

    delimiter: str

    def __init__(self, path: Path, wanted: Collection[str], encoding: str) -> None:
        self._encoding = encoding
        with _open_text(path, encoding) as (text, _):
            lines = io.StringIO(text.read(1_000_000), newline="").readlines() or [""]
        # The output is UTF-8, which a spreadsheet that saves another encoding knows only by that mark.
        self.byte_order_mark = lines[0].startswith("\ufeff") or codecs.lookup(encoding).name != "utf-8"
        lines[0] = lines[0].removeprefix("\ufeff")
        readings = {delimiter: _first_records(lines[:SEARCHED_ROWS], delimiter) for delimiter in DELIMITERS}
        headers = {delimiter: locate(records, wanted) for delimiter, (records, _) in readings.items()}
        self.delimiter = max(headers, key=lambda delimiter: headers[delimiter][0])
        (records, ends), (_, index) = readings[self.delimiter], headers[self.delimiter]
        self._header_end = ends[index]
        has_row_names = _has_row_names(records[index], lines[ends[index] :], self.delimiter)
        super().__init__(path, ["", *records[index]] if has_row_names else records[index], title_rows=index)
        self.index_names = self.names[:1] if has_row_names else []

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        size, count = self.path.stat().st_size, 0
        block_chars = BLOCK_CHARS * (1 + len(self.names) // 1_000)  # each column of a block has a fixed cost
        with _open_text(self.path, self._encoding) as (text, raw):
            list(islice(text, self._header_end))
            while block := text.read(block_chars) + text.readline():
                while (cells := self._parse(block, count)) is None:
                    more = text.read(len(block)) + text.readline()
                    if not more or len(block) > block_chars + MAX_QUOTED_CHARS:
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
        if faults:
            return drop_empty_rows(self._parse_uneven(block, rows_before))
        return drop_empty_rows(cells.slice(0, len(cells) - 1))

    def _parse_uneven(self, block: str, rows_before: int) -> pa.Table:
        """The slow way, for rows that differ from the header only in the delimiters at their end."""
        width = len(self.names)
        named = max(position for position, name in enumerate(self.header, 1) if name.strip())
        rows: list[list[str]] = []
        for row in csv.reader(io.StringIO(block, newline=""), delimiter=self.delimiter):
            if not "".join(row).strip():
                continue
            if len(row) < named or "".join(row[width:]).strip():
                remedy = (
                    "is the file cut off?"
                    if len(row) < width
                    else f"quote cells that hold {self.delimiter!r}"
                )
                raise InputError(
                    f"data row {rows_before + len(rows) + 1:,} has {len(row)} cells and the header {width}: "
                    f"{quote(self.delimiter.join(row))}; {remedy}"
                )
            rows.append(row + [""] * (width - len(row)))
        columns = [pa.array([row[i] or None for row in rows], pa.string()) for i in range(width)]
        return pa.table(columns, names=self.names)
