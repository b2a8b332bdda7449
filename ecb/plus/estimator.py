"""ECB+: one classifier that weighs the labels, cluster and manifold assumptions for itself."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import sklearn

from ecb.core.arrays import Array, Matrix, draw_seed, one_hot, sample, softmax
from ecb.core.estimator import SemiSupervisedClassifier
from ecb.core.rules import Rule, count
from ecb.core.workspace import shared
from ecb.errors import InputError, unknown
from ecb.plus import blend
from ecb.plus.clusters import cluster_views
from ecb.plus.experts import View, deal_folds
from ecb.plus.manifold import manifold_views
from ecb.plus.space import Rows, Space
from ecb.plus.supervised import label_experts

ASSUMPTIONS = ("labels", "clusters", "manifold")
MAX_LABELS = 30_000
BLOCK_VALUES = 2**22  # wide rows are scored a few at a time
PADDING = 64  # BLAS rounds a ragged last tile differently, which would tie a row's result to its batch


class ECBPlusClassifier(SemiSupervisedClassifier):
    """A blend of small experts, weighed by how well each predicts held-out labels. It needs no tuning.

    This method is not in the paper; docs/ecb-plus.md describes it. Distances matter to it, so
    standardise columns that are in different units.

    Parameters
    ----------
    assumptions : sequence of {"labels", "clusters", "manifold"}, default all three
        The groups of experts that may be given weight.
    pool_size : int, default 10000
        The most rows on which clusters and graphs are found.
    unlabeled : default -1
        The mark of an unlabelled row in `y`, beside None and NaN.
    random_state : int, Generator, RandomState or None, default None

    Attributes
    ----------
    assumption_weights_ : dict
        The weight of each of the three assumptions. They sum to 1.
    error_estimate_ : float
        The expected share of errors on rows like the labelled ones, by nested cross-validation.
    error_interval_ : (float, float)
        A 90% interval for that share.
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

    _rules: ClassVar[dict[str, Rule]] = {"pool_size": count(2)}

    def __init__(
        self,
        assumptions: Sequence[str] = ASSUMPTIONS,
        *,
        pool_size: int = 10_000,
        unlabeled: Any = -1,
        random_state: Any = None,
    ) -> None:
        self.assumptions = assumptions
        self.pool_size = pool_size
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

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        seed = draw_seed(rng)
        known = _choose_labeled(codes, rng)
        codes, n_classes = codes[known], len(self.classes_)
        targets = one_hot(codes, n_classes) - 1 / n_classes
        folds = deal_folds(codes, blend.N_FOLDS, rng)
        # The many small scikit-learn fits would spend most of their time checking our own arguments.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            self.space_, pool = _survey(X, self.pool_size, seed)
            labeled = self.space_.embed(X[known])
            supervised = label_experts(labeled, targets, rng)
            groups = {"labels": supervised if "labels" in self.assumptions else []}
            for name in ASSUMPTIONS[1:]:
                views = (
                    _find_views(name, self.space_, pool, n_classes, seed) if name in self.assumptions else []
                )
                groups[name] = [view.expert(labeled, targets) for view in views]
        experts = [expert for group in groups.values() for expert in group]
        weights, nested = blend.stack(experts, targets, folds)
        self.blend_ = blend.Blend.merge(experts, weights)
        self.sharpness_ = blend.fit_sharpness(nested, codes)
        owners = np.repeat(list(groups), [len(group) for group in groups.values()])
        self.assumption_weights_ = {name: float(weights[owners == name].sum()) for name in groups}
        self.error_estimate_, self.error_interval_ = blend.estimate_error(nested, codes)
        self.labeled_only_error_ = blend.estimate_error(blend.stack(supervised, targets, folds)[1], codes)[0]

    def _predict_proba(self, X: Matrix) -> Array:
        n_rows, step = X.shape[0], PADDING * max(1, BLOCK_VALUES // (PADDING * X.shape[1]))
        if n_rows % PADDING:
            X = X[np.arange(n_rows + -n_rows % PADDING) % n_rows]
        blocks = (self.space_.embed(X[start : start + step]) for start in range(0, n_rows, step))
        return softmax(self.sharpness_ * np.vstack([self.blend_.scores(rows) for rows in blocks])[:n_rows])


def _choose_labeled(codes: Array, rng: np.random.Generator) -> Array:
    """All labelled rows; past `MAX_LABELS`, a sample of them and the first of each class."""
    known = np.flatnonzero(codes >= 0)
    firsts = known[np.unique(codes[known], return_index=True)[1]]
    return np.union1d(sample(known, MAX_LABELS, rng), firsts)


@shared
def _survey(X: Matrix, pool_size: int, seed: int) -> tuple[Space, Rows]:
    """The pool is drawn without regard to labels, so that all label draws share the work on it."""
    pool = X[sample(np.arange(X.shape[0]), pool_size, np.random.default_rng(seed))]
    space = Space.fit(pool, seed)
    return space, space.embed(pool)


@shared
def _find_views(assumption: str, space: Space, pool: Rows, n_classes: int, seed: int) -> list[View]:
    rng = np.random.default_rng([seed, ASSUMPTIONS.index(assumption)])
    find = cluster_views if assumption == "clusters" else manifold_views
    return find(pool, space.variances, n_classes, rng)
