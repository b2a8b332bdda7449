"""Fingerprints of the code behind a result, so that edited code is never served from the store.

Of this package, only the top-level definitions that a cell can reach by name count. A user's modules count
whole, since they may do anything when imported. Of installed libraries only the version counts.
"""

import ast
import hashlib
import platform
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

LIBRARIES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "pandas": "pandas"}
# The data's own fingerprint vouches for the code that read it, and no number depends on a message.
NEVER_TRACED = ("ecb.datasets.loading", "ecb.errors")
WHOLE = "*"  # the name of a whole module
ON_IMPORT = ""  # the name of a module's statements that define nothing


class Symbol(NamedTuple):
    module: str
    name: str = WHOLE


class Provenance(NamedTuple):
    source: str  # the same on every machine and version of Python
    versions: str


def trace(runner: Symbol, unused: Collection[str], method: Collection[Symbol]) -> Provenance:
    """Hash the code that a cell's `runner` and `method` use, however indirectly.

    `unused` names modules and packages that the runner can reach, but does not for this cell.
    """
    homes = {root.module.partition(".")[0] for root in method} | {"ecb"}
    reached = _reach([runner], unused, homes) | _reach(method, (), homes)
    libraries = sorted({symbol.module for symbol, digest in reached.items() if digest is None})
    digests = sorted({digest for digest in reached.values() if digest})
    versions = map(_version, [*LIBRARIES.values(), *libraries])
    return Provenance(
        source=hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16],
        versions=", ".join([f"python {platform.python_version()}", *versions]),
    )


def _reach(roots: Iterable[Symbol], skipped: Collection[str], homes: set[str]) -> dict[Symbol, str | None]:
    """The hash of each symbol that the roots lead to, and None for each library outside `homes`."""
    pending, found = list(roots), dict[Symbol, str | None]()
    while pending:
        symbol = pending.pop()
        top = symbol.module.partition(".")[0]
        is_skipped = any(f"{symbol.module}.".startswith(f"{name}.") for name in (*skipped, *NEVER_TRACED))
        if symbol in found or is_skipped or top in sys.stdlib_module_names or top in LIBRARIES:
            continue
        if top not in homes and "-packages" in str(_file(top)):
            found[Symbol(top)] = None
        else:
            found[symbol], used = _inspect(symbol)
            pending += used
    return found


@cache
def _version(name: str) -> str:
    try:
        return f"{name} {metadata.version(name)}"
    except metadata.PackageNotFoundError:  # it is installed under another name than it is imported by
        return " ".join([name, *map(metadata.version, _distributions().get(name, []))])


_distributions = cache(metadata.packages_distributions)


def _file(module: str) -> Path | None:
    try:
        spec = find_spec(module)
    except (ImportError, ValueError):  # an imported function, or a missing optional library
        return None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def _inspect(symbol: Symbol) -> tuple[str, list[Symbol]]:
    """The hash of a definition, or "" if there is none, and the symbols that it may use."""
    module, name = symbol
    submodule = [Symbol(f"{module}.{name}")] if name not in (WHOLE, ON_IMPORT) else []
    if (path := _file(module)) is None:
        return "", submodule
    if path.suffix != ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest(), []
    if module == "ecb":  # it imports lazily what its stub lists
        path = path.with_suffix(".pyi")
    parsed = _parse(path.read_bytes(), module, path.stem == "__init__")
    if module.partition(".")[0] != "ecb":
        digest, used = parsed.inspect(WHOLE)
        parent = [Symbol(module.rpartition(".")[0])] if "." in module else []
        return digest, [*used, *parent, *submodule]
    digest, used = parsed.inspect(name)
    return digest, [*used, Symbol(module, ON_IMPORT)] if digest else submodule


class _Module:
    """A module's statements and imports, by the name that they bind."""

    def __init__(self, source: bytes, name: str, is_package: bool) -> None:
        self._name, self._tree = name, ast.parse(source)
        self._statements: dict[str, list[ast.stmt]] = defaultdict(list)
        self._origins: dict[str, list[Symbol]] = defaultdict(list)
        for statement in self._tree.body:
            for bound in _bound_names(statement):
                self._statements[bound].append(statement)
        for bound, origin in _imports(self._tree, name if is_package else name.rpartition(".")[0]):
            self._origins[bound].append(origin)
        self.inspect = cache(self._inspect)

    def _inspect(self, name: str) -> tuple[str, list[Symbol]]:
        if name == WHOLE:
            statements, origins = (
                self._tree.body,
                [each for found in self._origins.values() for each in found],
            )
        else:
            statements, origins = self._statements.get(name, []), self._origins.get(name, [])
        if not statements and not origins:
            return "", []
        mentioned = {node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name)}
        used = [Symbol(self._name, each) for each in mentioned & {*self._statements, *self._origins}]
        text = ascii([self._name, name, sorted(set(map(tuple, origins))), _canonical(statements)])
        return hashlib.sha256(text.encode()).hexdigest(), origins if name == WHOLE else origins + used


_parse = cache(_Module)


def _bound_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=[ast.Tuple(elts=targets)]) if all(isinstance(t, ast.Name) for t in targets):
            return [ast.unparse(target) for target in targets]
        case ast.Import() | ast.ImportFrom():
            return []
    return [] if _does_nothing(statement) else [ON_IMPORT]


def _imports(tree: ast.Module, package: str) -> Iterator[tuple[str, Symbol]]:
    """Each name that an import binds, at any depth, and what it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.asname or alias.name.partition(".")[0], Symbol(alias.name)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield alias.asname or alias.name, Symbol(module, alias.name)


def _canonical(node: object) -> object:
    """A syntax tree without docstrings, and without what differs between versions of Python.

    Newer versions add fields, which are empty in code that older ones can parse, and some put empty
    text into f-strings.
    """
    if isinstance(node, list):
        return [_canonical(item) for item in node if not _does_nothing(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = dict(ast.iter_fields(node))
    if isinstance(node, ast.JoinedStr):
        fields["values"] = [part for part in node.values if getattr(part, "value", None) != ""]
    parts = [(name, _canonical(value)) for name, value in sorted(fields.items())]
    return type(node).__name__, [(name, value) for name, value in parts if value is not None and value != []]


def _does_nothing(statement: object) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return False
