import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.model_selection import ParameterGrid

from ecb.bench.experiments import load_experiments
from ecb.errors import InputError
from ecb.methods.method import method_spec
from ecb.methods.specs import choices, read_spec
from ecb.report import plot
from ecb.report.figures import FIGURES
from ecb.report.page import SECTIONS
from ecb.report.render import TABLES, render


@pytest.fixture
def read(tmp_path):
    def read(name, runs, column, file=None):
        """The file's first table, indexed by a column."""
        render(name, runs, tmp_path)
        table = pd.read_csv(tmp_path / "tables" / f"{file or name}.csv")
        return table[table["table"] == table["table"][0]].set_index(column)

    return read


def test_report_holds_everything_and_keeps_names_as_text(runs, tmp_path):
    runs = runs.replace({"algo": {"poisson": "<script>|x"}})
    paths = render("report", runs, tmp_path)
    page, readme = ((tmp_path / name).read_text(encoding="utf-8") for name in ("report.html", "README.md"))
    assert {path.stem for path in paths} == {"report", "README"}.union(*(each.items for each in SECTIONS))
    assert page.count("data:image/png") == len(FIGURES)
    assert "<script>" not in page
    assert "&lt;script&gt;|x" in page
    assert r"\<script\>\|x" in readme


def test_report_of_nothing(runs, tmp_path):
    render("report", runs[:0], tmp_path)
    assert "Could not be tested: 10." in (tmp_path / "README.md").read_text(encoding="utf-8")
    for path in tmp_path.glob("tables/*.md"):
        assert "not run" in path.read_text(encoding="utf-8").lower()


@pytest.mark.parametrize("name", ["fig3", "table8"])
def test_rebuilding_changes_no_bytes(name, runs, tmp_path):
    first, second = ([path.read_bytes() for path in render(name, runs, tmp_path / each)] for each in "ab")
    assert first == second


def test_one_split_of_one_method_is_enough(runs, tmp_path):
    few = runs.query("algo == 'ecb' and split == 0 and status == 'ok'").groupby("experiment").head(1)
    assert all(path.stat().st_size for name in TABLES for path in render(name, few, tmp_path))
    assert all(FIGURES[name](few).figure.axes for name in FIGURES.keys() - {"ranks", "budget_curves"})


def test_tables_do_not_import_matplotlib():
    code = "import sys, ecb.report.render, ecb.report.comparison; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_shipped_render_exists(runs, tmp_path):
    experiments = [load_experiments(read_spec("experiment", name))[-1] for name in choices("experiment")]
    assert {name for each in experiments for name in each.renders} <= {*TABLES, *FIGURES, "report"}
    with pytest.raises(InputError, match="table1.*table2"):
        render("table1", runs, tmp_path)


def test_table6_marks_tallies_and_quotes(make, read):
    errors = {"ecb_printed": 20, "mcssb": 49.95, "cboost": 10, "regboost": 20, "majority": 50}
    runs = make(
        "table6",
        "inductive",
        ["wdbc", "bupa"],
        errors,
        [0.2],
        ["cv"],
        error=lambda row: errors[row["algo"]] + row["split"] % 2,
    )
    floor = make(
        "all_labels", "inductive", ["wdbc"], ["svm", "forest"], [1], error=lambda row: len(row["algo"])
    )
    table = read("table6", pd.concat([runs, floor]), "Data set", "table6c")
    assert list(table.loc["WDBC", ["MCSSB note", "CBoost note", "All labels"]]) == ["●†", "○", 3]
    assert list(table.loc["WDBC", ["ECB (as printed)", "ECB (as printed) quoted"]]) == [20.4, 0.89]
    assert list(table.loc["Win/Tie/Loss", ["MCSSB note", "RegBoost note", "CBoost note"]]) == [
        "2/0/0",
        "0/2/0",
        "0/0/2",
    ]
    assert list(table.loc["Mean rank", ["MCSSB", "RegBoost", "CBoost"]]) == [4, 2.5, 1]
    assert table.loc["Mean of 2", "ECB (as printed) quoted"] == pytest.approx((0.89 + 18.10) / 2)
    assert table.loc["Yeast", "MCSSB note"] == "not run"


def test_a_failed_split_leaves_no_mean(make, read):
    def status(row):
        return "timeout" if (row["algo"], row["dataset"], row["split"]) == ("svm", "bci", 0) else "ok"

    table = read(
        "table3",
        make("table3", "transductive", ["bci", "usps"], ["svm", "1nn"], [10], ["cv"], status=status),
        "Method",
    )
    assert table.loc["SVM", "BCI note"] == "1 of 5 timeout"
    assert list(table.loc["SVM", ["BCI", "USPS", "Mean of 2"]].isna()) == [True, False, True]
    assert table.loc["MVU+1NN (quoted only)", "USPS quoted"] > 0


def test_seeds_are_not_mixed(make, read):
    runs = pd.concat(
        [
            make("table3", "transductive", ["bci"], ["svm"], [10], ["cv"], seed=seed, error=seed)
            for seed in (7, 0)
        ]
    )
    errors = read("table3", runs, "Method")["BCI"].dropna()
    assert errors.to_dict() == {"SVM": 0, "SVM seed=7": 7}


def test_exponents_use_the_largest_sizes_that_ended(make, read):
    runs = make(
        "table9", "large_scale", ["covtype"], ["mcssb"], sizes=[1, 100, 200, 400, 800],
        fit_seconds=lambda row: max(row["amount"], 100) ** 2,
        status=lambda row: "memory" if row["amount"] == 800 else "ok",
    )  # fmt: skip
    row = read("table9", runs, "Method").loc["MCSSB"]
    assert list(row[["Time exponent", "Memory exponent", "Gives out"]]) == [2, 1, "memory at 800"]


def test_generated_sets_give_times_but_no_errors(runs, make, read):
    table = read("large_scale", runs, "Data set")
    generated = table[table["Error note"] == "timing only"]
    assert len(generated) == 4
    assert generated["Error"].isna().all()
    assert generated["Fit (s)"].notna().all()
    assert table.loc["SUSY", "Error note"] == "no data"
    assert not FIGURES["fig2"](make("fig2", "large_scale", ["synthetic_susy"], ["ecb"])).figure.axes


def test_fig2_names_absent_data_and_shows_where_methods_give_out(runs, tmp_path):
    figure, caption = FIGURES["fig2"](runs)
    plot.save(figure, "fig2", tmp_path)
    titles = [axes.get_title() for axes in figure.axes]
    assert titles == ["(a) SecStr", "(b) Shuttle", "(c) SecStr", "(d) Shuttle"]
    assert caption.endswith("Left out for want of data: Acoustic.")
    assert [(text.get_text(), text.xy[0]) for text in figure.axes[0].texts] == [("declined", 30_000)] * 3


def test_a_set_is_drawn_once_its_file_is_there_and_settings_are_words(make):
    runs = make("fig4", "large_scale", ["shuttle"], [("ecb", {"n_estimators": 10, "subset_size": 50})])
    figure, caption = FIGURES["fig4"](runs.assign(dataset="acoustic"))
    assert figure.axes[0].get_title().startswith("Acoustic")
    assert "5 splits with 10 rounds and subsets of 50 rows" in caption
    assert "Left out" not in caption


def test_a_set_with_other_options_gets_its_own_panels(make):
    plain = make("fig2", "large_scale", ["secstr"], ["ecb"], sizes=[10, 20])
    runs = pd.concat([plain, plain.assign(data_options="extra=True", data_fingerprint="more")])
    titles = [axes.get_title() for axes in FIGURES["fig2"](runs).figure.axes]
    assert titles[:2] == ["SecStr", "SecStr (with its extra rows)"]


def test_table8_prefers_all_rows_and_shows_the_pool_beside(make, read):
    selections = [{"selection": name} for name in ("random", "kernel", "cluster")]
    exact = [("ecb", each | {"pool_size": None}) for each in selections]
    old = make(
        "table8", "large_scale", ["covtype", "shuttle"], [("ecb", each) for each in selections], error=9
    )
    table = read(
        "table8", pd.concat([old, make("table8", "large_scale", ["covtype"], exact, error=4)]), "Data set"
    )
    assert list(table.loc["Covtype", ["Random", "Cluster-based", "Cluster-based, bounded pool"]]) == [4, 4, 9]
    assert table.loc["Shuttle", "Random"] == 9


def test_budgets_count_the_grids(runs, read):
    table = read("budgets", runs, "Method")
    spec = method_spec("ecb_printed")
    assert table.loc["ECB (as printed)", "Settings searched"] == len(ParameterGrid(spec["grid"]))
    assert table.loc["ECB (as printed)", "Settings in the full grid"] == 200
    assert table.loc["Majority", "Settings searched"] == 1


def test_gap_is_split_into_steps(make, tmp_path):
    def error(row):
        return 20 if row["tuning"] == "oracle" else {"ecb_printed": 30, "ecb": 26}[row["algo"]]

    runs = make(
        "table4",
        "transductive",
        ["g241c"],
        ["ecb_printed", "ecb"],
        [100],
        ["cv", "oracle"],
        error=error,
        fold_oracle_error=19,
    )
    text = render("gap", runs, tmp_path)[0].read_text(encoding="utf-8")
    assert "| 30.00 | 26.00 | 20.00 | 19.00 | [15.12] |" in text
    assert "| +14.88 | +4.00 | +6.00 | +1.00 | +3.88 |" in text


def test_the_full_grid_stands_beside_the_compact_one(make, tmp_path):
    def runs(experiment, **changes):
        return make(experiment, "transductive", ["g241c"], ["ecb_printed"], [100], ["oracle"], **changes)

    both = pd.concat(
        [runs("table4", error=30), runs("full_grid", grid="paper", error=25, fold_oracle_error=22)]
    )
    gap, table4 = (render(name, both, tmp_path)[0].read_text(encoding="utf-8") for name in ("gap", "table4"))
    assert "| 1 | 30.00 | 25.00 | 22.00 | [15.12] |" in gap
    assert "| ECB (as printed) on the full grid | **25.00** |" in table4


def test_gap_steps_has_a_row_a_step_and_the_paper(make, read):
    steps = [("ecb", {"n_estimators": 1}), "ecb"]
    runs = make("gap_steps", "transductive", ["g241c"], steps, error=lambda row: len(row["variant"]))
    table = read("gap_steps", runs, "Step")
    assert table["g241c"].dropna().to_dict() == {"ECB n_estimators=1": 14, "ECB": 0}
    assert table.loc["ECB (quoted only)", "g241c quoted"] == 15.12


@pytest.fixture
def rivals(make):
    """Cluster-Kernel leads the rivals only once it is tuned, and an oracle would beat them all."""
    errors = {"ecb_plus": (10, 30), "logistic": (20, 27), "forest": (21, 21), "cluster_kernel": (25, 25)}

    def error(row):
        gain = {"none": 0, "cv": 4.5, "oracle": 9}[row["tuning"]] if row["algo"] == "cluster_kernel" else 0
        return errors[row["algo"]][row["dataset"] == "usps"] - gain

    return make(
        "table4", "transductive", ["bci", "usps"], errors, [100], ["none", "cv", "oracle"], error=error
    )


def test_ecb_plus_meets_the_strongest_fair_rival_and_names_its_worst_set(rivals, read):
    row = read("ecb_plus", rivals, "Setting").loc["Chapelle, 100 labels"]
    assert list(row[["ECB+", "Strongest rival", "Which", "Rivals"]]) == [20, 20.5, "Cluster-Kernel, tuned", 3]
    assert list(row[["Worst gap to logistic regression", "On"]]) == [3, "USPS"]


def test_headline_shows_the_strongest_rivals(rivals):
    (axes,) = FIGURES["headline"](rivals).figure.axes
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert names[:3] == ["ECB+", "Cluster-Kernel, tuned", "Random forest"]
    assert [bar.get_width() for bar in axes.patches][:3] == [20, 20.5, 21]


@pytest.mark.parametrize("name", ["fig2", "fig3", "fig4", "fig5", "fig6"])
def test_a_published_caption_names_no_parameter(name):
    caption = Path(__file__).parents[2].joinpath("results", "figures", f"{name}.txt").read_text("utf-8")
    assert "over 5 splits" in caption and "=" not in caption
