"""What values a parameter may take, so that a wrong one is refused before any work."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from ecb.errors import InputError


@dataclass(frozen=True)
class Rule:
    """A number of some kind within bounds, or one of `choices`."""

    kind: type | None = None
    low: float = 0
    high: float = math.inf
    above: bool = False  # whether `low` itself is excluded
    choices: tuple[object, ...] = ()

    def allows(self, value: object) -> bool:
        if isinstance(value, np.bool_):
            value = bool(value)
        if any(isinstance(value, type(choice)) and value == choice for choice in self.choices):
            return True
        if self.kind is None or isinstance(value, bool) or not isinstance(value, self.kind):
            return False
        number = float(value)  # type: ignore[arg-type]
        return (
            math.isfinite(number)
            and self.low <= number <= self.high
            and not (self.above and number == self.low)
        )

    def __str__(self) -> str:
        options = [str(choice) for choice in self.choices]
        if self.kind is not None:
            noun = "a whole number" if self.kind is Integral else "a number"
            upper = f" up to {self.high:g}" if self.high < math.inf else ""
            options.insert(0, f"{noun} {'above' if self.above else 'from'} {self.low:g}{upper}")
        return " or ".join(options)


def count(low: int = 1, *choices: object) -> Rule:
    return Rule(Integral, low, choices=choices)


def number(low: float = 0, high: float = math.inf, *choices: object) -> Rule:
    return Rule(Real, low, high, choices=choices)


def positive(high: float = math.inf, *choices: object) -> Rule:
    return Rule(Real, 0, high, above=True, choices=choices)


def one_of(*choices: object) -> Rule:
    return Rule(choices=choices)


FLAG = one_of(True, False)


def check_values(values: Mapping[str, object], rules: Mapping[str, Rule], prefix: str = "") -> None:
    """Raise an error that names the first value which its rule does not allow."""
    for name, value in values.items():
        if name in rules and not rules[name].allows(value):
            raise InputError(f"{prefix}{name} must be {rules[name]}, not {value!r}")
