import pickle
from pathlib import Path

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from ecb import LabeledKFold, TableClassifier, labeled_scorer
from ecb.errors import InputError
from ecb.labeling import sample
from ecb.tables import survey
from tests.labeling.command import ROWS, TRUTH, label, topic
from tests.tables.samples import plants, save


def frame(rows=ROWS, **options):
    table = pd.read_csv(save(Path("frame.csv"), rows), **options)
    return table, table.pop("species")


@pytest.mark.parametrize(("algo", "balance"), [("ecb_plus", False), ("logistic", True)])
def test_it_is_the_model_of_the_command(algo, balance, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 70)
    rows = plants(150, labels=["10", "2", "33"])
    for i, row in enumerate(rows[1:]):
        row.insert(1, f"a tree by the {['road', 'lake'][i % 2]}, number {i}" if i % 7 else "")
    rows[0].insert(1, "about")
    printed = label("--algo", algo, "--seed", "3", "--probabilities", *["--balance"] * balance, content=rows)
    (X, y), output = frame(rows), pd.read_csv("out.csv")
    model = TableClassifier(algo, balance=balance, random_state=3).fit(X, y)
    assert model.transduction_.tolist() == output["predicted"].tolist()
    written = output[y.isna()].filter(like="probability").to_numpy()
    assert model.predict_proba(X[y.isna()]) == pytest.approx(written, abs=1e-4)
    low, high = model.error_interval_
    assert (
        topic(printed, "Error") == f"about {model.error_estimate_:.1%} (90% interval {low:.1%} to {high:.1%})"
    )


def test_it_clones_pickles_and_finds_columns_by_name():
    X, y = frame(parse_dates=["seen"], dtype={"colour": "category"})
    model = TableClassifier(ignore=["width"]).fit(X, y)
    with pytest.raises(NotFittedError):
        clone(model).predict(X)
    restored, shuffled = pickle.loads(pickle.dumps(model)), X.iloc[::-1, ::-1].drop(columns="width")
    assert restored.predict_proba(shuffled)[::-1] == pytest.approx(model.predict_proba(X), abs=1e-5)
    assert restored.predict(X).tolist() == TRUTH and model.feature_names_in_.tolist() == list(X)
    assert model.score(X, y.replace("oak", "ash")) == pytest.approx(2 / 3)


def test_cross_validation_and_grid_search():
    X, y = frame()
    scores = cross_val_score(TableClassifier(), X, y, cv=LabeledKFold(2), scoring=labeled_scorer)
    assert scores.tolist() == [1, 1]
    search = GridSearchCV(TableClassifier(), {"algo": ["majority", "1nn"]}, cv=LabeledKFold(2)).fit(X, y)
    assert search.best_params_ == {"algo": "1nn"}


def test_the_scorer_skips_rows_that_are_marked_with_a_question_mark():
    X, y = frame()
    marked = y.fillna("?")
    assert labeled_scorer(TableClassifier("1nn").fit(X, marked), X, marked) == 1


@pytest.mark.parametrize("labels", [[7, 3, 5], [0.0, 1.0, 2.0], ["a", "b", "c"]])
def test_labels_keep_their_type_and_arrays_serve_as_tables(labels):
    X, y = frame()
    truth = labels * 20
    given = [value if known else None for value, known in zip(truth, y.notna(), strict=True)]
    predicted = TableClassifier("1nn").fit(X[["length", "width"]].to_numpy(), given).transduction_.tolist()
    assert predicted == truth and type(predicted[0]) is type(labels[0])


def test_the_target_is_no_feature_though_it_is_left_in_the_frame():
    X, _ = frame()
    X["species"] = TRUTH
    assert "species" in TableClassifier("1nn").fit(X, X["species"]).schema_.ignored


def test_new_rows_that_cannot_be_read_are_reported():
    X, y = frame()
    model = TableClassifier("1nn").fit(X, y)
    with pytest.warns(UserWarning, match="'purple' in column 'colour'"):
        model.predict(X.replace("red", "purple"))
    with pytest.raises(InputError, match="no column 'length'"):
        model.predict(X.drop(columns="length"))
    with pytest.raises(InputError, match="X has 4 features.*expecting 5"):
        model.predict(X.to_numpy()[:, 1:])
    assert model.predict(X.to_numpy()).tolist() == model.predict(X.to_dict("records")).tolist() == TRUTH
    assert model.unfamiliar(X[:2].assign(length=[3, 500])).tolist() == [False, True]


def test_a_quadratic_method_gets_fewer_unlabelled_rows_and_every_label(monkeypatch):
    monkeypatch.setattr(sample, "QUADRATIC_BYTES", 4e5)
    codes = TableClassifier("laplacian_rls").fit(*frame(plants(300, every=25))).model_.codes
    assert (codes >= 0).sum() == 12 < len(codes) < 300


def test_categories_count_towards_the_limit_on_features(monkeypatch):
    monkeypatch.setattr(sample, "MAX_FEATURES", 5)
    with pytest.raises(InputError, match="make 6 features.*ignore="):
        TableClassifier().fit(*frame())


def test_a_row_without_values_does_not_change_the_fit():
    tables = ROWS, [*ROWS, ["", "-", "-", "", "", ""]]
    first, second = (TableClassifier("1nn").fit(*frame(rows)).model_.X for rows in tables)
    assert first.tolist() == second.tolist()


def test_an_estimator_that_refuses_gets_one_line():
    with pytest.raises(InputError, match="label_spreading cannot fit this table .*n_neighbors"):
        TableClassifier("label_spreading").fit(*frame(plants(4)))
