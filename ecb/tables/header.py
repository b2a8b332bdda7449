"""Finding the row of column names, and a column by its name."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from ecb.errors import InputError

SEARCHED_ROWS = 100


def tidy(text: str) -> str:
    """One spelling for texts that differ only in spacing or in the Unicode form of their letters."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def fold(name: str) -> str:
    return tidy(name).casefold()


def locate(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[tuple[int, int], int]:
    """The merit and index of the header: the first, widest row among those with most `wanted` names."""
    folded = set(map(fold, wanted))

    def merit(row: Sequence[str]) -> tuple[int, int]:
        width = max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0)
        return len(folded.intersection(map(fold, set(row)))), width

    return max(((merit(row), i) for i, row in enumerate(rows)), key=lambda pair: pair[0], default=((0, 0), 0))


def distinct_names(header: Sequence[str]) -> list[str]:
    """A name for every column: a blank one becomes `column 3`, a second `size` becomes `size (2)`."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = base = tidy(cell) or f"column {position}"
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
    return list(names)


def match(name: str, names: Sequence[str]) -> str | None:
    """The column that `name` means. Letter case counts only where it tells two columns apart."""
    if tidy(name) in names:
        return tidy(name)
    alike = [other for other in names if fold(other) == fold(name)]
    return alike[0] if len(alike) == 1 else None


def require(name: str, names: Sequence[str]) -> str:
    """As `match`, with an error that lists the columns, likeliest first."""
    if (found := match(name, names)) is not None:
        return found
    listed = list(dict.fromkeys([*difflib.get_close_matches(name, names), *names]))
    more = f" and {len(listed) - 12} more" if len(listed) > 12 else ""
    raise InputError(f"no column {name!r}; the columns are {', '.join(map(quote, listed[:12]))}{more}")


def quote(text: str, width: int = 40) -> str:
    """A user's text for a message: short, on one line, without control characters."""
    return repr(text if len(text) <= width else f"{text[:width]}...")
