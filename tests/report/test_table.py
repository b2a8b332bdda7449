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


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_any_punctuation(tmp_path):
    text = string.punctuation + r" \undefined é τ²"
    rows = [[Cell(start + text), Cell("●†", 1, 2, 3, bold=True)] for start in "[*"]
    *_, path = write_tables("t", [Table(text, [text, "○"], rows, [text]), Table("empty")], tmp_path)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True)
    assert done.returncode == 0, done.stdout[-500:]
