"""Weighing the experts by their held-out scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize

from ecb.core.arrays import Array
from ecb.plus.experts import Basis, Expert
from ecb.plus.space import Coordinates

PULL = 1.0  # strength of the pull towards the prior weights
EVIDENCE_RATE = 0.75  # how fast the held-out losses come to outweigh the priors, as labels are added
MAX_POWER = 5  # an expert that is worse alone may still help in the blend, so the cut has a limit
LOSS_FLOOR = 0.05  # added to every loss, so that a few perfect scores are not proof
PRIOR_FLOOR = 1e-4  # the share of its prior that even the worst expert keeps
NEGLIGIBLE = 0.02  # an expert with less weight is not worth its time in prediction
N_FOLDS = 10


@dataclass(frozen=True)
class Blend:
    """A weighted sum of experts, merged basis by basis."""

    terms: list[tuple[Basis, Array]]
    intercept: Array

    @classmethod
    def merge(cls, experts: list[Expert], weights: Array) -> Self:
        terms: dict[Basis, Array] = {}
        for expert, weight in zip(experts, weights, strict=True):
            if weight > 0:
                basis, coefficients, _ = expert.fit
                terms[basis] = terms.get(basis, 0) + weight * coefficients
        return cls(list(terms.items()), weights @ [expert.fit.intercept for expert in experts])

    def scores(self, rows: Coordinates) -> Array:
        return sum((basis.combine(rows, coefficients) for basis, coefficients in self.terms), self.intercept)


def stack(experts: list[Expert], targets: Array, folds: Array) -> tuple[Array, Array]:
    """The experts' weights, and each labelled row's scores under weights chosen without its fold."""
    held_out = np.array([expert.held_out for expert in experts])
    priors = np.array([expert.prior for expert in experts])
    codes = targets.argmax(axis=1)
    has_peer = np.bincount(codes)[codes] > 1  # a class's only label is missed by every expert
    products = []
    for fold in range(folds.max() + 1):
        rows = has_peer & (folds == fold)
        scores = np.vstack([held_out[:, rows].reshape(len(experts), -1), targets[rows].ravel()])
        products.append(scores @ scores.T)
    total, nested = np.array(products).sum(axis=0), np.empty(targets.shape)
    for fold, product in enumerate(products):
        weights = _weigh(total - product, priors)
        nested[folds == fold] = np.tensordot(weights, held_out[:, folds == fold], 1)
    return _weigh(total, priors), nested


def _weigh(products: Array, priors: Array) -> Array:
    """Weights that sum to 1, from the inner products of the experts' held-out scores and the targets (last).

    They minimise |Σ w·scores - targets|² + PULL Σ (w - prior)² / prior, for w >= 0.
    """
    gram, matches, target_energy = products[:-1, :-1], products[:-1, -1], products[-1, -1]
    losses = gram.diagonal() - 2 * matches + target_energy
    priors = _update_priors(priors, losses, target_energy)
    root = np.linalg.cholesky(gram + np.diag(PULL / priors))
    weights = optimize.nnls(root.T, np.linalg.solve(root, matches + PULL))[0]
    weights[weights < NEGLIGIBLE * weights.sum()] = 0
    return weights / weights.sum() if weights.any() else priors


def _update_priors(priors: Array, losses: Array, target_energy: float) -> Array:
    """Cut each prior by how far the expert's loss is above the least, the more so with more labels."""
    losses = losses + LOSS_FLOOR
    power = min(EVIDENCE_RATE * np.sqrt(target_energy), MAX_POWER)  # each label adds 1 - 1/c to the energy
    merits = (losses.min() / losses) ** power
    updated = priors * (merits + PRIOR_FLOOR)
    return updated / updated.sum()
