"""Writing a file whole or not at all, and one process at a time."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

DRAFT_PREFIX = ".ecb-draft-"
OWNER_LOCK = ".owner"
# A folder with no draft in it may be so new that its owner has yet to take the lock.
STARTING_SECONDS = 60


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft with the name of `path`, which replaces it, with its mode, if the block succeeds.

    The draft lies in a private, hidden folder beside `path`. Such folders that killed processes have left
    there are removed first.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(path.parent)
    with (
        tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=path.parent, ignore_cleanup_errors=True) as home,
        FileLock(Path(home, OWNER_LOCK)),
    ):
        draft = Path(home, path.name)
        yield draft
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other process is in such a block for `path`, so that it can be read and rewritten."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        yield


def _remove_abandoned_drafts(folder: Path) -> None:
    """The system releases a lock when its owner dies, so a draft whose lock can be had is nobody's."""
    for home in folder.glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError):  # it is in use, has just gone, or is another user's
            has_draft = any(entry.name != OWNER_LOCK for entry in home.iterdir())
            if has_draft or time.time() - home.stat().st_mtime > STARTING_SECONDS:
                with FileLock(home / OWNER_LOCK, blocking=False):
                    pass
                shutil.rmtree(home)
