import pytest

from ecb.datasets import open_dataset
from ecb.errors import InputError


@pytest.fixture
def spec(folders):
    folders.data.mkdir(exist_ok=True)
    (folders.data / "train.csv").write_text("size,kind,side\n1,b,left\n2,,left\n3, a,right\n4,b,left\n")
    (folders.data / "test.csv").write_text("size,kind,side\n7.5,a,right\n")
    files = {"files": ["train.csv", "test.csv"], "n_test": 1}
    return {"name": "toy", "format": "frame", "rows": 4, "features": 2, "target": 1} | files


def test_files_are_joined_typed_and_lose_their_unlabelled_rows(spec):
    data = open_dataset(spec)
    assert data.X["size"].tolist() == [1, 3, 4, 7.5] and data.X["side"].dtype == "category"
    assert (data.y.tolist(), data.n_test) == ([1, 0, 1, 0], 1)


@pytest.mark.parametrize("change", [{"rows": 5}, {"fingerprint": "0"}, {"target": 3}])
def test_other_content_is_refused(spec, change):
    with pytest.raises(InputError, match="cannot read toy"):
        open_dataset(spec | change)


@pytest.mark.parametrize("kind", ["text", "large_text"])
def test_numeric_columns_stay_numbers_among_indicators(folders, kind):
    folders.data.mkdir(exist_ok=True)
    (folders.data / "mixed.dat").write_text("red,30,a\nblue,4,b\n")
    spec = {
        "name": "toy",
        "format": kind,
        "rows": 2,
        "features": 3,
        "classes": ["a", "b"],
        "files": ["mixed.dat"],
    }
    data = open_dataset(spec | {"one_hot": True, "numeric": [1]})
    assert data.X[data.y.argsort()].tolist() == [[0, 1, 30], [1, 0, 4]]
