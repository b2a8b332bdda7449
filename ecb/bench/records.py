"""What a row of the table of runs says about its cell, and what came of that cell."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    NO_DATA = "no data"
    DECLINED = "declined"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Heading:
    """All that is known of a cell before it runs. Each field is a column of the table of runs."""

    experiment: str
    protocol: str
    scaling: str
    dataset: str
    data_options: str  # what sets the data apart from the set of this name, as "key=value ..."
    algo: str
    variant: str
    settings: str  # JSON
    tuning: str
    grid: str
    labels: float
    seed: int
    split: int = 0
    # The rest is known only if there is data.
    n_unlabeled: int | None = None
    n_rows: int | None = None
    n_features: int | None = None
    n_classes: int | None = None
    data_fingerprint: str = ""
    source: str = ""
    versions: str = ""
    recipe: str = ""  # a hash of all that decides the result, but for `versions`


@dataclass(frozen=True)
class Score:
    """The measurements of one setting on one split. Errors are in percent."""

    settings: str  # JSON, with the tuned choice
    error: float
    balanced_error: float
    fit_seconds: float
    predict_seconds: float
    cpu_seconds: float
    curve: str = ""


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""
    scores: tuple[Score, ...] = ()  # one, or under the oracle one for each point of the grid
    split_fingerprint: str = ""
    n_unlabeled: int | None = None
    peak_mb: float | None = None


class Record(NamedTuple):
    heading: Heading
    outcome: Outcome
