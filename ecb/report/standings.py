"""Every method's mean error in the paper's settings, for comparing with the strongest of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.report.naming import SHORT_TUNINGS, method_title
from ecb.report.paper_tables import SHARES
from ecb.report.results import Results, select
from ecb.report.summary import labels_title

FAIR_TUNINGS = ("none", "cv")  # those that never see a test row
DOUBLES = {("ecb_printed", "none"), ("ecb_plus", "cv")}  # the same as untuned ECB and untuned ECB+


class Setting(NamedTuple):
    title: str
    results: Results


class Standing(NamedTuple):
    algo: str
    title: str
    error: float
    spread: float  # the mean over the sets of the deviation over the splits


def setting(sets: str, results: Results, labels: float) -> Setting:
    return Setting(f"{sets}, {labels_title(labels)}", results.where(labels=labels))


def paper_settings(runs: pd.DataFrame) -> list[Setting]:
    """The results of Tables III, IV and VI, by protocol and label amount."""
    few, more, uci = (select(runs, name) for name in ("table3", "table4", "table6"))
    return [
        setting("Chapelle", few, 10),
        setting("Chapelle", more, 100),
        *(setting("UCI", uci, share) for share in SHARES.values()),
    ]


def headline_settings(runs: pd.DataFrame) -> dict[str, list[Results]]:
    """The same, with the three shares of the UCI sets taken together."""
    few, more, *uci = paper_settings(runs)
    return {
        few.title: [few.results],
        more.title: [more.results],
        "UCI, 5 to 20% labels": [each.results for each in uci],
    }


def standings(settings: Sequence[Results], tunings: Sequence[str] = FAIR_TUNINGS) -> list[Standing]:
    """Each plain method under the best of these tunings, from the lowest mean error to the highest.

    The mean is over the sets that ECB+ completed, or else any method. A method that lacks one is left out.
    """
    cases = [(results, name) for results in settings for name in _judged_sets(results)]
    if not all(map(_judged_sets, settings)):
        return []
    found = []
    for tuning in tunings:
        for algo in settings[0].where(tuning=tuning, variant="").distinct("algo"):
            if (algo, tuning) in DOUBLES:
                continue
            own = [each.one(algo=algo, dataset=name, tuning=tuning, variant="") for each, name in cases]
            title = method_title(algo, tuning=tuning)
            title = title if tuning == "none" else f"{title}, {SHORT_TUNINGS[tuning]}"
            error, spread = np.mean([(each.error, each.spread) for each in own], axis=0).tolist()
            found.append(Standing(algo, title, error, spread))
    best: dict[str, Standing] = {}
    for standing in sorted((each for each in found if np.isfinite(each.error)), key=lambda each: each.error):
        best.setdefault(standing.algo, standing)
    return list(best.values())


def _judged_sets(results: Results) -> list[str]:
    complete = results.where(problem="")
    return complete.where(algo="ecb_plus", tuning="none").distinct("dataset") or complete.distinct("dataset")
