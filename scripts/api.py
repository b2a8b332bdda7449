"""Writes docs/api.md from the docstrings of everything that the package exports: `make api`."""

import inspect
import re
import textwrap
from importlib import import_module
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
MODULES = ("ecb", "ecb.baselines", "ecb.datasets")
WIDTH = 100
INTRODUCTION = """\
<!-- Written by `make api` from the docstrings, which replaces any edit. -->
# API

The classifiers are scikit-learn estimators, and also have its `get_params` and `set_params`."""
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.M)  # a heading in NumPy's style
LISTS = ("Parameters", "Attributes", "Returns", "Raises")


def page() -> str:
    parts = [INTRODUCTION]
    described: set[Any] = set()  # the methods that an earlier class has shown
    for module in map(import_module, MODULES):
        exports = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        # A type alias has no docstring of its own.
        exports = {name: value for name, value in exports.items() if is_ours(value)}
        links = ", ".join(f"[`{name}`](#{name.lower()})" for name in exports)
        parts += [f"## `{module.__name__}`", inspect.getdoc(module) or "", links]
        parts += [entry(name, value, described) for name, value in exports.items()]
    return "\n\n".join(parts) + "\n"


def is_ours(value: Any) -> bool:
    is_definition = inspect.isclass(value) or inspect.isfunction(value)
    return is_definition and value.__module__.startswith("ecb.")


def entry(name: str, value: Any, described: set[Any]) -> str:
    call = textwrap.fill(name + signature(value), WIDTH, subsequent_indent="    ")
    parts = [f"### `{name}`", f"```py\n{call}\n```", as_markdown(inspect.getdoc(value) or "")]
    if inspect.isclass(value) and (lines := method_lines(value, described)):
        parts += ["**Methods**", "\n".join(lines)]
    return "\n\n".join(parts)


def signature(value: Any) -> str:
    """Without the annotations, whose spelling depends on the versions of Python and NumPy."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))


def method_lines(cls: type, described: set[Any]) -> list[str]:
    lines, inherited = [], []
    for name, method in inspect.getmembers(cls, is_ours):
        if name.startswith("_"):
            continue
        if method in described:
            inherited.append(f"`{name}`")
            continue
        described.add(method)
        summary = " ".join((method.__doc__ or "").partition("\n\n")[0].split())
        call = f"- `{name}{signature(method)}`"
        lines.append(f"{call}: {summary}" if summary else call)
    return [*lines, f"- As above: {', '.join(inherited)}."] if inherited else lines


def as_markdown(docstring: str) -> str:
    summary, *rest = SECTION.split(docstring)
    parts = [summary.strip()]
    for heading, body in zip(rest[::2], map(str.strip, rest[1::2]), strict=True):
        if heading in LISTS:
            body = "\n".join(map(list_item, re.split(r"\n+(?=\S)", body)))
        elif heading == "Examples":
            body = f"```pycon\n{body}\n```"
        parts += [f"**{heading}**", body]
    return "\n\n".join(parts)


def list_item(text: str) -> str:
    """From a line "name : type" and the indented lines under it."""
    first, _, description = text.partition("\n")
    name, _, kind = first.partition(" : ")
    item = f"- `{name}` ({kind})" if kind else f"- `{name}`"
    return f"{item}: {' '.join(description.split())}" if description else item


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
