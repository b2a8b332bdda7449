import shutil
from pathlib import Path

import pytest

import ecb
from ecb.bench import provenance
from ecb.bench.provenance import Symbol, trace

# It has the syntax whose tree differs between versions of Python.
SAMPLE = '''
"""A module."""
class Model:
    """A class."""
    def show(self, width, *rest, key=None):
        return f"é {self!r:>{width}} " f"{width:{key}}{width:.2f}" "end", lambda: ...
'''


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """Replaces text in a copy of the package, from which fingerprints are then taken."""
    package = Path(ecb.__file__).parent
    shutil.copytree(
        package, tmp_path / "ecb", ignore=shutil.ignore_patterns("conf", "reference", "__pycache__")
    )
    find = provenance._file

    def in_copy(module):
        path = find(module)
        return tmp_path / path.relative_to(package.parent) if path and path.is_relative_to(package) else path

    def edit(file, old, new):
        path = tmp_path / "ecb" / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")

    monkeypatch.setattr(provenance, "_file", in_copy)
    return edit


@pytest.mark.parametrize(
    ("file", "old", "new", "outdated"),
    [
        ("bench/cell.py", '"""The status', '# A comment.\n    """Reworded. The status', ""),
        ("bench/cell.py", "\ndef run_cell", "\ndef unused(): return 1\ndef run_cell", ""),
        ("datasets/download.py", "\nfrom ", "\nassert True\nfrom ", ""),
        ("tables/encoding.py", "\nfrom ", "\nassert True\nfrom ", ""),
        ("bench/cell.py", "100 * float", "101 * float", "ecb knn tuned"),
        ("core/copies.py", "\nfrom ", "\nassert True\nfrom ", "tuned"),
        ("boosting/loss.py", "\nfrom ", "\nassert True\nfrom ", "ecb"),
    ],
)
def test_an_edit_outdates_only_the_cells_that_run_it(plan, edited, file, old, new, outdated):
    def sources():
        tuned = plan({"source": "label_spreading"}, tuning="cv")
        return {
            "ecb": plan("ecb")[0].row.source,
            "knn": plan("1nn")[0].row.source,
            "tuned": tuned[0].row.source,
        }

    before = sources()
    edited(file, old, new)
    assert [name for name, source in sources().items() if source != before[name]] == outdated.split()


def test_a_users_class_is_traced_through_the_packages_exports(plan, edited, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(own := tmp_path / "own")
    own.mkdir()
    (own / "heir.py").write_text("from ecb import ECBClassifier\nclass Heir(ECBClassifier): pass\n")
    before = plan("heir.Heir")[0].key
    edited("boosting/loss.py", "\nfrom ", "\nassert True\nfrom ")
    assert plan("heir.Heir")[0].key != before


def test_the_fingerprint_is_the_same_on_every_python(tmp_path, monkeypatch):
    (tmp_path / "pinned.py").write_text(SAMPLE, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert trace(Symbol("pinned"), (), ()).source == "d73b821e4f175745"
