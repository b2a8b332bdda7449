"""The loop, base learner and staged prediction that the four SVM boosters share."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from ecb.baselines.base import QUERY_ROWS, InductiveBaseline
from ecb.baselines.geometry import Points, gaussian, kernel, points_of
from ecb.baselines.machines import SVM_COST, SVM_WIDTH, Machine
from ecb.core.arrays import Array, Matrix, softmax
from ecb.core.rules import Rule, count, positive
from ecb.core.threads import map_rows

FALLBACK_STEP = 1e-9  # decides only until a round is accepted


@dataclass(frozen=True)
class Member:
    """A machine, and in row k what it adds to the class scores when it predicts k."""

    machine: Machine
    votes: Array


@dataclass(frozen=True)
class Trainer:
    """What every round of one fit needs."""

    points: Points
    kernel: Array
    codes: Array
    cost: float
    rng: np.random.Generator

    def fit(self, targets: Array, weights: Array) -> tuple[Machine, Array]:
        """A machine for the rows of positive weight, and its predictions for all rows."""
        rows = np.flatnonzero(weights)
        gram = self.kernel[rows].take(rows, axis=1)
        machine = Machine.fit(gram, rows, targets[rows], weights[rows], self.cost)
        return machine, machine.predict(self.kernel)

    def resample(self, weights: Array, size: float) -> Array:
        """Row counts: each labelled row once, plus `size` draws in proportion to `weights`."""
        return (self.codes >= 0) + self.rng.multinomial(int(np.ceil(size)), weights / weights.sum())


@dataclass(kw_only=True, eq=False, repr=False)
class SVMBooster(InductiveBaseline):
    """Boosts Gaussian SVMs over one kernel matrix. Quadratic.

    Parameters
    ----------
    n_estimators : int, default=20
        The most rounds (T).
    svm_cost : float, default=10
    svm_width : float, default=1
        In median distances. Both defaults are those of `GaussianSVMClassifier`.

    Attributes
    ----------
    stages_ : list of lists
        The members that each round added. If the first adds none, it holds an SVM of the labelled rows.
    objective_ : ndarray
        The method's objective at the start and after each round.
    """

    n_estimators: int = 20
    svm_cost: float = SVM_COST
    svm_width: float = SVM_WIDTH

    _rules: ClassVar[dict[str, Rule]] = {
        "n_estimators": count(),
        "svm_cost": positive(),
        "svm_width": positive(),
    }
    _square_arrays: ClassVar[float] = 2.5

    @abstractmethod
    def _rounds(self, trainer: Trainer) -> Iterator[tuple[list[Member], float]]:
        """No members and the starting objective, then each round's members and objective."""

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        gram = kernel(self.points_, self.svm_width, np.float32)
        trainer = Trainer(self.points_, gram, codes, self.svm_cost, rng)
        rounds = list(islice(self._rounds(trainer), self.n_estimators + 1))
        self.objective_ = np.array([objective for _, objective in rounds])
        self.stages_ = [members for members, _ in rounds[1:]] or [[]]
        if not self.stages_[0]:
            machine, _ = trainer.fit(codes, codes >= 0)
            self.stages_[0] = [Member(machine, FALLBACK_STEP * np.eye(len(self.classes_)))]
        return deque(self._staged_scores(gram), maxlen=1)[0]

    def _staged_scores(self, block: Array) -> Iterator[Array]:
        scores = np.zeros((block.shape[1], len(self.classes_)))
        for members in self.stages_:
            for member in members:
                scores += member.votes.take(member.machine.predict(block), axis=0)
            yield scores

    def _block(self, X: Matrix) -> Array:
        return gaussian(self.points_.distances_to(X), self.svm_width, np.float32)

    def _scores(self, X: Matrix) -> Array:
        return deque(self._staged_scores(self._block(X)), maxlen=1)[0]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The predictions after each round: those of fits with `n_estimators` = 1, 2, …"""
        X = self._validate(X)

        def stages(block: Array) -> Array:
            return np.column_stack([softmax(scores).argmax(axis=1) for scores in self._staged_scores(block)])

        if X.shape[0] == len(self.points_) and points_of(X) is self.points_:  # their kernel is shared
            codes = stages(kernel(self.points_, self.svm_width, np.float32))
        else:
            codes = map_rows(lambda rows: stages(self._block(X[rows])), X.shape[0], QUERY_ROWS)
        yield from self.classes_[codes.T]
