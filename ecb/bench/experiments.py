"""An experiment: a protocol, data sets and methods, as one YAML file describes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ecb.bench.protocols import PROTOCOLS
from ecb.core.rules import FLAG, check_values, count, one_of, positive
from ecb.datasets.preprocessing import SCALINGS
from ecb.errors import InputError, unknown
from ecb.methods.specs import read_spec

RULES = {
    "protocol": one_of(*PROTOCOLS),
    "labels": positive(),
    "splits": count(),
    "scaling": one_of(*SCALINGS),
    "n_unlabeled": count(0, None),
    "tunings": one_of("none", "cv", "oracle"),
    "timed": FLAG,
    "curve": FLAG,
    "time_limit": positive(float("inf"), None),
    "memory_limit": positive(float("inf"), None),
}
LISTS = ("datasets", "algos", "labels", "n_unlabeled", "tunings", "renders")


@dataclass(frozen=True)
class Experiment:
    name: str
    protocol: str = "inductive"
    datasets: list[Any] = field(default_factory=list)  # names, or mappings of `source` and options
    algos: list[Any] = field(default_factory=list)  # likewise, with settings
    sweep: dict[str, list[Any]] = field(default_factory=dict)  # settings that every method runs through
    labels: list[float] = field(default_factory=list)
    splits: int = 10
    scaling: str = "standard"
    n_unlabeled: list[int | None] = field(default_factory=lambda: [None])
    tunings: list[str] = field(default_factory=lambda: ["none"])
    timed: bool = False
    curve: bool = False
    time_limit: float | None = None  # seconds a cell
    memory_limit: float | None = None  # GB a cell
    renders: list[str] = field(default_factory=list)  # the tables, figures or pages made from it


def load_experiments(spec: Mapping[str, Any]) -> list[Experiment]:
    """The experiment, after those that it names as `parts`; its own settings apply to them too."""
    spec = _inherit(dict(spec))
    parts = spec.pop("parts", [])
    passed_on = {key: value for key, value in spec.items() if key not in ("name", "renders")}
    found = [each for part in parts for each in load_experiments(read_spec("experiment", part) | passed_on)]
    whole = _build(spec)
    return [*found, Experiment(whole.name, renders=whole.renders) if parts else whole]


def _inherit(spec: dict[str, Any]) -> dict[str, Any]:
    if "extends" not in spec:
        return spec
    return _inherit(read_spec("experiment", str(spec.pop("extends")))) | {"renders": []} | spec


def _build(spec: dict[str, Any]) -> Experiment:
    keys = [item.name for item in fields(Experiment)]
    for key, value in spec.items():
        if key not in keys:
            raise unknown("experiment key", key, keys)
        if key in LISTS and not isinstance(value, list):
            spec[key] = [value]
        for item in spec[key] if key in LISTS else [value]:
            check_values({key: item}, RULES, "experiment.")
    experiment = Experiment(**spec)
    if not isinstance(experiment.sweep, dict) or not all(
        isinstance(v, list) and v for v in experiment.sweep.values()
    ):
        raise InputError(f"experiment.sweep must map parameters to lists of values, not {experiment.sweep!r}")
    if any(labels > 1 and labels != int(labels) for labels in experiment.labels):
        raise InputError(f"experiment.labels must be whole counts or shares up to 1, not {experiment.labels}")
    if experiment.n_unlabeled != [None] and experiment.protocol != "large_scale":
        raise InputError("experiment.n_unlabeled applies to the large_scale protocol only")
    return experiment
