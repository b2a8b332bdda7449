"""Fitting every expert, and blending them into one scorer of rows."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning

from ecb.core.arrays import Array, Matrix, draw_seed, sample
from ecb.core.threads import map_tasks
from ecb.core.workspace import shared
from ecb.plus import blend
from ecb.plus.clusters import cluster_learners
from ecb.plus.experts import Examples, Expert, Learner, deal_folds
from ecb.plus.manifold import manifold_learners
from ecb.plus.space import Coordinates, Space, without_wild_rows
from ecb.plus.supervised import label_learners

ASSUMPTIONS = ("labels", "clusters", "manifold")
SLOWEST_FIRST = ("manifold", "labels", "clusters")  # trained in this order, the threads finish together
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
        n_rows, step = X.shape[0], PADDING * max(1, BLOCK_VALUES // (PADDING * self.space.dense_width))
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
    space, pool = _draw_pool(X, pool_size, seed)
    examples = Examples(space.embed(X[known]), codes[known], int(codes.max()) + 1)
    folds = deal_folds(examples.codes, blend.N_FOLDS, rng)
    members: list[tuple[str, Learner]] = []
    for name in SLOWEST_FIRST:
        if name == "labels":
            members += [(name, each) for each in label_learners(examples, space.variances)]
        elif name in assumptions:
            members += [(name, each) for each in _find_learners(name, space, pool, examples.n_classes, seed)]
    owners = np.array([name for name, _ in members])
    experts = _train([learner for _, learner in members], examples, seed)

    def convene(names: Sequence[str]) -> Committee:
        seated = np.flatnonzero(np.isin(owners, names))
        chosen = [experts[position] for position in seated]
        weights, held_out = blend.stack(chosen, examples.targets, folds)
        shares = {name: float(weights[owners[seated] == name].sum()) for name in ASSUMPTIONS}
        return Committee(space, blend.Blend.merge(chosen, weights), shares, known, held_out)

    return convene(assumptions), convene(["labels"])


def _train(learners: list[Learner], examples: Examples, seed: int) -> list[Expert]:
    """Every learner gets the same random numbers, so that chance in the folds favours none of them."""

    def train(learner: Learner) -> Expert:
        # The many small scikit-learn fits would spend most of their time checking our own arguments.
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            return learner.expert(examples, np.random.default_rng(seed))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the blend judges each fit as it is
        warnings.filterwarnings("ignore", "The number of unique classes")
        return map_tasks(train, learners)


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
    return space, space.embed(without_wild_rows(pool))


@shared
def _find_learners(
    assumption: str, space: Space, pool: Coordinates, n_classes: int, seed: int
) -> list[Learner]:
    rng = np.random.default_rng([seed, ASSUMPTIONS.index(assumption)])
    find = cluster_learners if assumption == "clusters" else manifold_learners
    return find(pool, space.variances, n_classes, rng)
