"""Fitting every expert, and blending them into one scorer of rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sklearn

from ecb.core.arrays import Array, Matrix, draw_seed, one_hot, sample
from ecb.core.workspace import shared
from ecb.plus import blend
from ecb.plus.clusters import cluster_views
from ecb.plus.experts import Expert, View, deal_folds
from ecb.plus.manifold import manifold_views
from ecb.plus.space import Coordinates, Space
from ecb.plus.supervised import label_experts

ASSUMPTIONS = ("labels", "clusters", "manifold")
MAX_LABELS = 30_000
BLOCK_VALUES = 2**22  # wide rows are scored a few at a time
PADDING = 64  # BLAS rounds a ragged last tile differently, which would tie a row's result to its batch


@dataclass(frozen=True)
class Committee:
    """Blended experts. `held_out` has the scores of the rows `labeled`, each made without its own label."""

    space: Space
    blend: blend.Blend
    assumption_weights: dict[str, float]
    labeled: Array
    held_out: Array

    def scores(self, X: Matrix) -> Array:
        """About P(class) - 1/c for each row."""
        n_rows, step = X.shape[0], PADDING * max(1, BLOCK_VALUES // (PADDING * X.shape[1]))
        if n_rows % PADDING:
            X = X[np.arange(n_rows + -n_rows % PADDING) % n_rows]
        blocks = (self.space.embed(X[start : start + step]) for start in range(0, n_rows, step))
        return np.vstack([self.blend.scores(rows) for rows in blocks])[:n_rows]


def fit_committees(
    X: Matrix, codes: Array, assumptions: Sequence[str], pool_size: int, rng: np.random.Generator
) -> tuple[Committee, Committee]:
    """The committee of these assumptions, and that of the "labels" experts alone."""
    seed = draw_seed(rng)
    known = _choose_labeled(codes, rng)
    codes, n_classes = codes[known], int(codes.max()) + 1
    targets = one_hot(codes, n_classes) - 1 / n_classes
    folds = deal_folds(codes, blend.N_FOLDS, rng)
    # The many small scikit-learn fits would spend most of their time checking our own arguments.
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        space, pool = _draw_pool(X, pool_size, seed)
        labeled = space.embed(X[known])
        groups = {"labels": label_experts(labeled, targets, rng)}
        for name in ASSUMPTIONS[1:]:
            views = _find_views(name, space, pool, n_classes, seed) if name in assumptions else []
            groups[name] = [view.expert(labeled, targets) for view in views]

    def convene(names: Sequence[str]) -> Committee:
        members: list[tuple[str, Expert]] = [
            (name, expert) for name in ASSUMPTIONS if name in names for expert in groups[name]
        ]
        owners, experts = np.array([name for name, _ in members]), [expert for _, expert in members]
        weights, held_out = blend.stack(experts, targets, folds)
        shares = {name: float(weights[owners == name].sum()) for name in ASSUMPTIONS}
        return Committee(space, blend.Blend.merge(experts, weights), shares, known, held_out)

    return convene(assumptions), convene(["labels"])


def _choose_labeled(codes: Array, rng: np.random.Generator) -> Array:
    """All labelled rows; past `MAX_LABELS`, a sample of them and the first of each class."""
    known = np.flatnonzero(codes >= 0)
    firsts = known[np.unique(codes[known], return_index=True)[1]]
    return np.union1d(sample(known, MAX_LABELS, rng), firsts)


@shared
def _draw_pool(X: Matrix, pool_size: int, seed: int) -> tuple[Space, Coordinates]:
    """The pool is drawn without regard to labels, so that all label draws share the work on it."""
    pool = X[sample(np.arange(X.shape[0]), pool_size, np.random.default_rng(seed))]
    space = Space.fit(pool, seed)
    return space, space.embed(pool)


@shared
def _find_views(assumption: str, space: Space, pool: Coordinates, n_classes: int, seed: int) -> list[View]:
    rng = np.random.default_rng([seed, ASSUMPTIONS.index(assumption)])
    find = cluster_views if assumption == "clusters" else manifold_views
    return find(pool, space.variances, n_classes, rng)
