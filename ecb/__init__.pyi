# The exports of the package: type checkers read this file, and `lazy_loader` imports from it on first use.
from .boosting.boosters import CBoostClassifier as CBoostClassifier
from .boosting.boosters import ECBClassifier as ECBClassifier
from .boosting.clusterreg import ClusterRegClassifier as ClusterRegClassifier
from .boosting.clusterreg_mlp import ClusterRegMLPClassifier as ClusterRegMLPClassifier
from .labeling.classifier import TableClassifier as TableClassifier
from .labeling.suggest import suggest as suggest
from .methods.model_selection import LabeledKFold as LabeledKFold
from .methods.model_selection import labeled_scorer as labeled_scorer
from .plus.estimator import ECBPlusClassifier as ECBPlusClassifier
