"""How wrong the predictions are likely to be, and whether the unlabelled rows helped."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from ecb.core.arrays import Array
from ecb.labeling.model import Model, fitting
from ecb.methods import tuning
from ecb.methods.method import Method, load_method
from ecb.methods.model_selection import LabeledKFold

LEVEL = 0.9
N_FOLDS = 5
ENOUGH_LABELS = 2_000


@dataclass(frozen=True)
class Estimate:
    """Shares of wrong rows. `clear` says whether the two errors differ by more than noise."""

    error: float
    interval: tuple[float, float]
    labeled_only_error: float
    clear: bool


def estimate_error(model: Model, seed: int) -> Estimate | None:
    """The estimator's own estimate, or else cross-validation. None if no class has two labels."""
    if np.bincount(model.codes[model.codes >= 0]).max() < 2:
        return None
    fitted = model.estimator
    if hasattr(fitted, "error_estimate_"):
        low, high = map(float, fitted.error_interval_)
        reference = float(fitted.labeled_only_error_)
        return Estimate(float(fitted.error_estimate_), (low, high), reference, not low <= reference <= high)
    ours = _mistakes(model.method, model, seed)
    theirs = _mistakes(load_method("logistic"), model, seed)
    interval = binomtest(int(ours.sum()), len(ours)).proportion_ci(LEVEL, "wilson")
    clear = differ(ours, theirs)
    return Estimate(float(ours.mean()), (interval.low, interval.high), float(theirs.mean()), clear)


def differ(ours: Array, theirs: Array) -> bool:
    """McNemar's exact test on two models' mistakes in the same rows."""
    disputed = ours != theirs
    return bool(
        disputed.any() and binomtest(int(ours[disputed].sum()), int(disputed.sum())).pvalue < 1 - LEVEL
    )


def _mistakes(method: Method, model: Model, seed: int) -> Array:
    """Which held-out labels the method gets wrong. With many labels, some of the folds are enough."""
    mistakes: list[Array] = []
    for train, test in LabeledKFold(N_FOLDS, random_state=seed).split(model.X, model.codes):
        estimator = method.build(seed=seed)
        with fitting(method):
            tuning.fit(method, estimator, model.X[train], model.codes[train])
            mistakes.append(estimator.predict(model.X[test]) != model.codes[test])
        if sum(map(len, mistakes)) >= ENOUGH_LABELS:
            break
    return np.concatenate(mistakes)
