import pytest

from ecb.datasets import open_dataset, read_spec
from ecb.errors import InputError
from tests.tables.samples import as_csv, edited, plants, save

ROWS = plants(every=1)


@pytest.fixture
def opened(tmp_path):
    def open_file(content=ROWS, **keys):
        path = save(tmp_path / "my.plants.csv", content)
        return open_dataset(read_spec("file") | {"path": str(path), "target": "species"} | keys)

    return open_file


def test_a_labelled_file_is_a_data_set(opened, caplog):
    caplog.set_level("INFO")
    dataset = opened(ignore="seen")
    assert dataset.name == "my.plants" and dataset.y.tolist() == [2, 0, 1] * 20
    assert dataset.X.dtypes.astype(str).to_dict() == {
        "length": "float64",
        "width": "float64",
        "colour": "category",
    }
    assert "ignored 'id': an identifier" in caplog.text


def test_the_fingerprint_follows_the_content_only(opened):
    assert opened().fingerprint == opened(as_csv(ROWS, ";").replace(".", ","), name="other").fingerprint
    changes = [edited(ROWS, "length", lambda x: f"{x}1"), edited(ROWS, "colour", lambda x: x[-1] > "d")]
    assert len({opened(rows).fingerprint for rows in (ROWS, *changes)}) == 3


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"content": plants()}, "blank in 45 of 60 rows, such as data row 4"),
        ({"targte": "x"}, "unknown key 'dataset.targte'"),
        ({"path": None}, "path is not set; name the file with dataset.path="),
        ({"path": "absent.csv"}, "no such file"),
        ({"decimal": "dot"}, "point, comma"),
        ({"content": as_csv(ROWS).encode("cp1252")}, "encoding='cp1252'"),
    ],
)
def test_errors(opened, keys, message):
    with pytest.raises(InputError, match=message):
        opened(**keys)
