import bz2
import gzip
import random
import socket

import pytest

from ecb.datasets import download
from ecb.datasets.download import DownloadError

CONTENT = random.Random(0).randbytes(200_000)


@pytest.fixture
def fetch(server, tmp_path):
    """Download a file of the server into an empty folder. Returns its content."""
    server.files["file"] = CONTENT

    def run(name="file", progress=lambda *call: None, url=None):
        path = tmp_path / "downloads" / name
        try:
            download.download(url or server.url + name, path, None, False, progress)
        except DownloadError:
            assert not list(path.parent.iterdir())
            raise
        return path.read_bytes()

    return run


def test_chunked_reply_is_counted_in_real_bytes(fetch, server, monkeypatch):
    server.usual, calls = {"framing": "chunked", "piece": 500}, []
    monkeypatch.setattr(download, "LARGE_BYTES", len(CONTENT))
    assert fetch(progress=lambda *call: calls.append(call)) == CONTENT
    assert calls[-1] == ("Downloading file", len(CONTENT), None)


def test_chunked_reply_stops_at_the_limit(fetch, server, monkeypatch):
    server.usual = {"framing": "chunked", "piece": 500}
    monkeypatch.setattr(download, "LARGE_BYTES", len(CONTENT) - 1)
    with pytest.raises(DownloadError, match="by name"):
        fetch()


@pytest.mark.parametrize("framing", ["length", "chunked"])
def test_cut_download_resumes(fetch, server, framing):
    server.replies = [{"share": 0.9, "framing": framing, "piece": 1000}]
    assert fetch() == CONTENT
    assert server.ranges == [None, "bytes=180000-"]


def test_attempts_go_on_while_they_get_further(fetch, server):
    server.replies = [{"share": 0.5}] * 8
    assert fetch() == CONTENT


@pytest.mark.parametrize("second", [{"ranges": False}, {"range_shift": 7}, {"status": 416}, {"status": 503}])
def test_download_recovers_where_the_server_cannot_resume(fetch, server, second):
    server.replies = [{"share": 0.9}, second]
    assert fetch() == CONTENT


def test_a_file_that_changed_meanwhile_is_not_spliced(fetch, server):
    server.replies = [{"share": 0.5, "body": CONTENT[::-1]}]
    assert fetch() == CONTENT


def test_slow_reply_may_outlast_the_limit_on_silence(fetch, server, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.5)
    server.usual = {"pause": 0.03, "piece": 10_000}
    assert fetch() == CONTENT


def test_silent_server_is_given_up(fetch, server, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.05)
    server.usual = {"pause": 2}
    with pytest.raises(DownloadError, match="silent for 0.05 s"):
        fetch()


@pytest.mark.parametrize(("status", "n_requests"), [(404, 1), (429, 3), (502, 3)])
def test_only_a_busy_server_is_asked_again(fetch, server, status, n_requests):
    server.usual = {"status": status}
    with pytest.raises(DownloadError, match=f"HTTP {status}"):
        fetch()
    assert len(server.requests) == n_requests


def test_no_connection_gives_the_cause(fetch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match="no connection: .*refused"):
            fetch(url=f"http://127.0.0.1:{closed.getsockname()[1]}/file")


@pytest.mark.parametrize(("name", "compress"), [("a.gz", gzip.compress), ("a.bz2", bz2.compress)])
def test_compressed_file_proves_itself(fetch, server, name, compress):
    server.files[name] = compress(CONTENT)
    server.replies = [{"share": 0.9, "framing": "close"}]
    with pytest.raises(DownloadError, match="cut or damaged"):
        fetch(name)
    assert fetch(name) == server.files[name]


def test_empty_reply_is_refused(fetch, server):
    server.usual = {"body": b""}
    with pytest.raises(DownloadError, match="empty"):
        fetch()
