"""Time spent in each phase of a fit, and the progress of a long one."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

QUIET_SECONDS = 2.0  # the least time before and between log lines, so that a quick fit has none

logger = logging.getLogger("ecb.boosting")


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._started = self._reported = perf_counter()

    @contextmanager
    def __call__(self, phase: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[phase] = self.seconds.get(phase, 0.0) + perf_counter() - start

    def report(self, progress: str) -> None:
        """Log what has been done, at the level INFO."""
        now = perf_counter()
        if now - self._reported >= QUIET_SECONDS:
            logger.info("%s after %.0f s", progress, now - self._started)
            self._reported = now
