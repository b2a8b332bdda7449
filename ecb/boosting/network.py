"""Training the output weights of an RBF network by IRLS: Eq. 5 to 7."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ecb.boosting.columns import with_last_class
from ecb.core.arrays import Array, row_sum, softmax
from ecb.core.threads import map_tasks, row_blocks

# Relative, because the targets softmax(r) are so nearly uniform that any gradient is tiny.
TOLERANCE = 1e-4
STEP_TOLERANCE = 1e-2  # of the linear solve within one Newton step
NEARLY_UNIFORM = 0.05  # targets within this range make the loss quadratic, so one accurate step is enough
MAX_SOLVER_STEPS = 100
DESIGN_VALUES = 2**20  # a block of Φ is still in the cache for its second product
MIN_SPREAD = 1e-3  # a flatter basis output is mostly float32 rounding


@dataclass(frozen=True)
class NetworkLoss:
    """Eq. 5 as a function of the weights W, with the ridge term counted once.

    Each row of W sums to 0, as it does at the optimum and at every step from 0 towards it.
    """

    design: Array  # Φ, with its column of ones
    targets: Array
    row_weights: Array
    alpha: float

    def probabilities(self, weights: Array) -> Array:
        return softmax(self._forward(slice(None), weights))

    def gradient(self, weights: Array) -> tuple[Array, Array]:
        """Eq. 7 summed over the rows, and the network's probabilities."""
        probabilities = np.full(self.targets.shape, 1 / weights.shape[1], order="F")
        is_start = not weights.any()

        def errors(rows: slice) -> Array:
            if not is_start:
                probabilities[rows] = softmax(self._forward(rows, weights))
            return probabilities[rows] - self.targets[rows]

        return self._backward(errors) + self.alpha * weights, probabilities

    def hessian_times(self, probabilities: Array, direction: Array) -> Array:
        """The Hessian applied to a direction, without forming its hc×hc entries."""

        def changes(rows: slice) -> Array:
            change = probabilities[rows] * self._forward(rows, direction)
            return change - probabilities[rows] * row_sum(change)

        return self._backward(changes) + self.alpha * direction

    def _forward(self, rows: slice, weights: Array) -> Array:
        return with_last_class(self.design[rows] @ weights[:, :-1].astype(self.design.dtype), dtype=float)

    def _backward(self, errors: Callable[[slice], Array]) -> Array:
        """Φᵀ times the weighted errors, which are asked for block by block."""

        def block(rows: slice) -> Array:
            weighted = self.row_weights[rows] * errors(rows)[:, :-1]
            return weighted.astype(self.design.dtype).T @ self.design[rows]

        first, *others = row_blocks(len(self.design), design_rows(self.design.shape[1]))
        total = np.sum(map_tasks(block, [first, *others]), axis=0) if others else block(first)
        return with_last_class(total.T, dtype=float)


def design_rows(n_centers: int) -> int:
    return max(1, DESIGN_VALUES // n_centers)


def irls(loss: NetworkLoss, max_iter: int, start: Array | None = None, tolerance: float = TOLERANCE) -> Array:
    """At most `max_iter` Newton steps (Eq. 6), until the gradient has shrunk by `tolerance`."""
    weights = np.zeros((loss.design.shape[1], loss.targets.shape[1])) if start is None else start
    gradient, probabilities = loss.gradient(weights)
    size = np.vdot(gradient, gradient)
    goal = tolerance**2 * size
    step_tolerance = tolerance / 2 if np.ptp(loss.targets) < NEARLY_UNIFORM else STEP_TOLERANCE
    for _ in range(max_iter):
        if size <= goal:
            break
        step = _newton_step(loss, probabilities, gradient, step_tolerance)
        # Near-uniform targets change the loss by less than its rounding, so watch the gradient instead.
        for length in 0.5 ** np.arange(10):
            gradient, probabilities = loss.gradient(weights + length * step)
            if np.vdot(gradient, gradient) < size:
                break
        else:
            break
        weights, size = weights + length * step, np.vdot(gradient, gradient)
    return weights


def _newton_step(loss: NetworkLoss, probabilities: Array, gradient: Array, tolerance: float) -> Array:
    """-H⁻¹g by conjugate gradients. The ridge leaves few distinct eigenvalues, so few steps do."""

    def multiply(flat: Array) -> Array:
        return loss.hessian_times(probabilities, flat.reshape(gradient.shape)).ravel()

    hessian = LinearOperator((gradient.size, gradient.size), multiply, dtype=gradient.dtype)
    step, _ = cg(hessian, -gradient.ravel(), rtol=tolerance, maxiter=MAX_SOLVER_STEPS)
    return step.reshape(gradient.shape)


def design_matrix(*values: Array, dtype: type = np.float32) -> Array:
    """Blocks of basis outputs side by side, followed by a bias unit."""
    return np.hstack([*values, np.ones((len(values[0]), 1), dtype)], dtype=dtype)


def fit_network(loss: NetworkLoss, max_iter: int, standardize: bool) -> Array:
    """Weights on the raw basis outputs; the last row is the bias. Standardising overwrites the design."""
    if not standardize:
        return irls(loss, max_iter)
    hidden = loss.design[:, :-1]
    mean = hidden.mean(axis=0)
    hidden -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", hidden, hidden) / len(hidden)).clip(MIN_SPREAD)
    hidden /= spread
    weights = irls(loss, max_iter)
    weights[:-1] /= spread[:, None]
    weights[-1] -= mean @ weights[:-1]
    return weights
