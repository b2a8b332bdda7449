"""Downloading one file, whole or not at all."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ecb.datasets.dataset import Progress
from ecb.files import atomic

LARGE_BYTES = 100_000_000


class DownloadError(Exception):
    """A download failed or was not allowed. The message is the reason."""


def check_size(n_bytes: int, large_downloads: bool) -> None:
    """Refuse a large download that nobody asked for."""
    if n_bytes > LARGE_BYTES and not large_downloads:
        raise DownloadError(
            f"{n_bytes / 1e6:,.0f} MB is fetched only for a set asked for by name, or download=all"
        )


def file_hash(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def download(url: str, path: Path, sha256: str | None, large_downloads: bool, progress: Progress) -> None:
    """Fetch `url` into `path`, which appears only if the file is complete and has the given hash."""
    import pooch

    meter = _Meter(f"Downloading {path.name}", large_downloads, progress)
    fetch = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 18, timeout=30)
    try:
        with atomic(path) as draft:
            fetch(url, str(draft), None)
            if sha256 and file_hash(draft) != sha256.lower():
                raise DownloadError(f"the downloaded {path.name} does not have the recorded sha256")
    except OSError as error:  # The errors of requests are among them.
        response = getattr(error, "response", None)
        cause = error.strerror or type(error).__name__ if response is None else f"HTTP {response.status_code}"
        raise DownloadError(f"downloading {path.name} failed: {cause}") from error


@dataclass
class _Meter:
    """The progress bar that pooch expects. It also stops a file that is larger than its description says."""

    description: str
    large_downloads: bool
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, n_bytes: int) -> None:
        self.done += n_bytes
        check_size(self.total or self.done, self.large_downloads)
        if self.done:
            self.progress(self.description, min(self.done, self.total or self.done), self.total or None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
