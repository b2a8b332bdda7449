import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier

from ecb import ECBClassifier, LabeledKFold, labeled_scorer
from ecb.errors import InputError
from tests.toy import blobs


@given(st.lists(st.integers(-1, 5), max_size=40), st.integers(2, 10))
def test_folds_test_each_spare_label_once_and_train_on_every_class(rest, n_splits):
    y, splitter = np.array([0, 0, 1, *rest]), LabeledKFold(n_splits)
    folds = list(splitter.split(None, y))
    assert len(folds) == splitter.get_n_splits(None, y)
    tested = sorted(np.concatenate([test for _, test in folds]))
    assert tested == [row for row, label in enumerate(y) if label >= 0 and (y == label).sum() > 1]
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(len(y)))
        assert set(y[train]) == set(y)


def test_single_labels_cannot_be_cross_validated():
    with pytest.raises(InputError, match="two labels"):
        list(LabeledKFold().split(None, [0, 1, -1]))


def test_grid_search_with_text_labels_in_a_pipeline():
    X, _, y = blobs()
    labels = pd.Series(np.array(["a", "b", "c", None])[y])
    pipeline = make_pipeline(StandardScaler(), ECBClassifier(n_estimators=5, random_state=0))
    grid = {"ecbclassifier__width_factor": [0.001, 1]}
    search = GridSearchCV(pipeline, grid, cv=LabeledKFold(3), scoring=labeled_scorer).fit(
        pd.DataFrame(X), labels
    )
    assert (search.best_index_, search.best_score_) == (1, 1)


def test_the_scorer_ignores_unlabelled_rows_for_other_libraries_too():
    X, _, y = blobs()
    model = SelfTrainingClassifier(LogisticRegression())
    assert cross_val_score(model, X, y, cv=LabeledKFold(2), scoring=labeled_scorer).tolist() == [1, 1]
    assert labeled_scorer(model.fit(X, y), X, y) == 1 > model.score(X, y)
