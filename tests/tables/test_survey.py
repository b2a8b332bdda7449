import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecb.errors import InputError
from ecb.tables import delimited, survey
from ecb.tables.source import RawRows
from tests.tables.samples import plants, read, save


def labeled(tmp_path, labels):
    return save(tmp_path / "a.csv", [["x", "species"], *([i / 7, x] for i, x in enumerate(labels))])


@given(st.lists(st.lists(st.integers(0, 20), min_size=1), min_size=1), st.integers(1, 9))
def test_lowest_equals_a_stable_sort(chunks, size):
    lowest, keys = survey.Lowest(size), np.concatenate(chunks)
    for numbers in np.split(np.arange(len(keys)), np.cumsum(list(map(len, chunks)))[:-1]):
        lowest.add(RawRows(pa.table({"n": numbers}), numbers), keys[numbers])
    assert lowest.rows()["n"].to_pylist() == np.argsort(keys, kind="stable")[:size].tolist()


def test_the_sample_has_every_label_and_spans_a_sorted_file(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 400)
    path = labeled(tmp_path, ["a", "b"] * 5 + [""] * 3990)
    whole = read(path)[0]
    monkeypatch.setattr(delimited, "BLOCK_CHARS", 2000)
    found = read(path)[0]
    assert found.n_rows == 4000 and found.codes.tolist() == [0, 1] * 5 + [-1] * 400
    assert found.sample.numbers.tolist() == whole.sample.numbers.tolist()
    assert np.histogram(found.sample.numbers, 4, (0, 4000))[0] == pytest.approx(100, abs=30)


def test_labels_are_text(tmp_path):
    path = labeled(tmp_path, ["007", "7", "NA", "None", "-1", " 7 ", "", "é", "e\u0301"])
    found = read(path)[0]
    assert found.classes == ["-1", "007", "7", "NA", "None", "é"]
    assert found.codes.tolist() == [1, 2, 3, 4, 0, 2, -1, 5, 5]
    assert read(path, unlabeled=("-1", "NA"))[0].classes == ["007", "7", "None", "é"]


@pytest.mark.parametrize("labels", [range(26), [0.5, 1.5, 2.5] * 3, [404, 500, 200]])
def test_numbered_classes_are_not_continuous(tmp_path, labels):
    assert len(read(labeled(tmp_path, labels))[0].classes) == len(set(labels))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["", " "], "no labels"),
        (["oak", "", "oak"], "only one class, 'oak'"),
        ([0.13, 2.4, 1.7, "", 9.1], "continuous"),
        (range(1000, 9000, 170), "continuous"),
        (np.arange(900) / 7, "continuous"),
        ([f"c{i}" for i in range(201)], "limit of 200 classes"),
        (["a", "b"] * 501, "limit of 1,000 rows"),
    ],
)
def test_unusable_targets(tmp_path, monkeypatch, labels, message):
    monkeypatch.setattr(survey, "MAX_LABELED_ROWS", 1000)
    with pytest.raises(InputError, match=message):
        read(labeled(tmp_path, labels))


def test_ignoring_columns(tmp_path):
    path = save(tmp_path / "a.csv", plants())
    assert list(read(path, ignore=("Length,width", "seen"))[1]) == ["colour"]
    with pytest.raises(InputError, match="no column 'hight'"):
        read(path, ignore=("hight",))
    with pytest.raises(InputError, match="no column to learn from.*'id': an identifier"):
        read(path, ignore=("length,width,seen,colour",))


def test_an_earlier_output_is_not_learnt_from(tmp_path):
    header = ["probability_of_rain", "species", "predicted", "confidence", "probability_a", "probability_b"]
    rows = [[i / 7, *["ab"[i % 2]] * 2, i / 9, i % 2, 1 - i % 2] for i in range(9)]
    assert list(read(save(tmp_path / "a.csv", [header, *rows]))[1]) == ["probability_of_rain"]
