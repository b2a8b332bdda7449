"""Reusing work (clusters, neighbours, kernels, whole fits) whose inputs have been seen before."""

import io
import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_128

P = ParamSpec("P")
T = TypeVar("T")

# Every worker has a workspace. This holds about 30 kernels of a set of 1,500 rows.
MAX_BYTES = 512 * 2**20


class Workspace:
    """Values by key, within `max_bytes`. Those that were used longest ago make room."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(max_bytes, getsizeof=_count_bytes)
        self._lock = threading.Lock()

    @property
    def n_bytes(self) -> int:
        return int(self._values.currsize)

    def get(self, key: Hashable) -> Any:
        """The value that is kept under `key`, or None."""
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: object) -> None:
        with self._lock, suppress(ValueError):  # a value that is larger than the whole workspace is not kept
            self._values[key] = value

    def clear(self, keep: Hashable) -> None:
        """Drop every value but one."""
        with self._lock:
            for key in self._values.keys() - {keep}:
                del self._values[key]

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value that is kept under `key`, computed if there is none."""
        if (value := self.get(key)) is None:
            self.put(key, value := compute())
        return value


_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


@contextmanager
def sharing(workspace: Workspace | None = None) -> Iterator[None]:
    """Inside this block `shared` functions keep their results in `workspace`, or in a new one."""
    token = _current.set(workspace or Workspace())
    try:
        yield
    finally:
        _current.reset(token)


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a pure function whose result callers never modify. Outside `sharing` nothing is kept.

    Arguments are compared by content, so they and the result must pickle. Pass a seed, not a generator.
    """

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        if (workspace := _current.get()) is None:
            return function(*args, **kwargs)
        return workspace.remember((function, digest(args, kwargs)), lambda: function(*args, **kwargs))

    return remembering


def digest(*values: object) -> bytes:
    """A hash of the content, which holds within one process. It reads gigabytes a second."""
    hasher = xxh3_128()
    for part in _serialize(values):
        hasher.update(part)
    return hasher.digest()


def _count_bytes(value: object) -> int:
    return sum(part.nbytes for part in _serialize(value))


def _serialize(value: object) -> list[memoryview]:
    """The pickled value, followed by views of its contiguous arrays, which are not copied."""
    stream = io.BytesIO()
    arrays: list[pickle.PickleBuffer] = []
    _Pickler(stream, protocol=5, buffer_callback=arrays.append).dump(value)
    return [stream.getbuffer(), *(array.raw() for array in arrays)]


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.memmap):  # NumPy would read the whole file into the pickle
            return np.asarray(value).__reduce_ex__(5)
        return NotImplemented
