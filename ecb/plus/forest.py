"""Two small forests in which every labelled row is held out by the same number of trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ecb.core.arrays import Array, Matrix, draw_seed
from ecb.plus.experts import Expert, deal_folds
from ecb.plus.space import Coordinates

N_FOLDS = 5
LEAF_VALUES = 2**17  # bounds the leaves of a tree times the classes


@dataclass(frozen=True)
class ForestSettings:
    tree: type[DecisionTreeClassifier]
    trees_per_fold: int
    breadth: float  # columns tried at a split, over the root of all columns
    prior: float


FORESTS = (
    ForestSettings(ExtraTreeClassifier, trees_per_fold=8, breadth=3.0, prior=3.0),
    ForestSettings(DecisionTreeClassifier, trees_per_fold=6, breadth=1.0, prior=1.5),
)


@dataclass(frozen=True, eq=False)
class Forest:
    """The mean class probabilities of some trees, as a basis."""

    trees: list[Any]

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        total: Any = sum(tree.value[:, 0].take(tree.apply(rows.columns), axis=0) for tree in self.trees)
        return total @ (coefficients / len(self.trees))


def forest_experts(columns: Matrix, codes: Array, trust: float, rng: np.random.Generator) -> list[Expert]:
    state = np.random.RandomState(draw_seed(rng))
    return [_grow_forest(settings, columns, codes, trust, state, rng) for settings in FORESTS]


def _grow_forest(
    settings: ForestSettings,
    columns: Matrix,
    codes: Array,
    trust: float,
    state: np.random.RandomState,
    rng: np.random.Generator,
) -> Expert:
    """Each tree leaves out one fold, where a bootstrap would leave out more rows, and some never."""
    n_columns, n_classes = columns.shape[1], codes.max() + 1
    training = columns.tocsc() if sparse.issparse(columns) else columns
    max_leaves = max(2, LEAF_VALUES // n_classes)
    model = settings.tree(
        max_features=int(np.ceil(min(settings.breadth * n_columns**0.5, n_columns / 3))),
        max_leaf_nodes=max_leaves if max_leaves < len(codes) else None,
        random_state=state,
    )
    trees, votes = [], np.zeros((len(codes), n_classes))
    for _ in range(settings.trees_per_fold):
        folds = deal_folds(codes, N_FOLDS, rng)
        for fold in np.unique(folds):
            out = folds == fold
            tree = model.fit(training, codes, (~out).astype(float), check_input=False).tree_
            votes[out] += tree.value[tree.apply(columns[out]), 0]
            trees.append(tree)
    offset = np.full(n_classes, -1 / n_classes)
    held_out = (votes / settings.trees_per_fold + offset).astype(np.float32)
    return Expert(Forest(trees), np.eye(n_classes), offset, held_out, trust * settings.prior)
