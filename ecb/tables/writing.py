"""Writing rows back, their cells unchanged, with further columns after them."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from ecb.errors import InputError
from ecb.tables import cells, excel
from ecb.tables.formats import reading
from ecb.tables.header import fold
from ecb.tables.source import RawRows, Table

Write = Callable[[RawRows, Sequence[pa.Array]], None]
_COMPRESSORS: Mapping[str, Callable[..., Any]] = {
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 3, stream),  # "" keeps the draft's name out
    ".bz2": bz2.open,
    ".xz": partial(lzma.open, preset=1),
}


def split_name(path: Path) -> tuple[str, str]:
    """`plants.csv.gz` as `plants` and `.csv.gz`."""
    packed = path.suffix.lower() in (*_COMPRESSORS, ".zip", ".zst")
    stem = Path(path.stem).stem if packed else path.stem
    return stem, path.name.removeprefix(stem)


def check_output_name(path: Path) -> None:
    plain = [ending + packed for ending in (".csv", ".tsv", ".txt") for packed in ("", *_COMPRESSORS)]
    if split_name(path)[1].lower() not in (*plain, ".parquet", ".xlsx"):
        raise InputError(f"cannot write {path}: end its name in .csv, .tsv, .csv.gz, .parquet or .xlsx")


def check_output(path: Path, table: Table, n_added: int) -> None:
    """Refuse a table that, with `n_added` more columns, is too large for the format that `path` names."""
    if path.suffix.lower() == ".xlsx":
        with reading(table.path):
            excel.check_limits(table, n_added)


def free_names(table: Table, names: Sequence[str]) -> list[str]:
    """`names`, all with `_2`, `_3` or the like if the table has one of them already."""
    taken = set(map(fold, table.names))
    choices = ([f"{name}_{n}" if n > 1 else name for name in names] for n in count(1))
    return next(choice for choice in choices if taken.isdisjoint(choice))


def defused(text: pa.Array) -> pa.Array:
    """An apostrophe before text that a spreadsheet would run. `-1`, `+` and `--` run nothing, and stay."""
    harmless = cells.matches(text, r"^([-+]+|[-+][\d.,]+(e[-+]?\d+)?%?)$")
    risky = cells.matches(text, r"^[-+=@\t\r]") & ~harmless
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)


@contextmanager
def writer(
    path: Path,
    table: Table,
    added: Sequence[str],
    mark: str = ".",
    first: Sequence[str] = (),
    typed: Sequence[str] = (),
) -> Iterator[Write]:
    """Yield a function that writes rows of `table` and the `added` columns, in the format `path` names.

    The columns named in `first`, the table's or added ones, lead. The others keep their order. The table's
    columns named in `typed` hold text that a person typed, and are written as added labels are.
    """
    names = [*table.names, *added]
    leading = [names.index(name) for name in first]
    order = [*leading, *(position for position in range(len(names)) if position not in leading)]
    layout = _Layout(table, list(added), mark, order, typed)
    open_format = {".parquet": _parquet_writer, ".xlsx": _excel_writer}.get(path.suffix.lower(), _text_writer)
    with ExitStack() as stack:
        yield open_format(stack, path, layout)


@dataclass(frozen=True)
class _Layout:
    table: Table
    added: list[str]
    mark: str
    order: list[int]
    typed: Sequence[str]

    def arranged(self, own: Iterable[Any], added: Iterable[Any]) -> list[Any]:
        """Something for each of the table's columns and for each added one, in the order of the output."""
        items = [*own, *added]
        return [items[position] for position in self.order]

    @property
    def header(self) -> list[str]:
        return self.arranged(self.table.header, self.added)


def _parquet_writer(stack: ExitStack, path: Path, layout: _Layout) -> Write:
    file, names = None, layout.arranged(layout.table.names, layout.added)

    def write(rows: RawRows, extra: Sequence[pa.Array]) -> None:
        nonlocal file
        block = pa.table(layout.arranged(rows.cells.columns, extra), names=names)
        file = file or stack.enter_context(parquet.ParquetWriter(path, block.schema))
        file.write_table(block)

    return write


def _excel_writer(stack: ExitStack, path: Path, layout: _Layout) -> Write:
    append = stack.enter_context(excel.sheet_writer(path, layout.header))

    def write(rows: RawRows, extra: Sequence[pa.Array]) -> None:
        own = [
            excel.label_values(rows[name])
            if name in layout.typed
            else excel.own_values(layout.table, rows, name, layout.mark)
            for name in layout.table.names
        ]
        append(layout.arranged(own, map(excel.label_values, extra)))

    return write


def _text_writer(stack: ExitStack, path: Path, layout: _Layout) -> Write:
    """A CSV file keeps its delimiter, decimal mark and byte-order mark, so it opens as the input did."""
    tabs = split_name(path)[1].lower().startswith(".tsv")
    delimiter = "\t" if tabs else (layout.table.delimiter or ",").replace("\t", ",")
    stream = stack.enter_context(path.open("wb"))
    if compress := _COMPRESSORS.get(path.suffix.lower()):
        stream = stack.enter_context(compress(stream, "wb"))
    stream.write("\ufeff".encode() if layout.table.byte_order_mark else b"")
    stream.write(_lines([pa.array([name], pa.string()) for name in layout.header], delimiter))

    def spelt(values: pa.Array) -> pa.Array:
        if pa.types.is_string(values.type):
            return defused(values)
        return pc.replace_substring(cells.as_text(values), ".", layout.mark)

    def write(rows: RawRows, extra: Sequence[pa.Array]) -> None:
        if len(rows):
            own = [
                defused(rows[name]) if name in layout.typed else cells.as_text(rows[name])
                for name in layout.table.names
            ]
            added = [cells.per_value(spelt, column) for column in extra]
            stream.write(_lines(layout.arranged(own, added), delimiter))

    return write


def _lines(columns: Sequence[pa.Array], delimiter: str) -> pa.Buffer:
    """Rows as text. Arrow's own CSV writer would put every cell in quotes, numbers too."""
    quoted = [_quoted(column, delimiter) for column in columns]
    quoted[-1] = pc.binary_join_element_wise(quoted[-1], "\n", "", null_handling="replace")
    return _joined(pc.binary_join_element_wise(*quoted, delimiter, null_handling="replace"))


def _quoted(text: pa.Array, delimiter: str) -> pa.Array:
    special, content = f'"\r\n{delimiter}', _joined(text.drop_null()).to_pybytes()
    if not any(byte in content for byte in special.encode()):
        return text
    wrapped = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(cells.matches(text, f"[{special}]"), wrapped, text)


def _joined(text: pa.Array) -> pa.Buffer:
    """The bytes of all cells. Arrow's format stores them end to end, after their offsets."""
    _, offsets, data = text.buffers()
    if not len(text) or data is None:
        return pa.py_buffer(b"")
    bounds = np.frombuffer(offsets, np.int32)
    return data[bounds[text.offset] : bounds[text.offset + len(text)]]
