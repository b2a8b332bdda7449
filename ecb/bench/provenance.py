"""Fingerprints of the code behind a result, so that edited code is never served from the store."""

import ast
import hashlib
import platform
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
VERSIONED = ("numpy", "scipy", "sklearn", "pandas")
# What turns a cell into a number, besides the method itself.
HARNESS = (
    "ecb.bench.cell",
    "ecb.methods.method",
    "ecb.bench.protocols",
    "ecb.methods.tuning",
    "ecb.datasets.preprocessing",
    "ecb.methods.model_selection",
)


@cache
def library_versions() -> str:
    versions = [f"{name} {metadata.version(name)}" for name in LIBRARIES]
    return ", ".join([f"python {platform.python_version()}", *versions])


def source_fingerprint(modules: Iterable[str]) -> str:
    """A hash of the harness, these modules, and the local modules that they import, however indirectly.

    Of an installed library that they import, only the version counts.
    """
    pending, seen = list(modules), set()
    homes = {name.partition(".")[0] for name in pending} - set(VERSIONED) | {"ecb"}
    parts = {name: _read(name)[0] for name in HARNESS}
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in seen or top in sys.stdlib_module_names or top in VERSIONED:
            continue
        seen.add(name)
        if top not in homes and "-packages" in str(_file(top)):
            parts[top] = str(getattr(sys.modules.get(top), "__version__", ""))
        elif _file(name):
            parts[name], imports = _read(name)
            pending.extend(imports)
    return hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()[:16]


@cache
def _file(name: str) -> Path | None:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):  # an imported function, or a missing optional library
        return None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def _read(name: str) -> tuple[str, list[str]]:
    path = _file(name)
    assert path is not None
    package = name if path.stem == "__init__" else name.rpartition(".")[0]
    return _digest(path.read_bytes(), package, path.suffix == ".py")


@cache
def _digest(source: bytes, package: str, is_python: bool) -> tuple[str, list[str]]:
    return hashlib.sha256(source).hexdigest(), list(_imports(source, package)) if is_python else []


def _imports(source: bytes, package: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from [module, *(f"{module}.{alias.name}" for alias in node.names)]
