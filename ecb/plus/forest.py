"""Two small forests in which every labelled row is held out by the same number of trees."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ecb.core.arrays import Array, Matrix, draw_seed
from ecb.plus.experts import Expert, deal_folds
from ecb.plus.space import Rows

N_FOLDS = 5
LEAF_VALUES = 2**17  # bounds the leaves of a tree times the classes
# Kind of tree, trees for each fold, columns tried at a split over the root of all columns, and prior.
FORESTS = ((ExtraTreeClassifier, 8, 3.0, 3.0), (DecisionTreeClassifier, 6, 1.0, 1.5))


@dataclass(frozen=True)
class Forest:
    """The mean class probabilities of some trees, as a basis."""

    trees: list[Any]

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        total: Any = sum(tree.value[:, 0].take(tree.apply(rows.columns), axis=0) for tree in self.trees)
        return total @ (coefficients / len(self.trees))


def forest_experts(columns: Matrix, codes: Array, trust: float, rng: np.random.Generator) -> list[Expert]:
    """Each tree leaves out one fold, where a bootstrap would leave out more rows, and some never."""
    n_columns, n_classes = columns.shape[1], codes.max() + 1
    training = columns.tocsc() if sparse.issparse(columns) else columns
    state, leaves = np.random.RandomState(draw_seed(rng)), max(2, LEAF_VALUES // n_classes)
    experts, offset = [], np.full(n_classes, -1 / n_classes)
    for kind, repeats, breadth, prior in FORESTS:
        tried = int(np.ceil(min(breadth * n_columns**0.5, n_columns / 3)))
        model = kind(
            max_features=tried, max_leaf_nodes=leaves if leaves < len(codes) else None, random_state=state
        )
        trees, votes = [], np.zeros((len(codes), n_classes))
        for _ in range(repeats):
            folds = deal_folds(codes, N_FOLDS, rng)
            for fold in np.unique(folds):
                out = folds == fold
                tree = model.fit(training, codes, (~out).astype(float), check_input=False).tree_
                votes[out] += tree.value[tree.apply(columns[out]), 0]
                trees.append(tree)
        held_out = (votes / repeats + offset).astype(np.float32)
        experts.append(Expert(Forest(trees), np.eye(n_classes), offset, held_out, trust * prior))
    return experts
