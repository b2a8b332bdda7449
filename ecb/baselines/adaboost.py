"""AdaBoost and its pseudo-labelling extension, both with the multiclass step of SAMME."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import softmax

from ecb.baselines.boosting import Member, SVMBooster, Trainer
from ecb.baselines.geometry import TINY, nearest_labels
from ecb.core.arrays import Array
from ecb.core.rules import Rule, positive


class SammeBooster(SVMBooster):
    """The objective is the mean exponential loss of the rows that take part, under their current targets."""

    @abstractmethod
    def _first_weights(self, labeled: Array) -> Array:
        """A distribution over the rows. Those with no weight never take part."""

    @abstractmethod
    def _fit_weights(self, trainer: Trainer, weights: Array) -> Array:
        """The weights that the base learner gets, given the boosting distribution."""

    def _rounds(self, trainer: Trainer) -> Iterator[tuple[list[Member], float]]:
        codes, n_classes, rows = trainer.codes, len(self.classes_), np.arange(len(trainer.codes))
        targets, weights = nearest_labels(trainer.points, codes), self._first_weights(codes >= 0)
        active, scores = weights > 0, np.zeros((len(codes), n_classes))
        yield [], 1.0
        while True:
            machine, predicted = trainer.fit(targets, self._fit_weights(trainer, weights))
            error = weights @ (predicted != targets)
            if error >= 1 - 1 / n_classes - TINY:
                return
            step = np.log((n_classes - 1) * (1 - error) / max(error, TINY))
            scores[rows, predicted] += step
            targets = np.where(codes < 0, scores.argmax(axis=1), codes)
            exponents = np.where(active, scores.mean(axis=1) - scores[rows, targets], -np.inf)
            weights = softmax(exponents)
            yield [Member(machine, step * np.eye(n_classes))], float(np.exp(exponents[active]).mean())
            if error == 0:
                return


class AdaBoostSVMClassifier(SammeBooster):
    """AdaBoost by reweighting the labelled rows. Other rows affect only the unit of `svm_width`.

    See `SVMBooster` for the parameters and attributes.
    """

    def _first_weights(self, labeled: Array) -> Array:
        return labeled / labeled.sum()

    def _fit_weights(self, trainer: Trainer, weights: Array) -> Array:
        return weights * (trainer.codes >= 0).sum()


@dataclass(kw_only=True, eq=False, repr=False)
class AssembleClassifier(SammeBooster):
    """ASSEMBLE (Bennett, Demiriz and Maclin, 2002): AdaBoost on the ensemble's own labels. Quadratic.

    Parameters
    ----------
    labeled_share : float, default=0.9
        The labelled rows' share of the weight in the first round (β).

    See `SVMBooster` for the other parameters and the attributes.
    """

    labeled_share: float = 0.9

    _rules: ClassVar[dict[str, Rule]] = {**SVMBooster._rules, "labeled_share": positive(1)}

    def _first_weights(self, labeled: Array) -> Array:
        rest = (1 - self.labeled_share) / max((~labeled).sum(), 1)
        weights = np.where(labeled, self.labeled_share / labeled.sum(), rest)
        return weights / weights.sum()

    def _fit_weights(self, trainer: Trainer, weights: Array) -> Array:
        return trainer.resample(weights, int((trainer.codes >= 0).sum()))
