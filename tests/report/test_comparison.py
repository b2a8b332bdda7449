import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ecb.report import own_figures
from ecb.report.comparison import compare
from ecb.report.own_runs import arrange, join_runs, shipped_rivals

SETS = ["wdbc", "bupa"]


@pytest.fixture
def reference(make):
    def error(row):
        is_other = bool(row["variant"] or row["grid"])
        return {"svm": 10, "forest": 30}[row["algo"]] + row["split"] + 40 * is_other

    algos = [("svm", {"C": 9}), "svm", "forest"]
    return pd.concat(
        [make(name, "inductive", SETS, algos, [0.1], ["cv", "none"], error=error) for name in "ab"]
    )


@pytest.fixture
def mine(make):
    def runs(algos=("mine",), sets=SETS, labels=(0.1,), protocol="inductive", **changes):
        return make(
            "any", protocol, sets, algos, labels, **{"error": lambda row: 20 + row["split"]} | changes
        )

    return runs


@pytest.fixture
def found(tmp_path, monkeypatch):
    """Compare without drawing. The findings, and their summary's rows."""
    monkeypatch.setattr(own_figures, "write", lambda *arguments: [])

    def run(runs, reference=None):
        rivals = runs[:0] if reference is None else shipped_rivals(runs, reference)
        findings = compare(runs, rivals, tmp_path, lambda method: f"<{method.variant}>")
        return findings, [line for line in findings.summary.splitlines() if line.startswith("|")][2:]

    return run


def read_tests(folder):
    table = pd.read_csv(folder / "tables" / "comparison.csv")
    return table[table["table"].str.endswith("tests")].set_index("Method")


def test_only_the_same_splits_tuning_and_plain_methods_count(mine, reference, found):
    findings, rows = found(mine(splits=3), reference)
    assert rows == [
        "| SVM | **11.00** (1.0) 0/0/2 |",
        "| mine | 21.00 (2.0) |",
        "| Random forest | 31.00 (3.0) 2/0/0 |",
    ]
    assert "| SVM | **11.00 ± 1.00** ○ |" in findings.paths[0].read_text(encoding="utf-8")


@pytest.mark.parametrize("column", ["data_fingerprint", "split_fingerprint", "scaling", "tuning"])
def test_no_match_writes_nothing(mine, reference, found, tmp_path, column):
    assert found(mine().assign(**{column: "oracle"}), reference)[1] == []
    assert not list(tmp_path.iterdir())


def test_a_rival_must_have_every_split(mine, reference):
    assert shipped_rivals(mine(splits=9), reference).empty


def test_nothing_to_compare(mine, reference, found):
    assert found(mine()[:0], reference)[1] == found(mine(), reference[:0])[1] == []


def test_untuned_ecb_is_ranked_once(mine, found):
    assert found(mine(), mine(["ecb_printed", "ecb"], error=1))[0].summary.count("| ECB") == 1


def test_a_rival_that_was_run_counts_as_run(mine, reference, found):
    _, rows = found(mine(["svm"]), reference)
    assert [row[:22] for row in rows] == ["| SVM | **22.00** (1.0", "| Random forest | 32.0"]


def test_a_set_with_a_failed_split_is_not_scored(mine, reference, found):
    runs = mine()
    runs.loc[0, ["status", "split_fingerprint", "error"]] = ["timeout", "", None]
    findings, _ = found(runs, reference)
    assert "1/2 sets" in findings.summary
    assert "1 of 5 timeout" in findings.paths[0].read_text(encoding="utf-8")


def test_own_sets_stay_beside_the_shipped_ones(mine, reference, found):
    findings, rows = found(pd.concat([mine(), mine(sets=["plants"], error=77)]), reference)
    assert "| mine | 22.00 (2.0) |" in rows
    assert "Not every method ran on plants" in findings.summary
    assert "| plants | 77.00 ± 0.00 | not run |" in findings.paths[0].read_text(encoding="utf-8")


def test_one_file_with_two_options_is_two_sets(mine, found):
    parts = [
        mine(["a", "b"], ["own"], error=error).assign(data_options=options, data_fingerprint=options)
        for error, options in [(53, "ignore=x0 target=y"), (0, "ignore=x1 target=y")]
    ]
    text = found(pd.concat(parts))[0].paths[0].read_text(encoding="utf-8")
    assert "| own (ignore=x0) | **53.00" in text
    assert "| own (ignore=x1) | **0.00" in text


def test_a_sweep_pools_its_seeds_and_names_its_winner(mine, found):
    errors = {(1, 0): 10, (1, 1): 30, (2, 0): 18, (2, 1): 20}
    parts = [mine([("a|b", {"k": k, "m": 5})], seed=seed, error=error) for (k, seed), error in errors.items()]
    findings, rows = found(pd.concat(parts))
    assert rows == [r"| a\|b, k=2 | **19.00** (1.0) |", r"| a\|b, k=1 | 20.00 (2.0) 0/2/0 |"]
    assert r"a\|b has m=5." in findings.summary
    ((sentence, settings),) = findings.winners
    assert settings == "<k=2 m=5>"
    assert "optimistic" in sentence


def test_a_setting_that_failed_cannot_win(mine, found):
    failing = mine([("a", {"k": 1})], error=1, status=lambda row: "ok" if row["split"] else "failed")
    findings, rows = found(pd.concat([failing, mine([("a", {"k": 2})])]))
    assert rows[1] == "| a, k=1 | incomplete |"
    assert findings.winners[0][1] == "<k=2>"


def test_means_cover_the_splits_that_all_methods_have(mine, found):
    findings, rows = found(pd.concat([mine(["a"], splits=3), mine(["b"], splits=5)]))
    assert all("21.00" in row for row in rows)
    assert "4 results are left out" in findings.summary


def test_runs_that_disagree_on_a_method_keep_it_twice(mine, found):
    same = mine(["svm"], error=50)
    runs = join_runs({"old": pd.concat([mine(error=9), same]), "new": pd.concat([mine(error=7), same])})
    assert [row.split(" | ")[0] for row in found(runs)[1]] == [
        "| mine, from new",
        "| mine, from old",
        "| SVM",
    ]


@pytest.mark.parametrize(("protocol", "tally"), [("inductive", "0/2/0"), ("transductive", "2/0/0")])
def test_only_overlapping_folds_get_the_corrected_test(mine, found, tmp_path, protocol, tally):
    extra = np.array([1.8, 3.5, 0, 5.3, -1.7, 3.5, 1.8, 0, 5.2, 1.7])  # 2.11 ± 1.64, or ± 2.38 if corrected
    runs = mine(
        "ab", protocol=protocol, splits=10, error=lambda row: extra[row["split"]] * (row["algo"] == "b")
    )
    assert found(runs)[1][1].endswith(f"{tally} |")
    assert read_tests(tmp_path).loc["b", "Paired t-test"] == "2/0/0"


@pytest.mark.parametrize(("is_picked", "n_pairs"), [(False, 3), (True, 6)])
def test_holm_pays_for_picking_the_control(mine, found, tmp_path, is_picked, n_pairs):
    sets = [f"s{i}" for i in range(12)]
    runs = mine("abcd", sets, error=lambda row: "abcd".index(row["algo"]) * (1 + sets.index(row["dataset"])))
    found(runs) if is_picked else found(runs.query("algo == 'a'"), runs)
    alone = stats.wilcoxon(np.arange(1, 13)).pvalue
    assert read_tests(tmp_path)["Wilcoxon-Holm p"].dropna().tolist() == pytest.approx([n_pairs * alone] * 3)


@pytest.mark.parametrize(
    ("algos", "labels", "names"),
    [
        ("ab", [0.1], {"comparison", "ranks"}),
        ("a", [10, 20, 0.5], {"learning_curve"}),
        ("a", [10, 20], set()),
    ],
)
def test_files_follow_from_the_methods_and_amounts(mine, tmp_path, algos, labels, names):
    runs = mine(algos, ["wdbc"], labels)
    paths = compare(runs, runs[:0], tmp_path, str).paths
    assert {path.stem for path in paths} == names
    assert all(path.stat().st_size for path in paths)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(12))
def test_any_ragged_runs_can_be_compared(mine, found, seed):
    """Whatever failed or is absent, a method with a failed split never gets a mean for that set."""
    rng = np.random.default_rng(seed)
    protocol, sizes = [("inductive", [9]), ("large_scale", [9, 99])][seed % 2]
    algos = ["a", ("a", {"k": 1}), "b"]
    runs = mine(algos, labels=[10, 20, 30], protocol=protocol, sizes=sizes, splits=2)
    runs = runs[rng.random(len(runs)) < rng.choice([0.3, 0.9])].copy()
    runs.loc[rng.random(len(runs)) < rng.choice([0.1, 0.6, 1]), ["status", "error"]] = ["failed", np.nan]
    own = runs.query("algo == 'b'") if seed % 3 else runs
    found(own, runs)
    for comparison in arrange(own, runs):
        for amount, contest in comparison.contests.items():
            for result in contest.named("b").results:
                rows = runs.query("algo == 'b' and labels == @amount.labels and dataset == @result.dataset")
                rows = rows if amount.n_unlabeled is None else rows[rows["n_unlabeled"] == amount.n_unlabeled]
                assert np.isnan(result.error) == (rows["status"] == "failed").any()


def test_learning_curve_draws_the_mean_errors(mine):
    runs = mine(
        "ab", labels=[0.2, 0.05, 0.1], error=lambda row: 1 / row["labels"] + 2 * (row["dataset"] == "bupa")
    )
    mean, wdbc, _ = own_figures.learning_curves(arrange(runs, runs[:0])).axes
    assert [label.get_text() for label in mean.get_xticklabels()] == ["5%", "10%", "20%"]
    assert list(mean.lines[0].get_ydata()) == [21, 11, 6]
    assert list(wdbc.lines[1].get_ydata()) == [20, 10, 5]


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert own_figures.indistinguishable(np.array([1, 1.5, 2, 2.9, 5]), 1) == [(0, 2), (2, 3)]
