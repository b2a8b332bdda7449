"""A method: any scikit-learn-style estimator with its settings and grid."""

import inspect
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn.model_selection import ParameterGrid

from ecb.errors import InputError, unknown
from ecb.methods.specs import choices, describe_changes, is_file, read_spec
from ecb.methods.validation import checked

RESERVED = ("name", "title", "_target_", "semi_supervised", "grid", "paper_grid", "large_scale", "source")
SEMI_SUPERVISED_HOMES = ("ecb.", "sklearn.semi_supervised.")


@dataclass(frozen=True)
class Method:
    name: str
    target: str
    semi_supervised: bool  # if not, it never sees an unlabelled row
    settings: dict[str, Any]
    candidates: list[dict[str, Any]]  # the grid's points, which go on top of the settings
    variant: str  # what sets it apart from the method of this name, as "key=value ..."
    folder: str  # where a user's own module may lie

    def build(self, seed: int = 0, **settings: Any) -> Any:
        estimator = self._instantiate({"_target_": self.target} | self.settings | settings)
        if hasattr(estimator, "get_params"):
            unset = [key for key, value in estimator.get_params().items() if value is None]
            estimator.set_params(**{key: seed for key in unset if key.split("__")[-1] == "random_state"})
        return estimator

    def locate(self, target: str) -> Any:
        if self.folder and self.folder not in sys.path:
            sys.path.append(self.folder)
        try:
            return pkgutil.resolve_name(target)
        except Exception as error:  # a user's module may raise anything
            raise InputError(f"cannot import {target!r}: {type(error).__name__}: {error}") from error

    def targets(self) -> list[str]:
        """The import paths of the estimator and of every object among its settings."""
        return [self.target, *_nested_targets([self.settings, self.candidates])]

    def check(self) -> None:
        """Refuse a wrong parameter or value before any cell runs."""
        accepted = inspect.signature(self.locate(self.target)).parameters
        is_open = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
        for candidate in [{}, *self.candidates]:
            for key in self.settings | candidate:
                if key.split("__")[0] not in accepted and not is_open:
                    raise unknown(f"{self.name} parameter", key, accepted)
            try:
                estimator = self.build(**candidate)
                _check_values(estimator)
            except (TypeError, ValueError) as error:
                raise InputError(f"{self.name}: {error}") from error
            if not all(hasattr(type(estimator), name) for name in ("fit", "predict")):
                raise InputError(f"{self.target} is no classifier: it needs fit(X, y) and predict(X)")

    def _instantiate(self, value: Any) -> Any:
        if not isinstance(value, Mapping) or "_target_" not in value:
            return value
        arguments = {key: self._instantiate(item) for key, item in value.items() if key != "_target_"}
        inner = {key: arguments.pop(key) for key in list(arguments) if "__" in key}
        built = self.locate(value["_target_"])(**arguments)
        return built.set_params(**inner) if inner else built


def _check_values(estimator: Any) -> None:
    if hasattr(estimator, "check_params"):
        estimator.check_params()
    elif hasattr(estimator, "_parameter_constraints"):
        estimator._validate_params()  # scikit-learn has no public way to do this without fitting


def _nested_targets(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from [value["_target_"]] if "_target_" in value else []
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from _nested_targets(item)


def method_names() -> list[str]:
    return choices("algo")


def method_spec(source: str) -> dict[str, Any]:
    """The description behind a shipped name, a YAML file or an import path."""
    if "." in source and not is_file(source):
        return {"name": source.replace(":", ".").rpartition(".")[2], "_target_": source}
    return read_spec("algo", source)


def load_method(
    source: str, changes: Mapping[str, Any] | None = None, grid: str = "grid", protocol: str = ""
) -> Method:
    """A checked method. A parameter that is given a value leaves the grid."""
    base, changes = method_spec(source), dict(changes or {})
    spec = base | changes
    if not isinstance(target := spec.get("_target_"), str):
        raise InputError(f"{source} needs the key _target_, the estimator's import path")
    takes_unlabeled = spec.get("semi_supervised", target.startswith(SEMI_SUPERVISED_HOMES))
    when_large = checked(spec.get("large_scale", {}), dict[str, Any], "algo.large_scale")
    settings = {key: value for key, value in spec.items() if key not in RESERVED}
    if protocol == "large_scale":
        settings = when_large | settings
    folder = Path(source).resolve().parent if is_file(source) else Path.cwd()
    method = Method(
        name=str(spec["name"]),
        target=target,
        semi_supervised=checked(takes_unlabeled, bool, "algo.semi_supervised"),
        settings=settings,
        candidates=_candidates(spec.get(grid) or spec.get("grid") or {}, settings),
        variant=describe_changes(base, changes),
        folder="" if source in method_names() else str(folder),
    )
    method.check()
    return method


def _candidates(grid: Any, fixed: Mapping[str, Any]) -> list[dict[str, Any]]:
    try:
        points = [
            {key: value for key, value in point.items() if key not in fixed} for point in ParameterGrid(grid)
        ]
    except (TypeError, ValueError) as error:
        raise InputError(f"a grid maps each parameter to a list of values, not {grid!r}") from error
    points = [point for index, point in enumerate(points) if point not in points[:index]]
    # Points that differ only in their rounds go together, so that they can share a fit.
    families = [point | {"n_estimators": 0} for point in points]
    return sorted(points, key=lambda point: families.index(point | {"n_estimators": 0}))
