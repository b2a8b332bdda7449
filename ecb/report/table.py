"""A table of text and figures, and its Markdown, CSV and LaTeX forms. All text is escaped on the way out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil, isnan, nan
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np
import pandas as pd

from ecb.bench.runs import FORMULA
from ecb.files import atomic

OURS, TRIVIAL = "ECB+", "†"
LEGEND = {
    TRIVIAL: "† No better than always predicting the majority class (within 0.1 points of it, or worse).",
    OURS: "ECB+ is ours, not the paper's. It was developed on the paper's sets and the development sets, so "
    "its figures on those are development results.",
}
# What a page of A4 holds: rows, and characters across once the type is shrunk to about two thirds.
PAGE_ROWS, PAGE_CHARACTERS, COLUMN_GAP = 45, 200, 3
CSV_DECIMALS = 4
QUOTED = "Figures in [brackets] are quoted from the paper, which tuned its methods."
MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]<>|&~$#]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore between two letters or digits means nothing
)
LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {symbol: "{" + symbol + "}" for symbol in "[]*-"}  # else an argument of \\, or half of a dash
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "†": r"\dag{}"}
    | {"●": r"$\bullet$", "○": r"$\circ$", "±": r"$\pm$", "τ": r"$\tau$", "²": "$^2$", "³": "$^3$"}
)


class Cell(NamedTuple):
    text: str = ""  # alone, or as a mark after the value
    value: float = nan
    spread: float = nan
    quoted: float = nan
    bold: bool = False
    form: str = ".2f"

    @property
    def figure(self) -> str:
        parts = [(self.value, self.form), (self.spread, self.form.lstrip("+"))]
        return " ± ".join(format(number, form) for number, form in parts if not isnan(number))

    @property
    def quote(self) -> str:
        return "" if isnan(self.quoted) else f"[{self.quoted:{self.form}}]"

    def show(self, escape: Callable[[str], str], bold: str, quote: str = "%s") -> str:
        """The cell in a markup language. `bold` and `quote` wrap a `%s`."""
        figure = bold % escape(self.figure) if self.bold else escape(self.figure)
        quoted = quote % self.quote if self.quote else ""
        return " ".join(part for part in (figure, escape(self.text), quoted) if part)


@dataclass(frozen=True)
class Table:
    """With no rows, it reads "Not run"."""

    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    notes: Sequence[str] = ()

    @property
    def footnote(self) -> str:
        """The notes, and the meaning of each sign that occurs."""
        cells = [cell for row in self.rows for cell in row]
        texts = " ".join([self.title, *self.header, *(cell.text for cell in cells)])
        sentences = list(self.notes)
        if any(cell.quote for cell in cells):
            sentences.append(QUOTED)
        sentences += [meaning for sign, meaning in LEGEND.items() if sign in texts]
        return " ".join(sentences)

    @property
    def numeric(self) -> list[bool]:
        """Which columns are aligned to the right."""
        return [any(cell.figure or cell.quote for cell in column) for column in zip(*self.rows, strict=True)]

    def transposed(self, corner: str) -> "Table":
        if not self.rows:
            return self
        names, *rows = zip(map(Cell, self.header), *self.rows, strict=True)
        header = [corner, *(cell.text for cell in names[1:])]
        return replace(self, header=header, rows=rows)

    def pages(self) -> list["Table"]:
        """The table cut into parts that fit a page. Each has the header and the first column."""
        if not self.rows:
            return [self]
        texts = [self.header, *([cell.show(str, "%s") for cell in row] for row in self.rows)]
        first, *others = (max(map(len, column)) + COLUMN_GAP for column in zip(*texts, strict=True))
        room = max(PAGE_CHARACTERS - first, PAGE_CHARACTERS // 2)
        n_across = min(ceil(sum(others) / room), len(others)) or 1
        parts = [
            self._part(rows.tolist(), [0, *columns.tolist()])
            for columns in np.array_split(np.arange(1, len(self.header)), n_across)
            for rows in np.array_split(np.arange(len(self.rows)), ceil(len(self.rows) / PAGE_ROWS))
        ]
        if len(parts) == 1:
            return parts
        return [
            replace(part, title=f"{self.title} (part {number} of {len(parts)})")
            for number, part in enumerate(parts, 1)
        ]

    def _part(self, rows: list[int], columns: list[int]) -> "Table":
        cells = [[self.rows[row][column] for column in columns] for row in rows]
        return replace(self, header=[self.header[column] for column in columns], rows=cells)


def escape_markdown(text: str) -> str:
    return MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))


def escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(LATEX)


def markdown(table: Table, titled: bool = True) -> str:
    rows = [
        map(escape_markdown, table.header),
        ["--:" if is_numeric else ":--" for is_numeric in table.numeric],
        *([cell.show(escape_markdown, "**%s**") for cell in row] for row in table.rows),
    ]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    parts = [body, escape_markdown(table.footnote)] if table.rows else ["Not run."]
    if titled:
        parts.insert(0, f"**{escape_markdown(table.title)}**")
    return "\n\n".join(parts).rstrip() + "\n"


def spreadsheet(tables: Sequence[Table]) -> str:
    """The tables one under another. A cell's value, spread, mark and quoted figure get a column each."""
    records = [record for table in tables for record in _records(table)]
    frame = pd.DataFrame(records).dropna(axis=1, how="all")
    return frame.to_csv(index=False, lineterminator="\n", float_format="%.10g")


def _records(table: Table) -> list[dict[str, object]]:
    if not table.rows:
        return [{"table": _inert(table.title), "note": "not run"}]
    records, numeric = [], table.numeric
    for row in table.rows:
        record: dict[str, object] = {"table": _inert(table.title)}
        for name, is_numeric, cell in zip(map(_inert, table.header), numeric, row, strict=True):
            text = _inert(cell.text) or None
            if not is_numeric:
                record[name] = text
                continue
            # A "g" form is for figures, such as p-values, whose first digits may come late.
            value = cell.value if cell.form.endswith("g") else np.round(cell.value, CSV_DECIMALS)
            spread, quoted = np.round([cell.spread, cell.quoted], CSV_DECIMALS)
            record |= {name: value, f"{name} ±": spread, f"{name} note": text, f"{name} quoted": quoted}
        records.append(record)
    return records


def _inert(text: str) -> str:
    return re.sub(FORMULA, "'", text)


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("ecb.report"),
    autoescape=jinja2.select_autoescape(["html.jinja"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters |= {
    "md": escape_markdown,
    "md_table": markdown,
    "tex": escape_latex,
    "tex_cell": lambda cell: cell.show(escape_latex, r"\textbf{%s}", r"\textit{%s}"),
}


def write_text(path: Path, text: str) -> Path:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
    return path


def write_tables(name: str, tables: Sequence[Table], folder: Path) -> list[Path]:
    pages = [page for table in tables for page in table.pages()]
    forms = {
        "md": "\n".join(map(markdown, tables)),
        "csv": spreadsheet(tables),
        "tex": TEMPLATES.get_template("tables.tex.jinja").render(tables=pages),
    }
    return [write_text(folder / "tables" / f"{name}.{ending}", text) for ending, text in forms.items()]
