"""Public tables with a header, whose columns may hold numbers, dates, categories and text."""

import numpy as np
import pandas as pd

from ecb.datasets.checks import check_fingerprint, check_shape, reading
from ecb.datasets.dataset import Dataset, fingerprint
from ecb.datasets.own_table import frame_fingerprint
from ecb.datasets.sources import Source
from ecb.datasets.spec import Spec
from ecb.tables.frames import read_raw_frame, survey_frame
from ecb.tables.options import Options


def open_frame(spec: Spec, source: Source) -> Dataset:
    """The rows that have a label, typed as `ecb-label` would read them before any had one."""
    with reading(spec, *source.paths):
        table = pd.concat(pd.read_csv(path, dtype=str, keep_default_na=False) for path in source.paths)
        labels = table.pop(table.columns[spec.target]).str.strip().to_numpy(str)
    cells = table[labels != ""]
    y = np.unique(labels[labels != ""], return_inverse=True)[1].astype(np.int64)
    check_shape(spec, source.paths, cells.shape)
    check_fingerprint(spec, source.paths, fingerprint(cells.to_numpy(object), y))
    schema = survey_frame(cells, np.full(len(y), -1), Options("")).schema
    X = read_raw_frame(schema, cells)
    return Dataset(spec.name, X, y, frame_fingerprint(X, y), n_test=spec.n_test)
