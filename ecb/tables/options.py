"""What a user can say about a table where the file itself leaves room for doubt."""

import io
from dataclasses import dataclass, fields

from ecb.errors import InputError, unknown

DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Options:
    """How to read a table. A data frame has its labels apart, and so no `target`."""

    target: str = ""
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    unlabeled: tuple[str, ...] = ()
    encoding: str = "utf-8"
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise unknown("decimal mark", self.decimal, DECIMAL_MARKS)
        if self.dates not in (None, *DATE_ORDERS):
            raise unknown("date order", self.dates, DATE_ORDERS)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}; try cp1252 or utf-16") from None


SETTINGS = tuple(option.name for option in fields(Options))
