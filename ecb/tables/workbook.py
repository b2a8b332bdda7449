"""One sheet of an Excel workbook, as the text of its values."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from ecb.errors import InputError, Remedy, unknown
from ecb.tables.header import SEARCHED_ROWS, locate
from ecb.tables.source import Table, drop_empty_rows


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # Excel stores 1 as 1.0
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)


class WorkbookTable(Table):
    """Reads the named sheet, or else the one that has the `wanted` columns."""

    def __init__(self, path: Path, wanted: Collection[str], sheet: str | None) -> None:
        with CalamineWorkbook.from_path(path) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, map(repr, book.sheet_names))
            names = [sheet] if sheet else book.sheet_names
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in names}
        chosen, index = _find_header(sheets, wanted)
        grid = chosen.to_python(preserve_errors=True)
        merges = [] if path.suffix.lower() == ".ods" else _merges(chosen)  # calamine cannot list those of ODS
        # A name that is merged downwards spans a header of several rows, the last of which names the columns.
        index = max([index, *(rows[-1] for rows, _ in merges if index in rows)])
        for rows, columns in merges:
            if rows[-1] >= index:
                _fill(grid, rows, columns)
        header, self._rows = grid[index] if grid else [], grid[index + 1 :]
        super().__init__(path, list(map(_text, header)), title_rows=index)
        text = [
            pa.array([_text(row[i]) or None for row in self._rows], pa.string()) for i in range(len(header))
        ]
        self._cells = drop_empty_rows(pa.table(text, names=self.names))
        self._stored: dict[str, dict[str, Any]] = {}

    def stored_values(self, name: str) -> Mapping[str, Any]:
        if name not in self._stored:
            values = map(itemgetter(self.names.index(name)), self._rows)
            self._stored[name] = {_text(x): x for x in values if not isinstance(x, str | CellError)}
        return self._stored[name]

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        for start in range(0, len(self._cells), self.chunk_rows):
            yield self._cells.slice(start, self.chunk_rows), start / len(self._cells)


def _find_header(sheets: Mapping[str, CalamineSheet], wanted: Collection[str]) -> tuple[CalamineSheet, int]:
    headers = {
        name: locate([list(map(_text, row)) for row in cells.to_python(nrows=SEARCHED_ROWS)], wanted)
        for name, cells in sheets.items()
    }
    best = max(headers, key=lambda name: headers[name][0])
    (found, _), index = headers[best]
    rivals = [name for name, ((count, _), _) in headers.items() if count == found]
    if found and len(rivals) > 1:
        raise InputError(
            f"the sheets {', '.join(map(repr, rivals))} all fit", Remedy("name one with", "sheet")
        )
    return sheets[best], index


def _merges(sheet: CalamineSheet) -> list[tuple[range, range]]:
    """The rows and columns of each merged range that has a value, counted from the first cell in use."""
    (top, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (-1, -1)
    return [
        (
            range(row - top, min(last_row, bottom) - top + 1),
            range(column - left, min(last_column, right) - left + 1),
        )
        for (row, column), (last_row, last_column) in sheet.merged_cell_ranges
        if top <= row <= bottom and left <= column <= right
    ]


def _fill(grid: list[list[Any]], rows: range, columns: range) -> None:
    """A merged range stores its value in its first cell alone, and shows it for all."""
    for row, column in product(rows, columns):
        grid[row][column] = grid[rows[0]][columns[0]]
