"""Reusing label-free work (clusters, neighbours, kernels) between fits on the same rows."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Memo: TypeAlias = OrderedDict[Hashable, tuple[Any, Any]]

MAX_ENTRIES = 128
_memo: ContextVar[Memo | None] = ContextVar("memo", default=None)


@contextmanager
def sharing(memo: Memo | None = None) -> Iterator[None]:
    """Inside this block `shared` functions remember their results. No array may change meanwhile."""
    token = _memo.set(OrderedDict() if memo is None else memo)
    try:
        yield
    finally:
        _memo.reset(token)


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a pure function whose result callers never modify.

    Scalars are compared by value and all else by identity, so pass a seed, not a generator, and pass
    the estimator's own `X` or the result of another shared function. Outside `sharing` nothing is kept.
    """

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        memo = _memo.get()
        if memo is None:
            return function(*args, **kwargs)
        key = (function, tuple(kwargs), *map(_identify, [*args, *kwargs.values()]))
        if key not in memo:
            # Holding the arguments keeps their identities from being reused.
            memo[key] = (function(*args, **kwargs), (args, kwargs))
            if len(memo) > MAX_ENTRIES:
                memo.popitem(last=False)
        memo.move_to_end(key)
        return memo[key][0]

    return remembering


def _identify(value: object) -> Hashable:
    return value if isinstance(value, str | int | float | None) else (id(value),)
