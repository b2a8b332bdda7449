"""Efficient cluster-based boosting for semi-supervised classification."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the commands start without scikit-learn.
_HOMES = {
    "CBoostClassifier": "ecb.boosting.boosters",
    "ClusterRegClassifier": "ecb.boosting.clusterreg",
    "ClusterRegMLPClassifier": "ecb.boosting.clusterreg_mlp",
    "ECBClassifier": "ecb.boosting.boosters",
    "ECBPlusClassifier": "ecb.plus.estimator",
    "LabeledKFold": "ecb.methods.model_selection",
    "labeled_scorer": "ecb.methods.model_selection",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ecb' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
