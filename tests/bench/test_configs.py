"""Every shipped YAML file composes, and builds what it names."""

import pytest
from hydra import compose, initialize_config_module
from sklearn.base import is_classifier

from ecb.bench.experiments import load_experiments
from ecb.bench.plan import Planner, Request
from ecb.methods.method import load_method
from ecb.methods.specs import choices, read_spec
from ecb.report.published import published


@pytest.mark.parametrize("group", ["experiment", "dataset", "algo", "tuning", "grid"])
def test_hydra_reads_each_file_as_we_do(group):
    with initialize_config_module("ecb.conf", version_base="1.3"):
        files = compose("config", [f"+{group}@file_{name}={name}" for name in choices(group)])
    for name in choices(group):
        assert files[f"file_{name}"] == read_spec(group, name)


@pytest.mark.parametrize("name", choices("algo"))
def test_a_methods_grid_starts_with_its_defaults(name):
    method = load_method(name)
    assert method.name == name and is_classifier(method.build())
    assert str(method.build(**method.candidates[0])) == str(method.build())


@pytest.mark.parametrize(("name", "size"), [("ecb", 200), ("cboost", 200), ("mcssb", 72), ("regboost", 24)])
def test_the_papers_grid_is_table_one(name, size):
    assert len(load_method(name, grid="paper_grid").candidates) == size


@pytest.mark.parametrize("name", choices("experiment"))
def test_an_experiment_plans(name):
    experiment = load_experiments(read_spec("experiment", name))[-1]
    entries = Planner(Request(dataset={"source": "wdbc"})).plan(experiment)
    assert experiment.name == name
    assert bool(entries) == bool(experiment.algos)
    assert set(experiment.datasets) <= set(choices("dataset"))


def test_the_papers_names_map_to_ours():
    table = published()
    assert set(table.query("dataset == ''")["dataset_title"]) == {"Win/Tie/Loss"}
    assert set(table.query("algo == ''")["algorithm"]) == {
        "MVU+1NN",
        "CHM (normed)",
        "Random",
        "Kernel-based",
    }
