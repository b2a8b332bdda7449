from functools import partial

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecb.tables.delimited import DelimitedTable
from ecb.tables.writing import defused, writer
from tests.tables.samples import as_csv, load, save

CELL = st.text("a1 ,;\t\"'\r\n=é漢", max_size=5)


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=6), st.sampled_from(",;"))
def test_cells_are_written_back_unchanged(tmp_path_factory, pairs, delimiter):
    folder = tmp_path_factory.mktemp("cells")
    rows = [["key", " a ", " a "], *(["k", *pair] for pair in pairs)]
    table = DelimitedTable(
        save(folder / "in.csv", as_csv(rows, delimiter, lineterminator="\r\n")), ["key"], "utf-8"
    )
    with writer(folder / "out.csv", table, ["n"]) as write:
        for chunk in table.chunks():
            write(chunk, [pa.array(chunk.numbers)])
    assert load(folder / "out.csv", delimiter) == [[*row, str(i or "n")] for i, row in enumerate(rows)]


def test_only_formulas_are_defused():
    plain = ["-1", "+1", "-0,5", "-1e3", "+", "--", "007", "a=b"]
    formulas = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "-1\n=2"]
    assert defused(pa.array(plain + formulas)).to_pylist() == plain + [f"'{text}" for text in formulas]


@pytest.mark.parametrize(
    ("ending", "read"),
    [("csv", pd.read_csv), ("parquet", pd.read_parquet), ("xlsx", partial(pd.read_excel, engine="openpyxl"))],
)
def test_chosen_columns_come_first(tmp_path, ending, read):
    table = DelimitedTable(save(tmp_path / "in.csv", "a,b,c\nx,y,z\n"), ["a"], "utf-8")
    with writer(path := tmp_path / f"out.{ending}", table, ["p", "row"], first=["row", "c"]) as write:
        write(next(table.chunks()), [pa.array([0.5]), pa.array([1])])
    assert list(read(path).iloc[0].items()) == [("row", 1), ("c", "z"), ("a", "x"), ("b", "y"), ("p", 0.5)]
