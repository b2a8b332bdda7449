"""The methods that ECB is compared with, as scikit-learn estimators."""

from ecb.baselines.adaboost import AdaBoostSVMClassifier, AssembleClassifier
from ecb.baselines.kernel_methods import (
    ClusterKernelClassifier,
    GaussianSVMClassifier,
    LaplacianRLSClassifier,
)
from ecb.baselines.low_density import LDSClassifier, TSVMClassifier
from ecb.baselines.mcssb import MCSSBClassifier
from ecb.baselines.propagation import (
    DataDependentRegClassifier,
    DiscreteRegClassifier,
    PoissonClassifier,
    QuadraticCriterionClassifier,
)
from ecb.baselines.regboost import RegBoostClassifier
from ecb.baselines.spectral import LaplacianEigenmapClassifier, SGTClassifier

__all__ = [
    "AdaBoostSVMClassifier",
    "AssembleClassifier",
    "ClusterKernelClassifier",
    "DataDependentRegClassifier",
    "DiscreteRegClassifier",
    "GaussianSVMClassifier",
    "LDSClassifier",
    "LaplacianEigenmapClassifier",
    "LaplacianRLSClassifier",
    "MCSSBClassifier",
    "PoissonClassifier",
    "QuadraticCriterionClassifier",
    "RegBoostClassifier",
    "SGTClassifier",
    "TSVMClassifier",
]
