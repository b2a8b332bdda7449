"""The real command, on small sets."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from tests.toy import blobs

SMALL = ["experiment=inductive", "experiment.splits=2", "workers=1"]


def runs(folder="results/local"):
    return pd.read_csv(Path(folder, "runs.csv"))


def write_table(path, seed=0):
    X, truth, _ = blobs(seed=seed, spread=3)
    pd.DataFrame(X).add_prefix("x").assign(kind=truth).to_csv(path, index=False)


def test_a_run_shows_the_paper_beside_its_result_and_resumes(bench):
    arguments = [*SMALL, "dataset=wdbc", "algo=ecb", "output=é (1), b"]
    status, table, messages = bench(*arguments)
    first = runs("é (1), b")
    assert status == 0 and "6 cells run" in messages and len(first) == 6
    assert f"{first['error'][:2].mean():.2f} ±" in table and "8.69" in table
    assert "0 cells run" in bench(*arguments)[2]
    assert runs("é (1), b").equals(first)


def test_a_sweep_ends_with_one_comparison(bench):
    status, table, _ = bench(
        "-m", *SMALL, "dataset=wdbc", "algo=ecb", "algo.sigma=0.1,1", "algo.n_estimators=2,5"
    )
    assert status == 0 and table.count("Comparison of 4 jobs") == 1 and "n_estimators=5 sigma=0.1" in table
    assert runs().groupby("settings").size().tolist() == [6] * 4


def test_help_lists_the_choices(bench):
    status, text, _ = bench("--help")
    assert status == 0 and all(word in text for word in ("g241c", "regboost", "oracle"))
    assert "transductive, inductive, large_scale, table2" in text
    assert text.index("table9") < text.index("fig2") < text.index("ablation")


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("algo=ecbb", "ecb_plus"),
        ("algoo=ecb", "dataset"),
        ("dataset=wdbcc", "yeast"),
        ("algo.sigmaa=1", "n_neighbors"),
        ("+algo.kk=3", "sigma"),
        ("algo.sigma=abc", "a number"),
        ("algo.selection=best", "kernel"),
        ("algo.sigma=1,2", "multirun"),
        ("algo=ecb,svm", "-m"),
        ("seed=abc", "whole number"),
        ("seed=99999999999", "up to"),
        ("seed.x=1", "experiment"),
        ("tuning=best", "oracle"),
        ("grid.fold=3", "grid.folds"),
        ("experiment.split=3", "splits"),
        ("experiment.labels=5000", "too few rows"),
        ("experiment.sweep=3", "sweep"),
        ("dataset.row=3", "rows"),
        ("dataset=susy", "https://"),
        ("algo=missing.yaml", "cannot read"),
        ("algo=no.such.Class", "cannot import"),
        ("algo=sklearn.preprocessing.StandardScaler", "predict"),
        ("wdbc", "key=value"),
    ],
)
def test_a_mistake_gets_one_line(bench, mistake, advice):
    given = [item for item in ("dataset=wdbc", "algo=ecb") if item.split("=")[0] != mistake.split("=")[0]]
    status, _, message = bench(*SMALL, *given, mistake)
    assert (status, message.count("\n")) == (2, 1)
    assert advice in message


def test_failed_cells_are_shown_and_set_the_status(bench):
    status, table, messages = bench(*SMALL, "dataset=wdbc", "algo=1nn", "algo.n_neighbors=60")
    assert status == 1 and "failed" in table and "n_neighbors" in messages
    assert runs()["status"].tolist() == ["failed"] * 4 + ["ok"] * 2


def test_an_absent_set_is_reported_once_and_the_rest_runs(bench):
    status, table, messages = bench(*SMALL, "algo=majority", "experiment.datasets=[susy,wdbc]")
    assert status == 0 and "no data" in table and messages.count("https://") == 1
    assert runs().groupby("dataset")["status"].first().tolist() == ["no data", "ok"]


def test_an_edited_file_is_never_served_from_the_store(bench):
    arguments, errors = (
        [*SMALL, "algo=logistic", "dataset=file", "dataset.path=my.csv", "dataset.target=kind"],
        [],
    )
    for seed in (0, 1):
        write_table("my.csv", seed)
        assert "6 cells run" in bench(*arguments)[2]
        errors.append(runs()["error"].tolist())
    assert len(errors[1]) == 6 and errors[0] != errors[1]


def test_columns_left_out_of_a_file_are_named_once(bench):
    write_table("my.csv")
    pd.read_csv("my.csv").assign(site="north").to_csv("my.csv", index=False)
    arguments = [*SMALL, "algo=logistic", "dataset=file", "dataset.path=my.csv", "dataset.target=kind"]
    _, table, messages = bench(*arguments)
    assert messages.count("ignored 'site': one value") == 1 and "paper" not in table


def test_own_yaml_files_join_and_a_supervised_method_sees_only_labels(bench):
    Path("mine").mkdir()
    write_table("mine/table.csv")
    Path("mine/data.yaml").write_text("path: table.csv\ntarget: kind\n")
    Path("mine/strict_knn.py").write_text(
        "from sklearn.neighbors import KNeighborsClassifier\n"
        "class Strict(KNeighborsClassifier):\n"
        "    def fit(self, X, y):\n"
        "        assert y.min() >= 0 and len(y) < 30\n"
        "        return super().fit(X, y)\n"
    )
    Path("mine/knn.yaml").write_text("_target_: strict_knn.Strict\ngrid: {n_neighbors: [1, 3]}\n")
    status, _, _ = bench(*SMALL, "dataset=mine/data.yaml", "algo=mine/knn.yaml", "tuning=cv")
    assert (
        status == 0
        and set(runs()["algo"]) == {"knn"}
        and runs()["settings"].str.contains("n_neighbors").all()
    )


def test_a_killed_run_resumes(tmp_path):
    (fits := tmp_path / "fits").mkdir()
    command = [sys.executable, "-m", "ecb.cli.bench", "experiment=inductive", "dataset=haberman", "workers=1"]
    command += ["algo=tests.bench.awkward.Awkward", "algo.act=dawdle", f"algo.folder={fits}", "compare=false"]
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}}
    process = subprocess.Popen(command, **options)
    while len(list(fits.iterdir())) < 10 and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGKILL)
    process.wait()
    n_stored, n_fits = next(tmp_path.rglob("*.jsonl")).read_text().count("\n"), len(list(fits.iterdir()))
    subprocess.run(command, check=True, **options)
    assert 0 < n_stored < 30 == len(runs(tmp_path / "results/local"))
    assert len(list(fits.iterdir())) - n_fits == 30 - n_stored
