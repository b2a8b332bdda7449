import pandas as pd
import pytest

from ecb.report.comparison import NO_MATCH, compare

SETS = ["wdbc", "bupa"]


@pytest.fixture
def reference(make):
    def error(row):
        return (
            {"svm": 10, "forest": 30}[row["algo"]] + row["split"] + 40 * bool(row["variant"] or row["grid"])
        )

    algos = [("svm", {"C": 9}), "svm", "forest"]
    return pd.concat(
        [make(name, "inductive", SETS, algos, [0.1], ["cv", "none"], error=error) for name in "ab"]
    )


def mine(make, algos=("mine",), **changes):
    return make("any", "inductive", SETS, algos, [0.1], **{"error": lambda row: 20 + row["split"]} | changes)


def test_only_the_same_splits_tuning_and_plain_methods_count(make, reference, tmp_path):
    text, paths = compare(mine(make, splits=3), reference, tmp_path)
    assert [line for line in text.splitlines() if line.startswith("|")][2:] == [
        "| SVM | 11.00 (1.0) 0/0/2 |",
        "| mine (this run) | **21.00** (2.0) |",
        "| Random forest | 31.00 (3.0) 2/0/0 |",
    ]
    assert [path.name for path in paths] == ["comparison.md", "comparison.csv", "comparison.tex"]
    assert "| SVM | **11.00 ± 1.00** ○ |" in paths[0].read_text(encoding="utf-8")


def test_splits_that_were_not_shipped_are_left_out(make, reference, tmp_path):
    assert "**22.00**" in compare(mine(make, splits=9), reference, tmp_path)[0]


@pytest.mark.parametrize("column", ["data_fingerprint", "split_fingerprint", "scaling", "tuning"])
def test_no_match_writes_nothing(make, reference, tmp_path, column):
    assert compare(mine(make).assign(**{column: "oracle"}), reference, tmp_path) == (NO_MATCH, [])
    assert not list(tmp_path.iterdir())


def test_nothing_to_compare(make, reference, tmp_path):
    assert (
        compare(mine(make)[:0], reference, tmp_path)
        == compare(mine(make), reference[:0], tmp_path)
        == (NO_MATCH, [])
    )


def test_untuned_ecb_is_ranked_once(make, tmp_path):
    text, _ = compare(mine(make), mine(make, ["ecb_printed", "ecb"], error=1), tmp_path)
    assert text.count("| ECB") == 1


def test_each_variant_gets_a_table(make, reference, tmp_path):
    text, _ = compare(mine(make, [("a|b", {"k": 1}), ("a|b", {"k": 2})]), reference, tmp_path)
    assert r"| a\|b k=1 (this run) |" in text
    assert r"| a\|b k=2 (this run) |" in text


def test_a_set_with_a_failed_split_is_not_scored(make, reference, tmp_path):
    runs = mine(make)
    runs.loc[0, ["status", "split_fingerprint", "error"]] = ["timeout", "", None]
    text, paths = compare(runs, reference, tmp_path)
    assert "1/2 sets" in text
    assert "1 of 5 timeout" in paths[0].read_text(encoding="utf-8")
