"""Weighing the experts by their held-out scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize

from ecb.core.arrays import Array
from ecb.plus.experts import Basis, Expert
from ecb.plus.space import Rows

PULL = 1.0  # strength of the pull towards the prior weights
MAX_POWER = 7
NEGLIGIBLE = 0.02  # an expert with less weight is not worth its time in prediction
N_FOLDS = 10


@dataclass(frozen=True)
class Blend:
    """A weighted sum of experts, merged basis by basis."""

    terms: list[tuple[Basis, Array]]
    intercept: Array

    @classmethod
    def merge(cls, experts: list[Expert], weights: Array) -> Self:
        terms: dict[int, tuple[Basis, Array]] = {}
        for expert, weight in zip(experts, weights, strict=True):
            if weight > 0:
                earlier = terms[id(expert.basis)][1] if id(expert.basis) in terms else 0
                terms[id(expert.basis)] = expert.basis, earlier + weight * expert.coefficients
        return cls(list(terms.values()), weights @ [expert.intercept for expert in experts])

    def scores(self, rows: Rows) -> Array:
        return sum((basis.combine(rows, coefficients) for basis, coefficients in self.terms), self.intercept)


def stack(experts: list[Expert], targets: Array, folds: Array) -> tuple[Array, Array]:
    """The experts' weights, and each labelled row's scores under weights chosen without its fold."""
    held_out = np.array([expert.held_out for expert in experts])
    priors = np.array([expert.prior for expert in experts])
    telling = ~alone(targets.argmax(axis=1))
    products = []
    for fold in range(folds.max() + 1):
        rows = telling & (folds == fold)
        scores = np.vstack([held_out[:, rows].reshape(len(experts), -1), targets[rows].ravel()])
        products.append(scores @ scores.T)
    total, nested = np.array(products).sum(axis=0), np.empty(targets.shape)
    for fold, product in enumerate(products):
        nested[folds == fold] = np.tensordot(_weigh(total - product, priors), held_out[:, folds == fold], 1)
    return _weigh(total, priors), nested


def alone(codes: Array) -> Array:
    """The only labelled rows of their classes. Held out, they are missed by every expert."""
    return np.bincount(codes)[codes] == 1


def _weigh(products: Array, priors: Array) -> Array:
    """Weights that sum to 1, from the inner products of the experts' held-out scores and the targets (last).

    Each prior is first cut by how far the expert's loss is above the least, the more so the more labels
    there are. The weights then minimise |Σ w·scores - targets|² + PULL Σ (w - prior)² / prior, for w >= 0.
    """
    gram, matches, total = products[:-1, :-1], products[:-1, -1], products[-1, -1]
    losses = gram.diagonal() - 2 * matches + total + 0.05  # so that a few perfect scores are not proof
    priors = priors * ((losses.min() / losses) ** min(0.75 * np.sqrt(total), MAX_POWER) + 1e-4)
    priors /= priors.sum()
    root = np.linalg.cholesky(gram + np.diag(PULL / priors))
    weights = optimize.nnls(root.T, np.linalg.solve(root, matches + PULL))[0]
    weights[weights < NEGLIGIBLE * weights.sum()] = 0
    return weights / weights.sum() if weights.any() else priors
