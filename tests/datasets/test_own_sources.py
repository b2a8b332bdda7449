import hashlib
import io
import json
from types import SimpleNamespace
from urllib.error import URLError

import pytest

from ecb.datasets import open_dataset, read_spec
from ecb.datasets.own_sources import table_specs
from ecb.errors import InputError, MissingDataError

ROWS = "".join(f"{i % 7}.5,{i % 3},{'ab'[i % 2]}\n" for i in range(30))
ARFF = f"""@relation toy
@attribute size numeric
@attribute code {{0,1,2}}
@attribute kind {{a,b}}
@data
{ROWS}""".encode()


def specs(path, **changes):
    return table_specs(read_spec("file") | {"path": path} | changes)


def test_a_folder_gives_each_of_its_tables(tmp_path):
    for name in ("b.csv", "a.CSV", "c.csv", "c.tsv", ".hidden.csv", "~$a.xlsx", "README.txt"):
        (tmp_path / name).write_text(f"size,code,kind\n{ROWS}")
    (tmp_path / "inner.csv").mkdir()
    names = [open_dataset(spec).name for spec in specs(tmp_path, target="kind")]
    assert names == ["a", "b", "c.csv", "c.tsv"]


@pytest.mark.parametrize(
    ("path", "changes", "cause"),
    [(None, {}, "holds no table"), (None, {"name": "x"}, "cannot share"), ("openml:../1", {}, "number")],
)
def test_a_source_without_tables_is_an_error(tmp_path, path, changes, cause):
    with pytest.raises(InputError, match=cause):
        specs(path or tmp_path, **changes)


class Reply(io.BytesIO):
    def info(self):
        return {}


@pytest.fixture
def openml(monkeypatch, folders):
    """OpenML's replies about a set 7, in place of the network under scikit-learn's real fetcher."""
    columns = {"size": "numeric", "code": "nominal", "kind": "nominal"}
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": str(index), "name": name, "data_type": kind, "is_target": str(name == "kind").lower()}
        | flags
        for index, (name, kind) in enumerate(columns.items())
    ]
    description = {"name": "toy", "status": "active", "format": "ARFF", "description": ""}
    description |= {"url": "https://openml.invalid/toy.arff", "md5_checksum": hashlib.md5(ARFF).hexdigest()}
    replies = {
        "data/7": {"data_set_description": description},
        "features/7": {"data_features": {"feature": features}},
        "qualities/7": {"data_qualities": {"quality": [{"name": "NumberOfInstances", "value": "30"}]}},
    }

    def urlopen(request):
        end = "/".join(request.full_url.split("/")[-2:])
        if end.endswith(".arff"):
            return Reply(ARFF)
        if end not in replies:
            raise URLError("unreachable")
        return Reply(json.dumps(replies[end]).encode())

    monkeypatch.setattr("sklearn.datasets._openml.urlopen", urlopen)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.delenv("ECB_OFFLINE")
    return SimpleNamespace(features=features)


def test_an_openml_set_keeps_its_types_and_then_works_offline(openml, monkeypatch):
    (spec,) = specs("openml:7")
    data = open_dataset(spec)
    assert (data.name, data.y.tolist()) == ("toy (OpenML 7)", [0, 1] * 15)
    assert data.X["size"].tolist() == [i % 7 + 0.5 for i in range(30)]
    assert data.X["code"].dtype == "category"
    monkeypatch.setenv("ECB_OFFLINE", "1")
    assert specs("openml:7") == [spec]
    with pytest.raises(MissingDataError, match="ECB_OFFLINE"):
        specs("openml:8")


def test_an_openml_set_without_a_target_needs_one(openml):
    openml.features[-1]["is_target"] = "false"
    with pytest.raises(InputError, match="no single target"):
        specs("openml:7")
    assert open_dataset(*specs("openml:7", target="code")).y.max() == 2


@pytest.mark.filterwarnings("ignore:A network error")
def test_unreachable_openml_is_one_line(openml):
    with pytest.raises(MissingDataError, match="OpenML set 8 .*unreachable"):
        specs("openml:8")
