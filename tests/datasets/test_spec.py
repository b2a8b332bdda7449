import csv
from importlib.resources import files

import pytest
from omegaconf import OmegaConf

from ecb.datasets import load, names, open_dataset, read_spec
from ecb.datasets.spec import parse_spec
from ecb.errors import InputError


@pytest.mark.parametrize("name", names())
def test_shipped_description_is_valid_and_reads_the_same_in_hydra(name):
    values = read_spec(name)
    spec = parse_spec(values)
    assert spec.name == name and spec.title and spec.licence and spec.credit
    assert set(spec.sha256) <= set(spec.files)
    assert spec.fingerprint or spec.format == "synthetic" or name in ("acoustic", "susy", "hepmass")
    config = OmegaConf.load(files("ecb.conf") / "dataset" / f"{name}.yaml")
    assert OmegaConf.to_container(config, resolve=True) == values


def test_each_published_set_has_one_description_which_is_not_generated():
    with (files("ecb.reference") / "published.csv").open(encoding="utf-8") as stream:
        published = {row["dataset"] for row in csv.DictReader(stream)} - {"Win/Tie/Loss"}
    specs = [spec for spec in map(read_spec, names()) if spec["title"] in published]
    assert sorted(spec["title"] for spec in specs) == sorted(published)
    assert all(spec["format"] != "synthetic" for spec in specs)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("wbdc", {}, "unknown data set 'wbdc'; choose from: .*wdbc"),
        ("../algo/ecb", {}, "unknown data set"),
        ("wdbc", {"extra": True}, "unknown dataset key 'extra'; choose from: .*target"),
        ("wdbc", {"format": "xml"}, "unknown dataset.format 'xml'; choose from: text"),
        ("wdbc", {"drop": 3}, "dataset.drop must be a list"),
        ("wdbc", {"classes": ["B", "B"]}, "distinct"),
        ("shuttle", {"n_test": 58000}, "dataset.n_test must be"),
        ("wdbc", {"target": 99}, "there is no column 99"),
        ("wdbc", {"package": {"modul": "x"}}, "unknown dataset.package key 'modul'"),
        ("wdbc", {"package": {"module": "x"}}, "dataset.package.folder is missing"),
        ("secstr", {"extra": "no"}, "dataset.extra must be true or false, not 'no'"),
        ("synthetic_susy", {"rows": True}, "dataset.rows must be a whole number"),
        ("synthetic_susy", {"rows": 0}, "dataset.rows must be a whole number from 1"),
        ("synthetic_susy", {"seed": -1}, "dataset.seed must be a whole number from 0"),
        ("synthetic_susy", {"rows": 10**15}, "more than is free"),
    ],
)
def test_mistake_gets_one_line(name, options, message):
    with pytest.raises(InputError, match=message) as caught:
        load(name, **options)
    assert "\n" not in str(caught.value)


def test_missing_key_is_named(toy):
    del toy["rows"]
    with pytest.raises(InputError, match="dataset.rows is missing"):
        open_dataset(toy)
