import copy
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from ecb.boosting import algorithm, columns, neighbors, network
from ecb.boosting.ensemble import Ensemble
from ecb.boosting.selection import AllRows, Subsets
from ecb.boosting.timing import Stopwatch
from tests import transcription as paper
from tests.toy import blobs, cluster_loss


class Recorder:
    """Notes each learner's rows, and the α and λ that it is about to draw."""

    def __init__(self, selector):
        self.selector, self.shared, self.draws = selector, selector.shared, []

    def select(self, targets, rng, first):
        rows, own = self.selector.select(targets, rng, first)
        ahead = copy.deepcopy(rng)
        self.draws.append((rows, np.r_[self.shared, own], ahead.uniform(0.2, 0.5), ahead.uniform(1e-4, 1)))
        return rows, own


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(("search", "reading_b"), [("exact", False), ("approximate", False), ("exact", True)])
@pytest.mark.parametrize(("method", "kept_values"), [("ecb", 2**26), ("ecb", 600), ("cboost", 2**26)])
def test_every_round_matches_the_transcription(
    n_classes, method, kept_values, search, reading_b, monkeypatch
):
    """Both get the same random draws. They differ by float32 kernels and the solver's tolerance."""
    monkeypatch.setattr(algorithm, "KEPT_VALUES", kept_values)
    monkeypatch.setattr(columns, "BLOCK_VALUES", 256)  # so that these few rows span blocks, leaves and bands
    monkeypatch.setattr(network, "DESIGN_VALUES", 1000)
    monkeypatch.setattr(neighbors, "BAND_ROWS", 64)
    monkeypatch.setattr(neighbors, "BAND_LEAVES", 2)
    monkeypatch.setattr(neighbors, "leaf_rows", lambda _: 48)
    X, _, y = blobs(200, n_classes, spread=3)
    loss, V = cluster_loss(X, y, search=search)
    clusters = loss.clusters
    selector = Recorder(
        Subsets(loss, "cluster", 25, 100, 0.05, "margin", 2000) if method == "ecb" else AllRows(200, 25)
    )
    rng = np.random.default_rng(0)
    reading = algorithm.Reading(summed_loss=reading_b, weigh_residuals=not reading_b, propagate=reading_b)
    booster = algorithm.Booster(loss, selector, 1.0, 1.0, 0.5, (0.2, 0.5), 50, reading, rng, Stopwatch())
    rounds = [(learner, logits.copy()) for learner, logits in islice(booster.learners(), 11)]

    draws = iter(selector.draws)
    widths = clusters.widths * clusters.frame.scale
    expected = paper.boost(
        X,
        y,
        clusters.posteriors.astype(float),
        V,
        widths,
        lambda _: next(draws),
        rounds=10,
        reading_b=reading_b,
    )
    ensemble = Ensemble.fold(clusters.rows, clusters.widths, [learner for learner, _ in rounds])
    stages = ensemble.staged_logits(clusters.rows)
    for (_, logits), staged, Z in zip(rounds, stages, expected, strict=True):
        assert_allclose(softmax(logits, axis=1), softmax(Z, axis=1), atol=1e-3)
        assert_allclose(staged, logits, atol=1e-3)
    assert_allclose(ensemble.logits(clusters.rows), rounds[-1][1], atol=1e-3)
    assert np.ptp(softmax(expected[-1], axis=1)) > 0.4
