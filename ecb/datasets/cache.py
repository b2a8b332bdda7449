"""Large sets, parsed once into a file that is then mapped into memory.

The file holds X (float32, row by row), y (int32) and a JSON note of its origin. It is one file so that a
single rename publishes all three together.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ecb.datasets.checks import check_fingerprint, check_shape, damaged
from ecb.datasets.dataset import Chunk, Progress, fingerprint
from ecb.datasets.spec import Spec
from ecb.environment import cache_folder
from ecb.errors import InputError
from ecb.files import atomic

# Raise this when the layout, or what a reader or generator yields, changes.
_VERSION = 1

Arrays = tuple[np.ndarray, np.ndarray, str]


def cached_arrays(
    spec: Spec,
    paths: list[Path],
    read: Callable[[Spec, list[Path]], Iterable[Chunk]],
    splits: Sequence[np.ndarray],
    progress: Progress,
) -> Arrays:
    """X, y and their fingerprint. `read` runs only if this description and these files are new."""
    key = hashlib.sha256(repr((_VERSION, replace(spec, title="", n_test=None))).encode()).hexdigest()[:16]
    name = "".join(filter(str.isalnum, spec.name))[:40]
    path = cache_folder() / "arrays" / f"{name}-{key}.bin"
    origin = [_stamp(source) for source in paths]
    with suppress(OSError, ValueError):
        return _reopen(path, spec, origin)
    try:
        with atomic(path) as draft:
            _write_arrays(draft, spec, paths, read(spec, paths), progress)
            found = fingerprint(*_map_arrays(draft, spec), *splits)
            check_fingerprint(spec, paths, found)
            with draft.open("ab") as stream:
                stream.write(json.dumps([origin, found]).encode())
                stream.flush()
                os.fsync(stream.fileno())
    except OSError as error:
        raise InputError(
            f"cannot cache {spec.name} in {path.parent}: {error.strerror}; set ECB_CACHE to another folder"
        ) from error
    return *_map_arrays(path, spec), found


def _stamp(path: Path) -> str:
    status = path.stat()
    # The change time also reveals an edit that kept the size and restored the modification time.
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _array_bytes(spec: Spec) -> int:
    rows, features = spec.shape
    return 4 * rows * (features + 1)


def _reopen(path: Path, spec: Spec, origin: list[str]) -> Arrays:
    with path.open("rb") as stream:
        stream.seek(_array_bytes(spec))
        recorded, found = json.load(stream)
    if recorded != origin:
        raise ValueError("the source files have changed")
    return *_map_arrays(path, spec), found


def _map_arrays(path: Path, spec: Spec) -> Chunk:
    X = np.memmap(path, "<f4", "r", shape=spec.shape)
    return X, np.fromfile(path, "<i4", len(X), offset=X.nbytes).astype(np.int64)


def _write_arrays(
    path: Path, spec: Spec, paths: list[Path], chunks: Iterable[Chunk], progress: Progress
) -> None:
    rows, features = spec.shape
    if (size := _array_bytes(spec)) > shutil.disk_usage(path.parent).free:
        raise OSError(errno.ENOSPC, f"it needs {size / 1e9:,.1f} GB, more than is free")
    done = 0
    with path.open("wb") as stream:
        for X, y in chunks:
            if X.shape[1] != features:
                raise damaged(spec, paths, f"found {X.shape[1]:,} features instead of {features:,}")
            if done + len(y) > rows:
                raise damaged(spec, paths, f"found more than the expected {rows:,} rows")
            stream.seek(4 * done * features)
            stream.write(np.ascontiguousarray(X, "<f4").data)
            stream.seek(4 * (rows * features + done))
            stream.write(y.astype("<i4").data)
            done += len(y)
            progress(f"Preparing {spec.name}", done, rows)
    check_shape(spec, paths, (done, features))
