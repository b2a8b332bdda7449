"""Any method fitted to encoded rows, with calibrated probabilities and an estimate of its error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecb.core.arrays import Array, one_hot
from ecb.core.copies import hide_copies
from ecb.core.threads import BLOCK_ROWS, map_rows
from ecb.errors import InputError, Remedy
from ecb.methods import tuning
from ecb.methods.method import Method
from ecb.methods.model_selection import labeled_folds
from ecb.plus.assessment import Assessment, UnlabeledSample
from ecb.plus.estimate import Estimate, Predictions
from ecb.plus.estimator import ECBPlusClassifier

BLOCK_VALUES, MIN_BLOCK_ROWS = 2**20, 1024  # a few thousand wide rows are work for several threads
N_FOLDS = 10
ENOUGH_TESTED = 1_000  # with many labels, some of the folds are enough
USUAL_LEAD = 0.6  # of a typical row's best score, as a share of the lead that certainty has


@dataclass(frozen=True)
class RescaledScores:
    """What an estimator offers as class scores, on the scale that `Assessment` expects."""

    estimator: Any
    n_classes: int
    scale: float = 1.0

    def __call__(self, X: Array) -> Array:
        if hasattr(self.estimator, "predict_proba"):
            scores = np.nan_to_num(self.estimator.predict_proba(X))  # label spreading gives NaN out of reach
        elif hasattr(self.estimator, "decision_function"):
            margins = self.estimator.decision_function(X)
            scores = margins if margins.ndim == 2 else np.column_stack([-margins, margins])
        else:
            scores = one_hot(self.estimator.predict(X), self.n_classes)
        return self.scale * (scores - scores.mean(axis=1, keepdims=True))


@dataclass(frozen=True)
class Model:
    """A fitted estimator, with the encoded rows `X` and the `codes` that it was fitted to."""

    method: Method
    estimator: Any
    X: Array
    codes: Array
    seed: int
    balance: bool
    scores: Callable[[Array], Array]
    assessment: Assessment

    @property
    def estimate(self) -> Estimate:
        return self.assessment.estimate

    @property
    def tested(self) -> Array:
        """The positions in `X` of the labelled rows that were held out: all, but for copies or very many."""
        return self.assessment.labeled

    @property
    def held_out(self) -> Predictions:
        """For each tested row, the probabilities and decision that were reached without its label."""
        return self.assessment.held_out

    def classify(self, X: Array) -> tuple[Predictions, Array]:
        """The predictions for encoded rows, and which of the rows no label speaks for."""
        scores, unfamiliar = _in_blocks(self.scores, X), self.unfamiliar(X)
        return self.assessment.calibration.predictions(scores, unfamiliar), unfamiliar

    def probabilities(self, X: Array) -> Array:
        return self.classify(X)[0].probabilities

    def predict(self, X: Array) -> Array:
        return _in_blocks(lambda rows: self.assessment.calibration.decide(self.scores(rows)), X)

    def unfamiliar(self, X: Array) -> Array:
        return _in_blocks(self.assessment.coverage.unfamiliar, X)


def _in_blocks(function: Callable[[Array], Array], X: Array) -> Array:
    block_rows = int(np.clip(BLOCK_VALUES // X.shape[1], MIN_BLOCK_ROWS, BLOCK_ROWS))
    return map_rows(lambda rows: function(X[rows]), len(X), block_rows)


def fit_model(method: Method, X: Array, codes: Array, seed: int, balance: bool = False) -> Model:
    """ECB+ holds its labels out by itself. Any other method is cross-validated, and ECB+ judges it."""
    estimator = method.build(seed=seed)
    scores: Callable[[Array], Array]
    with fitting(method):
        if isinstance(estimator, ECBPlusClassifier):
            estimator.set_params(balance=balance or estimator.balance).fit(X, codes)
            scores, assessment = estimator.committee_.scores, estimator.assessment_
        else:
            scores, assessment = _fit_and_assess(method, estimator, X, codes, seed, balance)
    return Model(method, estimator, X, codes, seed, balance, scores, assessment)


def _fit_and_assess(
    method: Method, estimator: Any, X: Array, codes: Array, seed: int, balance: bool
) -> tuple[Callable[[Array], Array], Assessment]:
    visible, n_classes = hide_copies(X, codes), int(codes.max()) + 1
    tuning.fit(method, estimator, X, visible)
    tested, held_out = _cross_validate(method, X, visible, seed)
    lead = float(held_out.max(axis=1).mean())
    scale = USUAL_LEAD * (1 - 1 / n_classes) / lead if lead > 1e-6 else 1.0
    rescaled = RescaledScores(estimator, n_classes, scale)
    judge = ECBPlusClassifier(random_state=seed).fit(X, codes).committee_
    tested, ours, theirs = np.intersect1d(tested, judge.labeled, return_indices=True)
    unlabeled = UnlabeledSample.draw(judge.space, X, judge.labeled, codes, np.random.default_rng(seed))
    scores = unlabeled.scores(scale * held_out[ours], rescaled)
    opinion = unlabeled.scores(judge.held_out[theirs], judge.scores)
    return rescaled, Assessment.fit(unlabeled, tested, codes[tested], scores, balance, opinion)


def _cross_validate(method: Method, X: Array, codes: Array, seed: int) -> tuple[Array, Array]:
    """The tested rows and their scores. A held-out row stays among the unlabelled ones."""
    labeled, n_classes = np.flatnonzero(codes >= 0), int(codes.max()) + 1
    # A class's only label is never held out: without it, the class could not be predicted.
    singles = labeled[np.bincount(codes[labeled])[codes[labeled]] == 1]
    tested, scores = [singles], [-1e-9 * one_hot(codes[singles], n_classes)]
    for fold in labeled_folds(None, codes, N_FOLDS, seed):
        hidden = codes.copy()
        hidden[fold] = -1
        estimator = tuning.fit(method, method.build(seed=seed), X, hidden)
        tested.append(fold)
        scores.append(RescaledScores(estimator, n_classes)(X[fold]))
        if sum(map(len, tested)) >= ENOUGH_TESTED:
            break
    return np.concatenate(tested), np.vstack(scores)


@contextmanager
def fitting(method: Method) -> Iterator[None]:
    """Turn an estimator's refusal, such as of too few rows, into one line."""
    try:
        yield
    except (ValueError, MemoryError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{method.name} cannot fit this table ({cause})", Remedy("try another", "algo")
        ) from error
