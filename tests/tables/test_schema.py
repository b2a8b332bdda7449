import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

from ecb.errors import InputError
from ecb.tables import cells
from ecb.tables.columns import NumberColumn
from ecb.tables.source import RawRows
from tests.tables.samples import as_csv, read, save


@pytest.fixture
def column(tmp_path):
    """Reads a column of cells, beside one of whole numbers."""

    def read_column(values, name="x", delimiter=",", **options):
        rows = [[name, "other", "species"], *([x, i % 3, "ab"[i % 2]] for i, x in enumerate(values))]
        found, frame, notes = read(save(tmp_path / "a.csv", as_csv(rows, delimiter)), **options)
        return found.schema.ignored.get(name) or frame[name], list(map(str, [*found.schema.notes, *notes]))

    return read_column


@given(st.lists(st.floats(-1e12, 1e12), min_size=1), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_formatted_numbers_are_read_back(values, marks):
    text = [f"{value:,.4f}".translate(str.maketrans(".,", marks)) for value in values]
    assert cells.numbers(pa.array(text), marks[0]).tolist() == [float(f"{value:.4f}") for value in values]


@pytest.mark.parametrize("form", ["({})", "{}-", "(${})", "$ ({})", "-€{}", "{}- €", "−{}"])
def test_negatives_as_accountants_write_them(column, form):
    values, notes = column([form.format("1,234.5"), form.format(".25"), "-1e-3", "7.5", "-", "2.5"])
    assert_equal(values.to_numpy(), [-1234.5, -0.25, -0.001, 7.5, np.nan, 2.5])
    assert notes == []


@given(st.lists(st.text("0123456789.,+-e $%'", max_size=7), min_size=1))
def test_quick_and_careful_numbers_agree(texts):
    careful = cells.numbers(cells.tidied(pa.array(texts)), ".")
    for text, value in zip(texts, careful, strict=True):
        assert (quick := cells.plain_numbers(pa.array([text]))) is None or quick[0] == value


def test_missing_marks_and_a_stray_word_leave_a_column_numeric(column):
    values, notes = column(["?", "n/a", "#DIV/0!", "", "about 3", *np.arange(20) / 8])
    assert values[:5].isna().all() and values[5:].tolist() == list(np.arange(20) / 8)
    assert notes == ["'about 3' in column 'x', data row 5 is not a number: read as missing"]


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "1e999", " ∞", "1e200"])
def test_infinite_values_are_refused(column, cell):
    with pytest.raises(InputError, match="column 'x', data row 3 is infinite"):
        column(["1.5", "2.5", cell, "4"])


@pytest.mark.parametrize(
    ("values", "delimiter", "option", "expected"),
    [
        (["1,234", "999", "2,500"], ",", {"decimal": "point"}, [1234, 999, 2500]),
        (["1.234", "999", "2.500"], ";", {"decimal": "comma"}, [1234, 999, 2500]),
        (["01/02/1970", "02/02/1970", "03/01/1970"], ",", {"dates": "day-first"}, [31, 32, 2]),
        (["01/02/1970", "02/02/1970", "03/01/1970"], ",", {"dates": "month-first"}, [1, 32, 59]),
    ],
)
def test_ambiguous_cells_need_an_option(column, values, delimiter, option, expected):
    with pytest.raises(InputError, match=f"'{values[0]}' in column 'x'.*{next(iter(option))}="):
        column(values, delimiter=delimiter)
    assert column(values, delimiter=delimiter, **option)[0].tolist() == expected


def test_another_decimal_mark_is_read_only_if_nothing_is_in_doubt():
    def read_cells(*values):
        return NumberColumn("x").read(RawRows(pa.table({"x": values}), np.arange(len(values))))[0].tolist()

    assert read_cells("1.5", "2,5") == [1.5, 2.5]
    with pytest.raises(InputError, match="'1,234' is ambiguous"):
        read_cells("1,234", "2,5")


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("x", range(100, 130), "an identifier"),
        ("customerId", range(0, 3000, 100), "an identifier"),
        ("x", [f"P-{i}" for i in range(30)], "an identifier"),
        ("x", ["same"] * 30, "one value"),
        ("x", ["", "?"] * 15, "empty"),
    ],
)
def test_useless_columns_are_ignored_with_a_reason(column, name, values, reason):
    assert column(values, name)[0] == reason


def test_numbers_and_codes_are_told_apart(column):
    assert column(range(0, 3000, 100), "paid")[0].dtype == float
    assert column([7, 8, 9] * 9)[0].dtype == float
    assert column([7, 8, 9] * 9, categorical=("x",))[0].dtype == "category"
    assert column([7, 8, 9] * 9, "shop_id")[0].dtype == "category"
    assert column(["2", "3", "4", "5more"] * 9)[0].dtype == "category"
    assert column(["1", ""] * 9)[0].dtype == "category"


def test_near_copies_stay_apart_with_a_warning(column):
    values, notes = column(["Aa", "aa", " aa "] * 4)
    assert list(values.cat.categories) == ["Aa", "aa"] and "'Aa' and 'aa'" in notes[0]


def test_time_zones_and_clock_times(column):
    assert column(["1970-01-02T06:00+06:00", "1970-01-02 12:00", "1970-01-03"])[0].tolist() == [1, 1.5, 2]
    assert np.diff(column(["6:00", "12:00", "18:00"])[0]).tolist() == [0.25, 0.25]
