"""A table with further blank columns: a target that does not exist yet, or the notes of a sheet."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from ecb.tables.header import fold, tidy
from ecb.tables.source import Table

ALIKE = 0.6  # difflib's own bar for a close match


class WidenedTable(Table):
    """`table`, and after its own columns an empty one for each of `names`."""

    def __init__(self, table: Table, names: Sequence[str]) -> None:
        super().__init__(table.path, [*table.header, *names], table.title_rows)
        self.delimiter, self.byte_order_mark = table.delimiter, table.byte_order_mark
        self.index_names, self._table, self._added = table.index_names, table, names

    def stored_values(self, name: str) -> Mapping[str, Any]:
        return self._table.stored_values(name) if name in self._table.names else {}

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        for block, share in self._table._blocks():
            for name in self._added:
                block = block.append_column(name, pa.nulls(len(block), pa.string()))
            yield block, share


def could_be_mistyped(target: str, table: Table) -> bool:
    """Whether a column may be the one that was meant: it has a like name, or the blanks of a target."""
    names = list(map(fold, table.names))
    if not tidy(target) or difflib.get_close_matches(fold(target), names, cutoff=ALIKE):
        return True
    first = next(table.chunks())
    return any(column.null_count > len(first) / 2 for column in first.cells.columns)
