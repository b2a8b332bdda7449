import numpy as np
import pytest
from scipy import optimize

from ecb.core.arrays import one_hot
from ecb.plus import blend
from ecb.plus.clusters import Components
from ecb.plus.experts import Expert, Fit

CODES, FOLDS = np.arange(60) % 3, np.arange(60) // 12
TARGETS = one_hot(CODES, 3) - 1 / 3
PRIORS = np.array([1.0, 2.0, 0.5, 1.0])


def noisy_scores(seed):
    noise = np.random.default_rng(seed).normal(size=(4, 60, 3))
    return 0.6 * TARGETS + noise * np.array([0.3, 0.35, 0.4, 3.0])[:, None, None]


def stack(scores, rows=slice(None)):
    experts = [Expert(None, each[rows], prior) for each, prior in zip(scores, PRIORS, strict=True)]
    return blend.stack(experts, TARGETS[rows], FOLDS[rows])


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_minimise_the_stated_loss(seed):
    scores = noisy_scores(seed)
    priors = blend._update_priors(PRIORS, np.sum((scores - TARGETS) ** 2, axis=(1, 2)), np.sum(TARGETS**2))
    pull = np.sqrt(blend.PULL / priors)
    design = np.vstack([scores.reshape(4, -1).T, np.diag(pull)])
    best = optimize.lsq_linear(design, np.r_[TARGETS.ravel(), pull * priors], bounds=(0, np.inf)).x
    weights = stack(scores)[0]
    np.testing.assert_allclose(weights, best / best.sum(), atol=2e-3)  # negligible weights are dropped
    assert weights[3] == 0 < weights[:3].min()


def test_nested_scores_equal_plain_refits_without_the_fold():
    scores = noisy_scores(0)
    nested = stack(scores)[1]
    for fold in range(4):
        weights = stack(scores, np.flatnonzero(fold != FOLDS))[0]
        np.testing.assert_allclose(nested[fold == FOLDS], np.tensordot(weights, scores[:, fold == FOLDS], 1))


def test_merged_experts_score_as_their_weighted_sum(pool):
    rng, bases = np.random.default_rng(0), [Components(), Components()]
    fits = [Fit(bases[i % 2], rng.normal(size=(5, 3)), rng.normal(size=3)) for i in range(4)]
    weights = np.array([0.5, 0.2, 0.3, 0.0])
    merged = blend.Blend.merge([Expert(fit, None, 1.0) for fit in fits], weights)
    expected = np.tensordot(weights, [fit.scores(pool) for fit in fits], 1)
    np.testing.assert_allclose(merged.scores(pool), expected, atol=1e-5)
    assert len(merged.terms) == 2
