"""Turning experiments and a user's choices into keyed cells."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import pandas as pd
from sklearn.model_selection import ParameterGrid

from ecb.bench.cell import Budget, Cell
from ecb.bench.experiments import Experiment
from ecb.bench.protocols import Split, count_splits, count_unlabeled
from ecb.bench.provenance import library_versions, source_fingerprint
from ecb.bench.store import Key
from ecb.datasets import Dataset, Progress, open_dataset
from ecb.errors import MissingDataError
from ecb.methods.method import Method, load_method
from ecb.methods.specs import is_file, read_spec


@dataclass(frozen=True)
class Request:
    """What the user chose. A data set or method is a mapping of its `source` and changes to it."""

    dataset: dict[str, Any] | None = None
    algo: dict[str, Any] | None = None
    tuning: str | None = None
    grid: str = "grid"  # the key of the grid in a method's file
    inner_folds: int = 3
    seed: int = 0
    large_downloads: bool = False


class Entry(NamedTuple):
    """One future row of `runs.csv`. There is no cell where there is no data."""

    row: dict[str, Any]
    key: Key = Key("", "")
    cell: Cell | None = None


@dataclass
class Planner:
    request: Request
    progress: Progress | None = None
    missing: dict[str, str] = field(default_factory=dict)  # why each absent set is absent
    _opened: dict[str, Dataset | None] = field(default_factory=dict)
    _sources: dict[tuple[str, ...], str] = field(default_factory=dict)

    def plan(self, experiment: Experiment) -> list[Entry]:
        if not experiment.algos and not experiment.datasets:
            return []
        methods = list(self._methods(experiment))
        specs = map(_dataset_spec, _narrow(experiment.datasets, self.request.dataset))
        return [
            entry for spec in specs for method in methods for entry in self._entries(experiment, spec, method)
        ]

    def _methods(self, experiment: Experiment) -> Iterator[Method]:
        for changes in _narrow(experiment.algos, self.request.algo):
            source = changes.pop("source")
            sweep = {key: values for key, values in experiment.sweep.items() if key not in changes}
            for point in ParameterGrid(sweep):
                yield load_method(source, point | changes, self.request.grid, experiment.protocol)

    def _open(self, spec: dict[str, Any]) -> Dataset | None:
        key, by_name = repr(spec), self.request.dataset is not None
        if key not in self._opened:
            try:
                large = by_name or self.request.large_downloads
                self._opened[key] = open_dataset(spec, large_downloads=large, progress=self.progress)
            except MissingDataError as error:
                if by_name:
                    raise
                self._opened[key], self.missing[spec["name"]] = None, str(error)
        return self._opened[key]

    def _source(self, method: Method, data: Dataset) -> str:
        modules = tuple(method.locate(target).__module__ for target in method.targets())
        modules += ("ecb.datasets.own_table", "ecb.tables.encoding") * isinstance(data.X, pd.DataFrame)
        if modules not in self._sources:
            self._sources[modules] = source_fingerprint(modules)
        return self._sources[modules]

    def _entries(self, experiment: Experiment, spec: dict[str, Any], method: Method) -> Iterator[Entry]:
        data, request = self._open(spec), self.request
        threads = joblib.cpu_count() if experiment.timed else 1
        budget = Budget(experiment.time_limit, experiment.memory_limit, threads, experiment.timed)
        common = _describe(experiment, spec, data, method) | {"seed": request.seed}
        if data is not None:
            common |= {"source": self._source(method, data), "versions": library_versions()}
        tunings = [request.tuning] if request.tuning else experiment.tunings
        for tuning, labels, n_unlabeled in product(tunings, experiment.labels, experiment.n_unlabeled):
            row = common | {"tuning": tuning, "labels": labels, "amount": n_unlabeled}
            row["grid"] = "" if tuning == "none" else "paper" if request.grid == "paper_grid" else "default"
            if data is None:
                yield from (Entry(row | {"split": index}) for index in range(experiment.splits))
                continue
            if experiment.protocol == "large_scale":
                available = count_unlabeled(data, labels)
                if n_unlabeled is not None and n_unlabeled >= available and None in experiment.n_unlabeled:
                    continue
                row["n_unlabeled"] = available if n_unlabeled is None else min(n_unlabeled, available)
            # With nothing to choose from, every tuning is the untuned cell.
            search = "none" if method.candidates == [{}] else tuning
            stem = _stem(row, method, search, request.inner_folds, experiment.curve, budget)
            for index in range(count_splits(data, experiment.protocol, labels, experiment.splits)):
                split = Split(
                    experiment.protocol, float(labels), index, request.seed, experiment.scaling, n_unlabeled
                )
                cell = Cell(
                    spec,
                    data.fingerprint,
                    split,
                    method,
                    search,
                    request.inner_folds,
                    experiment.curve,
                    budget,
                )
                yield Entry(row | {"split": index}, Key(stem, repr(split)), cell)


def _narrow(listed: list[Any], chosen: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The experiment's entries; if the user chose one, its entries there, or else the choice alone."""
    entries = [dict(entry) if isinstance(entry, dict) else {"source": str(entry)} for entry in listed]
    if chosen is None:
        return entries
    narrowed = [entry | chosen for entry in entries if entry["source"] == chosen["source"]] or [dict(chosen)]
    return [entry for index, entry in enumerate(narrowed) if entry not in narrowed[:index]]


def _dataset_spec(changes: dict[str, Any]) -> dict[str, Any]:
    source = changes.pop("source")
    spec = read_spec("dataset", source)
    if is_file(source) and "path" in spec:
        spec = read_spec("dataset", "file") | spec | {"path": str(Path(source).parent / str(spec["path"]))}
    spec |= changes
    if spec.get("path"):  # workers may run in another folder
        spec["path"] = str(Path(str(spec["path"])).expanduser().absolute())
    return spec


def _describe(
    experiment: Experiment, spec: dict[str, Any], data: Dataset | None, method: Method
) -> dict[str, Any]:
    row: dict[str, Any] = {
        "experiment": experiment.name,
        "protocol": experiment.protocol,
        "scaling": experiment.scaling,
        "dataset": spec["name"] if data is None else data.name,
        "algo": method.name,
        "variant": method.variant,
        "settings": json.dumps(method.settings, sort_keys=True),
    }
    if data is None:
        return row
    return row | {
        "n_rows": len(data.y),
        "n_features": data.X.shape[1],
        "n_classes": int(data.y.max()) + 1,
        "data_fingerprint": data.fingerprint,
    }


def _stem(row: dict[str, Any], method: Method, tuning: str, folds: int, curve: bool, budget: Budget) -> str:
    """A hash of all that decides a cell's record, but for its split."""
    search = {"none": (), "oracle": (method.candidates,), "cv": (method.candidates, folds)}[tuning]
    identity = [row[name] for name in ("data_fingerprint", "source", "versions", "settings")]
    text = repr([*identity, method.target, method.semi_supervised, tuning, search, curve, budget])
    return hashlib.sha256(text.encode()).hexdigest()[:32]
