"""Loading the numerical libraries, which takes longer than a small job does."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Modules last until the end, so the collector need not search them: not now, not later, not at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
