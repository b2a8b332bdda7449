"""The YAML description of a data set, and its validation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

import yaml

from ecb.errors import InputError, unknown

_FOLDER = Path(__file__).parents[1] / "conf" / "dataset"
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader

_COMMON = ("name", "title", "format", "rows", "features", "fingerprint", "licence", "credit")
_STORED = ("classes", "folder", "files", "url", "mirror", "sha256", "megabytes", "package", "system_folder")
_DELIMITED = (*_STORED, "delimiter", "skip", "target")
_FORMAT_KEYS = {
    "text": (*_DELIMITED, "drop", "drop_classes", "codes", "one_hot", "side_by_side"),
    "csv": (*_DELIMITED, "n_test", "surplus_columns"),
    "libsvm": (*_STORED, "n_test"),
    "idx": (*_STORED, "n_test"),
    "chapelle": _STORED,
    "secstr": (*_STORED, "extra", "extra_rows", "extra_fingerprint"),
    "synthetic": ("n_test", "seed"),
}
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    type(None): "null",
}


@dataclass(frozen=True)
class Package:
    """A copy inside an installed package, and how to bring it to the official layout."""

    module: str
    folder: str
    files: list[str] = field(default_factory=list)
    skip: int = 0
    columns: list[int | None] = field(default_factory=list)
    labels: dict[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    """A checked description. `docs/data.md` explains each key."""

    name: str
    format: str
    rows: int
    features: int
    title: str = ""
    licence: str = ""
    credit: str = ""
    n_test: int | None = None
    fingerprint: str | None = None
    classes: list[str | int] = field(default_factory=list)
    folder: str = ""
    files: list[str] = field(default_factory=list)
    url: str | None = None
    mirror: str | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    megabytes: float = 0
    package: Package | None = None
    system_folder: str | None = None
    delimiter: str = ","
    skip: int = 0
    target: int = -1
    drop: list[int] = field(default_factory=list)
    drop_classes: list[str | int] = field(default_factory=list)
    codes: dict[str, float] = field(default_factory=dict)
    one_hot: bool = False
    side_by_side: bool = False
    surplus_columns: int = 0
    extra: bool = False
    extra_rows: int = 0
    extra_fingerprint: str | None = None
    seed: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows + self.extra * self.extra_rows, self.features


def names() -> list[str]:
    """The names of the data sets that come with the package."""
    # file.yaml is the template for a user's own table.
    return sorted(path.stem for path in _FOLDER.glob("*.yaml") if path.stem != "file")


def read_spec(name: str) -> dict[str, Any]:
    """The content of a data set's YAML file."""
    if name not in (*names(), "file"):
        raise unknown("data set", name, names())
    return yaml.load((_FOLDER / f"{name}.yaml").read_bytes(), _LOADER)


def parse_spec(values: Mapping[str, Any]) -> Spec:
    """Check the keys, types and ranges of a description."""
    kind = values.get("format")
    if not isinstance(kind, str) or kind not in _FORMAT_KEYS:
        raise unknown("dataset.format", kind, [*_FORMAT_KEYS, "table"])
    spec: Spec = _build(Spec, values, (*_COMMON, *_FORMAT_KEYS[kind]), "dataset")
    classes = set(map(str, spec.classes))
    needs = {
        "rows": (spec.rows > 0, "at least 1"),
        "features": (spec.features > 0, "at least 1"),
        "n_test": (spec.n_test is None or 0 < spec.n_test < spec.rows, "null or from 1 to rows - 1"),
        "delimiter": (
            len(spec.delimiter) == 1 and spec.delimiter not in '\r\n"@',
            "one separating character",
        ),
        "files": (kind == "synthetic" or bool(spec.files), "a list of at least one file"),
        "classes": (
            kind == "synthetic" or len(spec.classes) == len(classes) > 1,
            "two or more distinct labels",
        ),
    }
    for key in ("skip", "surplus_columns", "extra_rows", "seed"):
        needs[key] = (getattr(spec, key) >= 0, "at least 0")
    for key, (holds, wanted) in needs.items():
        if not holds:
            raise InputError(f"dataset.{key} must be {wanted}, not {getattr(spec, key)!r}")
    return spec


def _build(cls: Any, values: Mapping[str, Any], keys: Collection[str], where: str) -> Any:
    for key in values:
        if key not in keys:
            raise unknown(f"{where} key", key, keys)
    checked = {}
    for item in fields(cls):
        if item.name not in values:
            if item.default is MISSING and item.default_factory is MISSING:
                raise InputError(f"{where}.{item.name} is missing; set it to {_describe(item.type)}")
            continue
        value = values[item.name]
        if not _matches(value, item.type):
            raise InputError(f"{where}.{item.name} must be {_describe(item.type)}, not {value!r}")
        if item.name == "package" and value is not None:
            value = _build(Package, value, [key.name for key in fields(Package)], f"{where}.package")
        checked[item.name] = value
    return cls(**checked)


def _matches(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_matches(value, part) for part in parts)
    if origin is list:
        is_list = isinstance(value, Sequence) and not isinstance(value, str)
        return is_list and all(_matches(item, parts[0]) for item in value)
    if origin is dict:
        return isinstance(value, Mapping) and all(
            _matches(key, parts[0]) and _matches(item, parts[1]) for key, item in value.items()
        )
    if is_dataclass(kind):
        return isinstance(value, Mapping)
    return type(value) is kind or (kind is float and type(value) is int)


def _describe(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return " or ".join(map(_describe, parts))
    if origin is list:
        return f"a list (each item {_describe(parts[0])})"
    if origin is dict:
        return f"a mapping from {_describe(parts[0])} to {_describe(parts[1])}"
    return _TYPE_NAMES.get(kind, "a mapping")
