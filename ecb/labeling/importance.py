"""The columns that a model leans on most, found by shuffling each in turn."""

from collections.abc import Callable, Sequence

import numpy as np

from ecb.core.arrays import Array, one_hot, sample

# Together these bound the time: 21 predictions of 400 rows, whatever the table.
TRIED_ROWS = 400
TRIED_COLUMNS = 20


def column_importance(
    predict: Callable[[Array], Array], X: Array, sources: Sequence[str], seed: int
) -> dict[str, float]:
    """The share of predictions that change when a column is shuffled, largest first and without zeros.

    `sources` names the column behind each feature of `X`. Of a wide table, only the columns that vary
    most with the predicted class are tried.
    """
    rng = np.random.default_rng(seed)
    X = X[sample(np.arange(len(X)), TRIED_ROWS, rng)]
    predicted, order, names = predict(X), rng.permutation(len(X)), np.asarray(sources)
    ranked = names[np.argsort(-_explained_variance(X, predicted), kind="stable")].tolist()
    changes = {}
    for name in list(dict.fromkeys(ranked))[:TRIED_COLUMNS]:
        shuffled = np.where(names == name, X[order], X)
        changes[name] = float(np.mean(predict(shuffled) != predicted))
    return {name: share for name, share in sorted(changes.items(), key=lambda item: -item[1]) if share}


def _explained_variance(X: Array, codes: Array) -> Array:
    """For each feature, the share of its variance that lies between the classes."""
    members, centered = one_hot(codes, codes.max() + 1), X - X.mean(axis=0)
    sizes = np.maximum(members.sum(axis=0), 1)
    between = (np.square(members.T @ centered) / sizes[:, None]).sum(axis=0)
    return between / np.maximum(np.square(centered).sum(axis=0), np.finfo(float).tiny)
