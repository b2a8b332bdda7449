import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal
from scipy import sparse

from ecb.errors import InputError
from ecb.tables import survey
from ecb.tables.frames import read_raw_frame, survey_frame
from ecb.tables.options import Options
from tests.tables.samples import read, titles

N_ROWS = 120
CODES = np.where(np.arange(N_ROWS) % 5 == 0, np.arange(N_ROWS) % 2, -1)


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    small, gaps = rng.integers(3, size=N_ROWS), rng.random(N_ROWS) < 0.1
    return pd.DataFrame(
        {
            "id": np.arange(N_ROWS),
            "size": np.where(gaps, np.nan, rng.normal(size=N_ROWS)),
            "count": pd.Series(small, dtype="Int64").mask(gaps),
            "ticked": small > 0,
            "maybe": pd.Series(small > 1, dtype="boolean").mask(gaps),
            "colour": pd.Categorical.from_codes(small - 1, ["red", "blå"]),
            "seen": pd.Timestamp("2024-01-01", tz="CET")
            + pd.to_timedelta(rng.integers(999, size=N_ROWS), "h"),
            "day": [datetime.date(2024, 1 + i % 12, 1 + i % 7) for i in range(N_ROWS)],
            "took": pd.to_timedelta(rng.integers(200_000, size=N_ROWS), "s"),
            "mixed": [1, "2.5", None, Decimal("3.25"), "?", 4.0] * (N_ROWS // 6),
            "tags": [1, "a", True, ""] * (N_ROWS // 4),
            "title": pd.Series(titles(N_ROWS)).mask(gaps),
        }
    )


def typed(data, **options):
    return read_raw_frame(survey_frame(data, CODES, Options(**options)).schema, data)


def test_each_type_has_the_right_values(frame):
    result = typed(frame)
    assert list(result) == list(frame)[1:]
    assert list(result.select_dtypes("category")) == ["ticked", "maybe", "colour", "tags"]
    assert result["title"].equals(frame["title"].astype("string"))
    assert_equal(result["count"].to_numpy(), frame["count"].to_numpy(float, na_value=np.nan))
    assert_equal(result["mixed"].to_numpy()[:6], [1, 2.5, np.nan, 3.25, np.nan, 4])
    day = pd.Timedelta(days=1)
    np.testing.assert_allclose(result["took"], frame["took"] / day)
    np.testing.assert_allclose(result["seen"], (frame["seen"] - pd.Timestamp(0, tz="UTC")) / day, rtol=1e-12)


@pytest.mark.parametrize("blank", ["", "NA"])
def test_a_frame_and_its_file_give_the_same_sample_and_schema(tmp_path, monkeypatch, frame, blank):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 70)
    frame = frame.fillna({"title": "a plain old thing"})
    labels = np.array(["a", "b", ""])[CODES]
    frame.assign(species=labels).to_csv(path := tmp_path / "a.csv", index=False, na_rep=blank)
    from_file, expected, _ = read(path)
    found = survey_frame(frame, CODES, Options())
    assert found.schema.columns == from_file.schema.columns
    assert_equal(found.codes, from_file.codes)
    pd.testing.assert_frame_equal(found.schema.read(found.sample), expected)


def test_later_frames_may_differ_in_order_index_and_type(frame):
    schema = pickle.loads(pickle.dumps(survey_frame(frame, CODES, Options()).schema))
    later = frame.astype(object).iloc[::-1, ::-1].assign(more=1)
    expected = typed(frame).iloc[::-1].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_raw_frame(schema, later), expected)
    with pytest.raises(InputError, match="no column 'size'"):
        read_raw_frame(schema, frame.drop(columns="size"))


def test_names_may_repeat_or_not_be_text():
    values = np.random.default_rng(0).normal(size=(N_ROWS, 5))
    result = typed(pd.DataFrame(values, columns=[0, "a", "a", ("b", 1), ""]), ignore=(0,))
    assert list(result) == ["a", "a (2)", "('b', 1)", "column 5"]
    assert_equal(result.to_numpy(), values[:, 1:])
    assert_equal(typed(values).to_numpy(), values)


def test_numbers_stored_as_a_category_are_codes():
    schema = survey_frame(pd.DataFrame({"x": pd.Categorical([10, 20, 30] * 40)}), CODES, Options()).schema
    assert read_raw_frame(schema, pd.DataFrame({"x": [30.0, 10.0]}))["x"].tolist() == ["30", "10"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame(), "empty"),
        (np.ones((3, 2)), "3 rows, and there are 120 labels"),
        (np.ones((2, 2, 2)), "cannot be read as a table"),
        (sparse.eye(N_ROWS), "sparse"),
    ],
)
def test_what_is_no_table(data, message):
    with pytest.raises(InputError, match=message):
        survey_frame(data, CODES, Options())
