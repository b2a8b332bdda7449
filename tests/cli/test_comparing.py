"""Comparisons through the real command."""

import shlex
from pathlib import Path

import pandas as pd
import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser

from ecb.cli.arguments import translate
from ecb.cli.comparing import overrides
from ecb.methods.specs import describe_changes
from ecb.report import own_figures
from ecb.report.own_runs import MethodKey
from tests.cli.test_bench import SMALL, runs, write_table

TINY = [*SMALL, "experiment.labels=0.2"]
BAYES = "algo=sklearn.naive_bayes.GaussianNB"


@pytest.fixture
def command(bench, monkeypatch):
    """The command, with a folder of two tables at hand. It draws nothing."""
    monkeypatch.setattr(own_figures, "write", lambda *arguments: [])
    Path("tables (1), é").mkdir()
    for seed, name in enumerate("ab"):
        write_table(f"tables (1), é/{name}.csv", seed)
    return bench


FOLDER = ["dataset=tables (1), é", "dataset.target=kind"]


def methods(output="results/local"):
    table = pd.read_csv(Path(output, "tables/comparison.csv"))
    return table.loc[table["table"] == table["table"][0], "Method"].tolist()


def test_two_methods_on_a_folder_end_in_a_comparison(command):
    assert command(*TINY, *FOLDER, "experiment.algos=[majority,1nn]")[0] == 0
    assert set(runs()["dataset"]) == {"a", "b"}
    assert methods() == ["1NN", "Majority"]


def test_compare_false_writes_none(command):
    assert command(*TINY, *FOLDER, "experiment.algos=[majority,1nn]", "compare=false")[0] == 0
    assert not Path("results/local/tables").exists()


@pytest.mark.parametrize(("seed", "ran"), [(0, {"GaussianNB"}), (1, {"GaussianNB", "majority"})])
def test_a_named_rival_runs_only_where_nothing_is_shipped(command, seed, ran):
    assert command(*TINY, "dataset=wdbc", BAYES, "compare=[majority]", f"seed={seed}")[0] == 0
    assert set(runs()["algo"]) == ran
    assert methods() == ["GaussianNB", "Majority"]


def test_a_sweep_pools_seeds_with_its_rival_and_its_winner_can_be_pasted(command):
    knn = "algo=sklearn.neighbors.KNeighborsClassifier"
    sweep = ["algo.n_neighbors=1,15", "seed=1,2", "compare=majority"]
    status, shown, _ = command("-m", *TINY, *FOLDER, knn, *sweep)
    errors = runs().query("algo != 'majority'").groupby("variant")["error"].mean()
    assert status == 0 and methods()[0] == f"KNeighborsClassifier, {errors.idxmin()}" and len(methods()) == 3
    sentence, pasted = shown.strip().splitlines()[-2:]
    assert f"{errors.min():.2f}% error, which is optimistic" in sentence
    assert "0 cells run" in command(*TINY, *FOLDER, knn, "seed=1", *shlex.split(pasted))[2]


def test_shipped_rivals_do_not_cut_a_sweep_down_to_their_seed(command):
    command("-m", *TINY, "dataset=wdbc", BAYES, "algo.var_smoothing=0.1,1", "seed=0,1")
    assert len(methods()) == 2
    assert "over 4 splits" in Path("results/local/tables/comparison.md").read_text(encoding="utf-8")


def test_finished_runs_are_compared_across_folders_without_running(command):
    command(*TINY, *FOLDER, "algo=1nn", "output=one")
    command(*TINY, "dataset=tables (1), é/a.csv", "dataset.target=kind", "algo=majority", "output=two 2")
    status, shown, messages = command("runs=[one,two 2/runs.csv]", "output=both")
    assert status == 0 and "cells run" not in messages and "1/2 sets" in shown
    assert methods("both") == ["1NN", "Majority"]
    assert "no two methods" in command("runs=one")[2]
    assert "svm" in command("runs=one", "compare=[svm]")[2]


def test_finished_runs_meet_shipped_rivals(command):
    command(*TINY, "dataset=wdbc", BAYES, "compare=false", "output=one")
    assert command("runs=one", "compare=[majority]")[0] == 0
    assert methods() == ["GaussianNB", "Majority"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*TINY, "dataset=wdbc", "algo=1nn", "compare=[svn]"], "'svn'"),
        (["runs=absent"], "cannot read the runs in absent"),
        (["runs=absent", "algo=svm"], "takes no algo="),
        ([*TINY, "dataset=openml:61", "algo=1nn"], "ECB_OFFLINE"),
        ([*TINY, FOLDER[0], "algo=1nn"], "dataset.target"),
    ],
)
def test_a_wrong_request_is_one_line_before_any_work(command, arguments, cause):
    status, _, messages = command(*arguments)
    assert status == 2 and cause in messages and messages.count("\n") == 1
    assert not Path("results/local/runs.csv").exists()


def test_an_absent_openml_set_leaves_the_others_to_run(command):
    status, _, messages = command(*TINY, "experiment.datasets=[wdbc,openml:61]", "algo=1nn")
    assert status == 0 and "OpenML set 61" in messages and set(runs()["dataset"]) == {"wdbc"}


def test_a_long_list_of_sets_is_no_path():
    assert translate(["-m", f"dataset={','.join(['wdbc'] * 99)}"])[0].count("wdbc") == 99


def test_overrides_give_back_the_settings():
    settings = {
        "a": None,
        "b": True,
        "c": 1e-5,
        "d": ["x", 2],
        "e": "two words, $x",
        "f": {"k": [1]},
        "g": "rbf",
    }
    method = MethodKey("mine", describe_changes({}, settings), "none", "", "standard", "")
    parsed = OverridesParser.create().parse_overrides(shlex.split(overrides(method)))
    assert {each.key_or_group.removeprefix("algo."): each.value() for each in parsed} == settings
