import hashlib

import pytest

from ecb.datasets import download, open_dataset
from ecb.errors import MissingDataError

CONTENT = b"1,2,a\n3,4,b\n5,6,a\n"


@pytest.fixture
def served(toy, server):
    (server.root / "toy.data").write_bytes(CONTENT)
    return toy | {"url": server.url, "sha256": {"toy.data": hashlib.sha256(CONTENT).hexdigest()}}


def test_download_happens_once_and_reports_progress(served, server):
    calls = []
    first = open_dataset(served, progress=lambda *call: calls.append(call))
    assert open_dataset(served).fingerprint == first.fingerprint
    assert server.requests == ["/toy.data"]
    assert calls[-1] == ("Downloading toy.data", len(CONTENT), len(CONTENT))


def test_order_is_data_folder_cache_package_url(served, server, folders, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    served["package"] = {"module": "toy_package", "folder": "toy"}
    paths = [root / "toy" / "toy.data" for root in (folders.data, folders.cache, tmp_path / "toy_package")]
    for mark, path in enumerate(paths, 7):
        path.parent.mkdir(parents=True)
        path.write_bytes(CONTENT.replace(b"6", b"%d" % mark))
    for mark, path in enumerate(paths, 7):
        assert open_dataset(served).X.max() == mark
        path.unlink()
    assert not server.requests
    assert open_dataset(served).X.max() == 6


def test_offline_gives_the_url_and_the_folder(served, server, folders, monkeypatch):
    monkeypatch.setenv("ECB_OFFLINE", "1")
    with pytest.raises(MissingDataError) as caught:
        open_dataset(served, large_downloads=True)
    assert f"put {server.url}toy.data in {folders.data / 'toy'}" in str(caught.value)
    assert not server.requests


def test_large_download_must_be_asked_for(served, server):
    served["megabytes"] = 101
    with pytest.raises(MissingDataError, match="101 MB"):
        open_dataset(served)
    assert not server.requests
    assert open_dataset(served, large_downloads=True).X.shape == (3, 2)


def test_undeclared_large_download_is_stopped(served, monkeypatch):
    monkeypatch.setattr(download, "LARGE_BYTES", 5)
    with pytest.raises(MissingDataError, match="by name"):
        open_dataset(served)


@pytest.mark.parametrize(
    ("change", "cut", "reason"),
    [
        ({"sha256": {"toy.data": "0" * 64}}, False, "recorded sha256"),
        ({"files": ["absent"]}, False, "HTTP 404"),
        ({"sha256": {}}, True, "toy.data failed"),
    ],
)
def test_failed_download_leaves_nothing(served, server, folders, change, cut, reason):
    server.cut = cut
    with pytest.raises(MissingDataError, match=reason):
        open_dataset(served | change)
    assert not list((folders.cache / "toy").iterdir())
