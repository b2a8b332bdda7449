"""`TableClassifier` as a learner that asks for its own labels, which is how the benchmark measures it."""

from typing import Any

from ecb.core.arrays import Array
from ecb.labeling.classifier import TableClassifier, fixed_seed
from ecb.labeling.suggest import next_rows, suggest
from ecb.tables.text import load_sentence_model


class TableLearner(TableClassifier):
    def suggest(self, X: Any, y: Any, n: int) -> Array:
        """The rows that `ecb.suggest` gives. If this learner is fitted, to `X` and `y`, its fit is reused."""
        if not hasattr(self, "model_"):
            return suggest(X, y, n, **self.get_params())
        return next_rows(self.sample_, self.model_, n, fixed_seed(self.random_state)) - 1

    def check_available(self) -> None:
        if self.embed:
            load_sentence_model(self.embed)
