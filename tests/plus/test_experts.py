from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel

from ecb.plus import diffusion, discriminant, forest, kernels, supervised
from ecb.plus.clusters import Components, cluster_learners
from ecb.plus.experts import INTERCEPT, Examples, View, deal_folds
from ecb.plus.manifold import manifold_learners
from ecb.plus.space import Space


def rng():
    return np.random.default_rng(0)


def test_leave_one_out_equals_plain_refits(pool, examples):
    view = View.centered(Components(), np.eye(5), pool, penalty=0.3, prior=1.0)
    features = examples.rows.components @ view.mapping - view.center
    design = np.column_stack([features, np.full(30, INTERCEPT**0.5)])
    expert, ridge = view.expert(examples, rng()), Ridge(alpha=0.3, fit_intercept=False)
    for row in range(30):
        ridge.fit(np.delete(design, row, axis=0), np.delete(examples.targets, row, axis=0))
        np.testing.assert_allclose(expert.held_out[row], ridge.predict(design[[row]])[0], atol=1e-5)
    expected = ridge.fit(design, examples.targets).predict(design)
    np.testing.assert_allclose(expert.fit.scores(examples.rows), expected, atol=1e-5)


def test_no_held_out_score_depends_on_its_own_label(space, pool, examples, monkeypatch):
    for module in (diffusion, discriminant, forest, kernels, supervised):  # folds that ignore the classes
        monkeypatch.setattr(module, "deal_folds", lambda codes, count, rng: np.arange(len(codes)) % count)
    learners = [
        forest.BoostingLearner(rounds=2, prior=1.0),
        *supervised.label_learners(examples, space.variances),
        *cluster_learners(pool, space.variances, 3, rng()),
        *manifold_learners(pool, space.variances, 3, rng()),
    ]
    changed = replace(examples, codes=np.r_[(examples.codes[0] + 1) % 3, examples.codes[1:]])
    for learner in learners:
        before, after = (learner.expert(each, rng()).held_out for each in (examples, changed))
        np.testing.assert_allclose(before[0], after[0], atol=1e-5, err_msg=type(learner).__name__)
        assert np.abs(before - after).max() > 1e-3


def test_folds_are_even_within_each_class():
    codes = np.repeat([0, 1, 2], [23, 1, 6])
    folds = deal_folds(codes, 5, rng())
    for label in range(3):
        assert np.ptp(np.bincount(folds[codes == label], minlength=5)) <= 1


@pytest.mark.parametrize("n_centers, tolerance", [(30, 1e-4), (25, 0.05)])
def test_kernel_ridge_equals_scikit_learns(pool, examples, monkeypatch, n_centers, tolerance):
    monkeypatch.setattr(kernels, "N_CENTERS", n_centers)
    learner = kernels.KernelLearner(partial(kernels.relevance_metric, 0), width=2.0, penalty=0.5, prior=1.0)
    variance = 1 - np.exp(-1 / 4)

    def kernel(rows):
        return rbf_kernel(rows.columns, examples.rows.columns, gamma=1 / 8) + INTERCEPT * variance

    plain = KernelRidge(alpha=0.5 * variance, kernel="precomputed").fit(
        kernel(examples.rows), examples.targets
    )
    scores = learner.fit(examples, rng()).scores(pool)
    np.testing.assert_allclose(scores, plain.predict(kernel(pool)), atol=tolerance)


def test_logistic_regression_gives_a_missing_class_nothing(pool, examples):
    two = examples.take(examples.codes != 1)
    probabilities = supervised.LogisticLearner(focus=0, prior=1.0).fit(two).scores(pool) + 1 / 3
    plain = LogisticRegression().fit(two.rows.columns * 5**0.5, two.codes)
    np.testing.assert_allclose(probabilities[:, ::2], plain.predict_proba(pool.columns * 5**0.5), atol=0.01)


def test_whitening_makes_the_differences_round():
    differences = rng().normal(size=(200, 3)) @ rng().normal(size=(3, 3))
    variances = np.array([3.0, 2.0, 1.0])
    axes = kernels.whitening_metric(differences, variances, shrinkage=0, floor=0).axes
    moments = (differences @ axes).T @ (differences @ axes)
    np.testing.assert_allclose(moments / moments[0, 0], np.eye(3), atol=1e-4)
    assert np.trace(axes.T @ np.diag(variances) @ axes) == pytest.approx(1)


def test_the_discriminant_starts_as_scikit_learns(table, pool, monkeypatch):
    monkeypatch.setattr(discriminant, "STEPS", 0)
    basis = discriminant.DiscriminantLearner.on(pool, 1.0).fit(Examples(pool, table[1], 3)).basis
    plain = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=discriminant.SHRINKAGE)
    expected = plain.fit(pool.components, table[1]).decision_function(pool.components)
    np.testing.assert_allclose(basis.logits(pool.components), expected, atol=1e-3)


def test_unlabeled_rows_improve_the_discriminant(monkeypatch):
    y = np.arange(1000) % 2
    X = rng().normal(size=(1000, 40)) + 0.6 * y[:, None]
    pool, errors = Space.fit(X, 0).embed(X), []
    for steps in (0, discriminant.STEPS):
        monkeypatch.setattr(discriminant, "STEPS", steps)
        fit = discriminant.DiscriminantLearner.on(pool, 1.0).fit(
            Examples(pool.take(np.arange(10)), y[:10], 2)
        )
        errors.append(np.mean(fit.scores(pool).argmax(axis=1) != y))
    assert errors[1] < 0.05 < errors[0]


def test_boosted_trees_find_an_interaction_among_noise():
    X = rng().normal(size=(2000, 12))
    y = ((X[:, 0] > 0) ^ (X[:, 1] > 0)).astype(int)
    pool = Space.fit(X, 0).embed(X)
    examples = Examples(pool.take(np.arange(1000)), y[:1000], 2)
    fit = forest.tree_learners(examples)[0].fit(examples, seed=0)
    assert np.mean(fit.scores(pool).argmax(axis=1)[1000:] != y[1000:]) < 0.03
