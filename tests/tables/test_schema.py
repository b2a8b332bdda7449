from itertools import permutations

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

from ecb.errors import InputError
from ecb.tables import cells
from ecb.tables.columns import CategoryColumn, NumberColumn, UnreadableCells, read_frame
from ecb.tables.options import Options
from ecb.tables.schema import infer_schema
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
    assert all(column(map(form.format, range(30)))[0].dtype == float for form in ("{}%", "${}", "{} kg"))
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


@pytest.mark.parametrize(
    "form", ["{} kg", "{}m²", "{} °C", "{} km/h", "{} m", "₹{}", "R$ {}", "{} zł", "USD {}"]
)
def test_units_and_currencies_are_dropped(column, form):
    values, notes = column([form.format(x) for x in ("1,200.5", "3", "0.25", "18")])
    assert values.tolist() == [1200.5, 3, 0.25, 18] and notes == []


def test_a_unit_may_be_absent_or_plural_but_not_another(column):
    values, notes = column(["1 year", "7", "8 months", *(f"{n} Years" for n in range(2, 20))])
    assert_equal(values.to_numpy(), [1, 7, np.nan, *range(2, 20)])
    assert notes == ["'8 months' in column 'x', data row 3 is not a number: read as missing"]


@pytest.mark.parametrize("values", [["1 kg", "2 kg", "3 kg", "500 g"], ["1k", "2k", "3k", "950"]])
def test_numbers_on_different_scales_are_not_compared(column, values):
    assert column(values * 5)[0].dtype == "category"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["15.7%", "0.163", "(8 %)"], [0.157, 0.163, -0.08]),
        (["15.7%", "16.3", "8%"], [15.7, 16.3, 8]),
        (["0.5%", "0.004", "0.7%"], [0.005, 0.004, 0.007]),
        (["15.7%", "120%", "8%"], [0.157, 1.2, 0.08]),
    ],
)
def test_percentages_are_on_the_scale_of_their_column(column, values, expected):
    assert column(values)[0].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "hours"),
    [
        (["31:05:00", "0:30", "-1:15:00"], [31 + 5 / 60, 0.5, -1.25]),
        (["1 day, 7:30:00", "0 days 01:00:00.5", "-1 days +23:00:00"], [31.5, 1 + 0.5 / 3600, -1]),
        (["12:30 AM", "12:30pm", "1:00:00 p.m."], [0.5, 12.5, 13]),
        (["45:00", "1:30:00", "6:00.0"], [0.75, 1.5, 0.1]),
    ],
)
def test_durations_and_times_of_day(column, values, hours):
    assert (24 * column(values)[0]).tolist() == pytest.approx(hours)


@pytest.mark.parametrize(
    "values",
    [
        ["01/14/1970", "01/15/1970 12:00", "1/16/1970 6:00:00 PM"],
        ["14.01.1970", "15.01.1970, 12:00:00.000", "1970-01-16 18:00"],
        ["1970-01-14 00:00:00 UTC", "1970-01-15T12:00:00Z", "1970-01-16 18:00 GMT"],
        ["Wed, 14 Jan 1970", "15th January 1970 12:00", "Fri, 16 Jan 1970 19:00:00 +0100"],
        ["Jan 14, 1970", "January 15th, 1970 12:00pm", "Friday, Jan. 16, 1970 18:00"],
    ],
)
def test_dates_with_and_without_a_time(column, values):
    assert column(values)[0].tolist() == [13, 14.5, 15.75]


def further(column, values):
    """The values of a column in another file, and the notes on them."""
    rows, unreadable = RawRows(pa.table({"x": values}), np.arange(len(values))), UnreadableCells()
    return read_frame([column], rows, unreadable)["x"].tolist(), unreadable.notes(len(values))


@pytest.mark.parametrize(
    "spellings",
    [(["true", "false"], [True, False], ["True", "FALSE"]), (["10", "20"], ["10.0", "20.0"], [10.0, 20.0])],
)
def test_categories_match_whichever_program_stored_them(spellings):
    for first, second in permutations(spellings, 2):
        rows = RawRows(pa.table({"x": first}), np.arange(2))
        (reading,) = infer_schema(rows, 2, None, Options(categorical=("x",))).columns
        assert further(reading, second) == (spellings[0], [])


def test_new_categories_are_a_note_and_no_readable_cell_is_an_error():
    reading = CategoryColumn("x", ("a", "b"))
    assert len(further(reading, ["a", "c", "d"])[1]) == len(further(reading, ["c"])[1]) == 1
    with pytest.raises(InputError, match="'c' in column 'x'.* not seen in fitting, like all.*ignore='x'"):
        further(reading, ["c", "d", None])
    with pytest.raises(InputError, match="'c' in column 'x'.* not a number, like most"):
        further(NumberColumn("x"), ["c", "d", None, None, None])


def test_the_quick_way_chooses_as_the_careful_one_does(monkeypatch):
    rng = np.random.default_rng(0)
    draws = [rng.integers(size, size=30) for size in (1, 2, 40, 10**6)]
    columns = [*draws, np.arange(30), *(x / 8 for x in draws), [f"1,{n:03}" for n in draws[2]]]
    rows = RawRows(pa.table({f"x{i}": np.array(x).astype(str) for i, x in enumerate(columns)}), np.arange(30))
    quick = infer_schema(rows, 30, ",", Options())
    monkeypatch.setattr("ecb.tables.schema._plain_kind", lambda raw: None)
    assert infer_schema(rows, 30, ",", Options()) == quick
