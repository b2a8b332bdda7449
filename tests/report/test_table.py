import csv
import html
import io
import shutil
import string
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ecb.report.table import Cell, Table, markdown, spreadsheet, write_tables

TEXTS = st.text(string.punctuation + "ab é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(TEXTS)
def test_text_survives_markdown(text):
    source = markdown(Table("t", [text, "n"], [[Cell(text), Cell(value=1)]]))
    page = html.unescape(MarkdownIt().enable(["table", "strikethrough"]).render(source))
    assert f'left">{text}</th>' in page
    assert f'left">{text}</td>' in page


@given(TEXTS)
def test_no_text_becomes_a_formula(text):
    rows = list(csv.reader(io.StringIO(spreadsheet([Table(text, [text], [[Cell(text)]])]))))
    for cell in [rows[0][1], *rows[1]]:
        assert cell[0] not in "=+-@"
        assert cell in (text, f"'{text}")


def test_csv_keeps_numbers_apart_from_marks():
    table = Table("t", ["set", "a"], [[Cell("x"), Cell("●", -1.5, 0.25, quoted=3)]])
    assert spreadsheet([table]) == "table,set,a,a ±,a note,a quoted\nt,x,-1.5,0.25,●,3\n"


def test_signs_explain_themselves():
    assert Table("t", ["a"], [[Cell(value=1)]]).footnote == ""
    footnote = Table("t", ["a"], [[Cell("†", 1, quoted=2)]]).footnote
    assert "quoted" in footnote
    assert "majority" in footnote


def big(n_rows, n_columns):
    rows = [[Cell(f"set {i}"), *(Cell("●", i, j) for j in range(n_columns))] for i in range(n_rows)]
    return Table("big", ["set", *(f"method {j}" for j in range(n_columns))], rows, ["A note."])


@given(st.integers(1, 120), st.integers(1, 30))
def test_pages_hold_every_cell_once_under_its_names(n_rows, n_columns):
    def cells(table):
        return [
            (row[0].text, *pair) for row in table.rows for pair in zip(table.header[1:], row[1:], strict=True)
        ]

    table = big(n_rows, n_columns)
    assert sorted(cell for page in table.pages() for cell in cells(page)) == sorted(cells(table))


def test_ours_is_said_once_a_table():
    table = Table("ECB+ ablated", ["ECB+"], [[Cell("ECB+ a")], [Cell("ECB+ b")]])
    assert markdown(table).count("not the paper's") == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_text_and_fits_the_page(tmp_path):
    text = string.punctuation + r" \undefined é τ² ą 中"
    rows = [[Cell(start + text), Cell("●†", 1, 2, 3, bold=True)] for start in "[*"]
    tables = [Table(text, [text, "○"], rows, [text]), Table("empty"), big(100, 20)]
    *_, path = write_tables("t", tables, tmp_path)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True)
    assert done.returncode == 0, done.stdout[-500:]
    assert b"Float too large" not in done.stdout
    assert b"Overfull" not in done.stdout
