import pytest

from ecb.errors import InputError
from ecb.tables.options import Options
from ecb.tables.survey import survey
from tests.tables.samples import save


@pytest.fixture
def surveyed(tmp_path):
    def run(labels, unlabeled=(), **keywords):
        path = save(tmp_path / "a.csv", [["x", "y"], *([i / 7, x] for i, x in enumerate(labels))])
        return survey(path, Options("y", unlabeled=unlabeled), **keywords)

    return run


def labels_of(found):
    return found.target.labels(found.sample).to_pylist()


@pytest.mark.parametrize("pair", [("1", "1.0"), ("-2.00", "-2"), ("3,0", "3"), ("TRUE", "True")])
def test_two_spellings_of_one_class(surveyed, pair):
    found = surveyed([*pair, "z", ""])
    assert found.classes == [pair[0], "z"] and labels_of(found) == [pair[0], pair[0], "z", None]


@pytest.mark.parametrize("pair", [("007", "7"), ("hid", "hId"), ("1.1", "1.10"), ("1", "1.000"), ("2", "²")])
def test_two_classes(surveyed, pair):
    assert labels_of(surveyed([*pair, ""])) == [*pair, None]


def test_numbered_classes_are_in_the_order_of_their_values(surveyed):
    assert surveyed(["10", "2", "", "-3"]).classes == ["-3", "2", "10"]


@pytest.mark.parametrize(("cell", "mark"), [("-1.0", "-1"), ("-1", "-1.0"), ("FALSE", "false"), (" x", "x ")])
def test_a_mark_matches_each_spelling(surveyed, cell, mark):
    found = surveyed(["a", cell, "b"], unlabeled=(mark,))
    assert found.codes.tolist() == [0, -1, 1] and found.schema.notes == []


def test_a_mark_that_matches_nothing(surveyed):
    notes = surveyed(["a", "?", "b"], unlabeled=("?", "x")).schema.notes
    assert [note.cause for note in notes] == ["no cell of column 'y' is 'x'"]
    with pytest.raises(InputError, match="no cell of column 'y' is 'x', and none is blank"):
        surveyed(["a", "?", "b"], unlabeled=("x",))


@pytest.mark.parametrize("word", ["?", "nan", "Unlabeled", "#N/A"])
def test_words_that_are_no_class_unless_the_user_says_so(surveyed, word):
    assert surveyed(["a", word, "b", ""]).codes.tolist() == [0, -1, 1, -1]
    assert word in surveyed(["a", word, "b", ""], unlabeled=("",)).classes


@pytest.mark.parametrize("word", ["NA", "unknown", "-1.0", "TBD", "-"])
def test_words_that_stand_in_for_blanks(surveyed, word):
    found = surveyed(["a", word, "b", word])
    assert found.codes.tolist() == [0, -1, 1, -1] and "taken to mean no label" in found.schema.notes[0].cause
    for kept in (surveyed(["a", word, "b", word, ""]), surveyed(["a", word, "b", word], fully_labeled=True)):
        assert word in kept.classes and kept.schema.notes[0].remedy.values == (word,)


def test_minus_one_and_one_are_two_classes(surveyed):
    assert surveyed([-1, -1, 1]).classes == ["-1", "1"]


@pytest.mark.parametrize(("labels", "classes"), [(["", "", ""], []), (["", "a", "?"], ["a"])])
def test_too_few_classes_may_be_allowed(surveyed, labels, classes):
    found = surveyed(labels, min_classes=0)
    assert found.classes == classes and (found.codes >= 0).sum() == len(classes) and len(found.sample) == 3


def test_answers_fill_blanks_and_are_always_sampled(surveyed, monkeypatch):
    monkeypatch.setattr("ecb.tables.survey.SAMPLE_ROWS", 1)
    found = surveyed(["1", *[""] * 99], answers={1: "x", 50: " b ", 70: "1.0", 90: "?"})
    known = found.codes >= 0
    assert found.classes == ["1", "b"] and found.sample.numbers[known].tolist() == [1, 50, 70]
    assert found.codes[known].tolist() == [0, 1, 0]
    assert found.target.labels(found.sample, answers=False).drop_null().to_pylist() == ["1"]
