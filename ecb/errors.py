"""Errors that name their cause in one line. The commands show them without a traceback."""

from collections.abc import Iterable


class InputError(ValueError):
    """A setting, file or array that cannot be used."""


class MissingDataError(InputError):
    """No source supplies a data set. The message gives the URL and where to put the file."""


def unknown(kind: str, value: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among the valid choices."""
    return InputError(f"unknown {kind} {value!r}; choose from: {', '.join(map(str, choices))}")
