"""The sheet of suggested rows: reading what was typed into it, and writing that back with the next rows."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.labeling.earlier import open_saved, typed_labels
from ecb.labeling.predict import ADDED
from ecb.labeling.respelling import differing
from ecb.labeling.widening import WidenedTable
from ecb.tables import cells
from ecb.tables.formats import reading
from ecb.tables.header import match, quote, require
from ecb.tables.options import Options
from ecb.tables.source import NoRowsError, RawRows, Table
from ecb.tables.survey import Survey, prediction_pairs
from ecb.tables.target import Target, count_classes
from ecb.tables.writing import free_names, writer

ROW = "row"
_ROW_NAME = re.compile(rf"{ROW}(_\d+)?", re.IGNORECASE)
_DEFUSED = re.compile(r"^'(?=[-+=@])")  # as in a cell that was written to a CSV file


@dataclass(frozen=True)
class Sheet:
    """The lines of a sheet in which something was typed. `typed` has the target, then columns of notes."""

    path: Path
    rows: RawRows  # the table's own cells of those lines
    typed: dict[str, list[str | None]]


@dataclass
class Answers:
    """All that was typed into some sheets, by row number, in the order in which the sheets have it."""

    labels: dict[int, str] = field(default_factory=dict)
    notes: dict[str, dict[int, str]] = field(default_factory=dict)
    sheets: list[Sheet] = field(default_factory=list)

    @property
    def numbers(self) -> list[int]:
        return list(dict.fromkeys(number for sheet in self.sheets for number in sheet.rows.numbers.tolist()))

    def add(self, sheet: Sheet) -> None:
        self.sheets.append(sheet)
        numbers, ((_, labels), *notes) = sheet.rows.numbers.tolist(), sheet.typed.items()
        for number, label in zip(numbers, labels, strict=True):
            if label is not None:
                self._add_label(number, _DEFUSED.sub("", label))
        for name, texts in notes:
            column = self.notes.setdefault(name, {})
            for number, text in zip(numbers, texts, strict=True):
                earlier, text = column.get(number, ""), _DEFUSED.sub("", text or "")
                if text not in earlier:
                    column[number] = text if earlier in text else f"{earlier}; {text}"

    def _add_label(self, number: int, label: str) -> None:
        earlier = self.labels.setdefault(number, label)
        if earlier != label and len(count_classes(pa.array([earlier, label]))) > 1:
            paths = [str(sheet.path) for sheet in self.sheets if number in sheet.rows.numbers]
            raise InputError(
                f"row {number} has two answers in {' and '.join(paths)}, "
                f"{quote(earlier)} and {quote(label)}; make them agree, or empty one"
            )

    def check_against(self, found: Survey) -> None:
        """Refuse an answer that contradicts the table's own label: nothing shows which is the newer."""
        for sheet in self.sheets:
            given = found.target.labels(sheet.rows, answers=False)
            unlabeled = replace(sheet.rows, cells=sheet.rows.cells.drop_columns(found.target.name))
            answered = found.target.labels(unlabeled)
            if len(clashes := np.flatnonzero(pc.not_equal(given, answered).fill_null(False))):
                first, more = clashes[0], f" ({len(clashes):,} rows disagree)" if len(clashes) > 1 else ""
                raise InputError(
                    f"row {sheet.rows.numbers[first]} is {quote(answered[first].as_py())} in {sheet.path} "
                    f"but {quote(given[first].as_py())} in {found.table.path}{more}; "
                    "make them agree, or empty one"
                )


def read_sheet(path: Path, table: Table, options: Options, strict: bool = False) -> Sheet | None:
    """What was typed into a sheet, or into the target of an output. None if nothing was.

    Each such line must still be the table's row of that number. If `strict`, the sheet must also have all
    the table's columns, as one does that was written for it.
    """
    with reading(path):
        saved, target = open_saved(path, options), require(options.target, table.names)
        spellings = {name: match(name, saved.names) for name in table.names}
        spellings[target] = require(target, saved.names)
        try:
            lines, notes = _typed_lines(saved, spellings, Target(target, options.unlabeled or None))
        except NoRowsError:
            return None
        if not len(lines):
            return None
        shared = {name: theirs for name, theirs in spellings.items() if theirs and name != target}
        if len(shared) < len(table.names) - 1 and (strict or (notes and not shared)):
            absent = next(name for name, theirs in spellings.items() if not theirs)
            raise InputError(f"it lacks column {quote(absent)}, so it was not written for {table.path}")
    with reading(table.path):
        rows = fetch_rows(table, lines.numbers)
    with reading(path):
        _check_rows(lines, rows, shared, table.path)
    typed = {name: cells.trimmed(lines[spellings.get(name) or name]).to_pylist() for name in (target, *notes)}
    return Sheet(path, rows, typed)


def check_all_lines(path: Path, table: Table, options: Options) -> None:
    """Refuse a sheet in which one of the table's own cells was typed into, in any numbered line."""
    with reading(path), suppress(NoRowsError):
        saved, target = open_saved(path, options), require(options.target, table.names)
        spellings = {name: match(name, saved.names) for name in table.names}
        others = [name for name in saved.names if name not in spellings.values()]
        if (row := next(filter(_ROW_NAME.fullmatch, others), None)) is None:
            return
        lines = RawRows.join(list(saved.chunks()))
        lines = lines.take(np.flatnonzero(cells.trimmed(lines[row]).is_valid()))
        if len(lines):
            lines = replace(lines, numbers=_row_numbers(lines, row))
            shared = {name: theirs for name, theirs in spellings.items() if theirs and name != target}
            _check_rows(lines, fetch_rows(table, lines.numbers), shared, table.path)


def _typed_lines(saved: Table, spellings: dict[str, str | None], target: Target) -> tuple[RawRows, list[str]]:
    """The lines with an answer or a note, numbered as the table's rows, and the columns of notes."""
    others = [name for name in saved.names if name not in spellings.values()]
    row = next(filter(_ROW_NAME.fullmatch, others), None)
    guesses = [name for pair in prediction_pairs(others) for name in pair]
    if row is None and not guesses:
        raise InputError(f"no column {ROW!r} says to which rows the answers belong")
    if row is None:  # an output, which has every row in order
        typed = [rows.take(np.flatnonzero(typed_labels(rows, target))) for rows in saved.chunks()]
        return RawRows.join(typed), []
    notes, lines = (
        [name for name in others if name not in (row, *guesses)],
        RawRows.join(list(saved.chunks())),
    )
    typed_into = [require(target.name, saved.names), *notes]
    filled = [np.asarray(cells.trimmed(lines[name]).is_valid()) for name in typed_into]
    lines = lines.take(np.flatnonzero(np.any(filled, axis=0)))
    return replace(lines, numbers=_row_numbers(lines, row)), notes


def _row_numbers(lines: RawRows, row: str) -> Array:
    """`1,234` and `1.234` have grouped thousands, and `12,0` is 12."""
    text = pc.replace_substring_regex(cells.tidied(lines[row]), r"[.,]0{1,2}$", "")
    numbers = np.fmax(cells.numbers(text, "."), cells.numbers(text, ","))
    if (wrong := ~((numbers >= 1) & (numbers < 2**53) & (numbers == np.floor(numbers)))).any():
        raise InputError(
            f"data row {lines.numbers[wrong.argmax()]:,} has no row number in column {quote(row)}; "
            "restore it, or delete the line"
        )
    return numbers.astype(np.int64)


def fetch_rows(table: Table, numbers: Array) -> RawRows:
    """The rows with these numbers, in this order, but for those beyond the table's end."""
    parts = []
    for rows in table.chunks():
        parts.append(rows.take(np.flatnonzero(np.isin(rows.numbers, numbers))))
        if rows.numbers[-1] >= numbers.max():
            break
    return pick_rows(RawRows.join(parts), numbers[numbers <= rows.numbers[-1]])


def pick_rows(rows: RawRows, numbers: Array) -> RawRows:
    """Those with these `numbers` among `rows`, which are in the table's order."""
    return rows.take(np.searchsorted(rows.numbers, numbers))


def _check_rows(lines: RawRows, rows: RawRows, shared: dict[str, str], path: Path) -> None:
    advice = "has the table been sorted or edited since the sheet was written?"
    if len(rows) < len(lines):
        raise InputError(f"{path} has no row {lines.numbers.max()}; {advice}")
    for name, theirs in shared.items():
        for first in np.flatnonzero(differing(rows[name], lines[theirs]))[:1]:
            here, there = (
                cells.as_text(column)[first].as_py() or "" for column in (lines[theirs], rows[name])
            )
            raise InputError(
                f"row {lines.numbers[first]} has {quote(here)} in column {quote(name)}, "
                f"but {quote(there)} in {path}; {advice}"
            )


def write_sheet(
    path: Path, found: Survey, answers: Answers, new: RawRows, guesses: Sequence[pa.Array]
) -> None:
    """Write the lines that were typed into, then the `new` rows with the model's `guesses`, if any."""
    kept = np.array(answers.numbers, np.int64)
    earlier = RawRows.join([new.take(kept[:0]), *(sheet.rows for sheet in answers.sheets)])
    rows = RawRows.join([pick_rows(earlier.take(np.argsort(earlier.numbers)), kept), new])
    numbers, target, columns = rows.numbers.tolist(), found.target.name, rows.cells
    at = columns.column_names.index(target)
    columns = columns.set_column(at, target, _column(answers.labels, numbers))
    for name, texts in answers.notes.items():
        columns = columns.append_column(name, _column(texts, numbers))
    table = WidenedTable(found.table, list(answers.notes))
    table.header = table.names  # a blank or repeated name would not be recognised in another position
    (row,), guess_names = free_names(table, [ROW]), free_names(table, ADDED) if guesses else []
    guesses = [pa.concat_arrays([pa.nulls(len(kept), guess.type), guess]) for guess in guesses]
    added, typed = [row, *guess_names], [target, *answers.notes]
    with writer(path, table, added, found.schema.mark, first=[row, target], typed=typed) as write:
        write(RawRows(columns, rows.numbers), [pa.array(rows.numbers), *guesses])


def _column(texts: dict[int, str], numbers: Iterable[int]) -> pa.Array:
    return pa.array(map(texts.get, numbers), pa.string())
