# The exports of the package: type checkers read this file, and `lazy_loader` imports from it on first use.
from .boosting.boosters import CBoostClassifier as CBoostClassifier
from .boosting.boosters import ECBClassifier as ECBClassifier
from .boosting.clusterreg import ClusterRegClassifier as ClusterRegClassifier
from .boosting.clusterreg_mlp import ClusterRegMLPClassifier as ClusterRegMLPClassifier
from .methods.model_selection import LabeledKFold as LabeledKFold
from .methods.model_selection import labeled_scorer as labeled_scorer
from .plus.estimator import ECBPlusClassifier as ECBPlusClassifier
