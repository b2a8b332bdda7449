"""Downloading one file, whole or not at all."""

import bz2
import gzip
import hashlib
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any, BinaryIO

from ecb.datasets.dataset import Progress
from ecb.files import atomic

LARGE_BYTES = 100_000_000
CONNECT_SECONDS = 10  # short, because a machine without a network waits this long for every absent set
SILENCE_SECONDS = 30
RETRY_PAUSES = (0.5, 2, 5)  # seconds; the count starts again whenever an attempt gets further than the last
_CHUNK_BYTES = 1 << 16
# These formats end in a checksum, so they show a cut or a changed byte without a recorded hash.
_SELF_CHECKING: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}


class DownloadError(Exception):
    """A download failed or was not allowed. The message is the reason."""


class TooLargeError(DownloadError):
    """A download is large, and nobody asked for it."""


class _TransientError(DownloadError):
    """A failure that another attempt may mend."""


def check_size(n_bytes: int, large_downloads: bool) -> None:
    """Refuse a large download that nobody asked for."""
    if n_bytes > LARGE_BYTES and not large_downloads:
        raise TooLargeError(f"{n_bytes / 1e6:,.0f} MB is fetched only for a set asked for by name")


def file_hash(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_verifiable(path: Path, sha256: str | None) -> bool:
    """Whether `download` can prove this file whole. Any other must prove itself by being read."""
    return bool(sha256) or path.suffix in _SELF_CHECKING


def download(url: str, path: Path, sha256: str | None, large_downloads: bool, progress: Progress) -> None:
    """Fetch `url` into `path`, which appears only if the file passes every check that it allows.

    From a zip archive, the member with the name of `path` is taken.
    """
    try:
        with atomic(path) as draft:
            with draft.open("wb") as stream:
                _Transfer(url, stream, f"Downloading {path.name}", large_downloads, progress).complete()
            if url.endswith(".zip"):
                _replace_by_member(draft, path.name, large_downloads)
            _verify(draft, sha256)
    except OSError as error:
        raise DownloadError(f"cannot write to {path.parent}: {error.strerror}") from error


@dataclass
class _Transfer:
    """One URL on its way into `stream`, over as many attempts as it takes."""

    url: str
    stream: BinaryIO
    description: str
    large_downloads: bool
    progress: Progress
    version: str | None = None  # the server's mark for the content that `stream` holds the start of

    def complete(self) -> None:
        pauses, furthest = list(RETRY_PAUSES), 0
        while True:
            try:
                return self._attempt()
            except _TransientError:
                if self.stream.tell() > furthest:
                    pauses, furthest = list(RETRY_PAUSES), self.stream.tell()
                if not pauses:
                    raise
                time.sleep(pauses.pop(0))

    def _attempt(self) -> None:
        import requests  # here, because most runs download nothing
        import urllib3

        # A range counts the bytes as sent, so the server must not compress them on the way.
        headers = {"Accept-Encoding": "identity"}
        if self.stream.tell():
            headers |= {"Range": f"bytes={self.stream.tell()}-"}
            headers |= {"If-Range": self.version} if self.version else {}
        timeouts = (CONNECT_SECONDS, SILENCE_SECONDS)
        try:
            with requests.get(self.url, headers=headers, stream=True, timeout=timeouts) as reply:
                self._receive(reply)
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError) as error:
            raise _TransientError(f"the server was silent for {SILENCE_SECONDS:g} s") from error
        except urllib3.exceptions.HTTPError as error:
            raise _TransientError(f"the connection broke after {self.stream.tell():,} bytes") from error
        except requests.RequestException as error:
            # A server that has sent something is worth another call; one never reached is not.
            kind = _TransientError if self.stream.tell() else DownloadError
            raise kind(f"no connection: {_first_cause(error)}") from error

    def _receive(self, reply: Any) -> None:
        status = reply.status_code
        if status == HTTPStatus.OK:  # the whole file, whether or not a range was asked for
            self._restart()
            self.version = reply.headers.get("ETag") or reply.headers.get("Last-Modified")
        elif status in (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
            if not reply.headers.get("Content-Range", "").startswith(f"bytes {self.stream.tell()}-"):
                self._restart()
                raise _TransientError("the server sent the wrong part of the file")
        else:
            is_busy = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
            raise (_TransientError if is_busy else DownloadError)(f"HTTP {status} {reply.reason}")
        remaining = reply.raw.length_remaining  # None for a chunked reply
        total = None if remaining is None else self.stream.tell() + remaining
        for chunk in reply.raw.stream(_CHUNK_BYTES, decode_content=False):
            self.stream.write(chunk)
            check_size(total or self.stream.tell(), self.large_downloads)
            self.progress(self.description, self.stream.tell(), total)

    def _restart(self) -> None:
        self.stream.seek(0)
        self.stream.truncate()


def _first_cause(error: BaseException) -> str:
    """The system's own words, which requests wraps in several layers of its own."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)


def _replace_by_member(path: Path, name: str, large_downloads: bool) -> None:
    try:
        with atomic(path) as draft, zipfile.ZipFile(path) as archive, draft.open("wb") as stream:
            check_size(archive.getinfo(name).file_size, large_downloads)
            shutil.copyfileobj(archive.open(name), stream)
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise DownloadError(f"the reply is not a zip archive that holds {name}") from error


def _verify(path: Path, sha256: str | None) -> None:
    with path.open("rb") as stream:
        start = stream.read(_CHUNK_BYTES).strip()
    if not start:
        raise DownloadError("the reply is empty")
    if start.lower().startswith((b"<!doctype", b"<html", b"<?xml")):
        raise DownloadError("the reply is a web page")
    if sha256:
        if file_hash(path) != sha256.lower():
            raise DownloadError("the reply does not have the recorded sha256")
    elif path.suffix in _SELF_CHECKING:
        with _SELF_CHECKING[path.suffix](path) as stream:
            _read_to_end(stream)


def _read_to_end(stream: IO[bytes]) -> None:
    try:
        while stream.read(_CHUNK_BYTES):
            pass
    except (OSError, EOFError, zlib.error) as error:
        raise DownloadError(f"the reply is cut or damaged: {error}") from error
