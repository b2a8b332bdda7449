"""The YAML description of a data set, and its validation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ecb.errors import InputError, unknown
from ecb.methods import specs
from ecb.methods.validation import Count, Whole, build

TEMPLATES = ("file", "openml")  # descriptions that a user completes

_COMMON = ("name", "title", "format", "rows", "features", "fingerprint", "licence", "credit")
_STORED = ("classes", "folder", "files", "url", "mirror", "sha256", "megabytes", "package", "system_folder")
_DELIMITED = (*_STORED, "delimiter", "skip", "target")
_TEXT = (*_DELIMITED, "drop", "drop_classes", "codes", "one_hot", "numeric", "side_by_side")
_FORMAT_KEYS = {
    "text": _TEXT,
    "large_text": _TEXT,
    "frame": ("folder", "files", "url", "mirror", "sha256", "megabytes", "target", "n_test"),
    "csv": (*_DELIMITED, "n_test", "surplus_columns"),
    "libsvm": (*_STORED, "n_test"),
    "idx": (*_STORED, "n_test"),
    "chapelle": _STORED,
    "secstr": (*_STORED, "extra", "extra_rows", "extra_fingerprint"),
    "synthetic": ("n_test", "seed"),
}


@dataclass(frozen=True)
class Package:
    """A copy inside an installed package, and how to bring it to the official layout."""

    module: str
    folder: str
    files: list[str] = field(default_factory=list)
    skip: Whole = 0
    columns: list[int | None] = field(default_factory=list)
    labels: dict[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    """A checked description. `docs/data.md` explains each key."""

    name: str
    format: str
    rows: Count
    features: Count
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
    skip: Whole = 0
    target: int = -1
    drop: list[int] = field(default_factory=list)
    drop_classes: list[str | int] = field(default_factory=list)
    codes: dict[str, float] = field(default_factory=dict)
    one_hot: bool = False
    numeric: list[int] = field(default_factory=list)
    side_by_side: bool = False
    surplus_columns: Whole = 0
    extra: bool = False
    extra_rows: Whole = 0
    extra_fingerprint: str | None = None
    seed: Whole = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows + self.extra * self.extra_rows, self.features


def names() -> list[str]:
    """The names of the data sets that come with the package."""
    return [name for name in specs.choices("dataset") if name not in TEMPLATES]


def read_spec(name: str) -> dict[str, Any]:
    """The content of a data set's YAML file."""
    if name not in specs.choices("dataset"):
        raise unknown("data set", name, names())
    return specs.read_spec("dataset", name)


def parse_spec(values: Mapping[str, Any]) -> Spec:
    """Check the keys, types and ranges of a description."""
    kind = values.get("format")
    if not isinstance(kind, str) or kind not in _FORMAT_KEYS:
        raise unknown("dataset.format", kind, [*_FORMAT_KEYS, "table"])
    if isinstance(package := values.get("package"), Mapping):
        values = {**values, "package": build(Package, package, "dataset.package")}
    spec = build(Spec, values, "dataset", (*_COMMON, *_FORMAT_KEYS[kind]))
    if spec.n_test is not None and not 0 < spec.n_test < spec.rows:
        raise _refuse(spec, "n_test", "null or from 1 to rows - 1")
    if len(spec.delimiter) != 1 or spec.delimiter in '\r\n"@':
        raise _refuse(spec, "delimiter", "one separating character")
    if kind != "synthetic" and not spec.files:
        raise _refuse(spec, "files", "a list of at least one file")
    if "classes" in _FORMAT_KEYS[kind] and not len(spec.classes) == len(set(map(str, spec.classes))) > 1:
        raise _refuse(spec, "classes", "two or more distinct labels")
    return spec


def _refuse(spec: Spec, key: str, wanted: str) -> InputError:
    return InputError(f"dataset.{key} must be {wanted}, not {getattr(spec, key)!r}")
