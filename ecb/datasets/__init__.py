"""The benchmark's data sets, each described by one YAML file in `ecb/conf/dataset`."""

from ecb.datasets.dataset import Dataset, Progress, fingerprint
from ecb.datasets.loading import load, open_dataset
from ecb.datasets.spec import names, read_spec

__all__ = ["Dataset", "Progress", "fingerprint", "load", "names", "open_dataset", "read_spec"]
