"""What a user's installation holds: lazy exports with their real types, and the shipped records."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import ecb

ROOT = Path(__file__).parents[1]


def test_importing_the_package_loads_no_estimator():
    code = "import sys, ecb; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", ecb.__all__)
def test_type_checkers_see_the_object_that_is_exported(name):
    stub = ast.parse((ROOT / "ecb" / "__init__.pyi").read_text(encoding="utf-8"))
    # Only `import X as X` makes a name public in a stub.
    (module,) = [line.module for line in stub.body for each in line.names if each.asname == name]
    assert getattr(ecb, name) is getattr(sys.modules[f"ecb.{module}"], name)


def test_the_package_ships_the_published_records():
    published, shipped = (ROOT / folder / "records.csv.gz" for folder in ("results", "ecb/reference"))
    is_same = published.read_bytes() == shipped.read_bytes()
    assert is_same, f"copy {published} to {shipped}"
