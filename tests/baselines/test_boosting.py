import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.ensemble import AdaBoostClassifier
from sklearn.svm import SVC

from ecb.baselines import AdaBoostSVMClassifier, AssembleClassifier, MCSSBClassifier, RegBoostClassifier
from ecb.baselines.geometry import points_of
from ecb.baselines.mcssb import objective_terms, similarity
from ecb.core.workspace import sharing


@pytest.mark.parametrize(
    "booster", [MCSSBClassifier, RegBoostClassifier, AdaBoostSVMClassifier, AssembleClassifier]
)
def test_stages_equal_shorter_fits(booster, blobs):
    X, y, _ = blobs
    y[-8:] = np.arange(8) % 2  # wrong labels keep the boosters going
    with sharing():
        for queries in X, X + 0.3:
            stages = list(booster(n_estimators=5, random_state=1).fit(X, y).staged_predict(queries))
            assert len(stages) > 1
            for rounds, stage in enumerate(stages, 1):
                shorter = booster(n_estimators=rounds, random_state=1).fit(X, y)
                np.testing.assert_array_equal(stage, shorter.predict(queries))


def test_outliers_do_not_set_the_width_of_mcssb(blobs):
    X = blobs[0]
    near, far = (similarity(points_of(np.vstack([X, X[:1] + shift])), 0.15)[:-1, :-1] for shift in (1e2, 1e4))
    np.testing.assert_allclose(near, far, atol=1e-5)
    assert np.median(far) < 0.01


def test_with_no_round_the_labeled_svm_decides(blobs):
    X, _, truth = blobs
    model = MCSSBClassifier().fit(X, truth)
    (stage,) = model.staged_predict(X)
    assert len(model.objective_) == 1
    np.testing.assert_array_equal(
        stage, SVC(C=10, gamma=0.5 / model.points_.frame.scale**2).fit(X, truth).predict(X)
    )


@pytest.mark.parametrize("booster", [MCSSBClassifier, RegBoostClassifier])
def test_objective_falls(booster, blobs):
    X, y, _ = blobs
    objective = booster(random_state=0).fit(X, y).objective_
    assert (np.diff(objective) <= 0).all()
    assert objective[-1] < 0.9 * objective[0]


@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from([12, 96, 200]))
def test_mcssb_objective_and_gradient(seed, n_classes, size):
    rng = np.random.default_rng(seed)
    S = rng.random((size, size))
    S = np.triu(S, 1) + np.triu(S, 1).T
    U = np.arange(size) % 4 > 0
    pull = 3 * S[:, ~U] @ np.eye(n_classes)[rng.integers(n_classes, size=(~U).sum())]
    H, direction = rng.normal(size=(2, size, n_classes))

    def J(H):
        b = softmax(H[U], axis=1)
        return np.sum(S[np.ix_(U, U)] / (b @ b.T)) + np.sum(pull[U] / b)

    objective, A, B = objective_terms(H, S, pull, U)
    assert objective == pytest.approx(J(H))
    slope = (J(H + 1e-5 * direction) - J(H - 1e-5 * direction)) / 2e-5
    assert np.sum(2 * (A - B) * direction) == pytest.approx(slope, rel=1e-5)


def test_regboost_records_the_cost_of_its_definition(blobs):
    X, y, _ = blobs
    model = RegBoostClassifier(random_state=0).fit(X, y)
    d = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    neighbors = d.argsort(axis=1)[:, :5]
    omega = np.exp(-(d**2) / (2 * np.median(np.sort(d)[:, 4]) ** 2))
    p = omega.sum(axis=1)
    beta = np.sin(np.pi / 2 * ((p - p.min()) / np.ptp(p)) ** 2)
    costs = []
    for code, F in enumerate(model.scores_.T):
        signs = np.where(y < 0, np.sign(F), np.where(y == code, 1, -1))
        pairs = np.take_along_axis(omega, neighbors, 1) * np.exp(-signs[neighbors] * F[:, None])
        costs.append(np.exp(-signs * F)[y >= 0].mean() + (beta * pairs.mean(axis=1))[y < 0].mean())
    assert model.objective_[-1] == pytest.approx(costs[1] if len(costs) == 2 else sum(costs), rel=1e-4)


def test_adaboost_equals_scikit_learns(blobs):
    X, _, truth = blobs
    truth[:15] = 0
    model = AdaBoostSVMClassifier(n_estimators=3).fit(X, truth)
    svm = SVC(C=10 * len(X), gamma=0.5 / model.points_.frame.scale**2)  # its weights sum to 1, ours to l
    expected = AdaBoostClassifier(svm, n_estimators=3).fit(X, truth)
    steps = [member.votes[0, 0] for (member,) in model.stages_]
    np.testing.assert_allclose(steps, expected.estimator_weights_, rtol=1e-5)
