"""Turning experiments and a user's choices into keyed cells."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from sklearn.model_selection import ParameterGrid

from ecb.bench.cell import Cell, Limits
from ecb.bench.experiments import Choice, Experiment
from ecb.bench.protocols import Split, count_splits, count_unlabeled
from ecb.bench.provenance import WHOLE, Provenance, Symbol, trace
from ecb.bench.records import Heading
from ecb.bench.rounds import BUDGET_PROTOCOLS, BudgetSplit, runner_of
from ecb.bench.store import Key
from ecb.datasets import Dataset, Progress, open_dataset
from ecb.errors import InputError, MissingDataError, Remedy
from ecb.methods.method import Method, load_method
from ecb.methods.specs import describe_changes, is_file, is_table_source, read_spec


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

    row: Heading
    key: Key = Key("", "")
    cell: Cell | None = None


class Grid(NamedTuple):
    key: str
    folds: int


class ChosenSet(NamedTuple):
    spec: dict[str, Any]
    options: str  # what sets it apart from the set of its name
    data: Dataset | None


class Planner:
    def __init__(self, request: Request, progress: Progress | None = None) -> None:
        self.request, self.progress = request, progress
        self.missing: dict[str, MissingDataError] = {}  # why each absent set is absent
        self._opened: dict[str, Dataset | None] = {}
        self._trace = cache(trace)

    def plan(self, experiment: Experiment) -> list[Entry]:
        if not experiment.algos and not experiment.datasets:
            return []
        methods = list(self._methods(experiment))
        tunings = [self.request.tuning] if self.request.tuning else experiment.tunings
        if experiment.protocol in BUDGET_PROTOCOLS and tunings != ["none"]:
            raise InputError("the methods of a budget run untuned", Remedy("use", "tuning", "none"))
        return [
            entry
            for chosen, method, tuning, labels in product(
                self._sets(experiment), methods, tunings, experiment.labels
            )
            for entry in self._entries(experiment, chosen, method, tuning, labels)
        ]

    def _grid(self, experiment: Experiment) -> Grid:
        if experiment.grid is None:
            return Grid(self.request.grid, self.request.inner_folds)
        return Grid(**read_spec("grid", experiment.grid))

    def _methods(self, experiment: Experiment) -> Iterator[Method]:
        for changes in _narrow(experiment.algos, self.request.algo):
            source = changes.pop("source")
            sweep = {key: values for key, values in experiment.sweep.items() if key not in changes}
            for point in ParameterGrid(sweep):
                yield load_method(source, point | changes, self._grid(experiment).key, experiment.protocol)

    def _sets(self, experiment: Experiment) -> Iterator[ChosenSet]:
        for changes in _narrow(experiment.datasets, self.request.dataset):
            spec, options = _dataset_spec(changes.pop("source"), changes)
            for each in self._tables(spec) if spec.get("path") else [spec]:
                yield ChosenSet(each, options, self._open(each))

    def _tables(self, spec: dict[str, Any]) -> list[dict[str, Any]]:
        from ecb.datasets.own_sources import table_specs  # the table reader is slow to import

        try:
            return table_specs(spec)
        except MissingDataError as error:
            if self.request.dataset is not None:
                raise
            self.missing[spec["path"]] = error
            return []

    def _open(self, spec: dict[str, Any]) -> Dataset | None:
        key, by_name = repr(spec), self.request.dataset is not None
        if key not in self._opened:
            try:
                large = by_name or self.request.large_downloads
                self._opened[key] = open_dataset(spec, large_downloads=large, progress=self.progress)
            except MissingDataError as error:
                if by_name:
                    raise
                self._opened[key], self.missing[spec["name"]] = None, error
        return self._opened[key]

    def _entries(
        self, experiment: Experiment, chosen: ChosenSet, method: Method, tuning: str, labels: float
    ) -> Iterator[Entry]:
        row, data = self._heading(experiment, chosen, method, tuning, labels), chosen.data
        if data is None:
            yield from (Entry(replace(row, split=index)) for index in range(experiment.splits))
            return
        threads = experiment.threads if experiment.timed else 1
        first = Cell(
            data=chosen.spec,
            data_fingerprint=data.fingerprint,
            split=_first_split(experiment, labels, self.request.seed),
            method=method,
            # With nothing to choose from, every tuning is the untuned cell.
            tuning="none" if method.candidates == [{}] else tuning,
            inner_folds=self._grid(experiment).folds,
            curve=experiment.curve,
            limits=Limits(experiment.time_limit, experiment.memory_limit, experiment.timed, threads),
        )
        provenance = self._trace(_symbol(runner_of(first)), _unused_code(first, data), _roots(method))
        row = replace(row, source=provenance.source, versions=provenance.versions)
        stem = _stem(first, provenance)
        recipe = _stem(first, provenance._replace(versions="")) + repr(first.split)
        n_splits = count_splits(data, experiment.protocol, labels, experiment.splits)
        for (n_unlabeled, asked), index in product(
            _amounts(experiment, data, labels).items(), range(n_splits)
        ):
            split = replace(first.split, index=index, n_unlabeled=asked)
            heading = replace(row, split=index, n_unlabeled=n_unlabeled, recipe=_hash(recipe, asked)[:12])
            yield Entry(heading, Key(stem, repr(split)), replace(first, split=split))

    def _heading(
        self, experiment: Experiment, chosen: ChosenSet, method: Method, tuning: str, labels: float
    ) -> Heading:
        grid = "paper" if self._grid(experiment).key == "paper_grid" else "default"
        row = Heading(
            experiment=experiment.name,
            protocol=experiment.protocol,
            scaling=experiment.scaling,
            dataset=chosen.data.name if chosen.data else chosen.spec["name"],
            data_options=chosen.options,
            algo=method.name,
            variant=method.variant,
            settings=json.dumps(method.settings, sort_keys=True),
            tuning=tuning,
            grid="" if tuning == "none" else grid,
            labels=labels,
            seed=self.request.seed,
        )
        if (data := chosen.data) is None:
            return row
        n_rows, n_features = data.X.shape
        row = replace(row, n_rows=n_rows, n_features=n_features, n_classes=int(data.y.max()) + 1)
        return replace(row, data_fingerprint=data.fingerprint)


def parts_for(request: Request, experiments: list[Experiment]) -> list[Experiment]:
    """Of an experiment's parts, those that list the chosen data set, or all if none does."""
    if request.dataset is None:
        return experiments
    source = request.dataset["source"]
    others = [
        part
        for part in experiments
        if part.datasets and source not in [entry["source"] for entry in _narrow(part.datasets, None)]
    ]
    rest = [part for part in experiments if part not in others]
    return rest if any(part.datasets for part in rest) else experiments


def _narrow(listed: list[Choice], chosen: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The experiment's entries; if the user chose one, its entries there, or else the choice alone."""
    entries = [dict(entry) if isinstance(entry, dict) else {"source": entry} for entry in listed]
    if chosen is None:
        return entries
    narrowed = [entry | chosen for entry in entries if entry["source"] == chosen["source"]] or [dict(chosen)]
    return [entry for index, entry in enumerate(narrowed) if entry not in narrowed[:index]]


def _dataset_spec(source: str, changes: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The description of a set, and the options by which it differs from the shipped one."""
    if is_table_source(source):
        source, changes = "file", {"path": source} | changes
    spec = read_spec("dataset", source)
    if not is_file(source):
        options = describe_changes(spec, changes)
    elif "path" in spec:
        template = read_spec("dataset", "file")
        spec = template | spec | {"path": str(Path(source).parent / str(spec["path"]))}
        options = describe_changes(template, spec | changes)
    else:
        options = describe_changes(spec, changes | {"source": source})
    return spec | changes, options


def _first_split(experiment: Experiment, labels: float, seed: int) -> Split:
    if experiment.protocol not in BUDGET_PROTOCOLS:
        return Split(experiment.protocol, labels, 0, seed, experiment.scaling)
    rounds = experiment.labels if experiment.protocol == "chosen_labels" else []
    earlier = tuple(sorted({int(count) for count in rounds if count < labels}))
    return BudgetSplit(experiment.protocol, labels, 0, seed, experiment.scaling, earlier=earlier)


def _amounts(experiment: Experiment, data: Dataset, labels: float) -> dict[int | None, int | None]:
    """Each number of unlabelled rows that the set can give, with the amount that asks for it."""
    if experiment.protocol != "large_scale":
        return {None: None}
    available = count_unlabeled(data, labels)
    return {available if asked is None else min(asked, available): asked for asked in experiment.n_unlabeled}


def _symbol(definition: Any) -> Symbol:
    return Symbol(definition.__module__, getattr(definition, "__qualname__", WHOLE).partition(".")[0])


def _roots(method: Method) -> tuple[Symbol, ...]:
    """Each object that the method's description names."""
    roots = []
    for target in method.targets():
        roots.append(_symbol(method.locate(target)))
        if not target.startswith("ecb."):  # a user's module may only wrap what is defined elsewhere
            roots.append(Symbol(target.replace(":", ".").rpartition(".")[0]))
    return tuple(roots)


def _unused_code(cell: Cell, data: Dataset) -> tuple[str, ...]:
    """The modules that `run_cell` can reach, but not for this cell."""
    unused = []
    if not isinstance(data.X, pd.DataFrame):
        unused.append("ecb.tables")
    if cell.tuning != "cv":
        unused.append("ecb.methods.model_selection")
    return tuple(unused)


def _stem(cell: Cell, provenance: Provenance) -> str:
    """A hash of all that decides a cell's record, but for its split."""
    method = cell.method
    search = {"none": (), "oracle": (method.candidates,), "cv": (method.candidates, cell.inner_folds)}
    estimator = method.target, method.semi_supervised, json.dumps(method.settings, sort_keys=True)
    data = cell.data_fingerprint, cell.data.get("n_test")
    return _hash(data, provenance, estimator, cell.tuning, search[cell.tuning], cell.curve, cell.limits)


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:32]
