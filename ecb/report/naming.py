"""What tables and figures call a data set, a method and a setting."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from ecb.bench.runs import DATA
from ecb.report.published import title

TUNINGS = {
    "cv": "tuned by cross-validation on the labelled rows",
    "none": "untuned",
    "oracle": "tuned on the test rows (oracle, optimistic)",
}
SHORT_TUNINGS = {"cv": "tuned", "none": "untuned", "oracle": "oracle"}
OPTION_WORDS = {"extra=True": "with its extra rows", "pool_size=None": "boosting on all rows"}
SETTING_WORDS = {
    "n_estimators": "{:,} rounds",
    "subset_size": "subsets of {:,} rows",
    "early_stopping": "early stopping",
    "n_iter_no_change": "a patience of {} rounds",
}
HASH_DIGITS = 6  # enough to tell a few versions of a file apart


@cache
def set_title(dataset: str) -> str:
    """A shipped set's title, with whatever `name_sets` added to its name."""
    name, bracket, rest = dataset.partition(" (")
    return title("dataset", name) + bracket + rest


@cache
def method_title(algo: str, variant: str = "", tuning: str = "none") -> str:
    has_options = algo == "ecb" and tuning != "none"  # its grid goes beyond the paper's
    name = "ECB (with options)" if has_options else title("algo", algo)
    return f"{name} {variant}".strip()


def changes(description: str) -> list[str]:
    """The "key=value" parts of a variant, or of a set's options."""
    return re.split(r" (?=[\w.]+=)", description) if description else []


def distinguishing(description: str, among: Sequence[str]) -> list[str]:
    """The parts of a description that some of the others lack."""
    return [part for part in changes(description) if any(part not in changes(other) for other in among)]


def name_sets(runs: pd.DataFrame) -> pd.DataFrame:
    """Where one name stands for different data, add the options that differ, or else a hash."""
    sets = runs.loc[runs["data_fingerprint"] != "", DATA].drop_duplicates()
    names = runs["dataset"].copy()
    for name, namesakes in sets[sets["dataset"].duplicated(keep=False)].groupby("dataset"):
        all_options = namesakes["data_options"].tolist()
        for _, options, fingerprint in namesakes.itertuples(index=False):
            parts = [OPTION_WORDS.get(part, part) for part in distinguishing(options, all_options)]
            if all_options.count(options) > 1:
                parts.append(f"data {fingerprint[:HASH_DIGITS]}")
            if parts:
                is_this = (runs[DATA] == [name, options, fingerprint]).all(axis=1)
                names[is_this] = f"{name} ({', '.join(parts)})"
    return runs.assign(dataset=names)


def settings_in_words(settings: Mapping[str, Any]) -> list[str]:
    """Such as "200 rounds". A setting that has no words keeps its name."""
    words = []
    for key, value in settings.items():
        if value and key in SETTING_WORDS:
            words.append(SETTING_WORDS[key].format(value))
        else:
            words.append(OPTION_WORDS.get(f"{key}={value}", f"{key}={value}"))
    return words


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
