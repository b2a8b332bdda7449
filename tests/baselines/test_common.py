"""What every comparison method promises, and the files that configure them."""

from importlib.resources import files

import numpy as np
import pytest
import yaml
from hydra.utils import get_class
from scipy import sparse
from sklearn.model_selection import ParameterGrid
from sklearn.utils.estimator_checks import check_estimator

from ecb import baselines
from ecb.core.workspace import sharing
from ecb.errors import InputError

QUICK = {"n_estimators": 2, "n_runs": 1, "n_steps": 10, "max_iter": 10}
CONFIGS = [yaml.safe_load(path.read_text()) for path in (files("ecb.conf") / "algo").iterdir()]
CONFIGS = [config for config in CONFIGS if config.get("_target_", "").startswith("ecb.baselines.")]


@pytest.fixture(params=baselines.__all__)
def model(request):
    return getattr(baselines, request.param)(random_state=0)


def test_scikit_learn_checks(model):
    """No check is excepted."""
    quick = {name: value for name, value in QUICK.items() if name in model.get_params()}
    check_estimator(model.set_params(unlabeled=None, **quick), on_skip=None)


def test_learns_from_few_labels(model, blobs):
    X, y, truth = blobs
    if "n_components" in model.get_params():
        model.set_params(n_components=3)
    model.fit(X[:100], y[:100])
    assert np.mean(model.transduction_ == truth[:100]) > 0.85
    assert np.mean(model.predict(X[100:]) == truth[100:]) > 0.8


def test_predictions_on_training_rows_are_the_transduction(model, blobs):
    X, y, _ = blobs
    model.fit(X, y)
    np.testing.assert_array_equal(model.predict(X)[y < 0], model.transduction_[y < 0])


@pytest.mark.parametrize(
    "change",
    [sparse.csr_array, lambda X: X * 1e-200, lambda X: sparse.csr_array(X * 1e200)],
    ids=["sparse", "tiny", "huge"],
)
def test_format_and_scale_do_not_matter(model, blobs, change):
    X, y, _ = blobs
    expected = model.fit(X, y).predict(X + 0.05)
    assert np.mean(model.fit(change(X), y).predict(change(X + 0.05)) == expected) > 0.95


def test_sharing_carries_no_labels_between_fits(model, blobs):
    X, y, _ = blobs
    expected = model.fit(X, y).scores_
    with sharing():
        model.fit(X, np.roll(y, 7))
        np.testing.assert_array_equal(model.fit(X, y).scores_, expected)


NORMAL = np.random.default_rng(0).normal(size=(30, 3))
DEGENERATE = {
    "two rows": NORMAL[:2],
    "equal rows": np.ones((30, 3)),
    "zero rows": np.zeros((30, 3)),
    "repeated rows": np.tile(NORMAL[:2], (15, 1)),
    "offset": NORMAL + 1e6,
    "outlier": np.vstack([NORMAL, [[1e8, 0, 0]]]),
    "cluster without labels": np.vstack([NORMAL, NORMAL[:15] + 1e3]),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_rows_give_probabilities(model, case):
    X = DEGENERATE[case]
    model.fit(X, ["a", "b"] + [None] * (len(X) - 2))
    assert np.isfinite(model.scores_).all()
    np.testing.assert_allclose(model.predict_proba(np.vstack([X, X[:1] + 1e30])).sum(axis=1), 1)


def test_every_parameter_is_checked(model, blobs):
    X, y, _ = blobs
    for name in model.get_params().keys() - {"unlabeled", "random_state"}:
        with pytest.raises(InputError, match=f"{name} must be"):
            type(model)(**{name: -1}).fit(X, y)


def test_quadratic_methods_decline_large_input(model):
    linear = ("Poisson", "DataDependent", "GaussianSVM", "ClusterKernel")
    if type(model).__name__.startswith(linear):
        assert model.check_size(10**7, 1e9) is None
    else:
        with pytest.raises(MemoryError, match="quadratic"):
            model.check_size(10**5, 1e9)


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config["name"])
def test_grids_are_valid_and_start_at_the_defaults(config):
    estimator = get_class(config["_target_"])
    assert ParameterGrid(config["grid"])[0].items() <= estimator().get_params().items()
    for settings in ParameterGrid(config["grid"]), ParameterGrid(config.get("paper_grid", {})):
        for setting in settings:
            estimator(**setting).check_params()
