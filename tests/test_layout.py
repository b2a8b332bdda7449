import ast
from pathlib import Path

import pytest

import ecb

PACKAGE = Path(ecb.__file__).parent
# A layer may import itself and the layers before it.
LAYERS = [
    "errors",
    "environment",
    "files",
    "core",
    "boosting",
    "plus",
    "baselines",
    "methods",
    "tables",
    "datasets",
    "bench",
    "labeling",
    "report",
    "cli",
]
INDEPENDENT = {"plus": {"boosting"}, "labeling": {"bench", "datasets"}, "report": {"labeling"}}


def imports(layer):
    """Every name that the layer's files import, in full."""
    for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_module_belongs_to_a_layer():
    homes = {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert homes - {"__init__", "conf", "reference"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_to_earlier_layers(layer):
    allowed = set(LAYERS[: LAYERS.index(layer) + 1]) - INDEPENDENT.get(layer, set())
    ours = [name for name in imports(layer) if name.startswith("ecb.")]
    assert [name for name in ours if name.split(".")[1] not in allowed] == []


def test_only_the_commands_know_hydra():
    assert [layer for layer in LAYERS if any(name.startswith("hydra") for name in imports(layer))] == ["cli"]
