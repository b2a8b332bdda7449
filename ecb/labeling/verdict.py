"""Whether the unlabelled rows helped: the same method with and without them, on the same held-out labels."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy.stats import binomtest

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.labeling.model import Model, fit_model

SIGNIFICANCE = 0.05
MIN_UNLABELED = 0.25  # for each labelled row; fewer hardly change what the method sees


class Finding(Enum):
    """Each value is a sentence for the user."""

    UNUSED = "the method does not use unlabelled rows"
    TOO_FEW = "there are too few unlabelled rows to matter"
    UNTESTED = "there are too few labels to test whether the unlabelled rows helped"
    WITHIN_NOISE = "within noise, so these labels cannot show that the unlabelled rows helped"
    HELPED = "the unlabelled rows helped"
    HARMED = "the unlabelled rows did harm"


@dataclass(frozen=True)
class UnlabeledEffect:
    """The mistakes among `n_tested` held-out labels, which is 0 if no comparison was made."""

    finding: Finding
    n_tested: int = 0
    mistakes_with: int = 0
    mistakes_without: int = 0


def judge_unlabeled(model: Model) -> UnlabeledEffect:
    """Costs one more fit, on the labelled rows alone."""
    labeled = np.flatnonzero(model.codes >= 0)
    if not model.method.semi_supervised:
        return UnlabeledEffect(Finding.UNUSED)
    if len(model.codes) - len(labeled) < MIN_UNLABELED * len(labeled):
        return UnlabeledEffect(Finding.TOO_FEW)
    if np.bincount(model.codes[model.tested]).max() < 2:
        return UnlabeledEffect(Finding.UNTESTED)
    try:
        alone = fit_model(model.method, model.X[labeled], model.codes[labeled], model.seed, model.balance)
    except InputError:  # a graph method may need more rows than there are labels
        return UnlabeledEffect(Finding.UNTESTED)
    rows, ours, theirs = np.intersect1d(model.tested, labeled[alone.tested], return_indices=True)
    return compare_mistakes(
        model.held_out.decisions[ours] != model.codes[rows],
        alone.held_out.decisions[theirs] != model.codes[rows],
    )


def compare_mistakes(with_rows: Array, without_rows: Array) -> UnlabeledEffect:
    """McNemar's exact test on two models' mistakes in the same rows."""
    disputed, finding = with_rows != without_rows, Finding.WITHIN_NOISE
    lost = int(with_rows[disputed].sum())
    if disputed.any() and binomtest(lost, int(disputed.sum())).pvalue < SIGNIFICANCE:
        finding = Finding.HARMED if 2 * lost > disputed.sum() else Finding.HELPED
    return UnlabeledEffect(finding, len(with_rows), int(with_rows.sum()), int(without_rows.sum()))
