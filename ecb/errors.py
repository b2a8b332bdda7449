"""Errors and notes that name their cause in one line. The commands show them without a traceback."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

Spelling = Callable[[str, str | None], str]
"""How a user writes a setting, given its name and perhaps a value."""


def parameter(setting: str, value: str | None) -> str:
    """A setting as it is written in Python."""
    return f"{setting}=" if value is None else f"{setting}={value!r}"


class Remedy:
    """The setting that would mend a problem: the words that lead up to it, its name, and values to try."""

    def __init__(self, advice: str, setting: str, *values: str) -> None:
        self.advice, self.setting, self.values = advice, setting, values

    def worded(self, spell: Spelling) -> str:
        choices = [spell(self.setting, value) for value in self.values] or [spell(self.setting, None)]
        return f"{self.advice} {' or '.join(choices)}"


@dataclass(frozen=True)
class Note:
    """Something that the user should know, with the setting that would change it, if there is one."""

    cause: str
    remedy: Remedy | None = None

    def worded(self, spell: Spelling) -> str:
        return f"{self.cause}; {self.remedy.worded(spell)}" if self.remedy else self.cause

    def __str__(self) -> str:
        return self.worded(parameter)


class InputError(ValueError):
    """A setting, file or array that cannot be used."""

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(str(Note(cause, remedy)))
        self.cause, self.remedy = cause, remedy


class MissingDataError(InputError):
    """No source supplies a data set. The message gives the URL and where to put the file."""


def unknown(kind: str, value: object, choices: Iterable[object]) -> InputError:
    """The error for a name that is not among the valid choices."""
    return InputError(f"unknown {kind} {value!r}; choose from: {', '.join(map(str, choices))}")
