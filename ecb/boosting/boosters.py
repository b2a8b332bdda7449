"""ECB and CBoost: one boosting loop with two ways of choosing a base learner's rows."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ecb.boosting import compression
from ecb.boosting.algorithm import Booster, Reading
from ecb.boosting.cluster_based import RadialClassifier
from ecb.boosting.ensemble import Ensemble, Learner
from ecb.boosting.loss import ClusterLoss
from ecb.boosting.neighbors import build_tree, jittered, search_points
from ecb.boosting.pool import draw_pool
from ecb.boosting.readout import NeighborReadout
from ecb.boosting.selection import SELECTIONS, AllRows, Selector, Subsets
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, Matrix, draw_seed, sample, softmax
from ecb.core.rules import FLAG, count, number, one_of, positive
from ecb.core.threads import map_rows
from ecb.errors import InputError

CANDIDATES_PER_ROW = 10  # d = 1,000 for s = 100
MIN_POOL = 3000


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterBooster(RadialClassifier):
    n_estimators: int = 20
    learning_rate: float = 0.5
    subset_size: int = 100
    rescale: bool = False
    summed_loss: bool = False
    weigh_residuals: bool = True
    propagate: bool = False
    readout: str = "ensemble"
    early_stopping: bool = False
    validation_fraction: float = 0.2
    n_iter_no_change: int = 10

    _rules = RadialClassifier._rules | {
        "n_estimators": count(0),
        "learning_rate": positive(),
        "subset_size": count(),
        "rescale": FLAG,
        "summed_loss": FLAG,
        "weigh_residuals": FLAG,
        "propagate": FLAG,
        "readout": one_of("ensemble", "neighbors"),
        "early_stopping": FLAG,
        "validation_fraction": positive(0.5),
        "n_iter_no_change": count(),
    }

    @abstractmethod
    def _selector(self, loss: ClusterLoss) -> Selector: ...

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        clock, seed = Stopwatch(), draw_seed(rng)
        held_out = self._hold_out(codes, rng)
        visible = codes.copy()
        visible[held_out] = -1
        loss, _ = self._build_loss(X, visible, seed, clock)
        clusters = loss.clusters
        booster = Booster(
            loss=loss,
            selector=self._selector(loss),
            width_factor=self.width_factor,
            unlabeled_weight=self.unlabeled_weight,
            learning_rate=self.learning_rate,
            alpha_range=(self.alpha_min, self.alpha_max),
            max_iter=self.max_iter,
            reading=self._reading(),
            rng=rng,
            clock=clock,
        )
        learners, self._pool_codes = self._boost(booster, held_out, codes[held_out])
        self.n_iter_ = len(learners) - 1
        self.ensemble_ = Ensemble.fold(clusters.rows, self.width_factor * clusters.widths, learners)
        self.readout_: NeighborReadout | None = None
        if self.readout == "neighbors":
            tree = build_tree(jittered(search_points(clusters.posteriors, clusters.rows, seed), seed))
            self.readout_ = NeighborReadout(clusters, tree, codes, self.n_neighbors, self.sigma, seed)
            self.opinions_ = self.readout_.opinions(self.ensemble_.logits(clusters.rows))
            self._pool_codes = None

    def _reading(self) -> Reading:
        return Reading(
            standardize=self.rescale,
            summed_loss=self.summed_loss,
            weigh_residuals=self.weigh_residuals and not self.rescale,
            propagate=self.propagate,
        )

    def _transduce(self, X: Matrix) -> Array:
        """If the pool was all the rows, the last round has labelled them already."""
        codes, self._pool_codes = self._pool_codes, None
        return codes if codes is not None and len(codes) == X.shape[0] else super()._transduce(X)

    def _hold_out(self, codes: Array, rng: np.random.Generator) -> Array:
        """Validation rows, out of the given labels. Every class keeps a label to train on."""
        if not self.early_stopping:
            return np.empty(0, int)
        labeled = rng.permutation(np.flatnonzero(codes >= 0))
        spare = np.delete(labeled, np.unique(codes[labeled], return_index=True)[1])
        if not len(spare):
            raise InputError("early_stopping needs a class with two labels; set early_stopping=False")
        return spare[: max(1, round(self.validation_fraction * len(labeled)))]

    def _boost(self, booster: Booster, held_out: Array, truth: Array) -> tuple[list[Learner], Array | None]:
        """The learners to keep and, if that is all of them, the classes that they give the pool."""
        learners: list[Learner] = []
        errors = []
        for learner, logits in islice(booster.learners(), self.n_estimators + 1):
            booster.clock.report(f"finished round {len(learners)} of {self.n_estimators}")
            learners.append(learner)
            if len(held_out):
                errors.append(np.mean(logits[held_out].argmax(axis=1) != truth))
                if len(errors) - 1 - np.argmin(errors) >= self.n_iter_no_change:
                    self.termination_condition_ = "validation_error"
                    # Few validation rows give many ties; the latest of them has fitted the labels best.
                    return learners[: len(errors) - np.argmin(errors[::-1])], None
        self.termination_condition_ = (
            "n_estimators" if len(learners) > self.n_estimators else "zero_residuals"
        )
        return learners, map_rows(lambda rows: logits[rows].argmax(axis=1).astype(np.int32), len(logits))

    def _predict_proba(self, X: Matrix) -> Array:
        if self.readout_ is not None:
            return self.readout_.smoother(self.frame_.lift(X)) @ self.opinions_
        return softmax(self.ensemble_.logits(self.frame_.lift(X)))

    def _predict_codes(self, X: Matrix) -> Array:
        if self.readout_ is not None:
            return super()._predict_codes(X)
        return self.ensemble_.logits(self.frame_.lift(X)).argmax(axis=1).astype(np.int32)

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """The class probabilities after each round; with no rounds, those of the initial network."""
        X = self._validate(X)
        lifted, skip = self.frame_.lift(X), min(1, self.n_iter_)
        if self.readout_ is None:
            yield from map(softmax, islice(self.ensemble_.staged_logits(lifted), skip, None))
            return
        smoother = self.readout_.smoother(lifted)
        for logits in islice(self.ensemble_.staged_logits(self.readout_.clusters.rows), skip, None):
            yield smoother @ self.readout_.opinions(logits)

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The predicted classes after each round."""
        for probabilities in self.staged_predict_proba(X):
            yield self.classes_[probabilities.argmax(axis=1)]


@dataclass(kw_only=True, eq=False, repr=False)
class CBoostClassifier(ClusterBooster):
    """Cluster-based boosting (Soares, Chen and Yao 2017): ECB without its three shortcuts.

    Neighbours are exact, there is no pool, and every base learner trains on all rows around
    `subset_size` uniformly drawn centres. `ECBClassifier` describes the parameters and attributes.
    """

    def _selector(self, loss: ClusterLoss) -> Selector:
        return AllRows(len(loss.is_labeled), self.subset_size)


@dataclass(kw_only=True, eq=False, repr=False)
class ECBClassifier(ClusterBooster):
    """Efficient cluster-based boosting (Soares, Chen and Yao 2018, Algorithms 1 and 2).

    The defaults are the paper as printed. Parameters marked "option" go beyond it.

    Parameters
    ----------
    n_estimators : int, default=20
        τ, the boosting rounds after the initial network.
    learning_rate : float, default=0.5
        η of Eq. 11.
    unlabeled_weight : float, default=1.0
        λ of Eq. 1. At 0 the unlabelled rows supply centres and widths only.
    sigma : float, default=0.5
        σ of Eq. 3.
    clusterer : {"lsc", "kmeans"} or estimator, default="lsc"
        What gives Q; all but "lsc" is an option. An estimator needs `predict_proba` or `predict`,
        keeps its own number of clusters, and sees the rows centred and divided by their median distance.
    clusters_per_class : int, default=2
        g / c.
    n_landmarks : int, default=200
        LSC's p.
    n_neighbors : int, default=30
        v.
    neighbors : {"approximate", "exact", "flann"}, default="approximate"
        The search in Q. "approximate" searches within leaves of a tree, at the paper's precision of 0.7.
        The paper used FLANN, whose results do not repeat under a seed.
    selection : {"cluster", "random", "kernel"}, default="cluster"
        How each learner's unlabelled rows are chosen; "cluster" is Algorithm 2.
    subset_size : int, default=100
        s.
    n_candidates : int or None, default=None
        d. None means 10 s.
    outlier_quantile : float, default=0.05
        θ, as a quantile of the penalty sums.
    alpha_min, alpha_max : float, default=0.2 and 0.5
        Each learner draws its ridge α (Eq. 5) between these.
    max_iter : int, default=50
        e, the most IRLS steps for a learner.
    max_centers : int, default=2000
        The most hidden nodes in a learner.
    width_factor : float, default=1.0
        Option: multiplies the basis widths.
    first_subset : {"margin", "proportional"}, default="margin"
        Option: "proportional" draws the initial network's rows in proportion to the clusters.
    rescale : bool, default=False
        Option: standardise the basis outputs, and fit residuals without their row weight.
    summed_loss : bool, default=False
        Option: set α against the summed loss, not the mean, by dividing it by the number of rows.
    weigh_residuals : bool, default=True
        Option: False fits the residuals of Eq. 9 without their row weight.
    propagate : bool, default=False
        Option: Eq. 2 averages the neighbours' previous estimates, not the ensemble's outputs.
    readout : {"ensemble", "neighbors"}, default="ensemble"
        Option: "neighbors" predicts with Eq. 2's estimate.
    pool_size : int, "auto" or None, default="auto"
        The most unlabelled rows to fit on; "auto" is 3,000 or 2 d if that is more. None is the exact
        method: all rows, and no compression.
    compress : bool, default=True
        On 30,000 rows or more, refit the ensemble on fewer centres if at most 0.5% of checked rows change.
    early_stopping : bool, default=False
        Stop when the error on `validation_fraction` (0.2) of the labels has not fallen for
        `n_iter_no_change` (10) rounds. Those labels are then not trained on.
    unlabeled : object, default=-1
        The mark of an unlabelled row, besides None and NaN. Pass None if -1 is a class.
    random_state : int, generator or None, default=None

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    transduction_ : ndarray of shape (n_rows,)
        A label for every training row.
    n_iter_ : int
        The rounds kept.
    termination_condition_ : {"n_estimators", "validation_error", "zero_residuals"}
    timings_ : dict
        Seconds in each phase.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, truth = make_blobs(500, centers=[[0, 0], [9, 9]], random_state=0)
    >>> y = truth.copy()
    >>> y[10:] = -1
    >>> ECBClassifier(random_state=0).fit(X, y).score(X, truth)
    1.0
    """

    neighbors: str = "approximate"
    selection: str = "cluster"
    n_candidates: int | None = None
    outlier_quantile: float = 0.05
    max_centers: int = 2000
    first_subset: str = "margin"
    pool_size: int | str | None = "auto"
    compress: bool = True

    _rules = ClusterBooster._rules | {
        "selection": one_of(*SELECTIONS),
        "n_candidates": count(1, None),
        "outlier_quantile": number(0, 1),
        "max_centers": count(2),
        "first_subset": one_of("margin", "proportional"),
        "pool_size": count(0, "auto", None),
        "compress": FLAG,
    }

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        size = max(MIN_POOL, 2 * self._n_candidates()) if isinstance(self.pool_size, str) else self.pool_size
        super()._fit(*draw_pool(X, codes, size, rng), rng)
        if (
            self.compress
            and size is not None
            and self.readout_ is None
            and len(codes) >= compression.MIN_ROWS
        ):
            with (clock := Stopwatch())("compression"):
                rows = sample(np.arange(len(codes)), compression.SAMPLE_ROWS, rng)
                self.ensemble_ = compression.compress(self.ensemble_, self.frame_.lift(X[rows]), rng)
            self.timings_ |= clock.seconds
            self._pool_codes = None

    def _n_candidates(self) -> int:
        return self.n_candidates or CANDIDATES_PER_ROW * self.subset_size

    def _selector(self, loss: ClusterLoss) -> Selector:
        return Subsets(
            loss=loss,
            method=self.selection,
            size=self.subset_size,
            n_candidates=self._n_candidates(),
            outlier_quantile=self.outlier_quantile,
            first_subset=self.first_subset,
            max_centers=self.max_centers,
        )
