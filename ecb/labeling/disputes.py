"""Given labels that the model firmly disputes when it is not told them."""

from dataclasses import dataclass

import numpy as np

from ecb.labeling.model import Model

FIRM = 0.9  # the probability of one other class; where classes overlap, right labels often reach less
# A few wrong labels among few cap every probability, so less will do if the model seldom errs otherwise.
FAIRLY_FIRM = 0.75
SELDOM = 0.05
FEWEST_PEERS = 2  # with fewer other labels of its class, a right label is disputed too
LEAST_RECALL = 0.5  # a model that mostly misses a class is no judge of its labels


@dataclass(frozen=True)
class Dispute:
    """`position` is among the fitted rows, and `probability` is that of the `rival` class."""

    position: int
    given: int
    rival: int
    probability: float


def find_disputes(model: Model) -> list[Dispute]:
    """The firmest first."""
    probabilities, given = model.held_out.probabilities, model.codes[model.tested]
    own, best = probabilities[np.arange(len(given)), given], probabilities.max(axis=1)
    has_peers = np.bincount(model.codes[model.codes >= 0])[given] > FEWEST_PEERS
    is_learnt = model.estimate.recall[given] >= LEAST_RECALL
    # With balanced classes the model may decide on the given class, however improbable it is.
    missed = has_peers & (model.held_out.decisions != given) & (own < best)
    is_reliable = np.mean(missed & (best < FAIRLY_FIRM)) <= SELDOM
    disputed = missed & is_learnt & (best >= (FAIRLY_FIRM if is_reliable else FIRM))
    return [
        Dispute(int(model.tested[i]), int(given[i]), int(probabilities[i].argmax()), float(best[i]))
        for i in sorted(np.flatnonzero(disputed), key=own.__getitem__)
    ]
