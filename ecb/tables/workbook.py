"""One sheet of an Excel workbook, as the text of its values."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError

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
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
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
        header, *rows = sheets[best].to_python(preserve_errors=True)[index:] or [[]]
        super().__init__(path, list(map(_text, header)), title_rows=index)
        columns = [pa.array([_text(row[i]) or None for row in rows], pa.string()) for i in range(len(header))]
        self._cells = drop_empty_rows(pa.table(columns, names=self.names))

    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        for start in range(0, len(self._cells), self.chunk_rows):
            yield self._cells.slice(start, self.chunk_rows), start / len(self._cells)
