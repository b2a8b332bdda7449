"""ECB+: one classifier that weighs the labels, cluster and manifold assumptions for itself."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ecb.core.arrays import Array, Matrix
from ecb.core.copies import hide_copies
from ecb.core.estimator import SemiSupervisedClassifier
from ecb.core.rules import FLAG, Rule, count
from ecb.core.threads import map_rows
from ecb.errors import InputError, unknown
from ecb.plus.assessment import Assessment, UnlabeledSample
from ecb.plus.committee import ASSUMPTIONS, Committee, fit_committees


class ECBPlusClassifier(SemiSupervisedClassifier):
    """A stacked ensemble of small experts, weighed by how well each predicts held-out labels.

    It shares no boosting with ECB, and needs no tuning; docs/ecb-plus.md describes it.
    Distances matter to it, so standardise columns that are in different units.

    Parameters
    ----------
    assumptions : sequence of {"labels", "clusters", "manifold"}, default all three
        The groups of experts that may be given weight.
    pool_size : int, default 10000
        The most rows on which clusters and graphs are found.
    balance : bool, default False
        Minimise the balanced error (the mean over classes), which finds more of a rare class. The
        probabilities stay calibrated, so `predict` may then differ from the most probable class.
    unlabeled : default -1
        The mark of an unlabelled row in `y`, beside None and NaN.
    random_state : int, Generator, RandomState or None, default None

    Attributes
    ----------
    assumption_weights_ : dict
        The weight of each of the three assumptions. They sum to 1.
    error_estimate_ : float
        The expected share of errors on the unlabelled rows; NaN where no honest figure exists.
    error_interval_ : (float, float)
        A 90% interval for that share; (0, 1) beside NaN.
    labeled_only_error_ : float
        The same estimate for the "labels" experts alone.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, y = make_moons(500, noise=0.05, random_state=0)
    >>> partial = np.where(np.arange(500) < 10, y, -1)
    >>> ECBPlusClassifier(random_state=0).fit(X, partial).score(X, y) > 0.95
    True
    """

    _rules: ClassVar[dict[str, Rule]] = {"pool_size": count(2), "balance": FLAG}

    def __init__(
        self,
        assumptions: Sequence[str] = ASSUMPTIONS,
        *,
        pool_size: int = 10_000,
        balance: bool = False,
        unlabeled: Any = -1,
        random_state: Any = None,
    ) -> None:
        self.assumptions = assumptions
        self.pool_size = pool_size
        self.balance = balance
        self.unlabeled = unlabeled
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        names = self.assumptions
        if isinstance(names, str) or not isinstance(names, Sequence) or not names:
            raise InputError(f"assumptions must be a list from [{', '.join(ASSUMPTIONS)}], not {names!r}")
        for name in names:
            if name not in ASSUMPTIONS:
                raise unknown("assumption", name, ASSUMPTIONS)

    def unfamiliar(self, X: Any) -> Array:
        """Which rows no label speaks for. Their probabilities are close to a blind guess."""
        X = self._validate(X)
        return map_rows(lambda rows: self.assessment_.coverage.unfamiliar(X[rows]), X.shape[0])

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        visible = hide_copies(X, codes)
        self.committee_, supervised = fit_committees(X, visible, self.assumptions, self.pool_size, rng)
        labeled = self.committee_.labeled
        unlabeled = UnlabeledSample.draw(self.committee_.space, X, labeled, codes, rng)

        def assess(committee: Committee) -> Assessment:
            scores = unlabeled.scores(committee.held_out, committee.scores)
            return Assessment.fit(unlabeled, labeled, codes[labeled], scores, self.balance)

        self.assessment_ = assess(self.committee_)
        self.assumption_weights_ = self.committee_.assumption_weights
        self.error_estimate_ = self.assessment_.estimate.error
        self.error_interval_ = self.assessment_.estimate.interval
        self.labeled_only_error_ = assess(supervised).estimate.error

    def _predict_proba(self, X: Matrix) -> Array:
        unfamiliar = self.assessment_.coverage.unfamiliar(X)
        return self.assessment_.calibration.predictions(self.committee_.scores(X), unfamiliar).probabilities

    def _predict_codes(self, X: Matrix) -> Array:
        return self.assessment_.calibration.decide(self.committee_.scores(X))
