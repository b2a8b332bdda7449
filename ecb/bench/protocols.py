"""The three protocols: which rows train, which of them show their label, and which are scored.

Draws use `RandomState`, whose stream never changes, so that splits match the shipped results.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ecb.core.arrays import Array
from ecb.datasets.dataset import Dataset
from ecb.errors import InputError, Remedy

FOLDS = 10
TEST_SHARE, MAX_TEST_ROWS = 0.2, 100_000  # for a large set with no official test rows


@dataclass(frozen=True)
class Split:
    protocol: str
    labels: float  # a count, or a share up to 1
    index: int
    seed: int
    scaling: str
    n_unlabeled: int | None = None

    @property
    def rows_id(self) -> tuple[object, ...]:
        """Equal for splits of a data set that train on the same rows, and so can share work."""
        if self.protocol == "large_scale":
            return (self,)
        return self.protocol, self.seed, self.scaling, self.model_seed

    @property
    def model_seed(self) -> int:
        """Transductive splits share one seed, so that their clusters are found once."""
        return (1000 * self.seed + (0 if self.protocol == "transductive" else self.index)) % 2**32

    def random(self, *purpose: int) -> np.random.RandomState:
        return np.random.RandomState([self.seed, *purpose])


class SplitRows(NamedTuple):
    train: Array
    labeled: Array  # among the training rows
    test: Array  # for the transductive protocol these are training rows too


def transductive(data: Dataset, split: Split) -> SplitRows:
    """The official splits where a set has them. The error is measured on the unlabelled rows."""
    train = np.arange(len(data.y))
    official = data.official_splits.get(int(split.labels), np.empty(0))
    labeled = official[split.index] if len(official) else _draw_labels(data.y, train, split)
    return SplitRows(train, np.sort(labeled), np.setdiff1d(np.flatnonzero(data.y >= 0), labeled))


def inductive(data: Dataset, split: Split) -> SplitRows:
    """Stratified ten folds, reshuffled for each further ten splits."""
    known = split.random(0, split.index // FOLDS).permutation(np.flatnonzero(data.y >= 0))
    test = np.sort(known[np.argsort(data.y[known], kind="stable")][split.index % FOLDS :: FOLDS])
    train = np.delete(np.arange(len(data.y)), test)
    return SplitRows(train, _draw_labels(data.y, train, split), test)


def large_scale(data: Dataset, split: Split) -> SplitRows:
    """Uniformly drawn labels, which may miss a class; one test set; nested unlabelled rows."""
    n_rows = len(data.y)
    if data.n_test:
        test = np.arange(n_rows - data.n_test, n_rows)
    else:
        known = split.random(2).permutation(np.flatnonzero(data.y >= 0))
        test = np.sort(known[: _count_test_rows(data)])
    train = np.delete(np.arange(n_rows), test)
    order = split.random(3, split.index).permutation(train)
    positions = np.flatnonzero(data.y[order] >= 0)[: _count_labels(split.labels, len(train))]
    if split.n_unlabeled is not None:
        train = np.union1d(order[positions], np.delete(order, positions)[: split.n_unlabeled])
    return SplitRows(train, np.sort(order[positions]), test)


def _draw_labels(y: Array, train: Array, split: Split) -> Array:
    """Each class in proportion to its size, by largest remainders, and with at least one row."""
    order = split.random(1, split.index, round(1e4 * split.labels) % 2**32).permutation(train[y[train] >= 0])
    classes, sizes = np.unique(y[order], return_counts=True)
    wanted = _count_labels(split.labels, len(order))
    shares = sizes * wanted / len(order)
    quotas = np.maximum(shares.astype(int), 1)
    quotas[np.argsort(quotas - shares, kind="stable")[: max(0, wanted - quotas.sum())]] += 1
    drawn = [order[y[order] == label][:quota] for label, quota in zip(classes, quotas, strict=True)]
    return np.sort(np.concatenate(drawn))


def _count_labels(labels: float, n_rows: int) -> int:
    return round(labels * n_rows) if labels <= 1 else int(labels)


def _count_test_rows(data: Dataset) -> int:
    return data.n_test or min(round(TEST_SHARE * np.count_nonzero(data.y >= 0)), MAX_TEST_ROWS)


def count_unlabeled(data: Dataset, labels: float) -> int:
    """The most unlabelled rows that the large-scale protocol can give."""
    n_train = len(data.y) - _count_test_rows(data)
    return n_train - _count_labels(labels, n_train)


def count_splits(data: Dataset, protocol: str, labels: float, wanted: int) -> int:
    """How many of the wanted splits this set has; an error if it is too small for the protocol."""
    n_known = np.count_nonzero(data.y >= 0)
    if n_known < FOLDS:
        raise InputError(f"{data.name} has {n_known} rows; the protocols need at least {FOLDS}")
    share = {"transductive": 1, "inductive": 1 - 1 / FOLDS}.get(protocol, 1 - TEST_SHARE)
    if labels >= share * n_known or (labels == 1 and protocol == "transductive"):
        raise InputError(
            f"{data.name} has too few rows ({n_known}) for {labels:g} labels",
            Remedy("ask for fewer with", "experiment.labels"),
        )
    if protocol == "transductive" and labels in data.official_splits:
        return min(wanted, len(data.official_splits[int(labels)]))
    return wanted


PROTOCOLS: dict[str, Callable[[Dataset, Split], SplitRows]] = {
    "transductive": transductive,
    "inductive": inductive,
    "large_scale": large_scale,
}
