import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from ecb.datasets import download


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """An empty data folder and an empty cache."""
    found = SimpleNamespace(data=tmp_path / "data", cache=tmp_path / "cache")
    monkeypatch.setenv("ECB_DATA", str(found.data))
    monkeypatch.setenv("ECB_CACHE", str(found.cache))
    return found


@pytest.fixture
def put(folders):
    """Write one of a set's files where `ECB_DATA` expects it."""

    def write(spec, content, index=0):
        path = folders.data / spec["folder"] / spec["files"][index]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return write


@pytest.fixture
def toy():
    """The description of a set of three rows, such as 1,2,a / 3,4,b / 5,6,a."""
    layout = {"format": "text", "rows": 3, "features": 2, "classes": ["a", "b"]}
    return {"name": "toy", "folder": "toy", "files": ["toy.data"], **layout}


@dataclass
class Reply:
    """How the server answers one request. By default it sends the file, or the range asked for."""

    status: int | None = None
    body: bytes | None = None  # in place of the file
    framing: str = "length"  # or "chunked", or "close" for a body that only the connection's end delimits
    share: float = 1  # of the body that is sent before the connection closes
    pause: float = 0  # seconds before each piece
    piece: int = 1 << 20  # bytes
    ranges: bool = True
    range_shift: int = 0  # bytes by which a range starts later than asked


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        site = self.server.site
        site.requests.append(self.path)
        site.ranges.append(self.headers["Range"])
        reply = Reply(**(site.replies.pop(0) if site.replies else site.usual))
        body = site.files.get(self.path[1:]) if reply.body is None else reply.body
        if reply.status or body is None:
            self.send_error(reply.status or 404)
            return
        with suppress(ConnectionError):  # the client may have given up
            self.send_body(body[self.send_head(body, reply) :], reply)

    def send_head(self, body, reply):
        """Returns the position of the first byte to send."""
        tag, start = f'"{hash(body)}"', 0
        if reply.ranges and self.headers["Range"] and self.headers["If-Range"] in (None, tag):
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) + reply.range_shift
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        self.send_header("Connection", "close")
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        if reply.framing == "length":
            self.send_header("Content-Length", str(len(body) - start))
        if reply.framing == "chunked":
            self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        return start

    def send_body(self, body, reply):
        body = body[: int(reply.share * len(body))]
        pieces = [body[start : start + reply.piece] for start in range(0, len(body), reply.piece)]
        if reply.share == 1:
            pieces.append(b"")  # the last chunk
        for piece in pieces:
            time.sleep(reply.pause)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece) if reply.framing == "chunked" else piece)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch, folders):
    """A loopback server of `files`, with downloads allowed.

    It answers with each of `replies` in turn and then with `usual`; these hold the fields of `Reply`.
    """
    site = SimpleNamespace(files={}, requests=[], ranges=[], replies=[], usual={})
    monkeypatch.setattr(download, "RETRY_PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.site = site
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{http.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("ECB_OFFLINE")
        yield site
        http.shutdown()
