"""Checks that all readers share, and the error that names a damaged file."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ecb.datasets.download import file_hash
from ecb.datasets.spec import Spec
from ecb.errors import InputError


class DamagedError(InputError):
    """Files do not hold the set that they should."""

    reason = ""


@contextmanager
def reading(spec: Spec, *paths: Path) -> Iterator[None]:
    """Turn a failure to read `paths` into one line that names the file."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, OSError, LookupError, zlib.error) as error:
        raise damaged(spec, paths, str(error)) from error


def damaged(spec: Spec, paths: Sequence[Path], reason: str) -> InputError:
    """The error for files that do not hold the set. Those with the official bytes are not blamed."""
    suspects = [path for path in paths if not _is_official(spec, path)]
    remedy = ("restore the complete official file, or " if suspects else "") + "check the data set's keys"
    reason = reason.partition("; use `usecols`")[0]  # NumPy's advice is for programmers.
    reason = "".join(letter if letter.isprintable() else " " for letter in reason[:240])
    error = DamagedError(
        f"cannot read {spec.name} from {', '.join(map(str, suspects or paths))}: {reason}; {remedy}"
    )
    error.reason = reason
    return error


def _is_official(spec: Spec, path: Path) -> bool:
    try:
        return path.name in spec.sha256 and file_hash(path) == spec.sha256[path.name]
    except OSError:
        return False


def check_shape(spec: Spec, paths: Sequence[Path], shape: tuple[int, ...]) -> None:
    """Refuse an excerpt, or any other table of the wrong size."""
    if shape != spec.shape:
        found, wanted = ("{:,} rows of {:,} features".format(*size) for size in (shape, spec.shape))
        raise damaged(spec, paths, f"found {found} instead of {wanted}")


def check_fingerprint(spec: Spec, paths: Sequence[Path], found: str) -> None:
    """Refuse content that differs from the pinned one."""
    pinned = spec.extra_fingerprint if spec.extra and spec.fingerprint else spec.fingerprint
    if pinned not in (None, found):
        reason = f"the content has fingerprint {found}, not {pinned}"
        raise damaged(spec, paths, f"{reason} (if you changed it on purpose, set its fingerprint to null)")


def check_finite(X: np.ndarray) -> None:
    """Refuse infinite features. NaN is a missing value."""
    if np.isinf(X).any():
        raise ValueError("a value is infinite")


def encode(labels: np.ndarray, classes: Sequence[Any]) -> np.ndarray:
    """Each label's position in `classes`."""
    y = np.full(len(labels), -1, dtype=np.int64)
    for code, label in enumerate(classes):
        y[labels == (str(label) if labels.dtype == object else float(label))] = code
    if (y < 0).any():
        raise ValueError(f"label {labels[y < 0].tolist()[0]!r} is not among {', '.join(map(str, classes))}")
    return y
