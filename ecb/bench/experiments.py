"""An experiment: a protocol, data sets and methods, as one YAML file describes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ecb.bench.rounds import BUDGET_PROTOCOLS, MAX_POOL_ROWS
from ecb.datasets.preprocessing import Scaling
from ecb.errors import InputError
from ecb.methods.specs import read_spec
from ecb.methods.validation import Count, Positive, Whole, build, checked

Protocol = Literal["transductive", "inductive", "large_scale", "random_labels", "chosen_labels"]
Choice = str | dict[str, Any]  # a name, or a mapping of `source` and changes to it
LISTS = ("datasets", "algos", "labels", "n_unlabeled", "tunings", "renders")


@dataclass(frozen=True)
class Experiment:
    name: str
    protocol: Protocol = "inductive"
    datasets: list[Choice] = field(default_factory=list)
    algos: list[Choice] = field(default_factory=list)
    sweep: dict[str, list[Any]] = field(default_factory=dict)  # settings that every method runs through
    labels: list[Positive] = field(default_factory=list)
    splits: Count = 10
    scaling: Scaling = "standard"
    n_unlabeled: list[Whole | None] = field(default_factory=lambda: [None])
    tunings: list[Literal["none", "cv", "oracle"]] = field(default_factory=lambda: ["none"])
    grid: Literal["default", "paper"] | None = None  # None leaves it to the user
    timed: bool = False
    threads: Count | None = None  # of a timed cell; None is all cores
    curve: bool = False
    time_limit: Positive | None = None  # seconds a cell
    memory_limit: Positive | None = None  # GB a cell
    renders: list[str] = field(default_factory=list)  # the tables, figures or pages made from it


def load_experiments(spec: Mapping[str, Any]) -> list[Experiment]:
    """The experiment, after its `parts`: names of others, or their keys. Its own keys apply to them too."""
    spec = _inherit(dict(spec))
    parts = checked(spec.pop("parts", []), list[Choice], "experiment.parts")
    passed_on = {key: value for key, value in spec.items() if key not in ("name", "renders")}
    found = []
    for part in parts:
        keys = read_spec("experiment", part) if isinstance(part, str) else {"name": spec["name"]} | part
        found += load_experiments(keys | passed_on)
    whole = _build(spec)
    return [*found, Experiment(whole.name, renders=whole.renders) if parts else whole]


def _inherit(spec: dict[str, Any]) -> dict[str, Any]:
    if "extends" not in spec:
        return spec
    return _inherit(read_spec("experiment", str(spec.pop("extends")))) | {"renders": []} | spec


def _build(spec: dict[str, Any]) -> Experiment:
    single = {key: [spec[key]] for key in LISTS if key in spec and not isinstance(spec[key], list)}
    experiment = build(Experiment, spec | single | {"name": str(spec["name"])}, "experiment")
    if not all(experiment.sweep.values()):
        raise InputError(f"experiment.sweep must give each parameter a value, not {experiment.sweep!r}")
    for choice in [*experiment.datasets, *experiment.algos]:
        if isinstance(choice, dict) and not isinstance(choice.get("source"), str):
            raise InputError(f"the experiment's entry {choice!r} needs the key source, a name or a file")
    if any(labels > 1 and labels != int(labels) for labels in experiment.labels):
        raise InputError(f"experiment.labels must be whole counts or shares up to 1, not {experiment.labels}")
    if experiment.protocol in BUDGET_PROTOCOLS and not all(1 < n < MAX_POOL_ROWS for n in experiment.labels):
        raise InputError(
            f"a budget takes counts of labels from 2 to {MAX_POOL_ROWS - 1:,}, not {experiment.labels}"
        )
    if experiment.n_unlabeled != [None] and experiment.protocol != "large_scale":
        raise InputError("experiment.n_unlabeled applies to the large_scale protocol only")
    return experiment
