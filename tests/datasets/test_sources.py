import hashlib
import io
import zipfile

import pytest

from ecb.datasets import download, open_dataset
from ecb.errors import InputError, MissingDataError

CONTENT = b"1,2,a\n3,4,b\n5,6,a\n"


@pytest.fixture
def served(toy, server):
    server.files["toy.data"] = CONTENT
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
    ("change", "reply", "reason"),
    [
        ({"sha256": {"toy.data": "0" * 64}}, {}, "recorded sha256"),
        ({"files": ["absent"]}, {}, "HTTP 404"),
        ({"sha256": {}}, {"share": 0.5, "ranges": False}, "broke after 9 bytes"),
        ({"sha256": {}}, {"body": b"\n<!DOCTYPE html><p>Please log in"}, "web page"),
        ({"sha256": {}}, {"body": b"Service unavailable"}, "does not hold the set"),
        ({"sha256": {}}, {"body": CONTENT[:12], "framing": "close"}, "found 2 rows"),
    ],
)
def test_failed_download_leaves_nothing(served, server, folders, change, reply, reason):
    server.usual = reply
    with pytest.raises(MissingDataError, match=reason):
        open_dataset(served | change)
    assert not list((folders.cache / "toy").iterdir())


def test_unchecked_file_goes_when_a_later_one_fails(served, folders):
    with pytest.raises(MissingDataError, match="absent failed"):
        open_dataset(served | {"sha256": {}, "files": ["toy.data", "absent"]})
    assert not list((folders.cache / "toy").iterdir())


@pytest.mark.parametrize("was_read", [False, True])
def test_wrong_keys_do_not_discard_a_proven_download(served, folders, was_read):
    if was_read:
        served["sha256"] = {}
        open_dataset(served)
    with pytest.raises(InputError, match="instead of 4 rows"):
        open_dataset(served | {"rows": 4})
    assert (folders.cache / "toy" / "toy.data").read_bytes() == CONTENT


@pytest.mark.parametrize("mirror", ["copies/", "files/7", "toy.zip"])
@pytest.mark.parametrize("reply", [{"status": 404}, {"body": b"wrong"}])
def test_mirror_is_a_folder_a_file_or_an_archive(served, server, mirror, reply):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("toy.data", CONTENT)
    server.files |= {"copies/toy.data": CONTENT, "files/7": CONTENT, "toy.zip": archive.getvalue()}
    server.replies = [reply]
    assert open_dataset(served | {"mirror": server.url + mirror}).X.sum() == 21
    assert len(server.requests) == 2


def test_both_failures_are_named(served, server):
    server.replies = [{"status": 403}, {"body": b"<html>"}]
    with pytest.raises(MissingDataError, match="HTTP 403 Forbidden; from its mirror: .* not a zip archive"):
        open_dataset(served | {"mirror": server.url + "toy.zip"})
