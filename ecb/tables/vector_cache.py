"""The vectors of texts that were embedded before, in one SQLite file for each model."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from ecb.core.arrays import Array
from ecb.environment import cache_folder
from ecb.errors import InputError

BATCH_TEXTS = 500  # written in one transaction, so an interrupted run loses only seconds of work
LOCK_SECONDS = 60
STORED_TYPE = "<f2"  # half precision rounds far less than a quantised network does


def cached_vectors(model_digest: str, texts: list[str], embed: Callable[[list[str]], Array]) -> Array:
    """A vector for each of some distinct texts. `embed` is called only for those that are new."""
    vectors = []
    with _database(model_digest) as database:
        for start in range(0, len(texts), BATCH_TEXTS):
            batch = {_key(text): text for text in texts[start : start + BATCH_TEXTS]}
            query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(batch))})"
            stored = dict(database.execute(query, list(batch)))
            if missing := [key for key in batch if key not in stored]:
                fresh = embed([batch[key] for key in missing]).astype(STORED_TYPE)
                entries = [(key, vector.tobytes()) for key, vector in zip(missing, fresh, strict=True)]
                with database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
                stored.update(entries)
            vectors += [stored[key] for key in batch]
    return np.frombuffer(b"".join(vectors), STORED_TYPE).reshape(len(texts), -1).astype(np.float32)


def _key(text: str) -> bytes:
    """The cache holds a hash, so that it keeps no copy of a user's text."""
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


@contextmanager
def _database(model_digest: str) -> Iterator[sqlite3.Connection]:
    path = cache_folder() / "vectors" / f"{model_digest}.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a vector betrays much of its text
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield database
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"cannot keep vectors in {path}: {error}; delete it, or set ECB_CACHE to another folder"
        ) from error
