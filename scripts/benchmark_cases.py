"""The data and the methods of `make bench`. A method takes rows and partial labels, and labels every row."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.datasets import make_blobs, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from ecb import ECBClassifier, ECBPlusClassifier
from ecb.boosting.boosters import MIN_POOL
from ecb.boosting.pool import draw_pool
from ecb.datasets import load
from ecb.datasets.preprocessing import prepare

SEED = 0
ALL_ROWS, SAMPLE, OWN_SAMPLE, LABELS = "all rows", "the sample", "its own sample", "the labels"


class Method(NamedTuple):
    name: str
    fitted_on: str
    label: Callable[[Any, np.ndarray], np.ndarray]
    threads: int | None = None

    def run(self, X: Any, y: np.ndarray) -> np.ndarray:
        with threadpool_limits(self.threads):
            return self.label(X, y)


def transduction(model: Any, X: Any, y: np.ndarray) -> np.ndarray:
    return model.fit(X, y).transduction_


def prediction(model: Any, X: Any, y: np.ndarray) -> np.ndarray:
    return model.fit(X, y).predict(X)


def from_sample(model: Any, X: Any, y: np.ndarray, size: int = MIN_POOL) -> np.ndarray:
    """Fit on the labels and `size` other rows. By default they are the very rows that ECB draws."""
    rows, labels = draw_pool(np.arange(len(y)), y, size, np.random.default_rng(SEED))
    return model.fit(X[rows], labels).predict(X)


def poisson(X: Any, y: np.ndarray) -> np.ndarray:
    import graphlearning  # of the `peers` extra

    labeled = np.flatnonzero(y >= 0)
    return graphlearning.ssl.poisson(graphlearning.weightmatrix.knn(X, 10)).fit_predict(labeled, y[labeled])


def ecb(**settings: Any) -> Callable[[Any, np.ndarray], np.ndarray]:
    return partial(transduction, ECBClassifier(random_state=SEED, **settings))


_self_training = SelfTrainingClassifier(LogisticRegression(max_iter=1000))
_spreading = LabelSpreading(kernel="knn", n_jobs=-1)
_forest = RandomForestClassifier(random_state=SEED, n_jobs=-1)
_plus = ECBPlusClassifier(random_state=SEED)

ECB = Method("ECB", ALL_ROWS, ecb(pool_size=None))
ECB_ALONE = Method("ECB, one thread", ALL_ROWS, ECB.label, 1)
SELF_TRAINING = Method("self-training", ALL_ROWS, partial(prediction, _self_training))
# On few columns its many small products are quicker on one thread, and a peer is timed at its best.
SELF_TRAINING_ALONE = Method("self-training, one thread", ALL_ROWS, SELF_TRAINING.label, 1)
SPREADING = Method("label spreading", ALL_ROWS, partial(transduction, _spreading))
POISSON = Method("Poisson learning", ALL_ROWS, poisson)
SAMPLED_ECB = Method("ECB", SAMPLE, ecb())
SAMPLED_SPREADING = Method("label spreading", SAMPLE, partial(from_sample, _spreading))
PLUS = Method("ECB+", OWN_SAMPLE, partial(transduction, _plus))
QUICK = (
    SAMPLED_ECB,
    Method("ECB+", SAMPLE, partial(from_sample, _plus)),
    Method("self-training", SAMPLE, partial(from_sample, _self_training), 1),
    PLUS,
    Method("SVM", LABELS, partial(from_sample, SVC(), size=0)),
    Method("forest", LABELS, partial(from_sample, _forest, size=0)),
)


def mixture(n_rows: int, n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    X, truth = make_classification(n_rows, n_columns, n_informative=10, n_redundant=4, random_state=SEED)
    return X.astype(np.float32), truth


def documents(n_rows: int, n_words: int, length: int = 40) -> tuple[Any, np.ndarray]:
    """Words from a Zipf-like vocabulary. A fifth of them are odd or even as the row's class is."""
    rng = np.random.default_rng(SEED)
    truth = rng.integers(2, size=n_rows)
    words = (n_words ** rng.random((n_rows, length))).astype(np.int32) - 1
    leaning = rng.random(words.shape) < 0.2
    words[leaning] = (words // 2 * 2 + truth[:, None])[leaning]
    starts = np.arange(n_rows + 1, dtype=np.int32) * length
    X = sparse.csr_array((np.full(words.size, length**-0.5), words.ravel(), starts), (n_rows, n_words))
    X.sum_duplicates()
    return X, truth


def real(name: str, scaling: str, **options: Any) -> tuple[Any, np.ndarray]:
    X, truth = load(name, **options)
    rows = np.arange(len(truth))
    return prepare(X, rows, rows[:0], scaling)[0], np.asarray(truth)


class Case(NamedTuple):
    title: str
    data: Callable[[], tuple[Any, np.ndarray]]  # the rows, and their classes or -1 where nobody knows
    methods: tuple[Method, ...]
    n_labels: int = 100


def generated(n_rows: int, n_columns: int, *methods: Method, n_labels: int = 100) -> Case:
    title = f"Generated, {n_rows:,} × {n_columns}, {n_labels:,} labels"
    return Case(title, partial(mixture, n_rows, n_columns), methods, n_labels)


CASES = {
    "100k": generated(100_000, 21, ECB, SELF_TRAINING_ALONE, SPREADING, POISSON, SAMPLED_SPREADING, *QUICK),
    "1m": generated(1_000_000, 21, ECB, ECB_ALONE, SELF_TRAINING, SELF_TRAINING_ALONE, *QUICK),
    "covtype": Case(
        "Covtype, 581,012 × 54, 100 labels",
        partial(real, "covtype", "numeric"),
        (ECB, SELF_TRAINING_ALONE, *QUICK),
    ),
    "fashion_mnist": Case(
        "Fashion-MNIST, 70,000 × 784, 100 labels",
        partial(real, "fashion_mnist", "none"),
        (ECB, SELF_TRAINING, POISSON, SAMPLED_SPREADING, *QUICK),
    ),
    "secstr": Case(
        "SecStr, 1,273,151 × 315, 100 labels",
        partial(real, "secstr", "none", extra=True),
        (ECB, SELF_TRAINING, *QUICK),
    ),
    "sparse": Case(
        "Generated words, 100,000 × 20,000, 100 labels",
        partial(documents, 100_000, 20_000),
        (ECB, SELF_TRAINING_ALONE, *QUICK),
    ),
    "1000-labels": generated(100_000, 21, ECB, SAMPLED_ECB, PLUS, n_labels=1000),
    "10000-labels": generated(100_000, 21, ECB, SAMPLED_ECB, PLUS, n_labels=10_000),
    "200-classes": Case(
        "Generated, 20,000 × 20, 200 classes, 1,000 labels",
        partial(make_blobs, 20_000, 20, centers=200, cluster_std=4, random_state=SEED),
        (SAMPLED_ECB, PLUS),
        1000,
    ),
}
# These take minutes each, so they run only when named.
LARGE_CASES = {
    "5m": generated(5_000_000, 21, ECB, SELF_TRAINING_ALONE),
    "1.05m": generated(1_050_000, 27, ECB),
    "10.5m": generated(10_500_000, 27, ECB),
}


def hide_labels(truth: np.ndarray, n_labels: int) -> np.ndarray:
    """Keep `n_labels` random labels, at least one of each class."""
    order = np.random.default_rng(SEED).permutation(np.flatnonzero(truth >= 0))
    firsts = np.unique(truth[order], return_index=True)[1]
    labeled = np.r_[order[firsts], np.delete(order, firsts)][:n_labels]
    y = np.full(len(truth), -1)
    y[labeled] = truth[labeled]
    return y
