"""The rows most worth labelling next."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ecb.core.arrays import Array
from ecb.core.labels import split_targets
from ecb.core.rules import check_values, count
from ecb.labeling.classifier import TableClassifier, fixed_seed
from ecb.labeling.model import Model
from ecb.labeling.sample import EncodedSample, encode_sample
from ecb.plus.choosing import choose_rows
from ecb.tables.frames import survey_frame


def suggest(X: Any, y: Any, n: int, random_state: Any = 0, **parameters: Any) -> Array:
    """The positions of the `n` unlabelled rows to label next, as `ecb-label` would choose them.

    Parameters
    ----------
    X : data frame or array of shape (n_rows, n_columns)
    y : array of shape (n_rows,), or None
        The labels so far, with None, NaN or -1 elsewhere. There may be none yet, or one class.
    n : int
        Fewer rows come back only if fewer distinct unlabelled rows exist.
    random_state : int, RandomState or None, default=0
    **parameters
        Those of `TableClassifier`, such as `embed`, `ignore` or `unlabeled`.

    Examples
    --------
    >>> suggest([[0.1], [0.2], [0.3], [7.1], [7.2], [7.3]], None, 2).size
    2
    """
    check_values({"n": n}, {"n": count(0)})
    classifier, seed = TableClassifier(**parameters), fixed_seed(random_state)
    targets = [None] * len(X) if y is None else classifier.without_marks(y)
    known, labels = split_targets(targets, classifier.unlabeled)
    codes = np.full(len(known), -1)
    codes[known] = np.unique(labels, return_inverse=True)[1]
    found = survey_frame(X, codes, classifier.reading_options(X, y), seed)
    if len(found.classes) < 2:
        return next_rows(encode_sample(found, classifier.embed, seed), None, n, seed) - 1
    classifier.fit_survey(found, seed)
    return next_rows(classifier.sample_, classifier.model_, n, seed) - 1


def next_rows(
    sample: EncodedSample, model: Model | None, n: int, seed: int, skipped: Collection[int] = ()
) -> Array:
    """The numbers of the rows to label next, none of them `skipped`. There is no model before two classes."""
    offered = (sample.codes >= 0) | ~np.isin(sample.numbers, list(skipped))
    X, codes, numbers = sample.X[offered], sample.codes[offered], sample.numbers[offered]
    if model is None:
        return numbers[choose_rows(X, codes, n, seed)]
    predictions, unfamiliar = model.classify(X)
    space = model.assessment.coverage.space
    return numbers[choose_rows(X, codes, n, seed, predictions.probabilities, unfamiliar, space)]
