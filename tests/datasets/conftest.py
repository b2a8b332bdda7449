import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest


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


@pytest.fixture
def server(tmp_path, monkeypatch, folders):
    """A loopback server of the files in `root`, with downloads allowed. `cut` makes it stop halfway."""
    site = SimpleNamespace(root=tmp_path / "site", requests=[], cut=False)
    site.root.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            super().do_GET()

        def copyfile(self, source, output):
            content = source.read()
            output.write(content[: len(content) // 2] if site.cut else content)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.root)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{http.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("ECB_OFFLINE")
        yield site
        http.shutdown()
