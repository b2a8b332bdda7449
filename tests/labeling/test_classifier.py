import pytest

from ecb.errors import InputError
from ecb.labeling import classifier
from ecb.methods.method import load_method
from tests.tables.samples import plants, read, save


@pytest.fixture
def found(tmp_path):
    return read(save(tmp_path / "a.csv", plants(300, every=25)))[0]


def test_a_quadratic_method_gets_fewer_unlabelled_rows_and_every_label(found, monkeypatch):
    monkeypatch.setattr(classifier, "QUADRATIC_BYTES", 4e5)
    fitted = classifier.fit_table(found, load_method("laplacian_rls"), seed=0).model
    assert (fitted.codes >= 0).sum() == 12 < len(fitted.codes) < 300


def test_categories_count_towards_the_limit_on_features(found, monkeypatch):
    monkeypatch.setattr(classifier, "MAX_FEATURES", 5)
    with pytest.raises(InputError, match="make 6 features"):
        classifier.fit_table(found, load_method("logistic"), seed=0)


def test_a_row_without_values_does_not_change_the_fit(tmp_path, found):
    rows = [*plants(300, every=25), ["", "-", "-", "", "", ""]]
    fits = [
        classifier.fit_table(f, load_method("logistic"), 0)
        for f in (found, read(save(tmp_path / "b.csv", rows))[0])
    ]
    assert fits[0].model.X.tolist() == fits[1].model.X.tolist()


def test_an_estimator_that_refuses_gets_one_line(tmp_path):
    found = read(save(tmp_path / "a.csv", plants(4)))[0]
    with pytest.raises(InputError, match="label_spreading cannot fit this table .*n_neighbors"):
        classifier.fit_table(found, load_method("label_spreading"), seed=0)
