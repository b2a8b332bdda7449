import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecb.labeling.respelling import differing


def differs(original, saved):
    return differing(pa.array([original]), pa.array([saved], pa.string())).item()


@pytest.mark.parametrize(
    ("original", "saved"),
    [
        ("007", "7"),
        ("1.50", "1,5"),
        ("0.1234567891234", "0.123456789"),
        ("1.2345e-05", "1.23E-05"),
        ("4111111111111111", "4.11111E+15"),
        ("41111111111111119", "41111111111111100"),
        ("15.789%", "15.79%"),
        ("15.7%", "0.157"),
        ("$1200.5", "$1,200.50"),
        ("true", "TRUE"),
        (True, "TRUE"),
        (0.1, "0.1"),
        ("2024-03-05 10:30:59", "3/5/24 10:30"),
        ("2024-03-05", "05.03.2024"),
        ("25/03/2024", "2024-03-25 00:00:00"),
        ("14:05", "2:05:00 PM"),
        ("31:05", "31:05:00"),
        ("1-2", "2-Jan"),
        ("=total", "#NAME?"),
        ("NA", None),
        ("Łódź", "?ód?"),
        ("two\r\nlines", "two\nlines"),
    ],
)
def test_the_same_value_in_another_spelling(original, saved):
    assert not differs(original, saved)


@pytest.mark.parametrize(
    ("original", "saved"),
    [
        ("100001", "100002"),
        ("3.4", "3"),
        ("0.004", "0"),
        ("-1", "1"),
        ("2024-03-05", "2024-05-03"),
        ("2024-03-05 10:30", "3/5/24 10:31"),
        ("red", "green"),
        ("漢字", "文字"),
        (None, "1"),
    ],
)
def test_another_value(original, saved):
    assert differs(original, saved)


def test_single_precision_in_a_workbook_and_in_text():
    assert not differing(pa.array([2.32] * 2, pa.float32()), pa.array(["2.319999933242798", "2.32"])).any()


@given(st.floats(-1e100, 1e100, allow_subnormal=False), st.integers(3, 17))
def test_any_number_at_any_precision(value, digits):
    assert not differs(repr(value), f"{value:.{digits}g}")
    assert differs(repr(value), f"{-3 * value - 1 + 2 * (value < 0):.{digits}g}")
