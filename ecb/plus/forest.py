"""Trees: two small forests, and gradient boosting, which finds interactions when labels are many."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ecb.core.arrays import Array, draw_seed
from ecb.plus.experts import Examples, Expert, Fit, Learner, cross_fit, deal_folds
from ecb.plus.space import Coordinates

N_FOLDS = 5
LEAF_VALUES = 2**17  # bounds the leaves of a tree times the classes
# Boosting adds nothing to the forests on few labels. Its time grows with columns times trees in a round.
BOOSTING_MIN_LABELS = 1000
BOOSTING_MAX_CLASSES = 10
BOOSTING_MAX_WORK = 600
BOOSTING_FOLDS = 3
BOOSTED_TREES, MIN_ROUNDS, MAX_ROUNDS = 120, 20, 60


def tree_learners(examples: Examples) -> list[Learner]:
    learners: list[Learner] = [
        ForestLearner(ExtraTreeClassifier, trees_per_fold=8, breadth=3.0, prior=2.0),
        ForestLearner(DecisionTreeClassifier, trees_per_fold=6, breadth=1.0, prior=1.5),
    ]
    columns = examples.rows.columns
    n_labels, n_columns = columns.shape
    trees_per_round = 1 if examples.n_classes == 2 else examples.n_classes
    is_quick = examples.n_classes <= BOOSTING_MAX_CLASSES and n_columns * trees_per_round <= BOOSTING_MAX_WORK
    if n_labels >= BOOSTING_MIN_LABELS and is_quick and not sparse.issparse(columns):
        rounds = int(np.clip(BOOSTED_TREES // trees_per_round, MIN_ROUNDS, MAX_ROUNDS))
        learners.insert(0, BoostingLearner(rounds, prior=3.0))
    return learners


@dataclass(frozen=True, eq=False)
class Forest:
    """The mean class probabilities of some trees, as a basis."""

    trees: list[Any]

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        total: Any = sum(tree.value[:, 0].take(tree.apply(rows.columns), axis=0) for tree in self.trees)
        return total @ (coefficients / len(self.trees))


@dataclass(frozen=True)
class ForestLearner:
    tree: type[DecisionTreeClassifier]
    trees_per_fold: int
    breadth: float  # columns tried at a split, over the root of all columns
    prior: float

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        """Each tree leaves out one fold, where a bootstrap would leave out more rows, and some never."""
        columns, codes, n_classes = examples.rows.columns, examples.codes, examples.n_classes
        training = columns.tocsc() if sparse.issparse(columns) else columns
        n_columns, max_leaves = columns.shape[1], max(2, LEAF_VALUES // n_classes)
        model = self.tree(
            max_features=int(np.ceil(min(self.breadth * n_columns**0.5, n_columns / 3))),
            max_leaf_nodes=max_leaves if max_leaves < len(codes) else None,
            random_state=np.random.RandomState(draw_seed(rng)),
        )
        trees, votes = [], np.zeros((len(codes), n_classes))
        for _ in range(self.trees_per_fold):
            folds = deal_folds(codes, N_FOLDS, rng)
            for fold in np.unique(folds):
                out = folds == fold
                tree = model.fit(training, codes, (~out).astype(float), check_input=False).tree_
                votes[out] += tree.value[tree.apply(columns[out]), 0]
                trees.append(tree)
        held_out = (votes / self.trees_per_fold - 1 / n_classes).astype(np.float32)
        return Expert(Fit.of_probabilities(Forest(trees), n_classes), held_out, examples.trust * self.prior)


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """The probabilities of the classes that `model` has seen, as a basis."""

    model: HistGradientBoostingClassifier

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        classes = self.model.classes_
        return self.model.predict_proba(rows.columns)[:, : len(classes)] @ coefficients[classes]


@dataclass(frozen=True)
class BoostingLearner:
    rounds: int
    prior: float

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        folds = deal_folds(examples.codes, BOOSTING_FOLDS, rng)
        return cross_fit(partial(self.fit, seed=draw_seed(rng)), examples, folds, self.prior)

    def fit(self, examples: Examples, seed: int) -> Fit:
        """Few rounds need long steps, and a penalty that keeps those steps stable for a rare class."""
        model = HistGradientBoostingClassifier(
            max_iter=self.rounds,
            learning_rate=0.25,
            l2_regularization=1.0,
            early_stopping=False,
            random_state=seed,
        )
        model.fit(examples.rows.columns, examples.codes)
        return Fit.of_probabilities(BoostedTrees(model), examples.n_classes)
