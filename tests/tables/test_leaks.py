import numpy as np
import pyarrow as pa
import pytest

from ecb.tables.leaks import leak
from ecb.tables.options import Options
from ecb.tables.survey import survey
from tests.tables.samples import plants, read, save

RNG = np.random.default_rng(0)
TRUTH = np.arange(300) % 3
LABELED = np.arange(300) < 30
CODES = np.where(LABELED, TRUTH, -1)
NAMES = np.array(["OAK", "ASH", "ELM"])[TRUTH]
SCORES = (TRUTH + RNG.random(300)).round(2).astype(str)
LEAKS = {
    "a copy": np.where(LABELED, NAMES, ""),
    "signs of a missing value": np.where(LABELED, NAMES, RNG.choice(["", "n/a", "?"], 300)),
    "a word for the others": np.where(LABELED, NAMES, "not yet"),
    "zero for the others": np.where(LABELED, SCORES, "0"),
    "a few others filled": np.where(np.arange(300) < 36, SCORES, ""),
    "a remark on one class": np.where(LABELED & (TRUTH == 0), SCORES, ""),
    "a formula on the target": (CODES == 1).astype(int),
    "a tick": LABELED,
    "later labels without it": np.where(np.arange(300) < 12, NAMES, "not yet"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_columns_filled_in_with_the_labels(name):
    assert leak(pa.array(LEAKS[name]), CODES) == "filled only in labelled rows"


@pytest.mark.parametrize("share", [0.003, 0.02, 0.1, 0.5, 0.98])
@pytest.mark.parametrize("n_labeled", [4, 30, 290, 299])
def test_sparse_columns_are_honest_under_random_labels(share, n_labeled):
    rng = np.random.default_rng(0)
    codes = np.where(np.arange(300) < n_labeled, TRUTH, -1)
    assert not any(leak(pa.array(np.where(rng.random(300) < share, SCORES, "")), codes) for _ in range(20))


def test_the_sign_of_a_rare_class_is_honest_under_balanced_labels():
    rare = np.where(LABELED, np.arange(300) % 2, np.arange(300) % 90 == 0)
    assert leak(pa.array(np.where(rare, "alarm", "")), np.where(LABELED, rare, -1)) is None


def test_a_column_that_the_file_is_sorted_by_is_honest():
    assert leak(pa.array(np.where(np.arange(300) < 12, "north", "south")), CODES) is None


def test_the_survey_gives_the_reason(tmp_path):
    header, *rows = plants()
    found, frame, _ = read(
        save(tmp_path / "a.csv", [[*header, "copy"], *([*x, x[-1].upper()] for x in rows)])
    )
    assert found.schema.ignored["copy"] == "filled only in labelled rows" and "copy" not in frame


def test_a_few_gaps_in_a_labelled_table_cost_no_column(tmp_path):
    rows = plants(300, every=1)
    for row in rows[1:5]:
        row[1] = row[-1] = ""
    path = save(tmp_path / "a.csv", rows)
    assert "length" not in survey(path, Options("species"), fully_labeled=True).schema.ignored
    assert "length" in survey(path, Options("species")).schema.ignored
