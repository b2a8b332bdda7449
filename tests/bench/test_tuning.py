from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from ecb import LabeledKFold
from ecb.bench import cell as cell_module
from ecb.bench.protocols import PROTOCOLS
from ecb.datasets import open_dataset
from ecb.methods.method import load_method
from ecb.methods.tuning import Problem, choose_by_cv, try_candidates
from tests.toy import blobs


def problem(**options):
    X, _, y = blobs(spread=4, **options)
    return Problem(X, y, X, None, 0)


def test_cv_chooses_as_scikit_learn_does():
    grid, posed = {"n_neighbors": [1, 30, 9]}, problem(per_class=20)
    X, y = posed.X[posed.codes >= 0], posed.codes[posed.codes >= 0]
    expected = GridSearchCV(KNeighborsClassifier(), grid, cv=LabeledKFold(3)).fit(X, y).best_params_
    method = load_method("sklearn.neighbors.KNeighborsClassifier", {"grid": grid})
    assert choose_by_cv(method, posed, 3) == expected != {"n_neighbors": 1}


def test_one_label_a_class_keeps_the_first_candidate():
    method = load_method("ecb")
    assert choose_by_cv(method, problem(per_class=1), 3) == method.candidates[0]


def test_rounds_share_a_fit_and_give_a_separate_fits_predictions():
    method = load_method("ecb", {"grid": {"n_estimators": [1, 5], "sigma": [0.1, 1]}})
    trials = list(try_candidates(method, problem(), method.candidates))
    assert len({id(trial.estimator) for trial in trials}) == 2
    for trial in trials:
        assert_array_equal(
            trial.predictions, next(try_candidates(method, problem(), [trial.settings])).predictions
        )


@pytest.mark.parametrize("algo", ["ecb", "ecb_plus", "svm", "self_training"])
@pytest.mark.parametrize("experiment", ["inductive", "transductive"])
def test_permuting_hidden_labels_changes_no_choice_or_prediction(plan, monkeypatch, algo, experiment):
    cell = plan(algo, experiment, tuning="cv")[0].cell
    data = open_dataset(cell.data)
    rows = PROTOCOLS[experiment](data, cell.split)
    monkeypatch.setitem(PROTOCOLS, experiment, lambda *_: rows)
    hidden, shuffled = np.setdiff1d(np.arange(len(data.y)), rows.labeled), data.y.copy()
    shuffled[hidden] = np.random.default_rng(0).permutation(data.y[hidden])
    predictions, scores, score = [], [], cell_module.errors_of
    monkeypatch.setattr(
        cell_module, "errors_of", lambda guesses, truth: predictions.append(guesses) or score(guesses, truth)
    )
    for y in (data.y, shuffled):
        monkeypatch.setattr(cell_module, "open_data", lambda *_, y=y: replace(data, y=y))
        scores += cell_module.run_cell(cell).scores
    assert scores[0].settings == scores[1].settings
    assert_array_equal(*predictions)
    assert scores[0].balanced_error != scores[1].balanced_error or np.ptp(predictions[0]) == 0
