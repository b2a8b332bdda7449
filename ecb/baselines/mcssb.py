"""Multiclass semi-supervised boosting (Valizadegan, Jin and Jain, 2008), reconstructed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ecb.baselines.boosting import Member, SVMBooster, Trainer
from ecb.baselines.geometry import TINY, Points, gaussian, pairwise
from ecb.core.arrays import Array, row_sum, softmax
from ecb.core.rules import Rule, positive
from ecb.core.workspace import shared

TILE_ROWS = 96
MAX_RANGE = 2.0  # in median distances; a longer range of distances is set by a few outliers


@shared
def similarity(points: Points, sigma: float) -> Array:
    """S = exp(-d²/w²), w = sigma × the range of distances, zero on the diagonal.

    The closest pair is scaled to 1. That changes no step, and keeps S from vanishing in many dimensions.
    """
    squared = pairwise(points)
    least = squared.min(where=~np.eye(len(points), dtype=bool), initial=np.inf)
    spread = np.clip(np.sqrt(squared.max()) - np.sqrt(least), 1e-6, MAX_RANGE)
    values = gaussian(squared, sigma * spread / np.sqrt(2), np.float32, least)
    np.fill_diagonal(values, 0)
    return values


def pair_pull(similarities: Array, beliefs: Array, members: Array) -> Array:
    """Σ_j S_ij b_jk / Z_ij² over the `members` j, in tiles of the upper triangle of S."""
    beliefs = beliefs.astype(similarities.dtype)
    sources, columns = beliefs * members[:, None], np.ascontiguousarray(beliefs.T)
    pull = np.zeros_like(beliefs)
    for start in range(0, len(beliefs), TILE_ROWS):
        rows, stop = slice(start, start + TILE_ROWS), start + TILE_ROWS
        tile = beliefs[rows] @ columns[:, start:]
        tile *= tile
        np.divide(similarities[rows, start:], tile, out=tile)
        pull[rows] += tile @ sources[start:]
        if stop < len(beliefs):
            pull[stop:] += tile[:, TILE_ROWS:].T @ sources[rows]
    return pull


def objective_terms(
    scores: Array, similarities: Array, label_pull: Array, unlabeled: Array
) -> tuple[float, Array, Array]:
    """The objective J and the arrays A and B, zero on labelled rows, whose difference is half its gradient.

    With b = softmax(scores), Z = b bᵀ and `label_pull` = C S Y, J = Σ_UU S/Z + Σ_U label_pull/b.
    """
    beliefs = np.maximum(softmax(scores), TINY)
    pairs = beliefs * pair_pull(similarities, beliefs, unlabeled) * unlabeled[:, None]
    labels = label_pull / beliefs * unlabeled[:, None]
    gain = pairs + labels / 2
    return float(pairs.sum() + labels.sum()), beliefs * row_sum(gain), gain


@dataclass(kw_only=True, eq=False, repr=False)
class MCSSBClassifier(SVMBooster):
    """Boosts SVMs so that similar rows agree with each other and with the labels. Quadratic.

    Parameters
    ----------
    sigma : float, default=0.15
        The width of the similarity, as a share of the range of distances, or of twice their median if
        that is less.
    sample_rate : float, default=0.1
        The share of the unlabelled rows drawn in a round (s).
    label_weight : float, default=10000
        The weight of labelled–unlabelled pairs against unlabelled pairs (C).

    See `SVMBooster` for the other parameters and the attributes.
    """

    sigma: float = 0.15
    sample_rate: float = 0.1
    label_weight: float = 1e4

    _rules: ClassVar[dict[str, Rule]] = {
        **SVMBooster._rules,
        "sigma": positive(),
        "sample_rate": positive(1),
        "label_weight": positive(),
    }

    def _rounds(self, trainer: Trainer) -> Iterator[tuple[list[Member], float]]:
        codes, unlabeled = trainer.codes, trainer.codes < 0
        similarities = similarity(trainer.points, self.sigma)
        label_pull = self.label_weight * similarities[~unlabeled].T @ self._indicators(codes[~unlabeled])
        scores = np.zeros_like(label_pull)
        members: list[Member] = []
        while True:
            objective, loss, gain = objective_terms(scores, similarities, label_pull, unlabeled)
            yield members, objective
            descent = gain - loss
            weights = descent.max(axis=1).clip(0)
            if not weights.any():
                return
            targets = np.where(unlabeled, descent.argmax(axis=1), codes)
            counts = trainer.resample(weights, self.sample_rate * unlabeled.sum())
            machine, predicted = trainer.fit(targets, counts)
            chosen = np.arange(len(codes)), predicted
            step = np.log(gain[chosen].sum() / loss[chosen].sum()) / 4
            if not step > 0:
                return
            scores[chosen] += step
            members = [Member(machine, step * np.eye(len(self.classes_)))]
