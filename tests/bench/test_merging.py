import csv
import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecb.bench.merging import add_runs, merge_runs
from ecb.bench.runs import COLUMNS, COUNTS, MEASURES, read_runs, typed_runs
from ecb.errors import InputError

OLD = Path(__file__).parent / "version_0_1"  # written by ecb-bench 0.1.0


def result(statuses, error=1.0, **facts):
    """Made-up rows of one series, with a letter a split: o for ok, f for failed, n for no data."""
    names = {"o": "ok", "f": "failed", "n": "no data"}
    common = {"dataset": "set", "tuning": "none", "labels": 10, "seed": 0, "recipe": "a"}
    rows = [
        common
        | {"split": split, "status": names[letter], "error": error if letter == "o" else None}
        | {"data_fingerprint": "" if letter == "n" else "data"}
        | facts
        for split, letter in enumerate(statuses)
    ]
    return typed_runs(pd.DataFrame(rows, columns=COLUMNS))


@pytest.mark.parametrize(
    ("old", "new", "facts", "errors", "n_refused"),
    [
        ("ooo", "ooo", {"recipe": "b"}, [1, 1, 1], 0),
        ("ooo", "oo", {}, [9, 9, 9], 0),
        ("ooo", "oo", {"recipe": "b"}, [9, 9, 9], 1),
        ("ooo", "ofo", {"recipe": "b"}, [9, 9, 9], 1),
        ("ofo", "foff", {}, [9, 1, 9, 0], 0),
        ("ff", "o", {}, [1], 0),
        ("oo", "nn", {}, [9, 9], 0),
        ("nnn", "oo", {}, [1, 1], 0),
        ("oo", "oo", {"data_fingerprint": "edited"}, [1, 1], 0),
        ("oo", "o", {"data_fingerprint": "edited"}, [9, 9, 1], 0),
        ("oo", "oo", {"data_options": "ignore=x"}, [9, 9, 1, 1], 0),
    ],
)
def test_what_a_rerun_replaces(old, new, facts, errors, n_refused):
    merged = merge_runs(result(old, 9.0), result(new, **facts))
    assert (merged.runs["error"].fillna(0).tolist(), merged.n_refused) == (errors, n_refused)


def test_oracle_rows_of_two_runs_never_mix():
    merged = merge_runs(result("of", 9.0, tuning="oracle"), result("fo", tuning="oracle"))
    assert merged.runs["status"].tolist() == ["ok", "failed"]


def test_one_amount_of_unlabelled_rows_leaves_the_others():
    old = pd.concat(result("o", 9.0, protocol="large_scale", n_unlabeled=n) for n in (50, 500))
    new = result("o", protocol="large_scale", n_unlabeled=50)
    assert merge_runs(old, new).runs["error"].tolist() == [1, 9]


@given(
    st.lists(st.tuples(st.text("of", min_size=1, max_size=4), st.sampled_from("ab")), min_size=2, max_size=4)
)
def test_no_sequence_of_runs_loses_a_good_split(reruns):
    stored, good = result("n"), set()
    for statuses, recipe in reruns:
        stored = merge_runs(stored, result(statuses, recipe=recipe)).runs
        before, good = good, set(stored.loc[stored["status"] == "ok", "split"])
        assert before <= good and stored["split"].is_unique and stored["recipe"].nunique() == 1


@pytest.mark.parametrize("name", ["runs.csv", "records.csv.gz"])
def test_files_of_version_0_1_open_whole_and_survive_a_merge(name, tmp_path):
    def cells(path):
        with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8") as stream:
            return list(csv.DictReader(stream))

    written, runs = cells(OLD / name), read_runs(OLD / name)
    assert len(runs) == len(written) == 18 and set(runs["status"]) == {"ok", "failed", "no data"}
    for row, read in zip(written, runs.to_dict("records"), strict=True):
        for column, text in row.items():
            if column in COUNTS + MEASURES:
                assert read[column] == pytest.approx(float(text)) if text else pd.isna(read[column])
            else:
                assert read[column] == text.removeprefix("'")
    add_runs(result("o"), path := Path(shutil.copy(OLD / name, tmp_path)))
    assert [{column: row[column] for column in written[0]} for row in cells(path)[:-1]] == written


def test_a_column_added_by_hand_is_kept(tmp_path):
    pd.read_csv(OLD / "runs.csv").assign(remark="007").to_csv(path := tmp_path / "runs.csv", index=False)
    add_runs(result("o"), path)
    assert read_runs(path)["remark"].tolist() == ["007"] * 18 + [""]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text.replace(b",", b";"),
        lambda text: text.replace(b",0.1,", b",a tenth,"),
        lambda text: text + b"inductive,haberman",
        lambda text: text.decode().encode("utf-16"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(damage, tmp_path):
    (path := tmp_path / "runs.csv").write_bytes(content := damage((OLD / "runs.csv").read_bytes()))
    with pytest.raises(InputError, match="^cannot read the runs in .*runs.csv: .*move it$"):
        add_runs(result("o"), path)
    assert path.read_bytes() == content
