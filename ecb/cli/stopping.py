"""Stopping `ecb-bench` from outside: by a signal, or by the launcher of a sweep."""

import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType
from typing import Any

RESUME = "run the same command to resume"
LAUNCHER_SIGNALS = ("SIGUSR1", "SIGUSR2")  # submitit is warned of a job's time limit by one of these


# Like `KeyboardInterrupt` these are no `Exception`, so that no cell records one as its own failure.
class Terminated(BaseException):
    """The process got SIGTERM."""


class OutOfTime(BaseException):
    """The launcher ended a job."""


@contextmanager
def stopping_on_sigterm() -> Iterator[None]:
    """Unwind on SIGTERM, so that workers are ended and drafts removed."""

    def stop(number: int, frame: FrameType | None) -> None:
        raise Terminated

    with _handling(signal.SIGTERM, stop):
        yield


@contextmanager
def stopping_at_time_limit() -> Iterator[None]:
    """submitit ends a job by raising an ordinary error from its signal handler, wherever the job then is."""
    numbers = [getattr(signal, name) for name in LAUNCHER_SIGNALS if hasattr(signal, name)]
    with ExitStack() as stack:
        for number in numbers:
            if callable(handler := signal.getsignal(number)):
                stack.enter_context(_handling(number, partial(_stop_if_it_raises, handler)))
        yield


def _stop_if_it_raises(handler: Callable[..., Any], number: int, frame: FrameType | None) -> None:
    try:
        handler(number, frame)
    except Exception as error:
        raise OutOfTime(f"a job reached hydra.launcher.timeout_min; {RESUME}") from error


@contextmanager
def _handling(number: int, handler: Callable[..., Any]) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


def launcher_failure(error: Exception) -> str | None:
    """One line for an error that submitit raised, such as for a killed job or a machine without Slurm."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    if not frame.f_globals.get("__name__", "").startswith("submitit."):
        return None
    cause = str(error).strip().partition("\n")[0]
    return f"the launcher failed ({cause}); finished cells are kept, so once that is mended, {RESUME}"
