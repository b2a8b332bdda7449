import datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from ecb.errors import InputError
from ecb.tables import excel
from ecb.tables.formats import open_table
from ecb.tables.options import Options
from ecb.tables.writing import check_output, writer
from tests.tables.samples import as_csv, save

TEXTS = ["=1+1", "{=A1}", "+A1", "#N/A", "<r>&</r>", "_x0041_", "a\x07b", " a\nb ", "http://a.b", "漢"]


def rewritten(path, added=None, mark="."):
    """The columns of a file, as another library reads them from the workbook that we write."""
    table, output = open_table(path, ["x"], Options()), path.with_name("out.xlsx")
    with writer(output, table, ["added"], mark) as write:
        for rows in table.chunks():
            write(rows, [pa.array(added or [None] * len(rows))])
    with CalamineWorkbook.from_path(output) as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return {name: list(values) for name, *values in zip(*rows, strict=True)}


def test_text_stays_text(tmp_path):
    path = save(tmp_path / "a.csv", [["x", "=B1"], *([text, text] for text in TEXTS)])
    assert rewritten(path, TEXTS) == {"x": TEXTS, "=B1": TEXTS, "added": TEXTS}
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2.50", "1e-05", "n/a", ""], [1, -2.5, 1e-5, "n/a", ""]),
        (["02134", "90210", "10001"], None),
        (["1234567890123456789", "12", "13"], None),
        (["1.1", "1.10", "1.2"], None),
        (["12", "oak", "ash"], None),
    ],
)
@pytest.mark.parametrize("mark", ".,")
def test_numbers_become_numbers_and_codes_do_not(tmp_path, cells, expected, mark):
    cells = [cell.replace(".", mark) for cell in cells]
    path = save(tmp_path / "a.csv", as_csv([["x", "k"], *([cell, "k"] for cell in cells)], ";"))
    assert rewritten(path, mark=mark)["x"] == (expected or cells)


def test_predictions_are_numbers_only_if_all_are(tmp_path):
    path = save(tmp_path / "a.csv", "x\na\nb\nc\n")
    assert rewritten(path, ["1", "2", "-1"])["added"] == [1, 2, -1]
    assert rewritten(path, ["1", "2", "007"])["added"] == ["1", "2", "007"]


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
def test_stored_types_are_kept(tmp_path, ending):
    columns = {
        "x": [1.5, 2],
        "code": ["12", "13"],
        "flag": [True, False],
        "day": [datetime.date(2024, 2, 29), datetime.date(1999, 1, 1)],
        "time": [datetime.datetime(2024, 2, 29, 6, 30), datetime.datetime(1999, 1, 1, 12)],
    }
    frame, path = pd.DataFrame(columns), tmp_path / f"a.{ending}"
    (frame.to_excel if ending == "xlsx" else frame.to_parquet)(path, index=False)
    assert rewritten(path) == columns | {"added": ["", ""]}


def test_values_that_excel_cannot_hold_become_text(tmp_path):
    times = pd.to_datetime(["2024-01-01"], utc=True)
    frame = pd.DataFrame({"x": [2**60], "old": [datetime.date(1850, 1, 2)], "zoned": times, "list": [[1]]})
    frame.to_parquet(path := tmp_path / "a.parquet")
    expected = [[str(2**60)], ["1850-01-02"], ["2024-01-01 00:00:00+00:00"], ["[1]"], [""]]
    assert list(rewritten(path).values()) == expected


@pytest.mark.parametrize(
    ("cells", "n_added", "message"),
    [("abcd", 2, "3 data rows"), ("a", 16_384, "16,384 columns"), (["😀" * 16_384], 2, "32,767 characters")],
    ids=["rows", "columns", "characters"],
)
def test_limits(tmp_path, monkeypatch, cells, n_added, message):
    monkeypatch.setattr(excel, "MAX_ROWS", 3)
    table = open_table(save(tmp_path / "a.csv", "\n".join(["x", *cells])), ["x"], Options())
    check_output(tmp_path / "out.csv", table, n_added)
    with pytest.raises(InputError, match=f"holds only {message}"):
        check_output(tmp_path / "out.xlsx", table, n_added)
